"""Somebody else's Open Knowledge Format bundle. Read only."""

import posixpath

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.model.record import Sheet


class Layout(Readable):
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        if (file := posixpath.basename(path)) in ("index.md", "log.md"):
            return Reading(role=file.removesuffix(".md"))
        sheet = Sheet(path, self.shelf.name_at(path), text)
        return Reading([loose.record(self.shelf, sheet, loose.front_of(text), "fact")])
