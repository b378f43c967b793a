"""Small sound inputs that between them use every feature of each format."""

from seeds.records import AT, BODY, CONFLICTS, QUEUE, RECORD, STORES
from seeds.sessions import RETENTION, SNAPSHOT, TRANSCRIPTS, hook_inputs
from seeds.settings import HOST_SETTINGS, SETTINGS
from seeds.sources import SOURCES

__all__ = [
    "AT",
    "BODY",
    "CONFLICTS",
    "HOST_SETTINGS",
    "QUEUE",
    "RECORD",
    "RETENTION",
    "SETTINGS",
    "SNAPSHOT",
    "SOURCES",
    "STORES",
    "TRANSCRIPTS",
    "hook_inputs",
]
