"""One module for each grammar: what counts as formatting (`RULES`), and what is a symbol (`DEFINITIONS`)."""
