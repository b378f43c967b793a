"""Somebody else's Open Knowledge Format bundle. Read only."""

import posixpath

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.model.record import RecordText

# The format keeps these names for files that are not records. Each is its file's role.
RESERVED = ("index", "log")


def role_of(path: str) -> str | None:
    return next((name for name in RESERVED if posixpath.basename(path) == f"{name}.md"), None)


class Layout(Readable):
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        if role := role_of(path):
            return Reading(role=role)
        raw = RecordText(path, self.shelf.name_at(path), text)
        return Reading([loose.record(self.shelf, raw, loose.front_of(text), "fact")])
