"""What a check looks at: everything, or what has changed since a revision."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from teamlore.briefs import wording
from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import graph, query, tokens
from teamlore.index.indexed import IndexedLink, IndexedRecord
from teamlore.index.memo import Memo
from teamlore.layouts import absent
from teamlore.layouts.shelves import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import can_write, writer_of
from teamlore.lookup import views
from teamlore.model import dates
from teamlore.model.shelf import Shelf
from teamlore.store import event_totals, inbox
from teamlore.system import files, git
from teamlore.system.project import Project
from teamlore.system.removals import Removals
from teamlore.upkeep.comparison import Comparison
from teamlore.upkeep.diagnosis import quoted
from teamlore.upkeep.unchecked import Unchecked

Result = TypeVar("Result")

# The default of `--days`.
USUAL_DAYS = 90


class Deliveries(NamedTuple):
    total: event_totals.Sum
    by_record: dict[str, event_totals.RecordSum]


@dataclass(frozen=True)
class Scope:
    """One snapshot of the records and the code, and what several checks need to know about it."""

    project: Project
    db: sqlite3.Connection
    verifier: Verifier
    # Counts tokens, if that can be done exactly.
    count_tokens: Callable[[str], int] | None = None
    # A lesson that has not been seen for this many days is stale.
    stale_days: int = USUAL_DAYS
    # The keys of the proposals that a person rejected.
    rejected_keys: Collection[str] = ()
    # With `--since`: each changed path with its old content, or with None if the file is new.
    before: dict[str, bytes | None] | None = None
    # The commit that `before` comes from.
    base: str = ""
    # A check adds here what it cannot tell.
    unchecked: list[Unchecked] = field(default_factory=list)

    @cached_property
    def live(self) -> dict[str, IndexedRecord]:
        """Return the team's records that are not retired, by id.

        Private and mounted records are for others to keep up.
        """
        return {record.id: record for record in query.live_in_this_repository(self.db)}

    @cached_property
    def _live_and_retired(self) -> list[IndexedRecord]:
        return query.in_this_repository(self.db)

    @cached_property
    def links(self) -> list[IndexedLink]:
        """Return the links that this repository's records have, also the retired ones."""
        return graph.links_in_the_project(self.db)

    @cached_property
    def shelves(self) -> dict[str, Shelf]:
        return {shelf.name: shelf for shelf in shelves(self.project)}

    @cached_property
    def _writable_shelves(self) -> dict[str, Shelf]:
        return {name: shelf for name, shelf in self.shelves.items() if can_write(shelf)}

    @cached_property
    def _frozen_paths(self) -> set[str]:
        """Return the files that their layout never changes. Remembering spares loading it."""
        frozen: set[str] = set()
        for shelf in self._writable_shelves.values():
            paths = [path for path in self.paths if path.startswith(shelf.prefix)]
            inputs = [shelf.layout, shelf.folder, *paths]
            frozen.update(self.memo.recall("frozen", inputs, partial(_refused, shelf, paths)))
        return frozen

    @cached_property
    def paths(self) -> list[str]:
        """Return the paths of this repository's files on the shelves."""
        return [path for path in query.paths(self.db) if self.project.owns(path)]

    @cached_property
    def ignored(self) -> set[str]:
        """Return the shelves' files that git ignores. Teammates lack them, so they are private."""
        return set(git.ignored(self.project, self.paths))

    @cached_property
    def staged(self) -> StagedFiles:
        """Return the shelves' files as they are now, for checks that need to parse them."""
        paths = [*self.paths, *absent.paths(self.project)]
        return StagedFiles(lambda path: files.read(self.project, path), paths, dates.now())

    @cached_property
    def removals(self) -> Removals:
        """Return the files that git saw go. This reads the whole history."""
        return Removals(self.project)

    @cached_property
    def deliveries(self) -> Deliveries:
        """Return what the hooks have delivered in this clone."""
        with event_totals.read(self.project) as counted:
            return Deliveries(counted.total("delivery"), counted.by_record("delivery"))

    @cached_property
    def memo(self) -> Memo:
        """Return what earlier checks have worked out. A check that does not use it runs anew."""
        return Memo(self.project, self.db)

    @cached_property
    def comparison(self) -> Comparison:
        """Return which of the live records say the same, and which say the opposite."""
        return Comparison(self.db, self.memo, self.live)

    @property
    def is_everything(self) -> bool:
        return self.before is None

    def records(self) -> Iterator[IndexedRecord]:
        """Yield the live records that the check is about."""
        return self._included(self.live.values())

    def records_even_if_retired(self) -> Iterator[IndexedRecord]:
        return self._included(self._live_and_retired)

    def _included(self, records: Iterable[IndexedRecord]) -> Iterator[IndexedRecord]:
        if self.is_everything:
            return iter(records)
        return (record for record in records if self.includes_file(record.path))

    def includes_file(self, path: str) -> bool:
        return self.before is None or path in self.before

    def includes(self, path: str) -> bool:
        """Say whether the check is about this file, or about any file in this folder."""
        if self.before is None or path in self.before:
            return True
        return any(changed.startswith(path + "/") for changed in self.before)

    def includes_any_record(self, *record_ids: str) -> bool:
        """Say whether the check is about at least one of these live records."""
        return any(self.includes(self.live[name].path) for name in record_ids)

    def can_change(self, record: IndexedRecord) -> bool:
        return record.shelf in self._writable_shelves and record.path not in self._frozen_paths

    def if_changeable(self, record: IndexedRecord, fix: str) -> str | None:
        """Return the name of the fix, or None if teamlore cannot write to the record."""
        if self.can_change(record):
            return fix
        return None

    def quoted_title(self, record: IndexedRecord) -> str:
        """Return the title as `quoted` does. Remembering it spares loading the secret scanner."""
        return self.memo.recall("quoted title", [record.title], lambda: quoted(record.title))

    def tokens_in(self, text: str) -> int:
        """Count the text's tokens exactly if that is possible, and estimate them if not."""
        if self.count_tokens:
            return self.count_tokens(text)
        return wording.tokens(text)


def _refused(shelf: Shelf, paths: list[str]) -> tuple[str, ...]:
    writer = writer_of(shelf)
    return tuple(path for path in paths if shelf.holds(path) and writer.refusal(path))


def within(
    project: Project,
    use: Callable[[Scope], Result],
    days: int = USUAL_DAYS,
    seconds: float = verify.WHILE_CHECKING,
) -> Result:
    """Call `use` with a scope of everything. `seconds` bounds the time spent on citations."""
    absent.mention(project)

    def use_snapshot(verifier: Verifier, db: sqlite3.Connection) -> Result:
        with tokens.counter(project) as count_tokens:
            scope = Scope(
                project=project,
                db=db,
                verifier=verifier,
                count_tokens=count_tokens,
                stale_days=days,
                rejected_keys=inbox.rejected_keys(project),
            )
            return use(scope)

    return views.read(project, use_snapshot, seconds)
