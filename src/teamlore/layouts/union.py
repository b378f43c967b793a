"""Settles a merge conflict in which each branch only added: observations, entries or index rows."""

from collections.abc import Mapping

from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable
from teamlore.markdown import conflicts, prose
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft, StoredRecord
from teamlore.system.text import decode_loosely


def unite(staged: StagedFiles, layout: Writable, bases: Mapping[str, str]) -> list[str] | None:
    """`bases` has a file, and its twin if that is in conflict too, with its text before both branches, if known.

    Returns the changed records that both sides had approved. With None it needs a person, and the desk is spoilt.
    """
    texts, path = {path: decode_loosely(staged.data(path)) for path in bases}, max(bases)
    if not all(conflicts.only_adds(texts[path], base) for path, base in bases.items()):
        return None
    try:
        theirs, ours = (_side(staged, layout, texts, which) for which in ("theirs", "ours"))
        if not ours and not theirs:
            staged.put(path, rows := conflicts.with_all_rows(texts[path], bases[path]))
            return None if rows is None else []
        approved = []
        for name, other in theirs.items():
            if name not in ours:
                layout.file(staged, None, other)
            elif (new := _with_sightings(layout, ours[name], other, staged.at)) is None:
                return None
            elif new is not ours[name]:
                layout.file(staged, _records(staged, layout, path)[name], new)
                approved += [name] * (ours[name].review == other.review == "approved")
        kept = {path: _bare(staged.text(path) or "") for path in bases}
    except TeamloreError:
        return None
    is_whole = all(
        _bare(conflicts.side(texts[p], one)) <= kept[p] for p in bases for one in ("ours", "theirs")
    )
    return approved if is_whole else None


def _side(
    staged: StagedFiles, layout: Writable, texts: Mapping[str, str], which: str
) -> dict[str, StoredRecord]:
    for path, text in texts.items():
        staged.put(path, conflicts.side(text, which))
    return _records(staged, layout, max(texts))


def _records(staged: StagedFiles, layout: Writable, path: str) -> dict[str, StoredRecord]:
    return {record.id: record for record in staged.records(layout.shelf, path)}


def _with_sightings(
    layout: Writable, ours: StoredRecord, theirs: StoredRecord, at: str
) -> StoredRecord | None:
    """None if they differ in anything else."""
    mine, other = layout.parts(ours.raw), layout.parts(theirs.raw)
    if any(
        mine.values.get(key) != other.values.get(key)
        for key in {*mine.values, *other.values} - {"verified"}
    ):
        return None
    if (
        prose.OBSERVATION.sub("", mine.body).split()
        != prose.OBSERVATION.sub("", other.body).split()
    ):
        return None
    seen = prose.sightings(mine.body)
    new = [sighting for sighting in prose.sightings(other.body) if sighting not in seen]
    return (
        layout.edited(ours, Draft(sightings=new, frequency=ours.frequency + len(new)), at)
        if new
        else ours
    )


def _bare(text: str) -> set[str]:
    return {line.lstrip("-* ") for line in conflicts.content(text)}
