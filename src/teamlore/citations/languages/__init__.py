"""One module for each language, or for a few with alike grammars.

`RULES` says what counts as formatting, and `DEFINITIONS` what is a symbol. Both go by the node
types of the tree-sitter grammar.
"""
