"""Scores, model selection, ranking and significance."""
