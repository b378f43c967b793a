"""The cases that bench/limits.py tries. Each limit is a function that yields its named cases."""
