"""Checks citations against the working tree. An unchanged file or a cached verdict needs no parser and no git."""

import time
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from teamlore.citations import causes, fingerprint
from teamlore.citations.cache import Cache
from teamlore.citations.fingerprint import Fingerprint
from teamlore.model import messages
from teamlore.model.citation import Citation, Verdict
from teamlore.system import files
from teamlore.system.project import Project

if TYPE_CHECKING:
    from teamlore.citations.worktree import Worktree

WHILE_SEARCHING = 3.0
WHILE_LISTING = 20.0
WHILE_CHECKING = 600.0
# File times are coarse, so a search counts as having started this much earlier.
_CLOCK_TICK = 2_000_000_000


class _Kept(NamedTuple):
    """A cached verdict, with the content of the cited file and of the file that it points to.

    `searched` is when other files were searched, if they were. `unsure` lists those for which the
    clone lacked history. They are looked at each time, so no verdict outlives a fetch.
    """

    home: str
    verdict: Verdict
    there: str
    searched: int
    unsure: list[str]


class Verifier:
    """One operation's view of the code. Past its seconds, what is not known at once is `unknown`."""

    def __init__(self, project: Project, seconds: float = WHILE_SEARCHING) -> None:
        self.project = project
        self._deadline = time.monotonic() + seconds
        self._started = time.time_ns() - _CLOCK_TICK
        self.gave_up = False
        self._cache = Cache(project)
        self._contents: dict[str, str] = {}
        self._verdicts: dict[tuple[Citation, str], Verdict] = {}

    def __enter__(self) -> "Verifier":
        return self

    def __exit__(self, *failure: object) -> None:
        self._cache.close()

    @cached_property
    def tree(self) -> "Worktree":
        from teamlore.citations.worktree import Worktree

        return Worktree(self.project, self._deadline)

    def verdict(self, cited: Citation, record: str) -> Verdict:
        """`record` is the path of the file that holds the citation."""
        if self.project.is_separate(record):
            return Verdict("unknown", None, causes.OTHER_CODE.reason)
        key = cited, record
        if key not in self._verdicts:
            self._verdicts[key] = self._at_once(cited, record) or self._in_time(cited, record)
        return self._verdicts[key]

    def known_to_have_left(self, path: str) -> set[str]:
        """The files from which an earlier check saw cited code move to this one. A hint, not a verdict."""
        return {key[0] for key in self._cache.keys_mentioning(path)} - {path}

    def with_fingerprint(self, cited: Citation, record: str) -> tuple[Citation, str]:
        """As `history.baseline`, for any citation."""
        if cited.fingerprint:
            return cited, "" if fingerprint.read(cited) else causes.DAMAGED.reason
        if self.project.is_separate(record):
            return cited, causes.OTHER_CODE.reason
        known = self._cache.get(str(cited), record)
        if known and known[0] == self._content(record):
            return Citation(*known[1]), ""
        from teamlore.citations import history

        derived, doubt = history.baseline(self.tree, cited, record)
        if derived.fingerprint:
            self._cache.put([self._content(record), derived], str(cited), record)
        return derived, doubt

    def _at_once(self, cited: Citation, record: str) -> Verdict | None:
        if cited.fingerprint and not fingerprint.is_known(cited):
            return Verdict("unknown", None, causes.LATER_RELEASE.reason)
        if not (fields := fingerprint.read(cited)):
            return None
        content = self._content(cited.path)
        if fingerprint.seal(cited, fields.code, content) == fields.seal:
            return Verdict("holds", str(cited))
        kept = self._kept(cited, record)
        if kept is None or kept.unsure:
            return None
        if not kept.searched or kept.verdict.state == "moved":
            return kept.verdict
        return None

    def _kept(self, cited: Citation, record: str) -> _Kept | None:
        """Return the cached verdict, unless a file that it rests on has changed."""
        known = self._cache.get(*cited, record)
        if not known:
            return None
        state, now, reason, line = known[1]
        verdict = Verdict(state, now, messages.from_data(reason), line)
        kept = _Kept(known[0], verdict, *known[2:])
        if kept.home != self._content(cited.path) or kept.there != self._content(kept.verdict.path):
            return None
        return kept

    def _in_time(self, cited: Citation, record: str) -> Verdict:
        if time.monotonic() >= self._deadline:
            return self._give_up()
        from teamlore.citations import judge
        from teamlore.citations.worktree import OutOfTime

        try:
            cited, doubt = self.with_fingerprint(cited, record)
            if not (fields := fingerprint.read(cited)):
                return judge.unfingerprinted(self.tree, cited, doubt)
            return self._at_once(cited, record) or self._judged(cited, fields, record)
        except OutOfTime:
            return self._give_up()

    def _give_up(self) -> Verdict:
        self.gave_up = True
        return Verdict("unknown", None, causes.NO_TIME.reason)

    def _judged(self, cited: Citation, fields: Fingerprint, record: str) -> Verdict:
        from teamlore.citations import judge

        verdict = judge.at_home(self.tree, cited, fields)
        searched = 0
        unsure: list[str] = []
        if verdict is None:
            since = 0
            again: list[str] = []
            # An earlier search still covers every file that has not been touched since.
            if kept := self._kept(cited, record):
                since = kept.searched
                again = [kept.verdict.path, *kept.unsure]
            verdict, unsure = judge.elsewhere(self.tree, cited, fields, record, since, again)
            searched = self._started
        if verdict.state != "unknown" or unsure:
            home = self._content(cited.path)
            there = self._content(verdict.path)
            stored = verdict._replace(reason=messages.to_data(verdict.reason))
            self._cache.put(list(_Kept(home, stored, there, searched, unsure)), *cited, record)
        return verdict

    def _content(self, path: str) -> str:
        if path not in self._contents:
            data = files.read_code(self.project, path) if path else None
            self._contents[path] = "" if data is None else fingerprint.content_hash(data)
        return self._contents[path]
