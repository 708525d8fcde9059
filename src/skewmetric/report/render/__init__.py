"""Render a report as HTML, text and files."""
