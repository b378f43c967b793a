"""A disposable SQLite cache of the records, and the only package with its SQL.

Start at `current.read`, which hands out an index that matches the files. `listing`, `refresh`,
`rows`, `relations` and `vectors` fill it. `query`, `graph`, `references` and `rank` read it.
"""
