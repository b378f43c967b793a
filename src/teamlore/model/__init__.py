"""The concepts and the error tree. No I/O."""
