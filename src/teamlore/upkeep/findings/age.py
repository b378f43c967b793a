"""Records whose time may be over. Age only nominates, and never a critical, security or undated record."""

import re
from collections.abc import Iterator

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import capabilities
from teamlore.markdown import prose
from teamlore.model import dates
from teamlore.model.messages import Message
from teamlore.upkeep.notice import Notice, about, quoted
from teamlore.upkeep.scope import Scope

_PATTERN_DAYS = 183
# A note on work in progress is of use for about this long.
_STATUS_DAYS = 30
_LESSONS = ("bug", "lesson", "failure")
_DONE = r"(?:done|resolved|fixed|completed?|closed|finished|shipped|merged|implemented)\b(?!-)"
_IS_FINISHED = re.compile(
    rf"(?i)^(?:\W*\[\d[^\]]*\](?: \[[^\]]*\]:)?)?[^\w\n]*(?:(?:status|state|update|now|all|\d+)\W+)*{_DONE}"
    r"(?=\W*$|\s*[]:,(–—-]| (?:in|by|on|with|as|via|at|last|today|yesterday|now|and|for|\d))"
    rf"|\b(?:is|are|was|were|been|got|now|already|marked(?: as)?|we|i|and)(?: \w+ly| now| all| already)? {_DONE}"
    rf"|[(\[:–—-] ?{_DONE}[)\]]?\W*$"
)
_IS_OPEN = re.compile(
    rf"(?i)(?:\b(?:not|never|partly|partially|half|almost|nearly|mostly)\b|n['’]t)[ -](?:\w+ ){{0,3}}{_DONE}"
    r"|\b(?:unresolved|unfinished|incomplete|undone|reopened"
    r"|(?<!nothing )(?:pending|remaining|remains|left to do)|phase \d|step \d|upstream|we can now|next:"
    r"|still (?:open|needs?|to do|fails|happens|broken))\b|^\W*[-*] \[ \]",
    re.M,
)
_IS_A_CONDITION = re.compile(
    r"(?i)\b(?:when|once|until|if|after|before|unless|whether|should|must|will|sure|ensure|check)\b|\?"
)
_STATUS_TITLE = re.compile(
    r"(?i)\bwhere we (?:are|stand)\b"
    r"|\b(?:status|progress|hand-?off context|check-?in|stand-?up|active context|current state|triage sweep|batch)\b"
    r"(?=\W*$|\W+(?:\d|as of|update|report|of|on|for|week|sprint|[a-z] \(\d))"
    r"|\bhand-?off context\b|\bbatch-\w \(|\b(?:sprint|week) \d+\b|\bas of \d"
)
_IN_PROGRESS = re.compile(
    r"(?im)^[-*> ]*\**status\W+(?:in[ -]progress|wip|blocked|pending|awaiting|draft - awaiting|active \(|ongoing)"
    r"|\b(?:currently (?:working|blocked)|we are (?:now|still|currently)|waiting (?:on|for)|\d+% (?:done|complete))\b"
)
_OUTLOOK = re.compile(
    r"(?im)^(?:#+ +|\*\*)?(?:next steps?|next|remaining|blockers?|in progress|open items|todo)\b"
    r"|^\W*[-*] \[ \]|\. next:"
)
_BANNER = re.compile(r"(?m)^> \*\*(?:DEPRECATED|SUPERSEDED|OBSOLETE)\b.*")
_IN_PART = re.compile(
    r"(?im)^>.*\b(?:remains?|still|stays?) (?:\w+ )?(?:valid|accurate|true|correct|appl|useful|holds?)"
)


def findings(scope: Scope) -> Iterator[Notice]:
    now = dates.now()
    for row in scope.rows():
        if found := _reason(scope, row, now):
            code, message, is_nominated = found
            fix = "retire" if is_nominated and scope.can_change(row) else None
            yield about(
                row, code, message, fix, weight=-int((row.last_seen or "0").replace("-", ""))
            )


def _reason(scope: Scope, row: IndexedRecord, now: str) -> tuple[str, str, bool] | None:
    if row.stale_after and row.stale_after <= now:
        return (
            "expired",
            Message("It expired on {stale_after}.", stale_after=row.stale_after[:10]),
            True,
        )
    body = query.body(scope.db, row)
    if row.type == "todo":
        evidence = "status: done" if row.finished else says_it_is_done(row.title, body)
        return (
            (
                "finished-todo",
                Message("It seems finished: {evidence}", evidence=quoted(evidence)),
                True,
            )
            if evidence
            else None
        )
    if banner := _BANNER.search(body, 0, 400) or re.search(
        r"(?i)[(\[](?:deprecated|obsolete)[)\]]", row.title
    ):
        message = Message(
            "It is still served, but says of itself: {value}",
            value=quoted(banner[0].strip("> ").replace("**", "")),
        )
        return "marked-obsolete", message, not _IN_PART.search(body, 0, 1500)
    seen = max(row.last_seen, row.approved_on or "") if row.last_seen else None
    is_exempt = not seen or row.severity != "standard" or row.type == "security"
    if row.type not in ("decision", "convention", "security") and (
        sign := _status_sign(row.title, body)
    ):
        if is_exempt or str(seen) > dates.since(f"{_STATUS_DAYS}d"):
            return (
                "status-note",
                Message(
                    "It reads like a status note ({sign}). A snapshot suits that better.",
                    sign=quoted(sign),
                ),
                False,
            )
        return (
            "status-note",
            Message(
                "It is a status note from {seen} ({sign}), not lasting knowledge.",
                seen=seen,
                sign=quoted(sign),
            ),
            True,
        )
    days = (
        scope.days
        if row.type in _LESSONS or capabilities.of(scope.shelves[row.shelf]).ages_every_type
        else None
    )
    if days is None and row.type == "pattern":
        days = max(scope.days, _PATTERN_DAYS)
    if days is not None and not is_exempt and str(seen) <= dates.since(f"{days}d"):
        return (
            "stale",
            Message(
                "This {type} has not been seen since {seen}, which is over {days} days.",
                type=row.type,
                seen=seen,
                days=days,
            ),
            True,
        )
    return None


def says_it_is_done(title: str, body: str) -> str:
    """The words that say so, unless later ones say otherwise."""
    evidence = ""
    text = prose.outside_code(f"{title}\n{body}")
    if re.search(r"(?m)^\W*[-*] \[ \]", text):
        return ""
    for sentence in re.split(r"(?<=[.!?;])\s+|\n", text):
        if _IS_OPEN.search(sentence):
            evidence = ""
        elif (
            found := _IS_FINISHED.search(sentence.replace("**", ""))
        ) and not _IS_A_CONDITION.search(sentence[: found.end() + 1]):
            evidence = sentence
    return evidence or (
        Message("every box is ticked")
        if re.search(r"(?mi)^ *[-*] \[x\]", text) and not _IS_OPEN.search(text)
        else ""
    )


def _status_sign(title: str, body: str) -> str:
    """It takes two signs, since a lasting lesson may well be about statuses."""
    named = _STATUS_TITLE.search(title)
    ongoing = _IN_PROGRESS.search(body, 0, 600)
    if not (named or ongoing):
        return ""
    is_dated = re.search(r"\d{4}-\d\d-\d\d|(?i:sprint|week) \d", title)
    signs = (
        named,
        ongoing or (named and _IN_PROGRESS.search(body)),
        is_dated or _OUTLOOK.search(body),
    )
    return (ongoing[0].replace("*", "").strip("-> ") if ongoing else title) * (
        sum(map(bool, signs)) >= 2
    )
