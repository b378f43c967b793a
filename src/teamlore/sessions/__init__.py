"""Reads the coding agents' transcripts: what they cost, and what happened in them. It never writes a record."""
