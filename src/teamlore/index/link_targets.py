"""Works out which record each link leads to."""

import posixpath
import sqlite3
from collections import defaultdict

from teamlore.index import link_names, query
from teamlore.layouts import capabilities
from teamlore.model import names
from teamlore.model.record import Link
from teamlore.model.shelf import Mount, Shelf

# The links that may have come to lead elsewhere: those of a record that was just read, and those
# that could name a record which was read or removed.
_UNSETTLED_LINKS = """
    SELECT rowid FROM links WHERE name IN unsettled
    UNION SELECT rowid FROM links WHERE n IN (SELECT n FROM names WHERE name IN unsettled)
"""
_THEIR_NAMESAKES = f"""(
    SELECT DISTINCT n FROM names
    WHERE name IN (SELECT name FROM links WHERE rowid IN ({_UNSETTLED_LINKS}))
) CROSS JOIN records USING (n)"""


def resolve(db: sqlite3.Connection, shelves: dict[str, Shelf], in_repository: str) -> None:
    """Resolve the unsettled links among the records that meet the SQL condition `in_repository`."""
    sql = f"""
        SELECT links.rowid AS link, id, path, shelf, relation, target, by_path, resolved
        FROM links CROSS JOIN records USING (n)
        WHERE links.rowid IN ({_UNSETTLED_LINKS}) AND {in_repository}
    """
    targets = Targets(db, shelves, in_repository, among=_THEIR_NAMESAKES)
    changes = []
    for row in db.execute(sql):
        link = Link(row["relation"], row["target"], by_path=row["by_path"])
        resolved = targets.of(shelves[row["shelf"]], row["path"], link)
        if resolved == row["id"] and link.relation == "supersedes":
            resolved = None  # A record cannot retire itself.
        if resolved != row["resolved"]:
            changes.append((resolved, row["link"]))
    db.executemany("UPDATE links SET resolved = ? WHERE rowid = ?", changes)


def repository_of(shelf: Shelf) -> str:
    """Return the SQL condition for the records that a link on this shelf can lead to."""
    if isinstance(shelf, Mount):
        # `;` is the character after `:`, so these are the ids that start with the mount's name.
        return f"id > '{shelf.name}:' AND id < '{shelf.name};'"
    if shelf.reach == "personal":
        return "reach = 'personal'"
    return query.OF_THE_PROJECT


def _is_named_only_by_id(db: sqlite3.Connection, record_id: str) -> bool:
    record = query.by_id(db, record_id)
    return record is not None and (record.is_mounted or record.is_a_rule)


