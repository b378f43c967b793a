"""Fingerprints code, and finds out later whether it still says the same."""
