"""Serena's memories, `<topic>/<name>.md`, with tiered-memory's conventions where they are used."""
