"""Estimators, one per module, built on `solvers` and `numerics`."""
