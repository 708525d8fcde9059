"""Extract features from images."""
