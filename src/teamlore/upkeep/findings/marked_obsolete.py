"""Records that call themselves obsolete and are still served. The fix retires one."""

import re
from collections.abc import Iterator

from teamlore.index import query
from teamlore.model.messages import Message
from teamlore.upkeep import age, diagnosis, plans
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_BANNER = re.compile(r"(?m)^> \*\*(?:DEPRECATED|SUPERSEDED|OBSOLETE)\b.*")
_MARK_IN_TITLE = re.compile(r"(?i)[(\[](?:deprecated|obsolete)[)\]]")
# "> The examples remain valid."
_PARTLY_HOLDS = re.compile(
    r"(?im)^>.*\b(?:remains?|still|stays?) (?:\w+ )?"
    r"(?:valid|accurate|true|correct|appl|useful|holds?)"
)
# How far into the body a banner, and its reservation, are looked for.
_BANNER_CHARACTERS = 400
_RESERVATION_CHARACTERS = 1500


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in age.open_ended_records(scope):
        body = query.body(scope.db, record)
        mark = obsolete_mark(record.title, body)
        if not mark:
            continue
        message = Message("It is still served, but says of itself: {mark}", mark=quoted(mark))
        if _PARTLY_HOLDS.search(body, 0, _RESERVATION_CHARACTERS):
            yield diagnosis.of_record(record, "marked-obsolete", message)
        else:
            yield age.nominate(scope, record, "marked-obsolete", message)


def obsolete_mark(title: str, body: str) -> str:
    """Return the banner or the part of the title that calls a record obsolete, or ""."""
    match = _BANNER.search(body, 0, _BANNER_CHARACTERS) or _MARK_IN_TITLE.search(title)
    if not match:
        return ""
    return match[0].strip("> ").replace("**", "")


KINDS = [Kind("marked-obsolete", Message("calls itself obsolete"), plan_one=plans.retire)]
