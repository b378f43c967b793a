"""Keeps the cache up to date during one operation, and starts git only when something changed."""

import contextlib
import functools
import math
import os
import sqlite3
import time
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from teamlore.citations.verify import Verifier
from teamlore.doubt.evidence import Claim, Doubt
from teamlore.doubt.uncited import answers, database
from teamlore.doubt.uncited.fates import Fates
from teamlore.doubt.uncited.losses import Losses
from teamlore.system.project import Project

if TYPE_CHECKING:
    from teamlore.doubt.uncited.exact_timing import ExactTiming
    from teamlore.doubt.uncited.usage import Usage
    from teamlore.system.removals import Removals

Result = TypeVar("Result")

# File times come from a clock that lags by up to this much.
_CLOCK_TICK_NS = 20_000_000
# The patches of a long history take many seconds, which a search needs for its citations. So an
# operation reads them for this long, and longer for each record that it asks about.
_SECONDS_FOR_CODE = 0.7
_SECONDS_FOR_CODE_A_RECORD = 0.02

_surveys: "weakref.WeakKeyDictionary[Verifier, Survey]" = weakref.WeakKeyDictionary()


def of(verifier: Verifier) -> "Survey":
    """Return the survey of this verifier's operation, which ends with it."""
    if verifier not in _surveys:
        _surveys[verifier] = Survey(verifier.project)
    return _surveys[verifier]


