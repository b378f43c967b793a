"""Decisions that a later commit's subject seems to take back. The fix retires one."""

from collections.abc import Iterator
from typing import NamedTuple

from teamlore.index.indexed import IndexedRecord
from teamlore.model.messages import Message
from teamlore.system import git
from teamlore.upkeep import diagnosis, plans, unchecked
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_COMMITS_READ = 200
_SUBJECT_CHARACTERS = 120


class _Commit(NamedTuple):
    short_id: str
    day: str
    subject: str


class _History(NamedTuple):
    """`cut_on` is the day at which a shallow clone cuts the commits off, or ""."""

    commits: list[_Commit]
    cut_on: str


def find(scope: Scope) -> Iterator[Diagnosis]:
    records = [record for record in scope.records() if record.type == "decision"]
    if not records:
        return
    history = _recent_history(scope)
    subjects = [commit.subject.strip() for commit in history.commits]
    titles = [record.title for record in records]
    inputs = [str(len(subjects)), *subjects, *titles]
    matches = scope.memo.recall("reversals", inputs, lambda: _matches(subjects, titles))

    reported = set()
    for subject_index, title_index, shared_words in matches:
        commit = history.commits[subject_index]
        record = records[title_index]
        if record.id not in reported and _came_after(scope, commit, record):
            reported.add(record.id)
            yield _finding(scope, record, commit, weight=shared_words)

    for record in records:
        if history.cut_on and history.cut_on >= _stands_since(record) and record.id not in reported:
            cause = scope.verifier.tree.why_no_history()
            entry = unchecked.question("decision", record.id, record.path, record.title, cause)
            scope.unchecked.append(entry)


def _matches(subjects: list[str], titles: list[str]) -> tuple[tuple[int, int, int], ...]:
    from teamlore.upkeep import reversed_titles  # Its patterns are slow to compile.

    return tuple(reversed_titles.matches(subjects, titles))


def _came_after(scope: Scope, commit: _Commit, record: IndexedRecord) -> bool:
    """A decision without a date is no older than its file."""
    if day := _stands_since(record):
        return commit.day >= day
    flags = ("--follow", "--diff-filter=A", "--format=%h", f"{commit.short_id}..HEAD")
    return not git.run(scope.project, "log", *flags, "--", git.literal(record.path))


def _finding(scope: Scope, record: IndexedRecord, commit: _Commit, weight: int) -> Diagnosis:
    message = Message(
        "Commit {commit} ({day}) seems to reverse it: {subject}",
        commit=commit.short_id,
        day=commit.day,
        subject=quoted(commit.subject, _SUBJECT_CHARACTERS),
    )
    fix = scope.if_changeable(record, "retire")
    return diagnosis.of_record(record, "reversed-decision", message, fix=fix, weight=weight)


def _stands_since(record: IndexedRecord) -> str:
    """Return the last day on which the decision was made, seen or approved."""
    return max(record.date or "", record.last_seen or "", record.approved_on or "")


def _recent_history(scope: Scope) -> _History:
    """Return what led to this checkout. Another branch may never be merged."""
    flags = ("-z", "--no-merges", f"-n{_COMMITS_READ}", "--format=%H %h %cs %s", "HEAD", "--")
    cuts = {cut.id: cut for cut in scope.verifier.tree.clone.cuts("HEAD")}
    commits = []
    cut_on = ""
    for entry in git.fields(git.run(scope.project, "log", *flags)):
        # The added space is for a commit without a subject.
        commit_id, short_id, day, subject = f"{entry} ".split(" ", 3)
        if commit_id in cuts:
            cut_on = max(cut_on, day)
            # Without its parents, git does not see that it is a merge.
            if len(cuts[commit_id].parents) > 1:
                continue
        commits.append(_Commit(short_id, day, subject))
    return _History(commits, cut_on)


KINDS = [Kind("reversed-decision", Message("a commit seems to reverse it"), plan_one=plans.retire)]
