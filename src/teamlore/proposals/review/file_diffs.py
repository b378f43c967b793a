"""File changes as a person reads them, with any secret blanked out."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.markdown import lines
from teamlore.model import limits, secrets
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange
from teamlore.system.text import decode_loosely

_CONTEXT_LINES = 3
# The web page shows a proposal again and again, and a repair may change hundreds of files.
_DIFFS_KEPT = 512


@dataclass(frozen=True)
class Diff:
    """A file's changed lines, or another text that is shown in the same form.

    `action` is `new`, `changed`, `deleted` or `renamed from PATH`, or says what that text is.
    """

    path: str
    action: str
    text: str


def of_text(name: str, action: str, text: str) -> Diff:
    """Return a text to read, in the form of a diff that changes nothing."""
    return Diff(name, action, _as_context(secrets.redacted(text).split("\n")))


def shorten(text_lines: list[str], limit: int) -> str:
    """Return the first lines, followed by how many more there are."""
    kept = text_lines[:limit]
    if len(text_lines) > limit:
        kept.append(Message("… and {count} more lines", count=len(text_lines) - limit))
    return "\n".join(kept)


def of_changes(changes: Sequence[FileChange], whole_paths: Sequence[str] = ()) -> list[Diff]:
    """Return a diff for each file that changes. Those at `whole_paths` are shown in full."""
    moved = _moved_file(changes)
    diffs = []
    for change in changes:
        is_whole = change.path in whole_paths
        if moved and change.path == moved.path:
            continue
        if change.old == change.new and not is_whole:
            continue
        if moved and change.old is None:
            action = Message("renamed from {path}", path=moved.path)
            text = _diff_text(moved.old, change.new, is_whole)
        else:
            action = _action(change)
            text = _diff_text(change.old, change.new, is_whole)
        diffs.append(Diff(change.path, action, text))
    return diffs


def _moved_file(changes: Sequence[FileChange]) -> FileChange | None:
    """Return the removal that is the first half of a rename, if the changes make one."""
    removals = [change for change in changes if change.new is None]
    additions = [change for change in changes if change.old is None]
    if len(removals) != 1 or len(additions) != 1:
        return None
    # A backup is a new file too, with the very bytes that go, but it comes before the removal.
    if changes.index(removals[0]) < changes.index(additions[0]):
        return removals[0]
    return None


def _action(change: FileChange) -> Message:
    if change.old is None:
        return Message("new")
    if change.new is None:
        return Message("deleted")
    return Message("changed")


@functools.lru_cache(maxsize=_DIFFS_KEPT)
def _diff_text(old_data: bytes | None, new_data: bytes | None, is_whole: bool) -> str:
    old = decode_loosely(old_data)
    new = decode_loosely(new_data)
    if is_whole:
        # No record has more lines than bytes.
        diff = lines.unified(old, new, limits.RECORD_BYTES) or _as_context(new.splitlines())
    else:
        diff = lines.unified(old, new, _CONTEXT_LINES)
    return _redact(diff, old, new)


def _as_context(text_lines: Sequence[str]) -> str:
    return "\n".join(f" {line}" for line in text_lines)


def _redact(diff: str, old: str, new: str) -> str:
    """Return the diff with its secrets blanked out.

    Each side is scanned as a whole, since a diff's marks and gaps break up a long secret.
    """
    replacements = {}
    for text in (old, new):
        redacted_lines = secrets.redacted(text).split("\n")
        for line, redacted in zip(text.split("\n"), redacted_lines, strict=True):
            if line != redacted:
                replacements[line] = redacted
    safe_lines = []
    for line in diff.split("\n"):
        mark = line[:1]
        content = line[1:]
        safe_lines.append(mark + replacements.get(content, content))
    return "\n".join(safe_lines)
