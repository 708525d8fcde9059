"""Splits, preprocessing, samplers and classifiers."""
