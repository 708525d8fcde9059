"""The default reporter."""
