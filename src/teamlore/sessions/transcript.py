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
from teamlore.sessions.contract import WITH_TRANSCRIPTS, Act, Line, Reader, Unknown, reader_for
from teamlore.sessions.hosts.fields import optional
from teamlore.system.text import decode_loosely, encoding_of

_SQLITE_MAGIC = b"SQLite format 3\0"
# How far a transcript is read to learn its host, its session and its folder.
_HEAD_LINES = 200
# How much of a file is read to learn its encoding, and how much more to learn its line ends.
_ENCODING_SAMPLE_BYTES = 400
_LINE_END_SAMPLE_BYTES = 64 * 1024
_BUFFER_BYTES = 1024 * 1024

_SESSIONS = "SELECT session_id, max(time_updated), count(*) FROM message GROUP BY 1 ORDER BY 2"
_PARENT_OF_SESSION = "SELECT parent_id FROM session WHERE id = ?"
_ROWS_OF_SESSION = """
    SELECT 'message' AS "table", id, '' AS message_id, session_id, time_created, data
    FROM message WHERE session_id = ?1
    UNION ALL
    SELECT 'part', id, message_id, session_id, time_created, data
    FROM part WHERE session_id = ?1
    ORDER BY time_created, "table", id
"""


class Transcript:
    """A file, or with `database_session` one session of a database.

    `stamp` changes whenever the transcript does. Reading updates three fields: `position` is the
    offset after the last whole line, and `skipped` and `too_long` count the lines left out.
    """

    def __init__(
        self, location: str, host: str = "", database_session: str = "", stamp: str = ""
    ) -> None:
        self.location = location
        self.host = host
        self.database_session = database_session
        self.stamp = stamp
        self.position = 0
        self.skipped = 0
        self.too_long = 0

    def from_the_start(self) -> "Transcript":
        """Return a copy of which nothing has been read yet."""
        return Transcript(self.location, self.host, self.database_session, self.stamp)

    def changed_at(self) -> int:
        """Return the time of the last change, in nanoseconds since 1970."""
        written = self.stamp.partition(" ")[0]
        time = int(written) if written.isdecimal() else 0  # A database's column may hold anything.
        if self.database_session:
            return time * 1_000_000  # A database has it in milliseconds.
        return time

    def new_reader(self) -> Reader:
        return reader_for(self.host)({})

    def head(self) -> dict[str, str]:
        """Return its `session`, and its `cwd` or `project`, as far as its first lines say."""
        reader = self.new_reader()
        for line in itertools.islice(self.from_the_start().lines(), _HEAD_LINES):
            with contextlib.suppress(Unknown):
                reader.usage(line)
            knows_the_folder = "cwd" in reader.state or "project" in reader.state
            if knows_the_folder and "session" in reader.state:
                break
        return reader.state

    def has_a_parent(self) -> bool:
        """Say whether a database has this session as a sub-agent's."""
        if not self.database_session:
            return False
        try:
            with _open_read_only(self.location) as db:
                row = db.execute(_PARENT_OF_SESSION, (self.database_session,)).fetchone()
        except sqlite3.Error:
            return False
        return bool(row and row[0])

    def acts(self, reader: Reader) -> Iterator[Act]:
        for line in self.lines():
            try:
                reader.usage(line)
                yield from reader.acts(line)
            except Unknown:
                self.skipped += 1

    def lines(self) -> Iterator[Line]:
        if self.database_session:
            yield from self._lines_of_database()
            return
        with open(self.location, "rb", buffering=_BUFFER_BYTES) as file:
            if self.location.endswith(".jsonl") and _is_utf8_lines(file):
                yield from self._streamed_lines(file)
            else:
                yield from self._lines_of_whole_file(file)

    def _streamed_lines(self, file: BinaryIO) -> Iterator[Line]:
        if not self.position:
            file.seek(0)
            if file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
                self.position = len(codecs.BOM_UTF8)
        file.seek(self.position)
        while data := file.readline(limits.TRANSCRIPT_LINE_BYTES + 1):
            is_whole = data.endswith(b"\n")
            if not is_whole and len(data) > limits.TRANSCRIPT_LINE_BYTES:
                _skip_rest_of_line(file)
                self.position = file.tell()
                self.too_long += 1
                continue
            try:
                line = json.loads(data.decode(errors="replace"))
            except (ValueError, RecursionError):
                if not is_whole:
                    return  # The host is still writing it.
                line = None
            self.position += len(data)
            if isinstance(line, dict):
                yield line
            elif data.strip():
                self.skipped += 1

    def _lines_of_whole_file(self, file: BinaryIO) -> Iterator[Line]:
        """Read one JSON document, as Gemini CLI used to write, or lines that a shell re-encoded."""
        file.seek(0)
        data = file.read(limits.TRANSCRIPT_LINE_BYTES + 1)
        if len(data) > limits.TRANSCRIPT_LINE_BYTES:
            self.too_long += 1
            return
        text = decode_loosely(data)
        try:
            lines = _lines_of_document(text)
        except (ValueError, RecursionError):
            yield from self._lines_of_text(text)
        else:
            yield from lines

    def _lines_of_text(self, text: str) -> Iterator[Line]:
        for written in text.split("\n"):
            try:
                line = json.loads(written)
            except (ValueError, RecursionError):
                line = None
            if isinstance(line, dict):
                yield line
            elif written.strip():
                self.skipped += 1

    def _lines_of_database(self) -> Iterator[Line]:
        try:
            with _open_read_only(self.location) as db:
                db.row_factory = sqlite3.Row
                for row in db.execute(_ROWS_OF_SESSION, (self.database_session,)):
                    try:
                        yield {**row, "data": json.loads(row["data"])}
                    except (ValueError, TypeError, RecursionError):
                        self.skipped += 1
        except sqlite3.Error as error:
            # Fail like any unreadable transcript. An SQLite error would pass for the ledger's own.
            raise OSError(0, str(error)) from None


