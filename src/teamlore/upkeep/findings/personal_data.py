"""E-mail addresses, phone numbers and home folders in records."""

from collections.abc import Iterator

from teamlore.model import messages, secrets
from teamlore.model.messages import Message
from teamlore.upkeep import committed_text, diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for committed in committed_text.of_each_record(scope):
        kinds = secrets.personal_data(committed.text)
        if kinds:
            message = Message(
                "It holds personal data: {kinds}. Records are shared.",
                kinds=messages.joined(kinds, ", "),
            )
            yield diagnosis.of_record(committed.record, "personal-data", message)


KINDS = [Kind("personal-data", Message("addresses, numbers, home folders"))]
