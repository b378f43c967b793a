"""File changes as a person reads them."""

from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.markdown import lines
from teamlore.model import limits, secrets
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange
from teamlore.system.text import decode_loosely


@dataclass(frozen=True)
class Diff:
    """`action` is `new`, `changed`, `deleted`, `renamed from PATH`, or what a text that is no file's diff shows."""

    path: str
    action: str
    text: str


def of_text(name: str, action: str, text: str) -> Diff:
    """Return a text to read, in the form of a diff that changes nothing."""
    return Diff(name, action, "\n".join(f" {line}" for line in secrets.redacted(text).split("\n")))


def of_changes(changes: Sequence[FileChange], whole: Sequence[str] = ()) -> list[Diff]:
    """Secrets that a file already holds are blanked out."""
    removals = [change for change in changes if change.new is None]
    additions = [change for change in changes if change.old is None]
    # A backup is a new file too, with the very bytes that go.
    is_rename = len(removals) == len(additions) == 1 and changes.index(removals[0]) < changes.index(
        additions[0]
    )
    pairs = [
        (removals[0] if is_rename and change.old is None else change, change) for change in changes
    ]
    moved = {before.path for before, change in pairs if before is not change}
    found = []
    for before, change in pairs:
        if change.path in moved or (change.old == change.new and change.path not in whole):
            continue
        old, new = decode_loosely(before.old), decode_loosely(change.new)
        text = lines.unified(old, new, limits.RECORD_BYTES if change.path in whole else 3)
        if change.path in whole and not text:
            text = "\n".join(f" {line}" for line in new.splitlines())
        if before is not change:
            action = Message("renamed from {path}", path=before.path)
        elif change.old is None:
            action = Message("new")
        elif change.new is None:
            action = Message("deleted")
        else:
            action = Message("changed")
        found.append(Diff(change.path, action, _redacted(text, old, new)))
    return found


def _redacted(diff: str, old: str, new: str) -> str:
    """Each side is scanned as a whole text, since a diff's marks and gaps break up a secret of several lines."""
    safe = {}
    for text in (old, new):
        for line, redacted in zip(
            text.split("\n"), secrets.redacted(text).split("\n"), strict=True
        ):
            if line != redacted:
                safe[line] = redacted
    return "\n".join(line[:1] + safe.get(line[1:], line[1:]) for line in diff.split("\n"))
