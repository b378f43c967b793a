"""Reads what is new in the transcripts into the ledger.

A bookmark is saved together with the counts before it, so an interruption loses and repeats
nothing.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterable

from teamlore.model.messages import Message
from teamlore.sessions import excerpts, forks, ledger, places, running_totals, settled
from teamlore.sessions.contract import Line, Reader, RunningTotal, Unknown, Usage, reader_for
from teamlore.sessions.ledger import Bookmark, Checkpoint, Response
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
    # Where nothing shows which of two transcripts is the fork, the first to be read is the parent.
    changed.sort(key=Transcript.changed_at)
    db.execute("BEGIN IMMEDIATE")
    uncommitted = 0
    for done, transcript in enumerate(changed, 1):
        uncommitted += _read_or_skip(project, db, transcript)
        if uncommitted > _BATCH:
            db.execute("COMMIT")
            db.execute("BEGIN IMMEDIATE")
            uncommitted = 0
        project.progress(done, len(changed))
    if ledger.clear_stale_sums(db):
        _sum_up(db)
    db.execute("COMMIT")


def _sum_up(db: sqlite3.Connection) -> None:
    settled.drop_repeats(db)
    ledger.give_back_copies(db)
    growths = running_totals.growths_by_session(ledger.checkpoints(db))
    for session, responses in ledger.responses_by_session(db):
        own_growths = growths.pop(session, [])
        ledger.put_sums(db, session, running_totals.reconciled(responses, own_growths))
    # These sessions have made only requests that have no line.
    for session, own_growths in growths.items():
        ledger.put_sums(db, session, running_totals.reconciled([], own_growths))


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
    forked_at = forks.copied_until(transcript)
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
                    number = session_numbers[session]
                    batch.append(_response(usage, transcript.host, number, forked_at))
                    state["answered_at"] = usage.at
                    count += 1
            total = reader.running_total(line)
            if total:
                _note_total(db, transcript, state, total, forked_at)
            if "task" not in state:
                _note_task(reader, line, forked_at)
        except Unknown:
            transcript.skipped += 1
        if len(batch) >= _BATCH:
            ledger.put_responses(db, batch)
            batch.clear()
    ledger.put_responses(db, batch)

    if "task" in state and not places.is_part_of_another(transcript):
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


def _note_task(reader: Reader, line: Line, forked_at: str) -> None:
    """Keep the first thing that a person asks for as the session's task."""
    for act in reader.acts(line):
        if act.kind == "prompt" and not _is_copied(act.at, forked_at):
            request = excerpts.request(act.text)
            if request:
                reader.state.setdefault("task", request)


def _note_total(
    db: sqlite3.Connection,
    transcript: Transcript,
    state: dict[str, str],
    total: RunningTotal,
    forked_at: str,
) -> None:
    spends = {_storable(model): spend for model, spend in total.spends.items()}
    checkpoint = Checkpoint(
        total=total._replace(at=_storable(total.at), spends=spends),
        answered_at=_storable(state.get("answered_at", "")),
        forked_at=_storable(forked_at),
        session=_session_number(db, transcript, state.get("session")),
    )
    ledger.put_checkpoint(db, checkpoint)


def _is_copied(at: str, forked_at: str) -> bool:
    return bool(forked_at) and at <= forked_at


def _response(usage: Usage, host: str, session: int, forked_at: str) -> Response:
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
        is_copied=_is_copied(usage.at, forked_at),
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
