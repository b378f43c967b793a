"""Records that disagree. Only a person can say which is right, so `tidy` asks."""

from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    if not any(scope.records()):
        return  # This spares a check of other files the cost of the comparison.
    for first_id, second_id in sorted(scope.comparison.opposed):
        if not scope.includes_any_record(first_id, second_id):
            continue
        pair = [scope.live[first_id], scope.live[second_id]]
        older, newer = sorted(pair, key=lambda record: (record.last_seen or "", record.id))
        message = Message(
            "It seems to contradict {title} ({record}, {date}). If that one is right:"
            " teamlore edit {record} --supersedes {older_record}",
            title=scope.quoted_title(newer),
            record=newer.id,
            date=newer.date or Message("undated"),
            older_record=older.id,
        )
        yield diagnosis.of_record(older, "contradiction", message, related=(newer.id,))


KINDS = [Kind("contradiction", Message("records that disagree"), is_question=True)]
