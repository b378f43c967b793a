"""Follows a renamed symbol in a record's citations, and points out the old name in its text."""

import re

from teamlore.citations import cite
from teamlore.citations.lookalikes import class_of
from teamlore.citations.tokens import bare_name
from teamlore.citations.verify import Verifier
from teamlore.model import citation as citations
from teamlore.model import secrets
from teamlore.model.citation import Citation
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord

# How much of a line is quoted on each side of the old name.
_CONTEXT_CHARACTERS = 40


def followed(verifier: Verifier, record: StoredRecord, cited: Citation) -> Citation:
    """Return a citation of the symbol under its new name, or the old one if it has none."""
    renamed_to = verifier.verdict(cited, record.path).renamed_to
    if renamed_to is None:
        return cited
    return cite.cite_at(verifier.tree, citations.parse(renamed_to))


def old_name_notes(verifier: Verifier, record: StoredRecord) -> list[str]:
    """Return a note for each renamed symbol that the record's words still call by its old name."""
    notes: list[str] = []
    for cited in record.cites:
        verdict = verifier.verdict(cited, record.path)
        place = verdict.renamed_to or verdict.now
        if not place or not cited.symbol:
            continue
        note = _old_name_note(record, cited.symbol, citations.parse(place).symbol)
        if note:
            notes.append(note)
    return notes


def _old_name_note(record: StoredRecord, old: str, new: str) -> str | None:
    """Quote the symbol's old name, or else that of the class which it is no longer in."""
    quote = None
    if bare_name(old) != bare_name(new):
        quote = _first_mention(record, bare_name(old))
    if class_of(old) == class_of(new):
        old, new = bare_name(old), bare_name(new)
    elif class_of(old) and not quote:
        quote = _first_mention(record, class_of(old))
    if not quote:
        return None
    return Message(
        "`{old}` is now `{new}`, but the record still says “{quote}”."
        " Reword it with: teamlore edit {record}",
        old=old,
        new=new,
        quote=quote,
        record=record.id,
    )


def _first_mention(record: StoredRecord, name: str) -> str | None:
    """Return the words around the name, where the record first has it."""
    text = secrets.redacted("\n".join([record.title, record.body, record.description]))
    # Serena has its citations in the text, and those follow the rename.
    text = re.sub(r"\[cite:[^\]]*\]\([^)]*\)", "", text)
    for line in text.split("\n"):
        mention = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", line)
        if mention is None:
            continue
        start = max(0, mention.start() - _CONTEXT_CHARACTERS)
        end = mention.end() + _CONTEXT_CHARACTERS
        quote = line[start:end].strip()
        if start > 0:
            quote = f"…{quote}"
        if end < len(line):
            quote = f"{quote}…"
        return quote
    return None
