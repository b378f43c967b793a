"""How a new text differs from a record that nearly says the same.

Only a person can judge whether that matters.
"""

import difflib
import re
import sqlite3
from collections import Counter
from dataclasses import dataclass

from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import exact, lines
from teamlore.model import secrets
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals.planning import steps
from teamlore.proposals.repeats import attributes, merge_losses
from teamlore.system.project import Project

# Where a smaller share of the words is common to both, a diff is harder to read than the texts.
_LEAST_SHARED = 0.6
# Comparing word by word takes quadratic time.
_MOST_WORDS = 1500
# These two keep the list of changes to about one line.
_MOST_CHANGES = 4
_CHANGE_CHARACTERS = 60
# Japanese and Chinese, which put no spaces between words.
_UNSPACED = "\u3040-\u9fff"
# One unspaced character, a word in any other script, or a run of punctuation.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+|[^\w\s]+")


@dataclass(frozen=True)
class Difference:
    """`diff` leads from the record to the new text. `words` are changes such as `“7” → “10”`."""

    record: str
    diff: str
    words: str

    @property
    def warning(self) -> str:
        if self.words:
            return Message(
                "It is close to {record}, and differs in: {words}",
                record=self.record,
                words=self.words,
            )
        return Message("It is close to {record}.", record=self.record)


def compare(
    project: Project, db: sqlite3.Connection, existing: IndexedRecord, new: StoredRecord
) -> Difference | None:
    """Return how they differ, or None unless their whole texts or their titles are nearly equal."""
    old_body = merge_losses.own_body(project, db, existing)
    new_body = steps.writer_for(project, new).parts(new.raw).body
    old_text = _whole_text(existing.title, attributes.of_indexed(db, existing), old_body)
    new_text = _whole_text(new.title, attributes.of_stored(new), new_body)
    if _is_nearly_equal(old_text, new_text):
        return _difference(existing.id, old_text, new_text)
    if _is_nearly_equal(existing.title, new.title):
        return _difference(existing.id, existing.title, new.title)
    if existing.title == new.title:
        return Difference(existing.id, diff="", words="")
    return None


def _whole_text(title: str, record_attributes: Draft, body: str) -> str:
    parts = (
        title,
        record_attributes.description,
        exact.own_text(title, body),
        record_attributes.applies_when,
    )
    return "\n".join(part for part in parts if part)


def _is_nearly_equal(before: str, after: str) -> bool:
    if before == after:
        return False
    words_before = Counter(_WORD.findall(before.casefold()))
    words_after = Counter(_WORD.findall(after.casefold()))
    total = words_before.total() + words_after.total()
    if not total:
        return False
    shared = (words_before & words_after).total()
    return 2 * shared / total >= _LEAST_SHARED


def _difference(record_id: str, before: str, after: str) -> Difference:
    before = secrets.redacted(before)
    after = secrets.redacted(after)
    diff = lines.unified(before, after, context=1)
    return Difference(record_id, diff, _changed_words(before, after))


def _changed_words(before: str, after: str) -> str:
    old_words = list(_WORD.finditer(before))
    new_words = list(_WORD.finditer(after))
    if max(len(old_words), len(new_words)) > _MOST_WORDS:
        return ""
    matcher = difflib.SequenceMatcher(
        a=[word[0] for word in old_words], b=[word[0] for word in new_words], autojunk=False
    )
    changes = []
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed = _quote(before, old_words[old_start:old_end])
        added = _quote(after, new_words[new_start:new_end])
        if action == "replace":
            changes.append(f"{removed} → {added}")
        elif action == "insert":
            changes.append(f"+ {added}")
        elif action == "delete":
            changes.append(f"− {removed}")
    if len(changes) > _MOST_CHANGES:
        changes[_MOST_CHANGES:] = ["…"]
    return "; ".join(changes)


def _quote(text: str, words: list[re.Match[str]]) -> str:
    """Return the passage that these words span, on one line and cut short if it is long."""
    if not words:
        return ""
    passage = " ".join(text[words[0].start() : words[-1].end()].split())
    if len(passage) > _CHANGE_CHARACTERS:
        passage = passage[:_CHANGE_CHARACTERS].rsplit(" ", 1)[0] + "…"
    return f"“{passage}”"
