"""Keeps secrets out of the inbox and the files. `submit.make_proposal` runs it for every plan."""

from collections.abc import Sequence

from teamlore.markdown import lines
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.proposals.planning.plan import Plan
from teamlore.store import backups
from teamlore.system.text import decode_loosely


def refuse_secrets(proposed: Plan | Proposal) -> None:
    """Raise if the change brings in a secret. An undo may, since it only restores old bytes."""
    if proposed.kind != "undo":
        refuse_in_new_lines(proposed.changes)


def refuse_in_new_lines(changes: Sequence[FileChange]) -> None:
    """Raise for a secret in a new line. Old lines pass, so that a change can take a secret out.

    Each file is scanned whole, since an old line may be what names a new value as a secret.
    """
    for change, new_text in zip(changes, new_texts(changes), strict=True):
        if not new_text.strip():
            continue
        whole_text = decode_loosely(change.new)
        new_lines = new_text.split("\n")
        for kind, start in secrets.found_in(whole_text):
            line_index = whole_text.count("\n", 0, start)
            if new_lines[line_index]:
                place = Message("Line {line} of the record", line=line_index + 1)
                raise secrets.refusal(place, kind)


def safe_title(title: str) -> str:
    """Return a proposal's title without secrets, since it may be that of a hand-written record."""
    redacted = secrets.redacted(title)
    if redacted == title:
        return title  # A message stays translatable.
    return redacted


def refuse_redacted(new_text: str, exact_text: str, record_id: str) -> None:
    """Raise if text that was made from a redacted record would put the marker into a file."""
    if secrets.REDACTED not in new_text or not secrets.found_in(exact_text):
        return
    message = Message(
        "{record} holds what looks like a secret, and {marker} would be written in its place.",
        record=record_id,
        marker=secrets.REDACTED,
    )
    hint = Message("Take it out first, with: teamlore edit {record}", record=record_id)
    raise TeamloreError("secret", message, hint)


def takes_one_out(changes: Sequence[FileChange]) -> bool:
    """Say whether a removed line has a secret that none of the records' files has afterwards."""
    of_records = [change for change in changes if not change.path.startswith(backups.FOLDER)]
    removed = "\n".join(new_texts([change.reversed() for change in of_records]))
    if not removed.strip():
        return False
    written = "\n".join(decode_loosely(change.new) for change in of_records)
    return any(value not in written for value in secrets.values_in(removed))


def new_texts(changes: Sequence[FileChange]) -> list[str]:
    """Return each file's new text with its old lines blanked out.

    A line that only moves to another file counts as old.
    """
    old_lines: set[str] = set()
    for change in changes:
        old_lines.update(decode_loosely(change.old).split("\n"))
    return [lines.without(decode_loosely(change.new), old_lines) for change in changes]
