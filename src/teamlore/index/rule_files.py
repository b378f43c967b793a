"""What follows for a rule from the other rule files: who has it already, and what it repeats."""

import sqlite3
from collections import defaultdict

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.index.listing import Listing
from teamlore.layouts.rules import finding, layout, scope
from teamlore.layouts.rules.loading import Load
from teamlore.markdown import exact
from teamlore.system.project import Project

# A shorter text, such as "Run make.", may mean something else under another heading.
_SELF_CONTAINED_CHARACTERS = 40


class _Texts:
    """The rule files' scopes and texts. Each is read once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._flat: dict[str, str] = {}
        self._scopes: dict[str, scope.Scope] = {}

    def flat(self, path: str) -> str:
        if path not in self._flat:
            self._flat[path] = _flat(layout.own_text(finding.text_of(self._project, path)))
        return self._flat[path]

    def scope(self, path: str) -> scope.Scope:
        if path not in self._scopes:
            self._scopes[path] = scope.of_text(path, finding.text_of(self._project, path))
        return self._scopes[path]


def settle(project: Project, db: sqlite3.Connection, files: Listing) -> None:
    """Set `loaded_by`, `copy_on` and `always_position` for each record of a rule file."""
    db.execute("UPDATE records SET loaded_by = '' WHERE loaded_by != ''")
    texts = _Texts(project)
    loads_by_scope: defaultdict[str, list[tuple[str, Load]]] = defaultdict(list)
    hosts_by_path: defaultdict[str, set[str]] = defaultdict(set)
    for host, loads in files.rule_files.loaded.items():
        for load in map(Load._make, loads):
            loads_by_scope[load.scope].append((host, load))
            hosts_by_path[load.path].add(f"{host} {load.start}")

    first_by_text: dict[tuple[str, ...], IndexedRecord] = {}
    for position, record in enumerate(_originals_first(db, files), 1):
        hosts = set(hosts_by_path[record.path])
        # A file that an added shelf reads keeps its records as they are, but its host has them too.
        if record.is_a_rule:
            its_scope = texts.scope(record.path)
            parts = _telling_parts(db, record)
            for key in {"", its_scope.key}:
                for host, load in loads_by_scope[key]:
                    if all(part in texts.flat(load.path) for part in parts):
                        hosts.add(f"{host} {load.start}")
            first = first_by_text.setdefault((its_scope.key, *parts), record)
            copy_on = first.shelf if first.path != record.path else ""
            always_position = position if its_scope.is_always else None
            sql = "UPDATE records SET copy_on = ?, always_position = ? WHERE n = ?"
            db.execute(sql, (copy_on, always_position, record.number))
        sql = "UPDATE records SET loaded_by = ? WHERE n = ?"
        db.execute(sql, ("\n".join(sorted(hosts)), record.number))


def _originals_first(db: sqlite3.Connection, files: Listing) -> list[IndexedRecord]:
    """Return the rule files' records. What a team has retired or approved holds for its copies."""
    records = []
    for path in [*files.rule_files.shared, *files.rule_files.private]:
        records += query.in_file(db, path)
    return sorted(records, key=lambda record: (not record.is_retired, not record.is_approved))


def _telling_parts(db: sqlite3.Connection, record: IndexedRecord) -> list[str]:
    """Return what another text must have to say the same."""
    body = _flat(exact.own_text(record.title, query.body(db, record)))
    if len(body) >= _SELF_CONTAINED_CHARACTERS:
        return [body]
    if not body:
        return [_flat(query.fields_of(db, record).description)]
    is_under_a_heading = record.is_entry and not record.id.endswith("/intro")
    if is_under_a_heading:
        return [_flat(record.title.rpartition(": ")[2]), body]
    return [body]


def _flat(text: str) -> str:
    """Return the words of a text, whatever its wrapping and the depth of its headings."""
    return " ".join(word for word in text.split() if word.strip("#"))
