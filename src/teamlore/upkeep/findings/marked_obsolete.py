"""Records that call themselves obsolete and are still served. The fix retires one."""

import re
from collections.abc import Iterator

from teamlore.index.memo import Words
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
    for record, found in scope.memo.of_each(_quoted_mark, age.open_ended_records(scope)):
        if not found:
            continue
        mark, partly_holds = found
        message = Message("It is still served, but says of itself: {mark}", mark=mark)
        if partly_holds:
            yield diagnosis.of_record(record, "marked-obsolete", message)
        else:
            yield age.nominate(scope, record, "marked-obsolete", message)


def _quoted_mark(words: Words) -> tuple[str, bool] | None:
    """Return what calls the record obsolete, and whether it says that some of it still holds."""
    mark = obsolete_mark(words.title, words.body)
    if not mark:
        return None
    return quoted(mark), bool(_PARTLY_HOLDS.search(words.body, 0, _RESERVATION_CHARACTERS))


def obsolete_mark(title: str, body: str) -> str:
    """Return the banner or the part of the title that calls a record obsolete, or ""."""
    match = _BANNER.search(body, 0, _BANNER_CHARACTERS) or _MARK_IN_TITLE.search(title)
    if not match:
        return ""
    return match[0].strip("> ").replace("**", "")


KINDS = [Kind("marked-obsolete", Message("calls itself obsolete"), plan_one=plans.retire)]
