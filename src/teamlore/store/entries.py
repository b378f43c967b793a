"""The JSON files that hold proposals and journal entries."""

import dataclasses
import json
import os
from collections.abc import Iterator
from typing import Any, TypeVar

from teamlore.model import limits, messages
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.system.project import UNFINISHED, Project
from teamlore.system.settings import require_format

Entry = TypeVar("Entry", Proposal, Change)


def dump(entry: Proposal | Change) -> bytes:
    # Surrogate escapes carry any bytes through JSON, and leave ordinary text readable.
    fields = {"format": limits.FORMAT, **dataclasses.asdict(entry)}
    if isinstance(entry, Proposal):
        fields["messages"] = _templates(entry)
    return json.dumps(
        fields, indent=1, default=lambda data: data.decode(errors="surrogateescape")
    ).encode()


def load(kind: type[Entry], location: str) -> Entry | None:
    try:
        with open(location, "rb") as file:
            fields = json.load(file)
        require_format(fields["format"], location)
        fields["changes"] = [
            FileChange(c["path"], _bytes(c["old"]), _bytes(c["new"])) for c in fields["changes"]
        ]
        _restore_messages(fields)
        known: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in fields.items()
            if name in kind.__dataclass_fields__
        }
        return kind(**known)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        message = f"{location} is damaged ({type(error).__name__})."
        raise TeamloreError(
            "damaged-state", message, "Take what you need from it, then delete it."
        ) from None


def load_all(project: Project, kind: type[Entry], folder: str) -> Iterator[Entry]:
    """Last name first. A damaged file is reported and does not hide the rest."""
    for name in reversed(project.state_files(folder)):
        try:
            if entry := load(kind, os.path.join(project.state, folder, name)):
                yield entry
        except TeamloreError as error:
            # Without a later release's half-made change, the store itself cannot be read right.
            if folder == UNFINISHED and error.code == "newer-format":
                raise
            project.notify(str(error))


def _templates(proposal: Proposal) -> list[object]:
    """Return the templates of teamlore's own words, so that a reviewer gets them in their language."""
    texts = (proposal.title, proposal.reason, *proposal.notes)
    return [messages.to_data(text) for text in texts if isinstance(text, messages.Message)]


def _restore_messages(fields: dict[str, Any]) -> None:
    """Replace each English text for which a template was stored by the equal message."""
    stored = [messages.from_data(data) for data in fields.get("messages", ())]
    if not stored:
        return
    by_text = {message: message for message in stored}
    for name in ("title", "reason"):
        fields[name] = by_text.get(fields[name], fields[name])
    fields["notes"] = [by_text.get(note, note) for note in fields["notes"]]


def _bytes(text: str | None) -> bytes | None:
    return None if text is None else text.encode(errors="surrogateescape")
