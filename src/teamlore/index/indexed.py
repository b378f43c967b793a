"""What the index hands out. These are plain classes, since the hook cannot afford `dataclasses`."""

import json
import sqlite3

from teamlore.model import dates
from teamlore.model.shelf import RULES, SEPARATE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.model.citation import Citation

# A query that makes an `IndexedRecord` selects these first.
RECORD_COLUMNS = """
    records.n, records.id, records.path, shelf, type, records.title, date, tags, stated_status,
    status, review, text_key, exact_key, cites, stale_after, severity, finished, records.line,
    is_entry, frequency, occasions, last_seen, approved_on, reach, stated_review, loaded_by,
    copy_on
"""


class IndexedRecord:
    """A record without its text, and with what the other records imply about it.

    `stated_status` and `stated_review` are what its own file says. `status` is also `deprecated`
    once it is superseded, and `review` is also `approved` where merging it was the approval.
    `number` identifies it within one snapshot of the index.
    `copy_on` names the shelf of an earlier rule that says the same, if there is one.
    """

    def __init__(self, row: sqlite3.Row) -> None:
        self.number: int = row[0]
        self.id: str = row[1]
        self.path: str = row[2]
        self.shelf: str = row[3]
        self.type: str = row[4]
        self.title: str = row[5]
        self.date: str | None = row[6]
        self._tags: str = row[7]
        self.stated_status: str = row[8]
        self.status: str = row[9]
        self.review: str = row[10]
        self.text_key: str = row[11]
        self.exact_key: str = row[12]
        self._cites: str = row[13]
        self.stale_after: str | None = row[14]
        self.severity: str = row[15]
        self.finished = bool(row[16])
        self.line: int = row[17]
        self.is_entry = bool(row[18])
        self.frequency: int = row[19]
        self.occasions: int = row[20]
        self.last_seen: str | None = row[21]
        self.approved_on: str | None = row[22]
        self.reach: str = row[23]
        self.stated_review: str = row[24]
        self._loaded_by: str = row[25]
        self.copy_on: str = row[26]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IndexedRecord) and other.number == self.number

    def __hash__(self) -> int:
        return self.number

    @property
    def tags(self) -> list[str]:
        """Return the record's tags, case-folded."""
        return self._tags.splitlines()

    @property
    def cites(self) -> "list[Citation]":
        if self._cites == "[]":
            return []
        from teamlore.model.citation import Citation  # Most records cite nothing.

        return [Citation._make(parts) for parts in json.loads(self._cites)]

    @property
    def repository(self) -> str:
        """Return the name of the record's personal or mounted shelf, or "" for this project."""
        if self.reach in SEPARATE:
            return self.shelf
        return ""

    @property
    def is_retired(self) -> bool:
        return self.status == "deprecated"

    @property
    def is_draft(self) -> bool:
        return self.status == "draft"

    @property
    def is_approved(self) -> bool:
        return self.review == "approved"

    @property
    def is_mounted(self) -> bool:
        return self.reach == "mounted"

    @property
    def is_a_rule(self) -> bool:
        """Say whether the record is from a shelf of instruction or rule files."""
        return self.reach == RULES

    def is_loaded_by(self, host: str, folder: str) -> bool:
        """Say whether a host that was started in this folder gets the text without teamlore."""
        for line in self._loaded_by.splitlines():
            loader, _, start = line.partition(" ")
            if loader == host and (not start or f"{folder}/".startswith(f"{start}/")):
                return True
        return False

    @property
    def is_in_this_repository(self) -> bool:
        return self.reach == "project"

    @property
    def is_urgent(self) -> bool:
        """Say whether the record's severity is `critical` or `security`."""
        return self.severity != "standard"

    @property
    def has_expired(self) -> bool:
        if not self.stale_after:
            return False
        return self.stale_after <= dates.now()

    @property
    def is_in_force(self) -> bool:
        """Say whether the record is neither retired, a draft, finished nor expired."""
        return self.status == "stable" and not self.finished and not self.has_expired


class RecordFields:
    """The fields of a record that `IndexedRecord` leaves out, because they take a second query.

    `tags` are as they were written, whereas `IndexedRecord.tags` are case-folded.
    """

    def __init__(self, stored_json: str) -> None:
        stored = json.loads(stored_json)
        self.description: str = stored["description"]
        self.tags: list[str] = stored["tags"]
        self.applies_when: str = stored["applies_when"]
        self.outcome: str = stored["outcome"]
        self.paths: list[str] = stored["paths"]
        self.errors: list[str] = stored["errors"]
        self.forbid: list[str] = stored["forbid"]
        self.require: list[str] = stored["require"]
        self.forbid_command: list[str] = stored["forbid_command"]
        self.changes_with: list[str] = stored["changes_with"]
        self.sources: list[str] = stored["sources"]


class IndexedLink:
    """A link as `source` wrote it, and the id and title of the record that it leads to, if any.

    `target` is a record's name, or with `by_path` the destination of a Markdown link.
    """

    def __init__(self, source: IndexedRecord, row: sqlite3.Row) -> None:
        self.source = source
        self.relation: str = row["relation"]
        self.target: str = row["target"]
        self.by_path = bool(row["by_path"])
        self.line: int = row["link_line"]
        self.target_id: str | None = row["resolved"]
        self.target_title: str = row["target_title"] or ""


class Reference:
    """Something outside the shelves that a record is about.

    The record `cites` or `mentions` (at `line`) the path `target`, `covers` that glob,
    or explains the `error` with that pattern. For a constraint, `relation` is its key.
    """

    def __init__(self, row: sqlite3.Row) -> None:
        self.record = IndexedRecord(row)
        self.relation: str = row["relation"]
        self.target: str = row["target"]
        self.line: int = row["reference_line"]


class OtherFile:
    """A file on a shelf that holds no record. `role` says what it is instead, such as `index`."""

    def __init__(self, row: sqlite3.Row) -> None:
        self.path: str = row["path"]
        self.role: str = row["role"]