class Targets:
    """The ids of one repository's records, by each way in which a link can name them.

    `among` is the SQL for the rows of `records` to look at.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        shelves: dict[str, Shelf],
        in_repository: str,
        among: str = "records",
    ) -> None:
        self._db = db
        self._shelves = shelves
        whole_files = f"SELECT path, id FROM {among} WHERE {in_repository} AND NOT is_entry"
        self._by_path: dict[str, str] = dict(db.execute(whole_files))
        id_rows = db.execute(f"SELECT id FROM {among} WHERE {in_repository}")
        self._ids = {record_id for (record_id,) in id_rows}
        self._by_short_name: defaultdict[str, list[str]] = defaultdict(list)
        for record_id in self._ids:
            for name in link_names.short_names(record_id):
                self._by_short_name[name].append(record_id)
        self._by_alias: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        aliases = f"""
            SELECT shelf, target, id FROM refs CROSS JOIN records USING (n)
            WHERE relation = 'alias' AND {in_repository}
        """
        for shelf_name, alias, record_id in db.execute(aliases):
            self._by_alias[shelf_name, link_names.loosely(alias)].add(record_id)

    def of(self, shelf: Shelf, source_path: str, link: Link) -> str | None:
        """Return the id of the record that a link in this file leads to, or None.

        The project's records may also name a mounted one or a rule, by its whole id.
        """
        if link.by_path:
            resolved = self._at_path(shelf, source_path, link.target)
        else:
            resolved = self._named(shelf, source_path, link.target)
        if not resolved and shelf.layout != "adr" and link.relation != "supersedes":
            resolved = self._decision(link.target)
        if not resolved and not shelf.repository and _is_named_only_by_id(self._db, link.target):
            resolved = link.target
        return resolved

    def _at_path(self, shelf: Shelf, source_path: str, target: str) -> str | None:
        """Follow a Markdown link from its own folder, else from the shelf, else from the root."""
        folders = []
        if not target.startswith("/"):
            folders.append(posixpath.dirname(source_path))
        folders.append(shelf.folder)
        if isinstance(shelf, Mount):
            folders.append(shelf.clone)
        else:
            folders.append(".")
        for folder in folders:
            path = posixpath.normpath(f"{folder or '.'}/{target}")
            if path in self._by_path:
                return self._by_path[path]
        if capabilities.of(shelf).is_a_wiki:
            return self._note_in_wiki(shelf, source_path, target.removesuffix(".md"))
        return None

    def _named(self, shelf: Shelf, source_path: str, target: str) -> str | None:
        """Return the id that a name means when a record on this shelf uses it."""
        name = target.removesuffix(".md")
        candidates = [
            shelf.id_of(target),  # An entity of a graph may be called `README.md`.
            shelf.id_of(name),
            name,
            self._by_path.get(f"{name}.md"),
            self._only_namesake(shelf, name),
        ]
        if shelf.repository:
            # In its own repository the shelf has another name.
            candidates.append(shelf.id_of(name.partition(":")[2]))
        for candidate in candidates:
            if candidate in self._ids:
                return candidate
        if capabilities.of(shelf).is_a_wiki:
            return self._note_in_wiki(shelf, source_path, name) or self._by_its_alias(shelf, name)
        return self._by_its_alias(shelf, name)

    def _decision(self, name: str) -> str | None:
        """Return the ADR that a name such as `ADR-007` means, if just one has that number."""
        number = link_names.decision_number(name)
        if not number:
            return None
        found = []
        for shelf in self._shelves.values():
            if shelf.layout == "adr":
                found += self._by_short_name.get(f"{shelf.name}:adr-{number}", [])
        return found[0] if len(found) == 1 else None

    def _note_in_wiki(self, shelf: Shelf, source_path: str, name: str) -> str | None:
        """Return the note whose path ends with the name. Of several, the nearest is meant."""
        folder = posixpath.dirname(source_path)
        beside = self._by_path.get(posixpath.normpath(posixpath.join(folder, f"{name}.md")))
        if beside:
            return beside
        ending = names.folded(f"/{name.lstrip('/')}")
        notes = []
        for note in self._by_short_name.get(posixpath.basename(ending), []):
            shelf_name, _, note_name = note.partition(":")
            if shelf_name == shelf.name and names.folded(f"/{note_name}").endswith(ending):
                notes.append(note)
        return min(notes, key=lambda note: (note.count("/"), note), default=None)

    def _by_its_alias(self, shelf: Shelf, name: str) -> str | None:
        """Return the record of this shelf that also goes by this name, if there is just one."""
        record_ids = self._by_alias.get((shelf.name, link_names.loosely(name)), set())
        if len(record_ids) == 1:
            return min(record_ids)
        return None

    def _only_namesake(self, shelf: Shelf, name: str) -> str | None:
        """Return the record with this short name, or None unless there is exactly one."""
        namesakes = self._by_short_name.get(names.folded(name))
        if not namesakes:
            namesakes = self._by_short_name.get(names.folded(shelf.id_of(name)), [])
        # A copy on another shelf has the same name, and is not the one that is meant.
        on_this_shelf = [other for other in namesakes if other.startswith(f"{shelf.name}:")]
        namesakes = on_this_shelf or namesakes
        if len(namesakes) == 1:
            return namesakes[0]
        return None
