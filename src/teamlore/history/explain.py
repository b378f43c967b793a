"""Chooses the few commits that explain some lines: those that give reasons, and the first."""

import re
from collections import defaultdict
from typing import NamedTuple

from teamlore.history import bearing, blame, commits, losses, reasons
from teamlore.history.blame import Origin
from teamlore.history.commits import Commit
from teamlore.system import git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_MOST_COMMITS = 5
# Commits that give no reason only fill the list up to this length.
_FEWEST_COMMITS = 3
# Each round of blame looks one commit further behind each line.
_MOST_ROUNDS = 3
# More lines than these get another round only if much of them was merely tidied.
_MOST_LINES_IN_DEPTH = 300
_MUCH_TIDIED = 0.3
_MOST_FOLLOWED_LINES = 60
_FEW_LINES = 12
# A line that a later commit has truly rewritten counts this much for the earlier one.
_REWRITTEN = 0.4
_LEAST_SHARE_OF_WORDS = 0.6
# Of a longer passage, a commit that wrote less than this share of its lines here is about others.
_LEAST_FOCUS = 0.02
_TIDYING = re.compile(
    r"""
    ^(?:style|lint)\b | ^(?:[\w/-]+:\ )?(?:move|rename)d?\ \S+(?:\ \S+)?\ (?:in)?to\b
    | \b(?:re-?format\w* | (?:code|fix|apply|auto)[- ]?format\w* | format\ (?:code|with)
    | (?:run|apply|use|with|ran)\ (?:black|ruff|prettier|isort) | blacken\w*
    | (?:go|rust|cargo\ )fmt | clang-format | pyupgrade | flake8 | pep\ ?8 | clippy | eslint
    | pre-commit | lint(?:s|ing)? | white\ ?space\ (?:fix|clean)\w* | (?:code|coding)\ style
    | f-strings | typos? | spelling | mypy | pyright
    | type[- ](?:hint|annotation)\w* | (?:add|fix|update|improve)\w*\ typing)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Explanation(NamedTuple):
    """`quotes` pairs each commit with its reason, the opening of its body, or an empty text.

    `is_cut_off` says that some lines are older than a shallow clone's history.
    """

    quotes: list[tuple[Commit, str]]
    is_cut_off: bool


def explain(project: Project, path: str, text: str, first: int, last: int) -> Explanation | None:
    """Return the commits behind these lines of a file, or None if git cannot tell."""
    trail = _Trail(project, path, text)
    if not trail.follow(range(first, last + 1)):
        return None
    boundaries = blame.boundaries(project)
    is_cut_off = not boundaries.isdisjoint(trail.lines)
    found = [trail.commits[one] for one in trail.lines if one not in boundaries]
    telling = [commit for commit in found if commit.id not in trail.tidying]

    chosen = _with_reasons(project, telling, trail.lines)[: _MOST_COMMITS - 1]
    # A tidying commit that git cannot see past has written the lines itself.
    if not telling and not is_cut_off:
        telling = [commit for commit in found if commit.id not in blame.ignored(project)]
    if telling and not is_cut_off:
        chosen.append(min(reversed(telling), key=lambda commit: commit.time))
    for commit in sorted(telling, key=lambda commit: -trail.lines[commit.id]):
        if len(set(chosen)) < _FEWEST_COMMITS:
            chosen.append(commit)
    return Explanation([(commit, _quote(commit)) for commit in dict.fromkeys(chosen)], is_cut_off)


def _with_reasons(project: Project, found: list[Commit], lines: dict[str, float]) -> list[Commit]:
    """Return the commits that give a reason, those first that are most about these lines."""
    given = {commit: reason for commit in found if (reason := reasons.reason_in(commit))}
    sizes = bearing.sizes(project, list(given))
    scores = {}
    for commit, reason in given.items():
        focus = min(1, lines[commit.id] / max(1, sizes[commit.id]))
        if focus >= _LEAST_FOCUS or sum(lines.values()) <= _FEW_LINES:
            amount = focus * lines[commit.id]
            scores[commit] = (reason.strength + reason.is_fix / 4) * amount**0.25
    return sorted(scores, key=scores.__getitem__, reverse=True)


class _Trail:
    """The commits behind some lines. `lines` counts those of each, and some are `tidying`."""

    def __init__(self, project: Project, path: str, text: str) -> None:
        self._project = project
        self._path = path
        self._text = text
        self.commits: dict[str, Commit] = {}
        self.lines: dict[str, float] = defaultdict(float)
        self.tidying = blame.ignored(project)

    def follow(self, numbers: range) -> bool:
        """Blame the lines, and again past what was found. Return whether git has answered."""
        is_in_depth = len(numbers) <= _MOST_LINES_IN_DEPTH
        origins = blame.origins(self._project, self._path, self._text, numbers)
        if origins is None:
            return False
        # Blank lines and brackets outlive the code that they came with.
        lines = self._text.split("\n")
        origins = {n: one for n, one in origins.items() if _words(lines[n - 1])} or origins
        worth = dict.fromkeys(origins, 1.0)
        # Short code is followed through every change. Of longer, the head tells who began it.
        followed = numbers if len(numbers) <= _MOST_FOLLOWED_LINES else numbers[:1]
        passed: set[str] = set()
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            self._meet(origins, is_in_depth)
            behind = {}
            for number, origin in origins.items():
                self.lines[origin.commit] += worth[number]
                is_tidied = origin.commit in self.tidying
                if not is_tidied:
                    worth[number] *= _REWRITTEN
                if origin.earlier and (is_tidied or number in followed):
                    behind[number] = origin
            is_worth_it = len(behind) >= _MUCH_TIDIED * len(worth) or is_in_depth
            if not behind or not rounds_left or not is_worth_it:
                break
            passed |= {origin.commit for origin in behind.values()}
            origins = self._behind(behind, passed)
        return True

    def _meet(self, origins: dict[int, Origin], is_in_depth: bool) -> None:
        """Read the commits that are new, and note those that only tidied the lines."""
        new = [origin for origin in origins.values() if origin.commit not in self.commits]
        ids = list(dict.fromkeys(origin.commit for origin in new))
        for commit in commits.by_ids(self._project, ids):
            self.commits[commit.id] = commit
            reason = reasons.reason_in(commit)
            if _TIDYING.search(commit.subject) and not (reason and reason.is_fix):
                self.tidying.add(commit.id)
        if is_in_depth:
            changing = [one for one in new if one.earlier and one.commit not in self.tidying]
            self.tidying |= losses.only_layout(self._project, changing)

    def _behind(self, later: dict[int, Origin], passed: set[str]) -> dict[int, Origin]:
        """Return the earlier forms of these lines. git's guess must be much alike, and be gone."""
        origins = blame.origins(self._project, self._path, self._text, later, passed) or {}
        earlier = {n: one for n, one in origins.items() if one.commit not in passed}
        versions = list({one.version for one in [*earlier.values(), *later.values()]})
        blobs = git.blobs(self._project, versions)
        texts = {
            version: decode_loosely(blob).split("\n")
            for version, blob in zip(versions, blobs, strict=True)
        }

        def line_of(origin: Origin) -> str:
            return "".join(texts[origin.version][origin.number - 1 : origin.number])

        def has_become(old: Origin, new: Origin) -> bool:
            line = line_of(old)
            is_gone = texts[new.version].count(line) < texts[old.version].count(line)
            return is_gone and _alike(_words(line), _words(line_of(new)))

        return {number: old for number, old in earlier.items() if has_become(old, later[number])}


def _words(line: str) -> set[str]:
    return set(re.findall(r"\w+", line))


def _alike(words: set[str], others: set[str]) -> bool:
    return len(words & others) >= max(1, _LEAST_SHARE_OF_WORDS * min(len(words), len(others)))


def _quote(commit: Commit) -> str:
    if reason := reasons.reason_in(commit):
        return reason.quote
    return reasons.opening(reasons.subject_and_body(commit)[1])
