"""Streams one transcript's lines, from the start or from where an earlier reading stopped."""

import codecs
import contextlib
import itertools
import json
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from teamlore.model import limits
from teamlore.sessions.contract import (
    WITH_TRANSCRIPTS,
    Act,
    Line,
    Reader,
    Unknown,
    optional,
    reader_for,
)
from teamlore.system.text import decode_loosely, encoding_of

_SQLITE = b"SQLite format 3\0"
_HEAD_LINES = 200
_ROWS = """
    SELECT 'message' AS "table", id, '' AS message_id, session_id, time_created, data FROM message WHERE session_id = ?1
    UNION ALL SELECT 'part', id, message_id, session_id, time_created, data FROM part WHERE session_id = ?1
    ORDER BY time_created, "table", id
"""


class Transcript:
    """A file, or with `part` one session of a database. `position` is the offset after the last whole line read."""

    def __init__(self, location: str, host: str = "", part: str = "", stamp: str = "") -> None:
        self.location, self.host, self.part, self.stamp = location, host, part, stamp
        self.position = self.skipped = self.too_long = 0

    def lines(self) -> Iterator[Line]:
        if self.part:
            yield from self._rows()
            return
        with open(self.location, "rb", buffering=1 << 20) as file:
            start = file.read(400)
            is_no_lines = start.startswith((b"[{", b"[\n", b"[\r")) or (
                b"}\r{" in start + file.read(1 << 16)
            )
            if (
                is_no_lines
                or encoding_of(start)[1] != "utf-8"
                or not self.location.endswith(".jsonl")
            ):
                yield from self._saved_otherwise(file)
                return
            file.seek(self.position or len(codecs.BOM_UTF8) * start.startswith(codecs.BOM_UTF8))
            self.position = file.tell()
            while data := file.readline(limits.TRANSCRIPT_LINE_BYTES + 1):
                if len(data) > limits.TRANSCRIPT_LINE_BYTES and data[-1:] != b"\n":
                    while data[-1:] not in (b"\n", b""):
                        data = file.readline(1 << 20)
                    self.position, self.too_long = file.tell(), self.too_long + 1
                    continue
                try:
                    line = json.loads(data.decode(errors="replace"))
                except (ValueError, RecursionError):
                    if data[-1:] != b"\n":
                        return  # The host is still writing it.
                    line = None
                self.position += len(data)
                if type(line) is dict:
                    yield line
                else:
                    self.skipped += bool(data.strip())

    def _saved_otherwise(self, file: BinaryIO) -> Iterator[Line]:
        """One JSON document, as Gemini CLI used to write, or lines that a shell has turned into UTF-16."""
        file.seek(0)
        data = file.read(limits.TRANSCRIPT_LINE_BYTES + 1)
        self.too_long += len(data) > limits.TRANSCRIPT_LINE_BYTES
        text = "" if self.too_long else decode_loosely(data)
        with contextlib.suppress(ValueError, RecursionError):
            whole = json.loads(text)
            items = (
                [whole, *optional(whole, "messages", list)] if isinstance(whole, dict) else whole
            )
            yield from (
                (item for item in items if isinstance(item, dict))
                if isinstance(items, list)
                else ()
            )
            return
        for written in filter(str.strip, text.split("\n")):
            try:
                line = json.loads(written)
            except (ValueError, RecursionError):
                line = None
            if isinstance(line, dict):
                yield line
            else:
                self.skipped += 1

    def _rows(self) -> Iterator[Line]:
        try:
            with _opened(self.location) as db:
                db.row_factory = sqlite3.Row
                for row in db.execute(_ROWS, (self.part,)):
                    try:
                        yield {**row, "data": json.loads(row["data"])}
                    except (ValueError, TypeError, RecursionError):
                        self.skipped += 1
        except sqlite3.Error as error:
            # As any transcript that cannot be read. An SQLite error would be taken for the ledger's own.
            raise OSError(0, str(error)) from None

    def acts(self, reader: Reader) -> Iterator[Act]:
        for line in self.lines():
            try:
                reader.usage(line)
                yield from reader.acts(line)
            except Unknown:
                self.skipped += 1

    def head(self) -> dict[str, str]:
        """Its `session` and `cwd`, as far as its first lines say."""
        reader = reader_for(self.host)({})
        for line in itertools.islice(
            Transcript(self.location, self.host, self.part).lines(), _HEAD_LINES
        ):
            with contextlib.suppress(Unknown):
                reader.usage(line)
            if reader.state.keys() & {"cwd", "project"} and "session" in reader.state:
                break
        return reader.state


def in_file(location: str, host: str = "") -> list[Transcript]:
    """Empty if it is no host's transcript. A database holds many, the latest last."""
    if not os.path.isfile(location):
        return []
    with open(location, "rb") as file:
        is_a_database = file.read(len(_SQLITE)) == _SQLITE
    if is_a_database:
        sql = "SELECT session_id, max(time_updated), count(*) FROM message GROUP BY 1 ORDER BY 2"
        with contextlib.suppress(sqlite3.OperationalError), _opened(location) as db:
            return [
                Transcript(location, "opencode", str(part), f"{at} {count}")
                for part, at, count in db.execute(sql)
            ]
        return []
    status = os.stat(location)
    for line in () if host else itertools.islice(Transcript(location).lines(), _HEAD_LINES):
        if host := next(
            (name for name in WITH_TRANSCRIPTS if reader_for(name).recognises(line)), ""
        ):
            break
    return (
        [Transcript(location, host, "", f"{status.st_mtime_ns} {status.st_size}")] if host else []
    )


def _opened(location: str) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(
        sqlite3.connect(f"{Path(location).absolute().as_uri()}?mode=ro", uri=True, timeout=5)
    )
