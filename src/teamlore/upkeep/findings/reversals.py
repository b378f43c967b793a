"""Decisions that a later commit's subject seems to take back."""

import re
from collections import defaultdict
from collections.abc import Iterator

from teamlore.index import terms
from teamlore.index.indexed import IndexedRecord
from teamlore.model.messages import Message
from teamlore.system import git
from teamlore.upkeep import unchecked
from teamlore.upkeep.notice import Notice, about, quoted
from teamlore.upkeep.scope import Scope

_COMMITS = 200
_THING = r"(?P<gone>.+?)"
_UNDOING = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b(?:replace[sd]?|swap(?:ped|s)?(?: out)?) {_THING} (?:with|by|for) (?P<new>.+)",
        rf"\b(?:switch|migrat|mov|chang)\w* (?:.*? )?(?:away )?from {_THING}(?: to (?P<new>.+)|$)",
        rf"\b(?:switch|migrat|mov)\w* (?:off|to (?P<new>.+?) from) {_THING}$",
        rf"\b(?:use|adopt)\w* (?P<new>.+?) (?:instead of|rather than|in place of) {_THING}$",
        r"^(?:\w+(?:\(.*?\))?!?: *)?(?:revert|reverse|roll ?back|undo|supersede|remove|drop|abandon|deprecate"
        rf"|retire|stop using|no longer use)(?:s|ed|d)?:? {_THING}"
        r"(?:(?:,|;| in favou?r of| for| and (?:use|switch)| go back to| because| -) (?P<new>.+))?$",
    )
]
_EMPTY = frozenset(
    map(
        terms.stem,
        (
            "use",
            "using",
            "adopt",
            "choose",
            "chose",
            "decision",
            "decide",
            "prefer",
            "switch",
            "support",
            "feat",
        ),
    )
)
# Taking these out of something is ordinary work on it.
_TRIFLES = frozenset(
    map(
        terms.stem,
        (
            "unused",
            "typo",
            "test",
            "comment",
            "log",
            "doc",
            "debug",
            "dead",
            "duplicate",
            "stale",
            "old",
            "flaky",
            "warning",
        ),
    )
)
_NOT_CHOSEN = re.compile(
    r"(?i)\b(?:instead of|rather than|over|not|never|no|drop|remove|avoid|stop|from|replace)\b"
)


def findings(scope: Scope) -> Iterator[Notice]:
    decisions = [row for row in scope.rows() if row.type == "decision"]
    chosen = {row.id: _chosen(row.title) for row in decisions}
    by_word = defaultdict(list)
    for row in decisions:
        for word in chosen[row.id]:
            by_word[word].append(row)
    reported = set()
    commits, cut_on = _recent_commits(scope) if decisions else ([], "")
    for commit, day, subject in commits:
        gone, new = _undone(subject.strip())
        for row in (row for word in gone for row in by_word[word]):
            title, shared = chosen[row.id], len(gone & chosen[row.id])
            is_named = (
                shared * 3 >= len(gone) * 2 and (shared > 1 or len(title) <= 4)
            ) or shared == len(title) > 1
            if (
                is_named
                and day >= _stands_since(row)
                and not (new - gone) & title - _context(row.title)
                and row.id not in reported
            ):
                reported.add(row.id)
                message = Message(
                    "Commit {commit} ({day}) seems to reverse it: {subject}",
                    commit=commit,
                    day=day,
                    subject=quoted(subject, 120),
                )
                yield about(
                    row,
                    "reversed-decision",
                    message,
                    "retire" if scope.can_change(row) else None,
                    weight=shared,
                )
    for row in decisions:
        if cut_on and cut_on >= _stands_since(row) and row.id not in reported:
            cause = scope.verifier.tree.why_no_history()
            entry = unchecked.of("decision", row.id, row.path, row.title, cause)
            scope.unchecked.append(entry)


def _stands_since(row: IndexedRecord) -> str:
    """Return the last day on which the decision was made, seen or approved."""
    return max(row.date or "", row.last_seen or "", row.approved_on or "")


def _recent_commits(scope: Scope) -> tuple[list[tuple[str, str, str]], str]:
    """Return each one's id, day and subject, and the day at which a shallow clone cuts them off."""
    flags = ("-z", "--all", "--no-merges", f"-n{_COMMITS}", "--format=%H %h %cs %s")
    cuts = {cut.id: cut for cut in scope.verifier.tree.clone.cuts("--all")}
    commits = []
    cut_on = ""
    for entry in git.fields(git.run(scope.project, "log", *flags)):
        commit, short, day, subject = f"{entry} ".split(" ", 3)
        if commit in cuts:
            cut_on = max(cut_on, day)
            # Without its parents, git does not see that it is a merge.
            if len(cuts[commit].parents) > 1:
                continue
        commits.append((short, day, subject))
    return commits, cut_on


def _undone(subject: str) -> tuple[set[str], set[str]]:
    """The words for what the commit takes away, and for what it brings instead."""
    # Reverting a removal brings the thing back.
    if re.match(r'(?i)revert "(?:\w+(?:\(.*?\))?: *)?(?:revert|remove|drop)', subject):
        return set(), set()
    if reverted := re.fullmatch(r'Revert "(.*)"(?: \(#\d+\))?', subject):
        return _chosen(reverted[1]), set()
    for pattern in _UNDOING:
        if found := pattern.search(re.sub(r" \(#\d+\)$", "", subject)):
            gone = _words(found["gone"])
            return set() if gone & _TRIFLES else gone, _words(found["new"] or "")
    return set(), set()


def _chosen(title: str) -> set[str]:
    """Not what it turned down, which a commit removes in order to carry the decision out."""
    if replacement := re.search(r"(?i)\b(?:replace .* with|from .* to) (.*)", title):
        return _words(replacement[1])
    return _words(_NOT_CHOSEN.split(title, 1)[0])


def _context(title: str) -> set[str]:
    """What the choice is for, which its successor is for too."""
    return _words(" ".join(re.split(r"(?i)\b(?:for|as|in|to)\b", title)[1:]))


def _words(text: str) -> set[str]:
    return {
        terms.stem(word)
        for word in terms.words(text)
        if word not in terms.STOP_WORDS and not word.isdigit()
    } - _EMPTY
