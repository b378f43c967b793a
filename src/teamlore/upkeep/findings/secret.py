"""Credentials in records."""

from collections.abc import Iterator

from teamlore.model import secrets, visible
from teamlore.model.messages import Message
from teamlore.upkeep import committed_text, diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for committed in committed_text.of_each_record(scope):
        text = visible.without_hidden(committed.text)
        for kind, offset in secrets.found_in(text):
            message = Message(
                "It holds what looks like {kind}. Take it out and rotate it:"
                " git's history keeps it.",
                kind=kind,
            )
            line = committed.line_at(text, offset)
            yield diagnosis.of_record(committed.record, "secret", message, level="error", line=line)


KINDS = [Kind("secret", Message("a credential in a record"))]
