"""Feng et al.: DMBK."""
