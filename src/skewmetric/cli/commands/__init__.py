"""One module per command, so that each imports only what it needs."""
