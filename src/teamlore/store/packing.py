"""Keeps the versions of a large file as their differences from one stored copy, its *base*.

A base is never changed, so each journal entry depends on its bases and on no other entry.
Nothing is compressed, so that a plain search of the local state shows what it holds.
"""

import hashlib
import os
from collections.abc import Collection
from typing import Any

from teamlore.model import names
from teamlore.model.proposal import FileChange
from teamlore.system import atomic

# The folder of the bases, which lies in the journal's.
FOLDER = "bases"
# A change to a smaller file is stored whole.
LEAST_BYTES = 8192
# A file gets a new base once it differs from the last by this share of its size.
_MOST_DIFFERENCE = 0.1
# A run of the base's lines costs about this many bytes to name.
_BYTES_FOR_A_RUN = 40
_DIGEST_CHARACTERS = 32

# Each piece is a line of its own, or the start and the end of a run of the base's lines.
Pieces = list[bytes | list[int]]


def is_worth_it(file: FileChange) -> bool:
    return len(file.old or b"") + len(file.new or b"") >= LEAST_BYTES


def pack(folder: str, file: FileChange) -> dict[str, Any]:
    """Return the fields that stand for the change. Its base is on disk when this returns."""
    name, base = _base_for(folder, file.path, file.old or file.new or b"")
    fields: dict[str, Any] = {"path": file.path, "base": name, "old": None, "new": None}
    if file.old is not None:
        fields["old"] = _pieces(base, file.old)
    if file.new is not None:
        fields["new"] = _pieces(base, file.new)
    return fields


def unpack(folder: str, fields: dict[str, Any]) -> FileChange:
    """Return the change that the fields stand for. Raise ValueError if its base is not whole."""
    base = _read(folder, fields["base"])
    if base is None:
        raise ValueError("The base is missing or damaged.")
    lines = base.splitlines(keepends=True)
    return FileChange(fields["path"], _joined(lines, fields["old"]), _joined(lines, fields["new"]))


def every_base(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(os.path.join(folder, FOLDER)))
    except OSError:
        return []


def remove_bases(folder: str, but: Collection[str]) -> None:
    for name in every_base(folder):
        if name not in but:
            atomic.remove(os.path.join(folder, FOLDER, name))


def _base_for(folder: str, path: str, data: bytes) -> tuple[str, bytes]:
    """Return the name and bytes of the file's last base, or of a new one if that is too unlike."""
    prefix = f"{names.short_hash(path)}-"
    earlier = [name for name in every_base(folder) if name.startswith(prefix)]
    if earlier:
        last = max(earlier, key=lambda name: os.path.getmtime(os.path.join(folder, FOLDER, name)))
        base = _read(folder, last)
        if base is not None and _size(_pieces(base, data)) <= _MOST_DIFFERENCE * len(data):
            return last, base
    name = prefix + _digest(data)
    atomic.write(os.path.join(folder, FOLDER, name), data)
    return name, data


def _read(folder: str, name: str) -> bytes | None:
    try:
        with open(os.path.join(folder, FOLDER, os.path.basename(name)), "rb") as file:
            data = file.read()
    except FileNotFoundError:
        return None
    if not name.endswith(_digest(data)):
        return None
    return data


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_DIGEST_CHARACTERS]


def _pieces(base: bytes, data: bytes) -> Pieces:
    """Spell the data with runs of the base's lines, in one pass. It need not be the shortest."""
    base_lines = base.splitlines(keepends=True)
    places = {line: number for number, line in enumerate(base_lines)}
    pieces: Pieces = []
    run: list[int] | None = None
    for line in data.splitlines(keepends=True):
        if run and run[1] < len(base_lines) and base_lines[run[1]] == line:
            run[1] += 1
        elif line in places:
            run = [places[line], places[line] + 1]
            pieces.append(run)
        else:
            run = None
            pieces.append(line)
    return pieces


def _size(pieces: Pieces) -> int:
    return sum(len(piece) if isinstance(piece, bytes) else _BYTES_FOR_A_RUN for piece in pieces)


def _joined(base_lines: list[bytes], pieces: list[str | list[int]] | None) -> bytes | None:
    if pieces is None:
        return None
    parts = []
    for piece in pieces:
        if isinstance(piece, str):
            parts.append(piece.encode(errors="surrogateescape"))
        else:
            start, end = piece
            parts += base_lines[start:end]
    return b"".join(parts)
