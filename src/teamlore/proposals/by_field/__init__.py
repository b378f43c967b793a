"""Writes and edits a record as a form does: each field is given whole, and refused on its own."""
