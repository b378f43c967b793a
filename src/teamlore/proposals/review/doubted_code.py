"""Shows the change behind a doubt, also where it is not in the cited code, as for a constant."""

import re
from collections.abc import Sequence

from teamlore.citations.code_diff import code_diff
from teamlore.citations.verify import Verifier
from teamlore.doubt.evidence import Doubt
from teamlore.index.indexed import IndexedRecord
from teamlore.model import limits, secrets
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange
from teamlore.proposals.review import file_diffs
from teamlore.proposals.review.file_diffs import Diff
from teamlore.system import files, git
from teamlore.system.project import Project

_MOST_LINES = 16
_LINES_BEFORE = 3
_COMMIT_DIGITS = 7
_QUOTED = re.compile(r'"[^"]+"|`[^`]+`')
_WORD = re.compile(r"\w+")
_HUNK_START = re.compile(r"@@ -(?P<old>\d+)\S* \+(?P<new>\d+)")


def of_citations(verifier: Verifier, record: IndexedRecord) -> list[Diff]:
    """Return how the cited code has changed, where git has the old version."""
    diffs = []
    for cited in record.cites:
        text = code_diff(verifier, cited, record.path)
        if text:
            diffs.append(Diff(str(cited), Message("the cited code"), text))
    return diffs


def beyond(project: Project, doubts: Sequence[Doubt], shown: Sequence[Diff]) -> list[Diff]:
    """Return the part of each doubt's commit that its reason quotes, unless that is `shown`."""
    diffs: list[Diff] = []
    for doubt in doubts:
        words = set(_WORD.findall(" ".join(_QUOTED.findall(doubt.reason))))
        same_file = [diff for diff in [*shown, *diffs] if diff.path.startswith(doubt.path)]
        known_lines = [line for diff in same_file for line in diff.text.split("\n")]
        if known_lines and not words:
            continue
        diff_lines = _diff_of_file(project, doubt)
        if not diff_lines:
            continue
        scores = [_score(line, words) for line in diff_lines]
        if any(_score(line, words) >= max(scores) for line in known_lines):
            continue
        excerpt = _around(diff_lines, scores.index(max(scores)))
        diffs.append(Diff(doubt.path, _label(project, doubt), excerpt))
    return diffs


def _diff_of_file(project: Project, doubt: Doubt) -> list[str]:
    """Return what the doubt's commit did to its file, or else what is not committed."""
    if doubt.commit:
        old, new = git.blobs(
            project, [f"{doubt.commit}^:{doubt.path}", f"{doubt.commit}:{doubt.path}"]
        )
    else:
        (old,) = git.blobs(project, [f"HEAD:{doubt.path}"])
        new = files.read_code(project, doubt.path)
    if old is None or old == new or not _is_readable(old) or not _is_readable(new or b""):
        return []
    (diff,) = file_diffs.of_changes([FileChange(doubt.path, old, new)])
    return diff.text.split("\n")


def _is_readable(data: bytes) -> bool:
    return len(data) <= limits.CITED_BYTES and b"\0" not in data


def _score(line: str, words: set[str]) -> int:
    """Return how many of the words a changed line has."""
    if not line.startswith(("+", "-")):
        return 0
    return len(words.intersection(_WORD.findall(line)))


def _around(diff_lines: list[str], position: int) -> str:
    """Return the hunk that has the line at this position, cut down to what is near that line."""
    starts = [number for number, line in enumerate(diff_lines) if _HUNK_START.match(line)]
    start = max(number for number in starts if number <= position)
    end = min((number for number in starts if number > position), default=len(diff_lines))
    first = start + 1
    if end - first > _MOST_LINES:
        first = max(first, position - _LINES_BEFORE)

    heading = _HUNK_START.match(diff_lines[start])
    assert heading
    skipped = diff_lines[start + 1 : first]
    old_line = int(heading["old"]) + sum(not line.startswith("+") for line in skipped)
    new_line = int(heading["new"]) + sum(not line.startswith("-") for line in skipped)
    excerpt = diff_lines[first:end][:_MOST_LINES]
    left_out = end - first - len(excerpt)
    if left_out:
        # The space marks it as a line that does not change.
        excerpt.append(" " + Message("… and {count} more lines", count=left_out))
    return "\n".join([f"@@ -{old_line} +{new_line} @@", *excerpt])


def _label(project: Project, doubt: Doubt) -> str:
    if not doubt.commit:
        return Message("not committed yet")
    subject = git.line(project, "log", "-1", "--format=%s", doubt.commit, "--") or ""
    return f"{doubt.commit[:_COMMIT_DIGITS]} {secrets.redacted(subject)}"