def in_file(location: str, host: str = "") -> list[Transcript]:
    """Return the file's transcript, or none if it is no host's.

    A database holds many, the latest last.
    """
    if not os.path.isfile(location):
        return []
    with open(location, "rb") as file:
        is_a_database = file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC
    if is_a_database:
        return _in_database(location)
    status = os.stat(location)
    host = host or _host_of(location)
    if not host:
        return []
    return [Transcript(location, host, stamp=f"{status.st_mtime_ns} {status.st_size}")]


def _in_database(location: str) -> list[Transcript]:
    try:
        with _open_read_only(location) as db:
            sessions = db.execute(_SESSIONS).fetchall()
    except sqlite3.OperationalError:
        return []  # It is some other program's.
    return [
        Transcript(location, "opencode", str(session), stamp=f"{updated} {messages}")
        for session, updated, messages in sessions
    ]


def _host_of(location: str) -> str:
    """Return the first host that recognises one of the file's first lines, or an empty string."""
    for line in itertools.islice(Transcript(location).lines(), _HEAD_LINES):
        for host in WITH_TRANSCRIPTS:
            if reader_for(host).recognises(line):
                return host
    return ""


def _is_utf8_lines(file: BinaryIO) -> bool:
    """Say whether the file is UTF-8 with a line feed after each value, as the hosts write it."""
    start = file.read(_ENCODING_SAMPLE_BYTES)
    is_one_array = start.startswith((b"[{", b"[\n", b"[\r"))
    has_bare_carriage_returns = b"}\r{" in start + file.read(_LINE_END_SAMPLE_BYTES)
    if is_one_array or has_bare_carriage_returns:
        return False
    _, encoding = encoding_of(start)
    return encoding == "utf-8"


def _skip_rest_of_line(file: BinaryIO) -> None:
    while data := file.readline(_BUFFER_BYTES):
        if data.endswith(b"\n"):
            return


def _lines_of_document(text: str) -> list[Line]:
    """Return the objects of a JSON array, or a JSON object followed by its `messages`."""
    document = json.loads(text)
    if isinstance(document, dict):
        items = [document, *optional(document, "messages", list)]
    elif isinstance(document, list):
        items = document
    else:
        return []
    return [item for item in items if isinstance(item, dict)]


def _open_read_only(location: str) -> contextlib.closing[sqlite3.Connection]:
    uri = Path(location).absolute().as_uri() + "?mode=ro"
    return contextlib.closing(sqlite3.connect(uri, uri=True, timeout=5))
