"""Read a file into a `ParsedTable`."""
