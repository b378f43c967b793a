"""git, files, locks and settings."""
