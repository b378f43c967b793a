"""How a new text differs from a record that nearly says the same. Only a person can judge whether that matters."""

import difflib
import re
import sqlite3
from collections import Counter
from dataclasses import dataclass

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.contract import layout_of
from teamlore.layouts.shelves import shelf_named
from teamlore.markdown import exact, lines
from teamlore.model import secrets
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals import details, steps
from teamlore.system.project import Project

# Where fewer words than this are shared, a diff is harder to read than the two texts.
_LEAST_SHARED = 0.6
# Comparing word by word takes quadratic time.
_MOST_WORDS = 1500
_MOST_CHANGES = 4
_CHANGE_CHARACTERS = 60
_UNSPACED = "\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+|[^\w\s]+")


@dataclass(frozen=True)
class Difference:
    """`diff` leads from the record to the new text. `words` names the first changes, as in `“7” → “10”`."""

    record: str
    diff: str
    words: str


def between(
    project: Project, db: sqlite3.Connection, row: IndexedRecord, new: StoredRecord
) -> Difference | None:
    """Return None unless the two are nearly the same, in their whole text or in their titles."""
    body = layout_of(shelf_named(project, row.shelf)).own_words(
        query.whole_text(db, row), query.body(db, row)
    )
    old_text = _text(row.title, details.of_row(db, row), body)
    new_text = _text(
        new.title, details.of_record(new), steps.writer(project, new).parts(new.raw).body
    )
    for before, after in ((old_text, new_text), (row.title, new.title)):
        if before != after and _shared(before, after) >= _LEAST_SHARED:
            before, after = secrets.redacted(before), secrets.redacted(after)
            return Difference(
                row.id, lines.unified(before, after, context=1), _changes(before, after)
            )
    if row.title == new.title:
        return Difference(row.id, "", "")
    return None


def _text(title: str, known: Draft, body: str) -> str:
    parts = (title, known.description, exact.own_text(title, body), known.applies_when)
    return "\n".join(part for part in parts if part)


def _shared(one: str, other: str) -> float:
    mine, theirs = Counter(_WORD.findall(one.casefold())), Counter(_WORD.findall(other.casefold()))
    return 2 * (mine & theirs).total() / (mine.total() + theirs.total() or 1)


def _changes(before: str, after: str) -> str:
    old, new = list(_WORD.finditer(before)), list(_WORD.finditer(after))
    if max(len(old), len(new)) > _MOST_WORDS:
        return ""
    matcher = difflib.SequenceMatcher(
        None, [word[0] for word in old], [word[0] for word in new], autojunk=False
    )
    changes = []
    for action, first, last, new_first, new_last in matcher.get_opcodes():
        removed, added = _quoted(before, old[first:last]), _quoted(after, new[new_first:new_last])
        if action == "replace":
            changes.append(f"{removed} → {added}")
        elif action == "insert":
            changes.append(f"+ {added}")
        elif action == "delete":
            changes.append(f"− {removed}")
    if len(changes) > _MOST_CHANGES:
        changes[_MOST_CHANGES:] = ["…"]
    return "; ".join(changes)


def _quoted(text: str, words: list[re.Match[str]]) -> str:
    if not words:
        return ""
    passage = " ".join(text[words[0].start() : words[-1].end()].split())
    if len(passage) > _CHANGE_CHARACTERS:
        passage = passage[:_CHANGE_CHARACTERS].rsplit(" ", 1)[0] + "…"
    return f"“{passage}”"


def described(difference: Difference) -> str:
    if difference.words:
        return Message(
            "It is close to {record}, and differs in: {words}",
            record=difference.record,
            words=difference.words,
        )
    return Message("It is close to {record}.", record=difference.record)
