"""Judges whether a line that an edit loses has to do with the reason that its commit gives."""

import re
from collections import Counter

from teamlore.history import code_lines, reasons
from teamlore.history.commits import Commit
from teamlore.history.losses import Loss
from teamlore.history.reasons import Reason
from teamlore.system import git
from teamlore.system.project import Project

# A fix that adds no more lines than this is about each of them.
_SMALL_FIX = 12
_MIDDLING_FIX = 40
# Beyond this a commit does several things, and its reason must name the line exactly.
_LARGE_FIX = 80
_LARGEST_FIX = 250
_SMALL_HUNK = 3
_HEADER_CHARACTERS = 1000
_SHORTEST_WORD = 4
_STEM_LETTERS = 5

_HOLDS_NO_FIX = re.compile(
    r"""
    \.(?:md|markdown|rst|txt|adoc|lock|sum|snap|po|pot|svg|[1-9])$ | -lock\.\w+$ | \.min\.\w+$
    | (?:^|/)(?:change\w*|history|news|readme|license|authors)$
    | (?:^|/)(?:tests?|__tests__|specs?|testdata|fixtures|docs?|examples?|vendor)/
    | (?:^|/)test_[^/]*$ | [._](?:test|spec)\.\w+$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NO_FIX_OF_CODE = re.compile(
    r"^(?:tests?|docs?|style|refactor|lint)\b[\w()/-]*:"
    r"|\b(?:typing|type[- ](?:hint|annotation)s?|mypy)$"
    r"|\bfix\w* (?:\w+ )?(?:tests?|doc\w*|comments?|lints?|style|typing|format\w*|warnings)\b",
    re.IGNORECASE,
)
_CALLED_A_FIX = re.compile(
    r"fix|\b(?:bug|revert|regress|work ?around|avoid|prevent|correct|don.t)", re.IGNORECASE
)
_PINNING = re.compile(r"\b(?:pin|cap|downgrad|revert|hold|roll ?back)", re.IGNORECASE)
_VERSION = re.compile(r"\d \. \d+ \. \d|[@^~] v?\d|\bversion\b")
_QUALIFIER = re.compile(r"(?<!\.) \w+ (?:\.|: :) ")
_GENERATED = re.compile(r"@generated|generated\b.{0,80}do not edit", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_COMMON_WORDS = """
    self this that with from return else none null true false func function const when then if for
    let var def end and the nil new fn pub mut string value error type will have should does only
    which some also into class name
"""
_COMMON = set(_COMMON_WORDS.split())


def can_hold_a_fix(path: str) -> bool:
    """Tests, documents and generated files change along with a fix, but are not what it mended."""
    return not _HOLDS_NO_FIX.search(path)


def is_generated(text: str) -> bool:
    return bool(_GENERATED.search(text, endpos=_HEADER_CHARACTERS))


def sizes(project: Project, commits: list[Commit]) -> Counter[str]:
    """Return how many lines each commit added, apart from tests and documents, by its id."""
    added: Counter[str] = Counter()
    if not commits:
        return added
    feed = "".join(f"{commit.id}\n" for commit in commits).encode()
    options = ("--stdin", "-r", "-z", "--root", "--numstat", "-w")
    commit_id = ""
    for entry in git.fields(git.run(project, "diff-tree", *options, feed=feed)):
        if "\t" not in entry:
            commit_id = entry.strip()
            continue
        count, _, path = entry.split("\t", 2)
        if count.isdigit() and can_hold_a_fix(path):
            added[commit_id] += int(count)
    return added


def is_worth_asking(loss: Loss) -> bool:
    """A bare `try` says nothing. What a fix brought with it is in its handler."""
    return loss.line not in (("try",), ("try", ":"))


def is_about_the_code(commit: Commit) -> bool:
    subject = reasons.subject_and_body(commit)[0]
    return not _NO_FIX_OF_CODE.search(subject)


def undoes(loss: Loss, brought: Loss) -> bool:
    """Say whether the edit takes away something that the commit brought to the line."""
    undone = loss.tokens & brought.tokens
    # Among many changed lines, a lost `=` or `else` cannot be pinned on one.
    if undone and (_is_small(loss) or any(map(_is_telling, undone))):
        return True
    # A fix that only took something out of the line, or changed its order, has no token to lose.
    return (bool(undone) or not brought.tokens) and restores(loss, brought)


def weight(loss: Loss, brought: Loss, commit: Commit, reason: Reason, size: int) -> float:
    """Return how clearly the loss bears on the reason, or 0. The commit added `size` lines."""
    subject = reasons.subject_and_body(commit)[0]
    named = _stems(f"{subject} {reason.quote}")
    undone = loss.tokens & brought.tokens
    shared = len(_stems(" ".join(undone)) & named)
    is_restored = restores(loss, brought)
    if _is_a_bump(loss, undone):
        bears = reason.is_fix and bool(_PINNING.search(subject))
    elif not reason.is_fix:
        # Many fixes are not called one. Their reason still speaks against the line they replaced.
        bears = is_restored and size <= _SMALL_FIX
    elif _is_only_respelled(loss):
        bears = is_restored
    elif size <= _SMALL_FIX:
        bears = True
    elif size <= _MIDDLING_FIX:
        bears = bool(shared) or is_restored
    elif not _CALLED_A_FIX.search(subject):
        bears = False  # So large a commit may be a feature that mentions some harm on the way.
    elif size <= _LARGE_FIX:
        bears = bool(shared) or is_restored
    else:
        bears = size <= _LARGEST_FIX and shared + is_restored >= 2
    if not bears:
        return 0
    return reason.strength + shared + is_restored + any(map(_is_telling, undone))


def restores(loss: Loss, brought: Loss) -> bool:
    """Say whether the edit turns the line back into the one that the commit had replaced."""
    replaced = set(brought.hunk.new) - set(brought.hunk.old.values())
    written = set(loss.hunk.new) - set(loss.hunk.old.values())
    words = set(filter(_is_telling, loss.line))
    return any(words.intersection(line) for line in replaced & written)


def _is_a_bump(loss: Loss, undone: frozenset[str]) -> bool:
    """Say whether the edit only gives a dependency or a release another version."""
    has_only_numbers = all(token.removeprefix("v").isdigit() for token in undone)
    return bool(undone) and has_only_numbers and bool(_VERSION.search(" ".join(loss.line)))


def _is_only_respelled(loss: Loss) -> bool:
    """Say whether the same calls are now reached another way, as `util.Max(a)` is by `max(a)`."""
    line = code_lines.spaced([loss.line])
    shorter = {line.replace(qualifier, " ").lower() for qualifier in _QUALIFIER.findall(line)}
    return any(code_lines.spaced([new]).lower() in shorter for new in loss.hunk.new)


def _is_small(loss: Loss) -> bool:
    return len(loss.hunk.old) <= _SMALL_HUNK


def _is_telling(token: str) -> bool:
    return any(map(str.isalnum, token)) and token.lower() not in _COMMON


def _stems(text: str) -> set[str]:
    words = {word.lower() for word in _WORD.findall(text)} - _COMMON
    return {word[:_STEM_LETTERS] for word in words if len(word) >= _SHORTEST_WORD}
