"""Objectives and optimizers."""
