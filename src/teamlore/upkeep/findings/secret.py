"""Credentials in records."""

from collections.abc import Iterator

from teamlore.index.memo import Words
from teamlore.model import secrets, visible
from teamlore.model.messages import Message
from teamlore.upkeep import committed_text, diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    # Retiring a record leaves its text in the repository.
    for record, found in scope.memo.of_each(_secrets_in, scope.records_even_if_retired()):
        for kind, lines_before in found:
            message = Message(
                "It holds what looks like {kind}. Take it out and rotate it:"
                " git's history keeps it.",
                kind=kind,
            )
            line = record.line + lines_before
            yield diagnosis.of_record(record, "secret", message, level="error", line=line)


def _secrets_in(words: Words) -> tuple[tuple[str, int], ...]:
    """Return the kind of each secret, and how many lines come before it."""
    text = visible.without_hidden(committed_text.of(words))
    return tuple(
        (kind, committed_text.lines_before(words, text, offset))
        for kind, offset in secrets.found_in(text)
    )


KINDS = [Kind("secret", Message("a credential in a record"))]
