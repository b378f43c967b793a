"""The JSON files that hold proposals and journal entries."""

import dataclasses
import json
import os
from collections.abc import Iterator
from typing import Any, TypeVar

from teamlore.model import limits, messages
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change, FileChange, Proposal, Rejection, Remains
from teamlore.store import packing
from teamlore.system.project import UNFINISHED, Project
from teamlore.system.settings import require_format

Entry = TypeVar("Entry", Proposal, Change)


def dump(entry: Proposal | Change) -> bytes:
    return _as_json(_to_fields(entry, packed_in=None))


def dump_packed(change: Change, folder: str) -> bytes:
    """Return an entry for this folder, in which large files are packed against their bases."""
    return _as_json(_to_fields(change, packed_in=folder))


def _to_fields(entry: Proposal | Change, packed_in: str | None) -> dict[str, Any]:
    fields = {"format": limits.FORMAT, **dataclasses.asdict(entry)}
    fields["changes"] = [_file_fields(file, packed_in) for file in entry.changes]
    if isinstance(entry, Proposal):
        fields["messages"] = _templates(entry)
        if entry.rejection is None:
            del fields["rejection"]
        if entry.remains is None:
            del fields["remains"]
    elif entry.accepted:
        fields["accepted"] = _to_fields(entry.accepted, packed_in)
    else:
        del fields["accepted"]
    return fields


def _file_fields(file: FileChange, packed_in: str | None) -> dict[str, Any]:
    if packed_in and packing.is_worth_it(file):
        return packing.pack(packed_in, file)
    return dataclasses.asdict(file)


def bases_of(location: str) -> list[str]:
    """Return the names of the bases that an entry's file is packed against."""
    with open(location, "rb") as file:
        fields = json.load(file)
    changes = fields["changes"]
    if "accepted" in fields:
        changes += fields["accepted"]["changes"]
    return [change["base"] for change in changes if "base" in change]


def _as_json(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, indent=1, default=_bytes_to_text).encode()


def load(kind: type[Entry], location: str) -> Entry | None:
    """Return the entry in the file, or None if there is no such file. Raise if it is damaged."""
    try:
        with open(location, "rb") as file:
            fields = json.load(file)
        require_format(fields["format"], location)
        return _from_fields(kind, fields, os.path.dirname(location))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        message = Message("{path} is damaged ({error}).", path=location, error=type(error).__name__)
        hint = Message("Take what you need from it, then delete it.")
        raise TeamloreError("damaged-state", message, hint) from None


def load_all(project: Project, kind: type[Entry], folder: str) -> Iterator[Entry]:
    """Yield a folder's entries in the reverse order of their file names."""
    for name in reversed(project.state_files(folder)):
        if entry := load_or_report(project, kind, folder, name):
            yield entry


def load_or_report(project: Project, kind: type[Entry], folder: str, name: str) -> Entry | None:
    """Return one of a folder's entries. A damaged file is reported, and does not hide the rest."""
    try:
        return load(kind, os.path.join(project.state, folder, name))
    except TeamloreError as error:
        # Without a later release's half-made change, the store itself cannot be read right.
        if folder == UNFINISHED and error.code == "newer-format":
            raise
        project.notify(str(error))
        return None


def _from_fields(kind: type[Entry], fields: dict[str, Any], folder: str) -> Entry:
    """Return the entry that the JSON stands for. Keys that it has no field for are left out."""
    fields["changes"] = [_file_change(change, folder) for change in fields["changes"]]
    _restore_messages(fields)
    if rejection := fields.get("rejection"):
        fields["rejection"] = Rejection(
            rejection["checkout"], int(rejection["after"]), int(rejection["nanoseconds"])
        )
    if accepted := fields.get("accepted"):
        fields["accepted"] = _from_fields(Proposal, accepted, folder)
    if remains := fields.get("remains"):
        fields["remains"] = Remains(remains["exact_key"], tuple(remains["leads"]))
    arguments: dict[str, Any] = {}
    for name, value in fields.items():
        if name not in kind.__dataclass_fields__:
            continue
        if isinstance(value, list):
            value = tuple(value)
        arguments[name] = value
    return kind(**arguments)


def _file_change(fields: dict[str, Any], folder: str) -> FileChange:
    if "base" in fields:
        return packing.unpack(folder, fields)
    return FileChange(
        path=fields["path"], old=_text_to_bytes(fields["old"]), new=_text_to_bytes(fields["new"])
    )


def _templates(proposal: Proposal) -> list[object]:
    """Return the templates of teamlore's own words, so that they can be translated for review."""
    texts = (proposal.title, proposal.reason, *proposal.notes)
    return [messages.to_data(text) for text in texts if isinstance(text, Message)]


def _restore_messages(fields: dict[str, Any]) -> None:
    """Replace each English text for which a template was stored by the equal message."""
    stored = [messages.from_data(data) for data in fields.get("messages", ())]
    if not stored:
        return
    by_text = {message: message for message in stored}
    for name in ("title", "reason"):
        fields[name] = by_text.get(fields[name], fields[name])
    fields["notes"] = [by_text.get(note, note) for note in fields["notes"]]


def _bytes_to_text(data: bytes) -> str:
    # Surrogate escapes carry any bytes through JSON, and leave ordinary text readable.
    return data.decode(errors="surrogateescape")


def _text_to_bytes(text: str | None) -> bytes | None:
    if text is None:
        return None
    return text.encode(errors="surrogateescape")
