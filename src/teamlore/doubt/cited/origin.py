"""Finds when a citation was made or last confirmed, and how its record was reworded since."""

import os
import re
from typing import NamedTuple

from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import Worktree
from teamlore.doubt.cited import versions
from teamlore.doubt.evidence import STILL_TRUE, Claim
from teamlore.model.citation import Citation
from teamlore.model.record import StoredRecord
from teamlore.system import git
from teamlore.system.clone import NotInClone

# The times at which a record was generated and approved.
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)")
# A confirmation changes none of these.
_STATED = ("id", "type", "title", "description", "body", "tags", "severity", "status")
_ATTACHED = ("stale_after", "paths", "errors", "applies_when", "outcome", "sources", "cites")


class Moment(NamedTuple):
    """The commits at which a record may have been written, and the time if it is uncommitted."""

    commits: list[str]
    written_ns: int = 0


class Rewording(NamedTuple):
    moment: Moment
    before: str
    after: str


class Origin(NamedTuple):
    """When a citation was made or last confirmed. `rewordings` came later, the oldest first."""

    moment: Moment
    rewordings: list[Rewording]
    # False if the clone ends too early. The moment is then the earliest that it has.
    is_known: bool = True
    # The record's first version, if the citation is as old as the record.
    drafted: versions.Version | None = None


def find(verifier: Verifier, claim: Claim, cited: Citation) -> Origin:
    """Return the origin of a citation, given as the record has it."""
    found = _follow(verifier, claim, cited, first_parents=False)
    if found.is_known:
        return found
    # In a pull request's merge commit, only the first parent is from before the branch's changes.
    return _follow(verifier, claim, cited, first_parents=True)


def _follow(verifier: Verifier, claim: Claim, cited: Citation, first_parents: bool) -> Origin:
    tree = verifier.tree
    try:
        head = tree.clone.head()
    except NotInClone:
        head = None
    past = versions.Versions(tree, claim, cited, first_parents)
    record = past.today()
    if head is None or record is None:
        return Origin(_uncommitted(tree, head, written_ns(tree, claim.path)), [])

    rewordings: list[Rewording] = []
    try:
        for version in past.newest_first(head, record):
            before = version.before
            if before is None or cited not in before.cites:
                continue  # The walk ends here, and says so if that is for lack of history.
            if _is_confirmation(before, version.record):
                break
            if _words(before) != _words(version.record):
                moment = _moment_of(tree, head, version)
                rewordings.insert(0, Rewording(moment, _words(before), _words(version.record)))
    except NotInClone:
        return Origin(Moment([version.commit or head]), rewordings, is_known=False)

    if version.commit == versions.TODAY:
        return _before_any_commit_has_it(verifier, head, record, cited)
    moment = Moment([version.commit])
    if version.before is None and STILL_TRUE not in version.record.body:
        return Origin(moment, rewordings, drafted=version)
    return Origin(moment, rewordings)


def _moment_of(tree: Worktree, head: str, version: versions.Version) -> Moment:
    if version.commit == versions.TODAY:
        return _uncommitted(tree, head, written_ns(tree, version.record.path))
    return Moment([version.commit])


def written_ns(tree: Worktree, path: str) -> int:
    try:
        return os.lstat(tree.project.at(path)).st_mtime_ns
    except OSError:
        return 0


def _before_any_commit_has_it(
    verifier: Verifier, head: str, record: StoredRecord, cited: Citation
) -> Origin:
    """Each edit gives the file a new time, so the time that was seen first is remembered."""
    tree = verifier.tree
    now_ns = written_ns(tree, record.path)
    settlements = str(record.body.count(STILL_TRUE))
    made = min(_times(record), default="")
    # An edit may change the record's id or its title, so it is remembered under both.
    facts = ["first seen", str(cited), cited.fingerprint, made, settlements]
    keys = [[name, *facts] for name in (record.id, record.title)]
    remembered = verifier.cache.get(keys[0]) or verifier.cache.get(keys[1])
    first_ns, first_words = remembered or (now_ns, _words(record))
    for key in keys:
        verifier.cache.put(key, [first_ns, first_words])
    rewordings = []
    if first_words != _words(record):
        rewordings.append(Rewording(_uncommitted(tree, head, now_ns), first_words, _words(record)))
    return Origin(_uncommitted(tree, head, first_ns), rewordings)


def _uncommitted(tree: Worktree, head: str | None, time_ns: int) -> Moment:
    if head is None:
        return Moment([], time_ns)
    # The reflog counts whole seconds, so the second before is tried too.
    second = time_ns // 10**9
    commits = []
    for moment in (second - 1, second):
        commits.append(git.commit_of(tree.project, f"HEAD@{{{moment} +0000}}") or head)
    return Moment(list(dict.fromkeys(commits)), time_ns)


def before_it_was_committed(tree: Worktree, version: versions.Version) -> list[str]:
    """Return commits from before the changes that a squash or a rebase may put under a record."""
    parent = git.commit_of(tree.project, f"{version.commit}^")
    if parent is None:
        return []
    # A rebase keeps the author's date. A squash keeps only the times in the record.
    drafted = git.line(tree.project, "log", "-1", "--format=%aI", version.commit, "--")
    if times := _times(version.record):
        drafted = f"{max(times)} +0000"
    arguments = ("rev-list", "-1", "--first-parent", f"--before={drafted}", parent, "--")
    return list(dict.fromkeys([parent, git.line(tree.project, *arguments) or parent]))


def _is_confirmation(before: StoredRecord, after: StoredRecord) -> bool:
    """Say whether a change answers a doubt in so many words, or is nothing but a new approval."""
    if after.body.count(STILL_TRUE) > before.body.count(STILL_TRUE):
        return True
    if after.review != "approved" or not _times(after) - _times(before):
        return False
    if [link.target for link in before.links] != [link.target for link in after.links]:
        return False
    return all(getattr(before, name) == getattr(after, name) for name in _STATED + _ATTACHED)


def _times(record: StoredRecord) -> set[str]:
    return {f"{day} {time}" for day, time in _TIME.findall(record.raw.text)}


def _words(record: StoredRecord) -> str:
    return f"{record.title}\n\n{record.description}\n\n{record.body}"
