"""Convert a `ParsedTable` into a `Dataset`, or into the features of a fitted model."""
