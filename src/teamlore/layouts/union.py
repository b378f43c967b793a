"""Settles a merge conflict in which each branch only added: observations, entries or index rows."""

from collections.abc import Mapping

from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable
from teamlore.markdown import conflicts, prose
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft, StoredRecord
from teamlore.system.text import decode_loosely

RecordsById = dict[str, StoredRecord]


def unite(staged: StagedFiles, layout: Writable, bases: Mapping[str, str]) -> list[str] | None:
    """Stage a conflicted file with what both branches added to it.

    `bases` has the file's path, and that of its other half if that is in conflict too. With each
    is its text before both branches, if known.

    Return the ids of the changed records that both sides had approved. Return None if the conflict
    needs a person; `staged` is then half changed, and must be thrown away.
    """
    conflicted = {path: decode_loosely(staged.data(path)) for path in bases}
    for path, base in bases.items():
        if not conflicts.only_adds(conflicted[path], base):
            return None
    path = max(bases)  # Of two halves, this is the Markdown file.
    try:
        # Our side is staged last, since their additions go on top of it.
        _stage_side(staged, conflicted, "theirs")
        theirs = _records(staged, layout, path)
        _stage_side(staged, conflicted, "ours")
        ours = _records(staged, layout, path)
        if not ours and not theirs:
            return _unite_index(staged, path, conflicted[path], bases[path])
        approved = _add_their_records(staged, layout, path, ours, theirs)
        if approved is None or _loses_a_line(staged, conflicted):
            return None
    except TeamloreError:
        return None
    return approved


def _stage_side(staged: StagedFiles, conflicted: Mapping[str, str], side: str) -> None:
    for path, text in conflicted.items():
        staged.put(path, conflicts.side(text, side))


def _records(staged: StagedFiles, layout: Writable, path: str) -> RecordsById:
    return {record.id: record for record in staged.records(layout.shelf, path)}


def _unite_index(staged: StagedFiles, path: str, text: str, base: str) -> list[str] | None:
    """Stage a file that has no records with the rows of both sides. Return as `unite` does."""
    united = conflicts.with_all_rows(text, base)
    if united is None:
        return None
    staged.put(path, united)
    return []


def _add_their_records(
    staged: StagedFiles, layout: Writable, path: str, ours: RecordsById, theirs: RecordsById
) -> list[str] | None:
    """Stage their new records and their new observations. Return as `unite` does."""
    approved = []
    for record_id, their_record in theirs.items():
        our_record = ours.get(record_id)
        if our_record is None:
            layout.file(staged, None, their_record)
            continue
        united = _with_their_sightings(layout, our_record, their_record, staged.at)
        if united is None:
            return None
        if united is our_record:
            continue
        layout.file(staged, _records(staged, layout, path)[record_id], united)
        if our_record.review == their_record.review == "approved":
            approved.append(record_id)
    return approved


def _with_their_sightings(
    layout: Writable, ours: StoredRecord, theirs: StoredRecord, at: str
) -> StoredRecord | None:
    """Return our record with their observations, or None if the two differ in anything else."""
    our_values, our_body = layout.parts(ours.raw)
    their_values, their_body = layout.parts(theirs.raw)
    for key in our_values.keys() | their_values.keys():
        if key != "verified" and our_values.get(key) != their_values.get(key):
            return None
    if _words_outside_observations(our_body) != _words_outside_observations(their_body):
        return None
    known = prose.sightings(our_body)
    new = [sighting for sighting in prose.sightings(their_body) if sighting not in known]
    if not new:
        return ours
    return layout.edited(ours, Draft(sightings=new, frequency=ours.frequency + len(new)), at)


def _words_outside_observations(body: str) -> list[str]:
    return prose.OBSERVATION.sub("", body).split()


def _loses_a_line(staged: StagedFiles, conflicted: Mapping[str, str]) -> bool:
    """Return whether either side has a line that the staged files lack."""
    for path, text in conflicted.items():
        kept = _lines_without_bullets(staged.text(path) or "")
        for side in ("ours", "theirs"):
            if _lines_without_bullets(conflicts.side(text, side)) - kept:
                return True
    return False


def _lines_without_bullets(text: str) -> set[str]:
    return {line.lstrip("-* ") for line in conflicts.content(text)}
