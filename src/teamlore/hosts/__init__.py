"""One module for each coding agent: its hook payloads, its answers, and its settings files."""
