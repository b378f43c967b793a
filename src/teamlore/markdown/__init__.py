"""Reads Markdown as records, and edits it so that untouched bytes stay as they are."""
