"""DMBK's objective and its two solvers."""
