"""Reads a file in which a merge left nothing in conflict but fingerprints and approvals."""

from teamlore.layouts.contract import Reading, layout_of
from teamlore.layouts.writing import Writable
from teamlore.markdown import conflicts
from teamlore.model.errors import Unreadable
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf


def read(shelf: Shelf, path: str, text: str, other_half: str) -> Reading | None:
    """Return one side of the conflict, or None if the sides disagree about anything else.

    Nothing is mixed, so an approval counts only if it covers that side's words and fingerprints.
    """
    layout = layout_of(shelf)
    our_text = conflicts.side(text, "ours")
    their_text = conflicts.side(text, "theirs")
    if our_text == their_text or not isinstance(layout, Writable):
        return None
    try:
        ours = layout.read(path, our_text, other_half)
        theirs = layout.read(path, their_text, other_half)
    except Unreadable:
        return None

    def claim(record: StoredRecord) -> tuple[object, ...]:
        values, body, around = layout.content(record.raw)
        keys = {key: value for key, value in values.items() if key not in ("cites", "verified")}
        # Either branch may have shifted the lines of a range.
        places = [(cited.path, cited.symbol, bool(cited.lines)) for cited in record.cites]
        return record.id, keys, body, around, places

    our_claims = [claim(record) for record in ours.records]
    their_claims = [claim(record) for record in theirs.records]
    if not our_claims or our_claims != their_claims:
        return None
    return max(ours, theirs, key=_count_approved)


def _count_approved(reading: Reading) -> int:
    return sum(record.review == "approved" for record in reading.records)
