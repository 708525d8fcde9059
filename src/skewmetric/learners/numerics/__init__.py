"""Numerical kernels that several learners share."""
