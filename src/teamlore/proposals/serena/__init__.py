"""A Serena store as its own tools see it: whole files by name, index files among them."""
