"""Cline's memory bank: a few long documents, each one record. Read only."""

import re

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.model.record import RecordText


class Layout(Readable):
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        name = self.shelf.name_at(path)
        if name.lower() == "readme":
            return Reading(role="index")
        # A model often saves its answer with the code fence still around it.
        if opening := re.match(r"\s*```(?:markdown|md)[ \t]*(?=\n)", text):
            text = "\n" * opening[0].count("\n") + text[opening.end() :].rstrip().removesuffix(
                "```"
            )
        if loose.is_empty(text):
            return Reading()
        kind = "pattern" if name.lower() == "systempatterns" else "fact"
        return Reading(
            [loose.record(self.shelf, RecordText(path, name, text), loose.front_of(text), kind)]
        )
