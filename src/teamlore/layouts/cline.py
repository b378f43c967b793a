"""Cline's memory bank: a few long documents, each one record. Read only."""

import re

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.model.record import RecordText

_OPENING_FENCE = re.compile(r"\s*```(?:markdown|md)[ \t]*(?=\n)")


class Layout(Readable):
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        name = self.shelf.name_at(path)
        if name.lower() == "readme":
            return Reading(role="index")
        text = _without_outer_fence(text)
        if loose.is_empty(text):
            return Reading()
        kind = "pattern" if name.lower() == "systempatterns" else "fact"
        raw = RecordText(path, name, text)
        return Reading([loose.read_record(self.shelf, raw, loose.front_matter(text), kind)])


def _without_outer_fence(text: str) -> str:
    """Remove the code fence that a model often leaves around its answer. Line numbers stay."""
    fence = _OPENING_FENCE.match(text)
    if fence is None:
        return text
    line_breaks = re.sub(r"[^\n]", "", fence[0])
    return line_breaks + text[fence.end() :].rstrip().removesuffix("```")
