"""E-mail addresses, phone numbers and home folders in records."""

from collections.abc import Iterator

from teamlore.index.memo import Words
from teamlore.model import messages, secrets
from teamlore.model.messages import Message
from teamlore.upkeep import committed_text, diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record, kinds in scope.memo.of_each(_kinds_in, scope.records_even_if_retired()):
        if kinds:
            message = Message(
                "It holds personal data: {kinds}. Records are shared.",
                kinds=messages.joined(kinds, ", "),
            )
            yield diagnosis.of_record(record, "personal-data", message)


def _kinds_in(words: Words) -> tuple[str, ...]:
    return tuple(secrets.personal_data(committed_text.of(words)))


KINDS = [Kind("personal-data", Message("addresses, numbers, home folders"))]
