"""Checks read the store and return findings."""
