"""Cache keys and stored predictions."""
