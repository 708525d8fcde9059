"""Reporters that reproduce the two papers."""
