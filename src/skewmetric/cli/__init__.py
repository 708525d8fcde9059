"""Command-line arguments and exit codes."""
