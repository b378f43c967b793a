"""Remembers what slow functions said about records, from one command to the next.

An answer is filed under all that it was worked out from, and under the program's own source. So
it cannot go out of date, and nothing is ever invalidated.

An answer is None, a number, a string, a `Message`, or a tuple of those. It must hold no secret:
return an offset, or text that has been redacted.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from teamlore.index import memo_file, query
from teamlore.index.indexed import IndexedRecord
from teamlore.model import messages, names
from teamlore.system.project import Project

Answer = TypeVar("Answer")

_WHAT_MAKES_A_RECORD = """
    SELECT n, hash || ' ' || line || ' ' || id || ' ' || path FROM records JOIN files USING (path)
"""
# Besides the files, there is what they imply for each other, and the model that made the vectors.
_WHAT_MAKES_THE_INDEX = (
    "SELECT group_concat(path || stamp || hash) FROM files",
    """SELECT group_concat(json_array(n, id, status, review, reach, loaded_by, copy_on))
    FROM records""",
    "SELECT group_concat(json_array(n, resolved)) FROM links",
    "SELECT group_concat(key || value) FROM meta WHERE key NOT IN ('listing', 'folders')",
)
_OTHER_FILES = """
    SELECT group_concat(path || stamp || hash) FROM files
    WHERE path NOT IN (SELECT path FROM records)
"""
_CONTAINERS = frozenset([list, dict])


class Words(NamedTuple):
    """What a record's own file says. `whole` is the record as it stands there."""

    title: str
    description: str
    body: str
    whole: str


class Memo:
    """The answers for one snapshot of the index. New ones are kept once `save` is called."""

    def __init__(self, project: Project, db: sqlite3.Connection) -> None:
        self._project = project
        self._db = db
        self._tables: dict[str, memo_file.Table] = {}
        self._asked: defaultdict[str, set[str]] = defaultdict(set)
        self._changed: set[str] = set()

    def of_each(
        self, look: Callable[[Words], Answer], records: Iterable[IndexedRecord]
    ) -> Iterator[tuple[IndexedRecord, Answer]]:
        """Yield each record with what `look` says about its words.

        `look` is a module's own function, and uses nothing but its argument.
        """
        name = f"{look.__module__}.{look.__qualname__}"
        if "<" in name:
            raise TypeError(f"{name} could use values that its answers are not filed under.")
        table = self._table(name)
        for record in records:
            key = self.key_of(record)
            if key not in table:
                table[key] = _to_data(look(self._words(record)))
                self._changed.add(name)
            yield record, _from_data(table[key])

    def recall(self, name: str, inputs: Iterable[str], compute: Callable[[], Answer]) -> Answer:
        """Return what `compute` does. `inputs` must stand for everything that it depends on."""
        table = self._table(name)
        key = names.short_hash(*inputs)
        self._asked[name].add(key)
        if key not in table:
            table[key] = _to_data(compute())
            self._changed.add(name)
        answer: Answer = _from_data(table[key])
        return answer

    def key_of(self, record: IndexedRecord) -> str:
        """Return an input that stands for a record's bytes, its place and its layout."""
        return self._record_keys[record.number]

    @cached_property
    def key_of_the_index(self) -> str:
        """An input that stands for every file and record on every shelf."""
        parts = [self._db.execute(sql).fetchone()[0] or "" for sql in _WHAT_MAKES_THE_INDEX]
        return names.short_hash(*parts)

    @cached_property
    def key_of_other_files(self) -> str:
        """An input that stands for the shelves' files that hold no record, such as indexes."""
        return names.short_hash(self._db.execute(_OTHER_FILES).fetchone()[0] or "")

    def save(self) -> None:
        """Keep the answers that were asked for, and those about the words of today's records."""
        if self._project.git_has_failed:
            return  # An answer may have a hole in it.
        to_write = {}
        for name, table in self._tables.items():
            wanted = self._asked.get(name) or set(self._record_keys.values())
            if name in self._changed or not wanted.issuperset(table):
                to_write[name] = {key: table[key] for key in table if key in wanted}
        if to_write:
            memo_file.save(self._project, to_write)
        self._tables.update(to_write)
        self._changed.clear()

    @cached_property
    def _record_keys(self) -> dict[int, str]:
        rows = self._db.execute(_WHAT_MAKES_A_RECORD)
        return {number: names.short_hash(makings) for number, makings in rows}

    def _table(self, name: str) -> memo_file.Table:
        if name not in self._tables:
            self._tables[name] = memo_file.load(self._project, name)
        return self._tables[name]

    def _words(self, record: IndexedRecord) -> Words:
        return Words(
            title=record.title,
            description=query.fields_of(self._db, record).description,
            body=query.exact_body(self._db, record),
            whole=query.whole_text(self._db, record),
        )


def _to_data(answer: Any) -> Any:
    if isinstance(answer, tuple):
        return [_to_data(part) for part in answer]
    if answer is None:
        return None
    if isinstance(answer, str | int | float):
        return messages.to_data(answer)
    raise TypeError(f"An answer cannot hold a {type(answer).__name__}.")


def _from_data(data: Any) -> Any:
    """A new answer passes through here too, so that it is the same as a remembered one."""
    if type(data) is list:
        if _CONTAINERS.isdisjoint(map(type, data)):
            return tuple(data)  # Most are flat, and this is several times quicker.
        return tuple(map(_from_data, data))
    if type(data) is dict:
        return messages.from_data(data)
    return data
