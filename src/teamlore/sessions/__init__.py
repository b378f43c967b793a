"""Reads the coding agents' transcripts: what they cost, and what happened in them.

Nothing here writes a record. What a conversation teaches is only proposed.
"""
