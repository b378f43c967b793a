"""Somebody else's Open Knowledge Format bundle. Read only."""

import posixpath

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.model.record import RecordText

# The format keeps these names for files that are not records. Each is its file's role.
RESERVED = ("index", "log")


class Layout(Readable):
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        role = role_of(path)
        if role:
            return Reading(role=role)
        raw = RecordText(path, self.shelf.name_at(path), text)
        return Reading([loose.read_record(self.shelf, raw, loose.front_matter(text), "fact")])


def role_of(path: str) -> str | None:
    """Return the role of a file with a reserved name, or None if the file is a record."""
    for name in RESERVED:
        if posixpath.basename(path) == f"{name}.md":
            return name
    return None
