"""Reads the records that were prepared at index time."""

import sqlite3
from collections.abc import Sequence

from teamlore.index.indexed import RECORD_COLUMNS, IndexedRecord, OtherFile, RecordFields
from teamlore.system.project import Project

# Not on the personal shelf, not mounted, and not in a rule file.
OF_THE_PROJECT = "reach IN ('project', 'outside')"
LIVE = "status != 'deprecated'"
_BY_TYPE_AND_DATE = "type, date DESC, id"
_APPROVED_FIRST = "review != 'approved', date DESC, id"


def where(
    db: sqlite3.Connection, condition: str, *values: object, order: str = "id"
) -> list[IndexedRecord]:
    """Return the records that meet an SQL condition. Only this package calls it."""
    sql = f"SELECT {RECORD_COLUMNS} FROM records WHERE {condition} ORDER BY {order}"
    return [IndexedRecord(row) for row in db.execute(sql, values)]


def _first(records: list[IndexedRecord]) -> IndexedRecord | None:
    if not records:
        return None
    return records[0]


def records(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return every record, by type and newest first."""
    return where(db, "1", order=_BY_TYPE_AND_DATE)


def of_the_project(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the records that are neither personal nor mounted, by type and newest first."""
    return where(db, OF_THE_PROJECT, order=_BY_TYPE_AND_DATE)


def live(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the records that are not retired, by id."""
    return where(db, LIVE)


def in_this_repository(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the records whose files are inside this repository, by type and newest first."""
    return where(db, "reach = 'project'", order=_BY_TYPE_AND_DATE)


def live_in_this_repository(db: sqlite3.Connection) -> list[IndexedRecord]:
    return where(db, f"{LIVE} AND reach = 'project'")


def retired_by_hand(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return this repository's records that were edited after their approval, and are retired."""
    condition = "reach = 'project' AND stated_status = 'deprecated' AND review = 'edited'"
    return where(db, condition, order=_BY_TYPE_AND_DATE)


def urgent(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the live `critical` and `security` records, the approved ones first."""
    return where(db, f"{LIVE} AND severity != 'standard'", order=_APPROVED_FIRST)


def conventions(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the live conventions and this person's preferences, the approved ones first."""
    kinds = "type = 'convention' OR (type = 'preference' AND reach = 'personal')"
    return where(db, f"{LIVE} AND ({kinds})", order=_APPROVED_FIRST)


def rules(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the live records of the rule files, without copies."""
    return where(db, f"{LIVE} AND reach = 'rules' AND copy_on = ''")


def rule_shelves(db: sqlite3.Connection) -> list[str]:
    sql = "SELECT DISTINCT shelf FROM records WHERE reach = 'rules'"
    return [shelf for (shelf,) in db.execute(sql)]


def always_on_rules(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the live rules that apply to all work, each file's in their order."""
    return where(db, f"{LIVE} AND reach = 'rules' AND always_position", order="always_position")


def open_todos(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the unfinished todos that are not mounted, the approved ones first."""
    condition = f"{LIVE} AND type = 'todo' AND NOT finished AND reach != 'mounted'"
    return where(db, condition, order=_APPROVED_FIRST)


def cited(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the live records that cite this project's code."""
    return where(db, f"{OF_THE_PROJECT} AND cites != '[]' AND {LIVE}")


def has_type(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM records WHERE type = ?", (name,)).fetchone())


def count_live(db: sqlite3.Connection) -> int:
    return int(db.execute(f"SELECT count(*) FROM records WHERE {LIVE}").fetchone()[0])


def count_live_without_rules(db: sqlite3.Connection) -> int:
    sql = f"SELECT count(*) FROM records WHERE {LIVE} AND reach != 'rules'"
    return int(db.execute(sql).fetchone()[0])


def counts(db: sqlite3.Connection) -> dict[str, tuple[int, int]]:
    """Return how many live and how many retired records each shelf has."""
    sql = f"SELECT shelf, sum({LIVE}), sum(status = 'deprecated') FROM records GROUP BY shelf"
    return {shelf: (live, retired) for shelf, live, retired in db.execute(sql)}


def by_id(db: sqlite3.Connection, record_id: str) -> IndexedRecord | None:
    return _first(where(db, "id = ?", record_id, order="path"))


def by_path(db: sqlite3.Connection, path: str) -> IndexedRecord | None:
    """Return the record that is this whole file."""
    return _first(where(db, "path = ? AND NOT is_entry", path))


def in_file(db: sqlite3.Connection, path: str) -> list[IndexedRecord]:
    return where(db, "path = ?", path, order="line")


def with_text(db: sqlite3.Connection, key: str, within: str) -> IndexedRecord | None:
    """Return a record in force with this `exact_key`, in the repository `within`.

    One in another repository does not count: a record may be worth sharing more widely, or keeping.
    Nor does a rule, since a record can cite, constrain and be approved.
    """
    for record in where(db, "exact_key = ? AND reach != 'rules'", key):
        if record.repository == within and record.is_in_force:
            return record
    return None


def fields_of(db: sqlite3.Connection, record: IndexedRecord) -> RecordFields:
    """Return the record's description, its tags as written, and its other further fields."""
    return RecordFields(_content(db, record, "fields"))


def body(db: sqlite3.Connection, record: IndexedRecord) -> str:
    """Return the body, with any secret redacted."""
    return _content(db, record, "coalesce(redacted_body, body)")


def exact_body(db: sqlite3.Connection, record: IndexedRecord) -> str:
    """Return the body as its file has it. Like `whole_text`, it is not fit to be shown."""
    return _content(db, record, "body")


def whole_text(db: sqlite3.Connection, record: IndexedRecord) -> str:
    """Return the record as it stands in its file, from its `line` on."""
    # Where the text does not hold the body verbatim, there is no tail and the head is all of it.
    return _content(db, record, "coalesce(head || body || tail, head)")


def _content(db: sqlite3.Connection, record: IndexedRecord, column: str) -> str:
    row = db.execute(f"SELECT {column} FROM contents WHERE n = ?", (record.number,)).fetchone()
    if not row or not isinstance(row[0], str):
        # The index is damaged, and this error has it rebuilt.
        raise sqlite3.DatabaseError(f"{record.id} has no content")
    return row[0]


def paths(db: sqlite3.Connection) -> list[str]:
    """Return the path of every file on the shelves but rule files and those of other formats."""
    sql = "SELECT path FROM files WHERE NOT has_rules AND role IS NOT 'unread' ORDER BY path"
    return [path for (path,) in db.execute(sql)]


def record_paths(db: sqlite3.Connection) -> list[str]:
    """Return the path of every file that holds a record."""
    return [path for (path,) in db.execute("SELECT DISTINCT path FROM records")]


def stamp_of(db: sqlite3.Connection, path: str) -> str | None:
    """Return the stamp that a file had when it was indexed."""
    row = db.execute("SELECT stamp FROM files WHERE path = ?", (path,)).fetchone()
    if row is None:
        return None
    return str(row["stamp"])


def accounted_for(db: sqlite3.Connection) -> list[OtherFile]:
    """Return the files on the shelves that hold no record."""
    sql = "SELECT path, role FROM files WHERE role IS NOT NULL ORDER BY path"
    return [OtherFile(row) for row in db.execute(sql)]


class Filter:
    """Which records a search or a list wants.

    Tags are case-folded, and a record needs all of them. `retired` also admits retired records.
    With a `host`, what that loads by itself when it is started in `folder` is left out.
    """

    def __init__(
        self,
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        since: str = "",
        retired: bool = False,
        shelves: Sequence[str] = (),
        only_approved: bool = False,
        host: str = "",
        folder: str = "",
    ) -> None:
        self.types = types
        self.tags = set(tags)
        self.since = since
        self.retired = retired
        self.shelves = shelves
        self.only_approved = only_approved
        self.host = host
        self.folder = folder

    def as_delivered(self, project: Project) -> "Filter":
        """Return this filter, narrowed to what the team's settings let an agent be given."""
        return self.with_approval(required=project.settings.only_approved)

    def with_approval(self, required: bool) -> "Filter":
        """Return a copy that does or does not require records to be approved."""
        return Filter(
            types=self.types,
            tags=list(self.tags),
            since=self.since,
            retired=self.retired,
            shelves=self.shelves,
            only_approved=required,
            host=self.host,
            folder=self.folder,
        )

    def admits(self, record: IndexedRecord) -> bool:
        if record.is_retired and not self.retired:
            return False
        if self.types and record.type not in self.types:
            return False
        if self.shelves and record.shelf not in self.shelves:
            return False
        if self.only_approved and not record.is_approved:
            return False
        if record.copy_on and (not self.shelves or record.copy_on in self.shelves):
            return False
        if self.host and record.is_loaded_by(self.host, self.folder):
            return False
        if not self.tags.issubset(record.tags):
            return False
        return (record.date or "") >= self.since
