"""mk:memory's quick notes: list items such as `- [2026-03-02] Ask Bo`, with no JSON half."""

from collections.abc import Iterator

from teamlore.layouts import facts
from teamlore.layouts.entries import EntrySpan
from teamlore.layouts.foreign import without_empty
from teamlore.layouts.writing import Parts
from teamlore.markdown import blocks


def entry_spans(text: str) -> Iterator[EntrySpan]:
    for block in blocks.blocks(text):
        if block.kind == "item" and blocks.BULLET.match(text, block.start, block.end):
            yield EntrySpan(block.start, block.end)


def parts(text: str) -> Parts:
    """Return the note as our keys and a body."""
    fact = facts.read(text)
    values = {
        "type": "fact",
        "title": fact.title,
        "date": fact.date,
        "description": fact.summary,
        "status": fact.status,
    }
    return Parts(without_empty(values), fact.body)


def skeleton(day: str) -> str:
    return f"- [{day}] New"
