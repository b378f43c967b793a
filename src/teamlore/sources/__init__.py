"""Compares a meeting, a mail or a document with memory. Its text is untrusted."""
