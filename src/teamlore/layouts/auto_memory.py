"""Claude Code's auto-memory: typed notes, and a MEMORY.md that is their index or holds notes itself. Read only."""

import posixpath
import re
from collections.abc import Iterator

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.layouts.entries import unique
from teamlore.markdown import labels, prose
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import FrontMatter
from teamlore.model import names
from teamlore.model.record import RecordText

_POINTER = re.compile(r"(?m)^ *(?:[-*] +|\| *)\**\[([^\]\n]*)\]\(([^):\n]+\.md)\)(.*)")


class Layout(Readable):
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        name, front = self.shelf.name_at(path), loose.front_of(text)
        if name == "MEMORY":
            pointed = [
                (posixpath.normpath(self.shelf.prefix + m[2]), f"{m[1]} {m[3]}")
                for m in _POINTER.finditer(text)
            ]
            records = [
                loose.record(self.shelf, raw, FrontMatter(), "fact")
                for raw in _sections(path, text)
            ]
            return Reading(records, keywords=pointed, role="index")
        if not text.strip():
            return Reading()
        values = front.values()
        nested = values.get("metadata")
        kind = as_text(nested.get("type", "")) if isinstance(nested, dict) else ""
        title = as_text(values.get("title") or values.get("name", ""))
        if " " not in title:  # A slug.
            title = labels.title(text[front.body_start :]) or re.sub(
                r"[-_]+", " ", title[:1].upper() + title[1:]
            )
        return Reading(
            [
                loose.record(
                    self.shelf, RecordText(path, name, text), front, kind or "fact", title=title
                )
            ]
        )


def _sections(path: str, text: str) -> Iterator[RecordText]:
    """Each one that says more than where the other notes are."""
    starts = [
        0,
        *(
            found.start()
            for found in re.finditer(r"(?m)^## ", prose.outside_fences(text))
            if found.start()
        ),
    ]
    parts = [
        (start, text[start:end].rstrip())
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
    ]
    parts = [(start, part) for start, part in parts if not loose.is_empty(_POINTER.sub("", part))]
    slugs = unique([(names.slug(labels.title(part) or "notes"), False) for _, part in parts])
    for (start, part), slug in zip(parts, slugs, strict=True):
        yield RecordText(
            path, f"MEMORY/{slug}", part, line=text.count("\n", 0, start) + 1, is_entry=True
        )