class Survey:
    """Owns the connection. Where the file is damaged, busy or read-only, it works in memory."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._fates: _CheckedFates | None = None

    def doubts(self, verifier: Verifier, claim: Claim) -> list[Doubt]:
        return self._with_fates(verifier, lambda fates: fates.doubts(claim))

    def timing(self, verifier: Verifier, claim: Claim, path: str, lost_in: str) -> str:
        """Say when a record came to name a path, as seen from the commit that removed it."""
        return self._with_fates(verifier, lambda fates: fates.timing(claim, path, path, lost_in))

    @functools.cached_property
    def removals(self) -> "Removals":
        from teamlore.system.removals import Removals

        return Removals(self._project)

    def refresh(self, verifier: Verifier) -> None:
        def update(fates: _CheckedFates) -> None:
            fates.update()
            fates.read_code(math.inf)

        self._with_fates(verifier, update)

    def losses(self, verifier: Verifier) -> Losses:
        """Refresh, and return every name that is lost."""
        self.refresh(verifier)
        return self._with_fates(verifier, lambda fates: Losses(fates.db))

    def _with_fates(self, verifier: Verifier, use: "Callable[[_CheckedFates], Result]") -> Result:
        try:
            if self._fates is None:
                self._fates = _CheckedFates(verifier, database.open_to_write(self._project))
            result = use(self._fates)
            if self._project.git_has_failed:
                # Commits that git did not show would count as read for ever.
                with contextlib.suppress(OSError):
                    os.unlink(database.location(self._project))
            return result
        except (OSError, sqlite3.OperationalError):
            pass
        except sqlite3.DatabaseError:
            with contextlib.suppress(OSError):
                os.unlink(database.location(self._project))
        self._fates = _CheckedFates(verifier, database.open_in_memory())
        return use(self._fates)


class _CheckedFates(Fates):
    """Checks each answer of the cache against the disk, and looks again where they disagree."""

    def __init__(self, verifier: Verifier, db: sqlite3.Connection) -> None:
        super().__init__(verifier.project, db)
        weakref.finalize(self, db.close)
        # A strong reference would keep the verifier, and so this survey, for ever.
        self._verifier: Verifier = weakref.proxy(verifier)
        self._started_ns = time.time_ns() - _CLOCK_TICK_NS
        self._stamp = database.stamp(self.project)
        self._is_behind = database.fact(db, "surveyed") != self._stamp
        self._has_unread_code = database.fact(db, "finished") != self._stamp
        self._seconds_for_code = _SECONDS_FOR_CODE
        self._is_updated = False
        self._ran_out_of_time = False
        # Whether the record that is being judged has met a loss.
        self._is_fragile = False
        self._usage: Usage | None = None
        self._timing: ExactTiming | None = None
        # A file that has each name that was asked about, or "" if none has.
        self._witnesses: dict[str, str] = {}
        self._unsaved: list[tuple[str, str, int]] = []

    def doubts(self, claim: Claim) -> list[Doubt]:
        if self._is_behind:
            self.update()
        if self._has_unread_code:
            self.read_code(_SECONDS_FOR_CODE_A_RECORD)
        found = answers.recall(self.project, self.db, claim)
        if found is None:
            found = self._judge(claim)
        return found

    def _judge(self, claim: Claim) -> list[Doubt]:
        from teamlore.doubt.uncited import weigh

        self.consulted.clear()
        self._is_fragile = False
        was_updated = self._is_updated
        found = weigh.doubts(claim, self, self.timing)
        if self._is_updated and not was_updated:
            # What was looked up before the update may be old.
            self.read_code(0)
            found = weigh.doubts(claim, self, self.timing)
        with self.db:
            self.db.executemany("REPLACE INTO searches VALUES (?, ?, ?)", self._unsaved)
            self._unsaved.clear()
            if not self._ran_out_of_time and database.fact(self.db, "finished") == self._stamp:
                answers.remember(self.project, self.db, claim, found, self.consulted)
                if found or self._is_fragile:
                    answers.mark_as_fragile(self.db, claim)
        return found

    def timing(self, claim: Claim, word: str, lost_path: str, lost_in: str) -> str:
        """Answer as `Timing.of` does, and with git's help if there is time for that."""
        from teamlore.citations.worktree import OutOfTime
        from teamlore.doubt.uncited import exact_timing, timing

        self._is_fragile = True
        if self._timing is None:
            self._timing = exact_timing.ExactTiming(self._verifier.tree, self.db)
        if self._is_behind:
            self.update()
        if kept := self._timing.kept(claim, word, lost_in):
            return kept
        if not self._timing.versions(claim.path):
            self.update()  # A note without a past may have been moved behind git's back.
        try:
            self._verifier.tree.check_time()
            return self._timing.of(claim, word, lost_path, lost_in)
        except OutOfTime:
            self._ran_out_of_time = True
            return timing.Timing(self.project, self.db).of(claim, word, lost_path, lost_in)

    def update(self) -> None:
        """Bring the cache up to date, once in an operation and as far as its time allows."""
        if self._is_updated:
            return
        self._is_updated = True
        self._witnesses.clear()
        from teamlore.citations.worktree import OutOfTime
        from teamlore.doubt.uncited import history

        tree = self._verifier.tree
        try:
            tree.check_time()
            with self.db:
                database.set_fact(self.db, "surveyed", "")
                database.set_fact(self.db, "finished", "")
                database.set_fact(self.db, "updated_ns", str(self._started_ns))
            self._has_unread_code = True
            history.follow_head(self.project, self.db)
            try:
                history.read_working_tree(tree, self.db)
                while history.read_paths(self.project, self.db):
                    tree.check_time()
            finally:
                # A removal without today's paths beside it would pass for a loss.
                history.note_todays_paths(tree, self.db)
                with self.db:
                    answers.forget_outdated(self.db)
            with self.db:
                database.set_fact(self.db, "surveyed", self._stamp)
        except OutOfTime:
            self._ran_out_of_time = True

    def read_code(self, seconds: float) -> None:
        """Read old patches for this much longer, if the operation has the time."""
        from teamlore.citations.worktree import OutOfTime
        from teamlore.doubt.uncited import history

        self._seconds_for_code += seconds
        with contextlib.suppress(OutOfTime):
            while self._has_unread_code and self._seconds_for_code > 0:
                self._verifier.tree.check_time()
                started = time.monotonic()
                self._has_unread_code = history.read_code(self.project, self.db)
                self._seconds_for_code -= time.monotonic() - started
            if not self._has_unread_code:
                with self.db:
                    database.set_fact(self.db, "finished", database.fact(self.db, "surveyed"))

    def has_path_ending(self, ending: str) -> bool:
        rows = self.paths_ending(ending)
        if not rows:
            return False
        if any(absence or self.exists(path) for path, absence in rows):
            return True
        # It was deleted behind git's back, or lies outside a sparse checkout.
        self.update()
        return bool(self.paths_ending(ending))

    def is_unused(self, name: str, home: str, is_removal: bool) -> bool:
        if name not in self._witnesses:
            self._witnesses[name] = self._witness(name, home, is_removal)
        witness = self._witnesses[name]
        self.consulted.update((home, witness or home))
        if not witness:
            self._is_fragile = True
        return not witness

    def _witness(self, name: str, home: str, is_removal: bool) -> str:
        """Return a file that has the name, or "" if it is certain that none has."""
        updated_ns = int(database.fact(self.db, "updated_ns") or 0)
        path, searched_at_ns = self.last_search(name) or (home, 0)
        if path:
            is_known = searched_at_ns or not is_removal
            is_untouched = not self.was_touched_since(path, searched_at_ns or updated_ns)
            if is_known and is_untouched and self.exists(path):
                return path
            return self._search(name, is_removal, first=path, since_ns=0)
        if searched_at_ns >= updated_ns and not self.is_back(name, home, searched_at_ns):
            return ""
        return self._search(name, is_removal, first=home, since_ns=searched_at_ns)

    def _search(self, name: str, is_removal: bool, first: str, since_ns: int) -> str:
        """Look for a name in today's code, and remember where it is.

        Where that cannot be told, the name is taken to be in the file `first` still.
        """
        from teamlore.citations.worktree import OutOfTime
        from teamlore.doubt.uncited import usage

        tree = self._verifier.tree
        try:
            path = first
            if not usage.has_name(tree.content(first) or b"", name):
                if not is_removal:
                    self.update()  # The cache has yet to see the edit that took the name away.
                if self._usage is None:
                    self._usage = usage.Usage(tree)
                path = self._usage.file_with(name, since_ns)
                if not path and not self._usage.sees_all:
                    return first
        except OutOfTime:
            self._ran_out_of_time = True
            is_still_unused = since_ns and not self.is_back(name, first, since_ns)
            return "" if is_still_unused else first
        self._unsaved.append((name, path, self._started_ns))
        return path
