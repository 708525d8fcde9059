"""Resolve Hydra configs and overrides, and instantiate their components."""
