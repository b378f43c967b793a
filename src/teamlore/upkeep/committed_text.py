"""All the text that a record puts into the repository, for checks of what must not be there."""

from collections.abc import Iterator
from typing import NamedTuple

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.upkeep import diagnosis
from teamlore.upkeep.scope import Scope


class CommittedText(NamedTuple):
    record: IndexedRecord
    text: str
    last_line: int

    def line_at(self, text: str, offset: int) -> int:
        """Return an offset's line in the record's file. A JSON half's words get the last line."""
        return min(self.last_line, diagnosis.line_at(self.record, text, offset))


def of_each_record(scope: Scope) -> Iterator[CommittedText]:
    # Retiring a record leaves its text in the repository.
    for record in scope.records_even_if_retired():
        text = query.whole_text(scope.db, record)
        last_line = record.line + text.count("\n")
        # The words of a record's JSON half are in the body alone.
        body = query.body(scope.db, record)
        if body not in text:
            text = f"{text}\n{body}"
        yield CommittedText(record, text, last_line)
