"""One constraint, and those that are in force. The hook loads this for every edit and command."""

import re
import sqlite3

from teamlore.index import query, references
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.shelves import has_json_halves, holder
from teamlore.model import globs
from teamlore.model.shelf import Shelf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from teamlore.model.citation import Citation
    from teamlore.model.record import StoredRecord

_PROSE_ENDINGS = (".md", ".markdown", ".rst", ".txt", ".adoc")
_WORD = r"[a-z_]{2,}"
# Ruby's blocks match with these words or with braces.
_WORDS_WITH_ANOTHER_SPELLING = ("do", "end")


class Constraint:
    """One value of a record's `forbid`, `require`, `forbid_command` or `changes_with`.

    `kind` is that key, and `record` is the record's id.
    """

    def __init__(
        self,
        kind: str,
        text: str,
        record: str = "",
        paths: "Sequence[str]" = (),
        cites: "Sequence[Citation]" = (),
    ) -> None:
        self.kind = kind
        self.text = text
        self.record = record
        self.paths = paths
        self.cites = cites

    def covers(self, path: str) -> bool:
        """Say whether a file is under the record's paths. Without any, every file of code is."""
        if globs.is_excepted(self.paths, path):
            return False
        if not globs.without_exceptions(self.paths):
            return not _is_prose(path)
        return globs.select(self.paths, path)


def stated(db: sqlite3.Connection) -> list[tuple[IndexedRecord, Constraint]]:
    """Return the constraints of every record that is not retired, whether or not they apply."""
    found = []
    for reference in references.constraints(db):
        record = reference.record
        cites: Sequence[Citation] = ()
        if reference.relation == "require" and not record.repository:
            cites = record.cites
        paths = query.fields_of(db, record).paths
        constraint = Constraint(reference.relation, reference.target, record.id, paths, cites)
        found.append((record, constraint))
    return found


def is_binding(record: IndexedRecord) -> bool:
    """Say whether a record constrains: a person approved it as it is, and it is still live."""
    return record.is_approved and record.is_in_force


def in_force(db: sqlite3.Connection) -> list[Constraint]:
    """Return the constraints of the project's, the personal and the mounted shelves that apply."""
    return [constraint for record, constraint in stated(db) if is_binding(record)]


def of_record(record: "StoredRecord") -> list[Constraint]:
    """Return a record's constraints, whether or not it is approved."""
    from teamlore.model.record import CONSTRAINTS

    found = []
    for kind in CONSTRAINTS:
        for text in getattr(record, kind):
            found.append(Constraint(kind, text, record.id, record.paths, record.cites))
    return found


def is_memory(shelves: list[Shelf], path: str) -> bool:
    """Say whether a file is on a shelf, where a record may well quote what it forbids."""
    shelf = holder(shelves, path)
    if shelf is None:
        return False
    return path.endswith(".md") or (path.endswith(".json") and has_json_halves(shelf))


def could_match(text: str, lowered_code: str) -> bool:
    """Say whether code, in small letters, has all the words of a text. This needs no parser."""
    for word in re.findall(_WORD, text.lower()):
        if word not in lowered_code and word not in _WORDS_WITH_ANOTHER_SPELLING:
            return False
    return True


def _is_prose(path: str) -> bool:
    if not path.lower().endswith(_PROSE_ENDINGS):
        return False
    from teamlore.citations import kinds  # `requirements.txt` is no prose.

    return kinds.kind_of(path).method == "prose"
