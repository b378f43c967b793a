"""Keeps the records true: `check`, `tidy`, `mute` and `status`."""
