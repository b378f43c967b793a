"""Decisions that a later commit's subject seems to take back. The fix retires one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.index.indexed import IndexedRecord
from teamlore.model.messages import Message
from teamlore.system import git
from teamlore.upkeep import diagnosis, plans, reversals, unchecked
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
    decisions_by_word = _by_chosen_word(records)
    history = _recent_history(scope)

    reported = set()
    for commit, swap in _lasting_swaps(history.commits):
        for word in swap.gone:
            for record in decisions_by_word.get(word, []):
                if record.id in reported or not reversals.reverses(swap, record.title):
                    continue
                if _came_after(scope, commit, record):
                    reported.add(record.id)
                    shared = swap.gone & reversals.chosen_words(record.title)
                    yield _finding(scope, record, commit, weight=len(shared))

    for record in records:
        if history.cut_on and history.cut_on >= _stands_since(record) and record.id not in reported:
            cause = scope.verifier.tree.why_no_history()
            entry = unchecked.question("decision", record.id, record.path, record.title, cause)
            scope.unchecked.append(entry)


def _lasting_swaps(commits: list[_Commit]) -> Iterator[tuple[_Commit, reversals.Swap]]:
    """Yield the commits that take something away which no later one has brought back."""
    restorations: list[set[str]] = []
    for commit in _not_reverted(commits):
        subject = commit.subject.strip()
        swap = reversals.swap_in(subject)
        if swap and not any(_restores(words, swap) for words in restorations):
            yield commit, swap
        if words := reversals.brought_back(subject):
            restorations.append(words)


def _restores(words: set[str], swap: reversals.Swap) -> bool:
    return words <= swap.gone or swap.gone <= words


def _not_reverted(commits: list[_Commit]) -> Iterator[_Commit]:
    """Yield the commits, which come newest first, except those that a later one took back."""
    reverted: set[str] = set()
    for commit in commits:
        subject = commit.subject.strip()
        if subject in reverted:
            reverted.remove(subject)
            continue
        if revert := reversals.REVERT.fullmatch(subject):
            reverted.add(revert[1])
        elif subject.startswith('Reapply "'):
            # This is what git calls the revert of a revert.
            reverted.add(subject.replace("Reapply", "Revert", 1))
        yield commit


def _by_chosen_word(records: list[IndexedRecord]) -> dict[str, list[IndexedRecord]]:
    decisions = defaultdict(list)
    for record in records:
        for word in reversals.chosen_words(record.title):
            decisions[word].append(record)
    return decisions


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
