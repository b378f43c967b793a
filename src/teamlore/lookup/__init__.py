"""Reads the records for a caller: `search`, `list`, `show`, `why`, `brief` and `report`."""
