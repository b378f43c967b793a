"""Decisions that a later commit's subject seems to take back. The fix retires one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.index import terms
from teamlore.index.indexed import IndexedRecord
from teamlore.model.messages import Message
from teamlore.system import git
from teamlore.upkeep import diagnosis, plans, unchecked
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_COMMITS_READ = 200
_SUBJECT_CHARACTERS = 120
# A title of at most this many words can be named by one of them.
_SHORT_TITLE_WORDS = 4

_GONE = r"(?P<gone>.+?)"
_TAKES_AWAY = (
    r"(?:revert|reverse|roll ?back|undo|supersede|remove|drop|abandon|deprecate"
    r"|retire|stop using|no longer use)"
)
_UNDOING_SUBJECTS = (
    # "Replace Celery with Dramatiq"
    rf"\b(?:replace[sd]?|swap(?:ped|s)?(?: out)?) {_GONE} (?:with|by|for) (?P<new>.+)",
    # "Switch from Celery to Dramatiq"
    rf"\b(?:switch|migrat|mov|chang)\w* (?:.*? )?(?:away )?from {_GONE}(?: to (?P<new>.+)|$)",
    # "Move off Celery"
    rf"\b(?:switch|migrat|mov)\w* (?:off|to (?P<new>.+?) from) {_GONE}$",
    # "Use Dramatiq instead of Celery"
    rf"\b(?:use|adopt)\w* (?P<new>.+?) (?:instead of|rather than|in place of) {_GONE}$",
    # "chore(jobs): drop Celery in favour of Dramatiq"
    r"^(?:\w+(?:\(.*?\))?!?: *)?"
    rf"{_TAKES_AWAY}(?:s|ed|d)?:? {_GONE}"
    r"(?:(?:,|;| in favou?r of| for| and (?:use|switch)| go back to| because| -) (?P<new>.+))?$",
)
_UNDOING = [re.compile(pattern, re.IGNORECASE) for pattern in _UNDOING_SUBJECTS]
_REVERT = re.compile(r'Revert "(.*)"(?: \(#\d+\))?')
_REVERT_OF_A_REMOVAL = re.compile(rf'(?i)revert "(?:\w+(?:\(.*?\))?!?: *)?{_TAKES_AWAY}')
_PULL_REQUEST_NUMBER = re.compile(r" \(#\d+\)$")

# In a title, what follows the first is chosen, the second turned down, and the third its purpose.
_REPLACEMENT = re.compile(
    r"(?i)\b(?:replac\w+ (?:.* )?(?:with|by)|swap\w* .* for|superseded by|from .* to"
    r"|in favou?r of) (.*)"
)
_TURNING_DOWN = re.compile(
    r"(?i)\b(?:instead of|rather than|over|not|never|no|drop|remove|avoid|stop|from|replaces?"
    r"|supersedes?|without|(?:move|migrate|switch) off)\b"
)
_RIDDANCE = (
    r"(?:(?:retir|remov|delet|deprecat|prun|purg|expir|eliminat|disabl)(?:e[sd]?|ing|al|ement|ion)"
    r"|(?:abandon|discard|sunset|sweep|evict|revert|decommission|ditch|drop|ban)(?:s|\w?ed|\w?ing)?"
    r"|(?:clean|phas|roll|turn|shut)\w* ?(?:up|out|back|off|down)|get rid of|undo|reverse)"
)
# A title that decides to be rid of something: "Retire the old API", "Jobs: we will prune old
# runs", "Old runs are pruned", "Nightly removal of old runs" or "Celery deprecation".
_GETS_RID_OF = re.compile(
    rf"(?i)(?:^|: |\b(?:we|will|must|should|always|to|is|are|be|gets?|\w+ly) ){_RIDDANCE}\b"
    rf"|\b{_RIDDANCE} of\b|\b(?:removal|retirement|deprecation|clean-?up)$"
)
_NAMES_A_CHOICE = re.compile(r"(?i)\b(?:use|adopt|choose|prefer|keep)\b")
_PURPOSE = re.compile(r"(?i)\b(?:for|as|in|to)\b")


def _stems(words: str) -> frozenset[str]:
    return frozenset(terms.stem(word) for word in words.split())


# These say nothing about what was chosen.
_FILLERS = _stems("use using adopt choose chose decision decide prefer switch support feat")
# Taking these out of something is ordinary work on it.
_TRIFLES = _stems("unused typo test comment log doc debug dead duplicate stale old flaky warning")


class _Commit(NamedTuple):
    short_id: str
    day: str
    subject: str


class _History(NamedTuple):
    """`cut_on` is the day at which a shallow clone cuts the commits off, or ""."""

    commits: list[_Commit]
    cut_on: str


class _Swap(NamedTuple):
    """The words for what a commit takes away, and for what it brings instead."""

    gone: set[str]
    new: set[str]


class _Decision(NamedTuple):
    record: IndexedRecord
    chosen: set[str]


def find(scope: Scope) -> Iterator[Diagnosis]:
    records = [record for record in scope.records() if record.type == "decision"]
    if not records:
        return
    decisions_by_word = _by_chosen_word(records)
    history = _recent_history(scope)

    reported = set()
    for commit in _not_reverted(history.commits):
        swap = _swap_in(commit.subject.strip())
        if not swap:
            continue
        for word in swap.gone:
            for decision in decisions_by_word.get(word, []):
                record = decision.record
                if record.id in reported or commit.day < _stands_since(record):
                    continue
                if _reverses(swap, decision):
                    reported.add(record.id)
                    yield _finding(scope, record, commit, weight=len(swap.gone & decision.chosen))

    for record in records:
        if history.cut_on and history.cut_on >= _stands_since(record) and record.id not in reported:
            cause = scope.verifier.tree.why_no_history()
            entry = unchecked.question("decision", record.id, record.path, record.title, cause)
            scope.unchecked.append(entry)


def _not_reverted(commits: list[_Commit]) -> Iterator[_Commit]:
    """Yield the commits, which come newest first, except those that a later one took back."""
    reverted: set[str] = set()
    for commit in commits:
        subject = commit.subject.strip()
        if subject in reverted:
            reverted.remove(subject)
            continue
        if revert := _REVERT.fullmatch(subject):
            reverted.add(revert[1])
        yield commit


def _by_chosen_word(records: list[IndexedRecord]) -> dict[str, list[_Decision]]:
    decisions = defaultdict(list)
    for record in records:
        decision = _Decision(record, _chosen_words(record.title))
        for word in decision.chosen:
            decisions[word].append(decision)
    return decisions


def _reverses(swap: _Swap, decision: _Decision) -> bool:
    if not _names_the_choice(swap.gone, decision.chosen):
        return False
    # A commit that brings in what the decision chose carries it out. Its purpose does not count,
    # since a successor has the same one.
    brought_in = swap.new - swap.gone
    choice = decision.chosen - _purpose_words(decision.record.title)
    return not brought_in & choice


def _names_the_choice(gone: set[str], chosen: set[str]) -> bool:
    """Say whether the words that go are all of the choice, or are two thirds taken from it."""
    shared = len(gone & chosen)
    if shared > 1 and shared == len(chosen):
        return True
    if shared * 3 < len(gone) * 2:
        return False
    return shared > 1 or len(chosen) <= _SHORT_TITLE_WORDS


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


def _swap_in(subject: str) -> _Swap | None:
    """Return what the commit takes away and brings, or None if it takes nothing of weight away."""
    if _REVERT_OF_A_REMOVAL.match(subject):
        return None  # That brings the thing back.
    revert = _REVERT.fullmatch(subject)
    if revert:
        return _Swap(gone=_chosen_words(revert[1]), new=set())

    subject = _PULL_REQUEST_NUMBER.sub("", subject)
    for pattern in _UNDOING:
        match = pattern.search(subject)
        if not match:
            continue
        gone = _words(match["gone"])
        if gone & _TRIFLES:
            return None
        return _Swap(gone=gone, new=_words(match["new"] or ""))
    return None


def _chosen_words(title: str) -> set[str]:
    """Return the words for what a title chose.

    What it turned down is left out, since a commit removes that to carry the decision out.
    """
    replacement = _REPLACEMENT.search(title)
    if replacement:
        return _words(replacement[1])
    riddance = _GETS_RID_OF.search(title)
    if riddance:
        # Only a title such as "Use cron to prune old runs" chooses something as well.
        title = title[: riddance.start()]
        if not _NAMES_A_CHOICE.search(title):
            return set()
    return _words(_TURNING_DOWN.split(title, maxsplit=1)[0])


def _purpose_words(title: str) -> set[str]:
    """Return the words for what the choice is for, such as "jobs" in "Use Celery for jobs"."""
    _, *purposes = _PURPOSE.split(title)
    return _words(" ".join(purposes))


def _words(text: str) -> set[str]:
    stems = set()
    for word in terms.words(text):
        if word not in terms.STOP_WORDS and not word.isdigit():
            stems.add(terms.stem(word))
    return stems - _FILLERS


KINDS = [Kind("reversed-decision", Message("a commit seems to reverse it"), plan_one=plans.retire)]
