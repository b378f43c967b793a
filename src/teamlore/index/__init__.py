"""The disposable cache: `refresh` parses, `query` and `rank` read."""
