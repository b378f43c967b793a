"""Checks citations against the working tree.

An unchanged file or a cached verdict needs no parser and no git, so the modules that use those are
imported only when they are needed.
"""

import time
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from teamlore.citations import causes, fingerprint
from teamlore.citations.cache import Cache
from teamlore.citations.fingerprint import Baseline, Fingerprint
from teamlore.model import messages
from teamlore.model.citation import Citation, Verdict
from teamlore.system import files
from teamlore.system.project import Project

if TYPE_CHECKING:
    from teamlore.citations.worktree import Worktree

# The seconds that each kind of command may spend on citations.
WHILE_SEARCHING = 3.0
WHILE_LISTING = 20.0
WHILE_CHECKING = 600.0
# File times are coarse, so a search counts as having started this much earlier.
_CLOCK_TICK_NS = 2_000_000_000


class _CachedVerdict(NamedTuple):
    """A verdict, with what it rests on."""

    cited_file_hash: str
    verdict: Verdict
    # The hash of the file in which the verdict says that the code is now.
    current_file_hash: str
    # When other files were searched, or 0 if they were not.
    searched_at_ns: int
    # The clone lacked history for these. They are looked at each time, so that no verdict
    # outlives a fetch.
    paths_to_recheck: list[str]
    # For missing code, what the search for its new name rested on.
    rename_inputs: str

    @property
    def is_settled(self) -> bool:
        """Whether no other file, and no fetch, could change the verdict."""
        if self.paths_to_recheck:
            return False
        return not self.searched_at_ns or self.verdict.state == "moved"

    def to_data(self) -> list[Any]:
        """Return JSON data in which the verdict's reason stays translatable."""
        verdict = self.verdict._replace(reason=messages.to_data(self.verdict.reason))
        return list(self._replace(verdict=verdict))

    @classmethod
    def from_data(cls, data: list[Any]) -> "_CachedVerdict":
        cached = cls._make(data)
        verdict = Verdict(*cached.verdict)
        return cached._replace(verdict=verdict._replace(reason=messages.from_data(verdict.reason)))


