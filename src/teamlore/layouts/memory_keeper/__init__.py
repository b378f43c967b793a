"""memory-keeper: a few topic files, each a list of facts that ends in a changelog."""
