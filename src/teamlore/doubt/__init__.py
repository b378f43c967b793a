"""Says whether a record may have stopped being true, and why.

`cited` compares a record with the changes to the code that it cites, and `uncited` looks for what
a record without citations names and the repository has lost. `judge` asks the right one.
"""