class Verifier:
    """One operation's view of the code. Use it in a `with`, which saves its verdicts.

    Once its seconds have passed, what is not known at once is `unknown`, and `gave_up` is set.
    """

    def __init__(self, project: Project, seconds: float = WHILE_SEARCHING) -> None:
        self.project = project
        self.gave_up = False
        self._deadline = time.monotonic() + seconds
        self._started_ns = time.time_ns() - _CLOCK_TICK_NS
        self.cache = Cache(project)
        self._file_hashes: dict[str, str] = {}
        self._verdicts: dict[tuple[Citation, str], Verdict] = {}

    def __enter__(self) -> "Verifier":
        return self

    def __exit__(self, *failure: object) -> None:
        self.cache.close()

    @cached_property
    def tree(self) -> "Worktree":
        from teamlore.citations.worktree import Worktree

        return Worktree(self.project, self._deadline)

    def verdict(self, cited: Citation, record_path: str) -> Verdict:
        """Check a citation of the record at this path."""
        if self.project.is_separate(record_path):
            return Verdict("unknown", reason=causes.OTHER_CODE.reason)
        key = (cited, record_path)
        if key not in self._verdicts:
            verdict = self._quick_verdict(cited, record_path)
            if verdict is None:
                verdict = self._slow_verdict(cited, record_path)
            self._verdicts[key] = verdict
        return self._verdicts[key]

    def with_fingerprint(self, cited: Citation, record_path: str) -> Baseline:
        """Return a citation with its own fingerprint, or else with one from git's history."""
        if cited.fingerprint:
            if fingerprint.read(cited) is None:
                return Baseline(cited, causes.DAMAGED.reason)
            return Baseline(cited)
        if self.project.is_separate(record_path):
            return Baseline(cited, causes.OTHER_CODE.reason)

        key = [str(cited), record_path]
        cached = self.cache.get(key)
        if cached:
            record_hash, citation_fields = cached
            if record_hash == self.file_hash(record_path):
                return Baseline(Citation._make(citation_fields))
        from teamlore.citations import history

        baseline = history.derive_fingerprint(self.tree, cited, record_path)
        if baseline.citation.fingerprint:
            self.cache.put(key, [self.file_hash(record_path), baseline.citation])
        return baseline

    def _quick_verdict(self, cited: Citation, record_path: str) -> Verdict | None:
        """Return the verdict if it needs no parser and no git, or else None."""
        if cited.fingerprint and not fingerprint.has_our_algorithm(cited):
            return Verdict("unknown", reason=causes.LATER_RELEASE.reason)
        fields = fingerprint.read(cited)
        if fields is None:
            return None
        if fingerprint.is_same_file(cited, fields, self.file_hash(cited.path)):
            return Verdict("holds", str(cited))
        cached = self._cached_verdict(cited, record_path)
        if cached and cached.is_settled:
            return cached.verdict
        return None

    def _slow_verdict(self, cited: Citation, record_path: str) -> Verdict:
        """Work the verdict out, or give up when the time has run out."""
        if time.monotonic() >= self._deadline:
            return self._give_up()
        from teamlore.citations import judge
        from teamlore.citations.worktree import OutOfTime

        try:
            cited, why_no_fingerprint = self.with_fingerprint(cited, record_path)
            fields = fingerprint.read(cited)
            if fields is None:
                return judge.without_fingerprint(self.tree, cited, why_no_fingerprint)
            # A fingerprint from history may make it a quick one after all.
            verdict = self._quick_verdict(cited, record_path)
            if verdict is None:
                verdict = self._judge(cited, fields, record_path)
            return verdict
        except OutOfTime:
            return self._give_up()

    def _give_up(self) -> Verdict:
        self.gave_up = True
        return Verdict("unknown", reason=causes.NO_TIME.reason)

    def _judge(self, cited: Citation, fields: Fingerprint, record_path: str) -> Verdict:
        """Look for the code in its file and then in others, and cache the verdict."""
        from teamlore.citations import find_moved, judge

        verdict = judge.by_cited_file(self.tree, cited, fields)
        if verdict is not None:
            self._remember(cited, record_path, verdict, searched_at_ns=0, paths_to_recheck=[])
            return verdict

        earlier = None
        cached = self._cached_verdict(cited, record_path)
        if cached and cached.searched_at_ns:
            paths_to_recheck = [cached.verdict.path, *cached.paths_to_recheck]
            earlier = find_moved.EarlierSearch(cached.searched_at_ns, paths_to_recheck)
        result = find_moved.other_files(self.tree, cited, fields, record_path, earlier)
        if cached and cached.verdict.state == "missing" and not result.read_a_file:
            if cached.rename_inputs == self._rename_inputs(cached.verdict):
                return cached.verdict
        verdict = judge.by_search(self.tree, cited, fields, result)
        self._remember(cited, record_path, verdict, self._started_ns, result.paths_to_recheck)
        return verdict

    def _rename_inputs(self, verdict: Verdict) -> str:
        """Return what could change the new name of missing code, though no file is touched."""
        if verdict.state != "missing":
            return ""
        # More history may show that it was renamed.
        inputs = self.tree.clone.fetch_stamp
        if verdict.renamed_to:
            # A deleted file is not seen as touched, and the history may be another now.
            new_path = verdict.renamed_to.partition("#")[0]
            inputs += f" {self.file_hash(new_path)} {self._head}"
        return inputs

    @cached_property
    def _head(self) -> str | None:
        from teamlore.system import git

        return git.commit_of(self.project)

    def _remember(
        self,
        cited: Citation,
        record_path: str,
        verdict: Verdict,
        searched_at_ns: int,
        paths_to_recheck: list[str],
    ) -> None:
        """Cache a verdict. An `unknown` one is kept only to shorten the next search."""
        if verdict.state == "unknown" and not paths_to_recheck:
            return
        cached = _CachedVerdict(
            cited_file_hash=self.file_hash(cited.path),
            verdict=verdict,
            current_file_hash=self.file_hash(verdict.path),
            searched_at_ns=searched_at_ns,
            paths_to_recheck=paths_to_recheck,
            rename_inputs=self._rename_inputs(verdict),
        )
        self.cache.put(_verdict_key(cited, record_path), cached.to_data())

    def _cached_verdict(self, cited: Citation, record_path: str) -> _CachedVerdict | None:
        """Return the cached verdict, unless a file that it rests on has changed."""
        data = self.cache.get(_verdict_key(cited, record_path))
        if not data:
            return None
        cached = _CachedVerdict.from_data(data)
        if cached.cited_file_hash != self.file_hash(cited.path):
            return None
        if cached.current_file_hash != self.file_hash(cached.verdict.path):
            return None
        return cached

    def file_hash(self, path: str) -> str:
        """Return the hash of a file's content, or an empty string if there is no such file."""
        if not path:
            return ""
        if path not in self._file_hashes:
            data = files.read_code(self.project, path)
            self._file_hashes[path] = "" if data is None else fingerprint.content_hash(data)
        return self._file_hashes[path]


def _verdict_key(cited: Citation, record_path: str) -> list[str]:
    return [cited.path, cited.symbol, cited.lines, cited.fingerprint, cited.owner, record_path]
