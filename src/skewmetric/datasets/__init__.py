"""Locate, download, validate and read datasets."""
