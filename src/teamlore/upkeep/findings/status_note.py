"""Records that report progress rather than a lesson. The fix retires an old one."""

import re
from collections.abc import Iterator

from teamlore.index.indexed import IndexedRecord
from teamlore.index.memo import Words
from teamlore.model.messages import Message
from teamlore.upkeep import age, diagnosis, plans
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.findings.marked_obsolete import obsolete_mark
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# A note on work in progress is of use for about this long.
_USEFUL_DAYS = 30
_LASTING_TYPES = ("decision", "convention", "security")
# How much of the body counts as its opening.
_OPENING_CHARACTERS = 600

# "Migration status", "Progress report" or "Sprint 12", but not "Read the status from the API".
# Three digits, as in "HTTP status 429", are a code and not a date.
_STATUS_TITLE = re.compile(
    r"(?i)\bwhere we (?:are|stand)\b"
    r"|\b(?:status|progress|check-?in|stand-?up|active context|current state)\b"
    r"(?=\W*$|\W+(?:(?!\d{3}\b)\d|as of|update|report|of|on|for|week|sprint))"
    r"|\b(?:sprint|week) \d+\b|\bas of \d"
)
_DATED_TITLE = re.compile(r"\d{4}-\d\d-\d\d|(?i:sprint|week) \d")
# "**Status**: blocked" or "We are still waiting for it."
_IN_PROGRESS = re.compile(
    r"(?im)^[-*> ]*\**status\W+(?:in[ -]progress|wip|blocked|pending|awaiting|ongoing)"
    r"|\b(?:currently (?:working|blocked)|we are (?:now|still|currently)|waiting (?:on|for)"
    r"|\d+% (?:done|complete))\b"
)
# "## Next steps", or a box that is not ticked.
_OUTLOOK = re.compile(
    r"(?im)^(?:#+ +|\*\*)?(?:next steps?|next|remaining|blockers?|in progress|open items|todo)\b"
    r"|^\W*[-*] \[ \]|\. next:"
)


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record, sign in scope.memo.of_each(_quoted_sign, age.open_ended_records(scope)):
        if not sign or record.type in _LASTING_TYPES:
            continue
        if age.is_unseen_for(record, _USEFUL_DAYS):
            message = Message(
                "It is a status note from {day} ({sign}), not lasting knowledge.",
                day=age.last_seen(record),
                sign=sign,
            )
            yield age.nominate(scope, record, "status-note", message)
        else:
            message = Message(
                "It reads like a status note ({sign}). A snapshot suits that better.",
                sign=sign,
            )
            yield diagnosis.of_record(record, "status-note", message)


def _quoted_sign(words: Words) -> str:
    sign = _sign_in(words.title, words.body)
    if not sign or obsolete_mark(words.title, words.body):
        return ""
    return quoted(sign)


def status_sign(record: IndexedRecord, body: str) -> str:
    """Return the words that show a record to be a status note, or "" if it is none."""
    if record.type in _LASTING_TYPES:
        return ""
    return _sign_in(record.title, body)


def _sign_in(title: str, body: str) -> str:
    """It takes two signs, since a lasting lesson may well be about statuses."""
    has_status_title = _STATUS_TITLE.search(title)
    opens_with_progress = _IN_PROGRESS.search(body, 0, _OPENING_CHARACTERS)
    if opens_with_progress:
        if has_status_title or _is_dated_or_looks_ahead(title, body):
            return opens_with_progress[0].replace("*", "").strip("-> ")
    elif has_status_title and (_IN_PROGRESS.search(body) or _is_dated_or_looks_ahead(title, body)):
        return title
    return ""


def _is_dated_or_looks_ahead(title: str, body: str) -> bool:
    return bool(_DATED_TITLE.search(title) or _OUTLOOK.search(body))


KINDS = [Kind("status-note", Message("progress, not knowledge"), plan_one=plans.retire)]
