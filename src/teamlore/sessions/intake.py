"""Reads what is new in the transcripts into the ledger.

A bookmark is saved together with the counts before it, so an interruption loses and repeats
nothing.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterable

from teamlore.model.messages import Message
from teamlore.sessions import excerpts, ledger
from teamlore.sessions.contract import Line, Reader, Unknown, Usage, reader_for
from teamlore.sessions.ledger import Bookmark, Response
from teamlore.sessions.transcript import Transcript
from teamlore.system.project import Project

# About this many responses are held in memory, and committed, at a time.
_BATCH = 20_000
# A checksum covers this much at each end of what has been read.
_CHECKED_BYTES = 1000


def take_in(project: Project, db: sqlite3.Connection, transcripts: Iterable[Transcript]) -> None:
    """Bring the ledger up to date with these transcripts."""
    changed = [
        transcript
        for transcript in transcripts
        if ledger.stamp_of(db, transcript) != transcript.stamp
    ]
    db.execute("BEGIN IMMEDIATE")
    uncommitted = 0
    for done, transcript in enumerate(changed, 1):
        uncommitted += _read_or_skip(project, db, transcript)
        if uncommitted > _BATCH:
            db.execute("COMMIT")
            db.execute("BEGIN IMMEDIATE")
            uncommitted = 0
        project.progress(done, len(changed))
    ledger.refresh_sums(db)
    db.execute("COMMIT")


def _read_or_skip(project: Project, db: sqlite3.Connection, transcript: Transcript) -> int:
    """Read a transcript, say what had to be left out, and return the number of its responses."""
    location = transcript.location
    try:
        count = _read(db, transcript)
    except OSError as error:
        count = 0
        reason = error.strerror
        project.notify(Message("Skipped {location}: {reason}.", location=location, reason=reason))
    if transcript.too_long:
        notice = Message(
            "Skipped {count} line(s) of over 50 MiB in {location}.",
            count=transcript.too_long,
            location=location,
        )
        project.notify(notice)
    return count


def _read(db: sqlite3.Connection, transcript: Transcript) -> int:
    """Store the responses after the transcript's bookmark, and return their number."""
    reader = _resume(db, transcript)
    state = reader.state
    session_numbers: dict[str | None, int] = {}
    batch: list[Response] = []
    count = 0
    for line in transcript.lines():
        try:
            for usage in reader.usage(line):
                session = state.get("session")
                if session not in session_numbers:
                    session_numbers[session] = _session_number(db, transcript, session)
                if usage.has_tokens:
                    batch.append(_response(usage, transcript.host, session_numbers[session]))
                    count += 1
            if "task" not in state:
                _note_task(reader, line)
        except Unknown:
            transcript.skipped += 1
        if len(batch) >= _BATCH:
            ledger.put_responses(db, batch)
            batch.clear()
    ledger.put_responses(db, batch)

    if "task" in state:
        ledger.name_task(db, _session_number(db, transcript, state.get("session")), state["task"])
    bookmark = Bookmark(
        position=transcript.position,
        checksum=_checksum(transcript, transcript.position),
        state=state,
        skipped=transcript.skipped + transcript.too_long,
    )
    ledger.put_bookmark(db, transcript, bookmark)
    return count


def _resume(db: sqlite3.Connection, transcript: Transcript) -> Reader:
    """Move the transcript to its bookmark, and return a reader that knows what came before."""
    bookmark = ledger.bookmark_of(db, transcript)
    if bookmark is None or not bookmark.position:
        return transcript.new_reader()
    if bookmark.checksum != _checksum(transcript, bookmark.position):
        # A file that was replaced or cut is read again. What it held before still counts, once.
        return transcript.new_reader()
    transcript.position = bookmark.position
    transcript.skipped = bookmark.skipped
    return reader_for(transcript.host)(bookmark.state)


def _note_task(reader: Reader, line: Line) -> None:
    """Keep the first thing that a person asks for as the session's task."""
    for act in reader.acts(line):
        if act.kind == "prompt":
            request = excerpts.request(act.text)
            if request:
                reader.state.setdefault("task", request)


def _response(usage: Usage, host: str, session: int) -> Response:
    return Response(
        key=f"{host} {usage.key!a}",
        at=_storable(usage.at),
        model=_storable(usage.model),
        input=usage.input,
        output=usage.output,
        cache_read=usage.cache_read,
        cache_write=usage.cache_write,
        cache_write_1h=usage.cache_write_1h,
        reasoning=usage.reasoning,
        cost=usage.cost,
        message=ascii(usage.message),
        is_side_chain=usage.is_side_chain,
        session=session,
    )


def _session_number(db: sqlite3.Connection, transcript: Transcript, session: str | None) -> int:
    """Return the session's number. One that has no id goes by the name of its file."""
    if not session:
        session = os.path.basename(transcript.location).rpartition(".")[0]
    return ledger.session_number(db, transcript.host, _storable(session))


def _storable(text: str) -> str:
    """Return the text without any half of a character, which SQLite would refuse."""
    if text.isascii():
        return text
    return text.encode(errors="replace").decode()


def _checksum(transcript: Transcript, position: int) -> int:
    """Return a checksum of the first and the last bytes before this position."""
    if not position:
        return 0
    length = min(position, _CHECKED_BYTES)
    with open(transcript.location, "rb") as file:
        start = file.read(length)
        file.seek(position - length)
        end = file.read(length)
    return zlib.crc32(start + end)
