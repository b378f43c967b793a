"""What should not be in a record's text: secrets, personal data, hidden characters, and dates that will not keep."""

import re
from collections.abc import Iterator

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import prose
from teamlore.model import secrets, visible
from teamlore.model.messages import Message
from teamlore.upkeep.notice import Notice, about, line_at, quoted
from teamlore.upkeep.scope import Scope

_UNITS = r"(?:week|month|quarter|year|sprint|(?:mon|tues|wednes|thurs|fri)day)"
_RELATIVE = re.compile(
    rf"(?<![\w'\"“‘-])(?<!the )(?<!in )"
    rf"(?:yesterday|tomorrow|earlier today|this (?:morning|afternoon|week)|(?:last|next) {_UNITS}"
    r"|(?:\d+|an?|two|three|a few|a couple of) (?:day|week|month)s? ago)(?![\w'’-])"
)
_SIGNS = ("yesterday", "tomorrow", "today", "this ", "last ", "next ", " ago")


def findings(scope: Scope) -> Iterator[Notice]:
    for row in query.in_this_repository(scope.db):
        if not (scope.before is None or row.path in scope.before):
            continue
        text, body = query.whole_text(scope.db, row), query.body(scope.db, row)
        # Retiring a record leaves its text in the repository. A twin's words are in the body alone.
        yield from _exposed(scope, row, text if body in text else f"{text}\n{body}")
        if row.id in scope.live:
            yield from _relative_dates(row, text)
            if row.review != "approved" and scope.project.settings.only_approved:
                yield _unapproved(scope, row)
            elif row.review == "edited":
                message = Message(
                    "It has changed since it was approved. If it is right: teamlore confirm {record}",
                    record=row.id,
                )
                yield about(row, "edited", message, "confirm" if scope.can_change(row) else None)


def _unapproved(scope: Scope, row: IndexedRecord) -> Notice:
    """A warning only where somebody can approve it, and not in the pull request whose merge would."""
    state = Message("Nobody has approved it as it stands, so agents do not get it.")
    if scope.project.settings.review == "pull-request":
        return about(row, "unapproved", state + (" " + Message("Merging it is the approval.")))
    if not scope.can_change(row):
        return about(
            row,
            "unapproved",
            state
            + (
                " "
                + Message(
                    "Approve a copy: teamlore shelf copy {shelf} lore {record}",
                    shelf=row.shelf,
                    record=row.id,
                )
            ),
        )
    return about(
        row,
        "unapproved",
        state + (" " + Message("If it is right: teamlore confirm {record}", record=row.id)),
        "confirm",
        "warning",
    )


def _exposed(scope: Scope, row: IndexedRecord, text: str) -> Iterator[Notice]:
    plain, last = (
        visible.without_hidden(text),
        row.line + query.whole_text(scope.db, row).count("\n"),
    )
    for kind, start in secrets.found_in(plain):
        message = Message(
            "It holds what looks like {kind}. Take it out and rotate it: git's history keeps it.",
            kind=kind,
        )
        yield about(
            row, "secret", message, level="error", line=min(last, line_at(row, plain, start))
        )
    if kinds := secrets.personal_data(text):
        yield about(
            row,
            "personal-data",
            Message("It holds personal data: {kinds}. Records are shared.", kinds=", ".join(kinds)),
        )
    if plain != text:
        at = next(
            (n for n, (one, other) in enumerate(zip(text, plain, strict=False)) if one != other),
            len(plain),
        )
        message = Message(
            "It holds characters that a reader would not see: {text}.",
            text=", ".join(visible.hidden_in(text)[:8]),
        )
        fix = "clean" if scope.can_change(row) else None
        yield about(
            row, "invisible-characters", message, fix, "warning", min(last, line_at(row, text, at))
        )


def _relative_dates(row: IndexedRecord, text: str) -> Iterator[Notice]:
    lowered = text.lower()
    if (
        len(lowered) != len(text)
        or not any(sign in lowered for sign in _SIGNS)
        or not _RELATIVE.search(lowered)
    ):
        return
    # An observation line has its own date to count from.
    outside = prose.OBSERVATION.sub(lambda line: " " * len(line[0]), prose.outside_code(lowered))
    if found := _RELATIVE.search(outside):
        since = (" " + Message("The record is from {date}.", date=row.date)) if row.date else ""
        message = Message(
            "{text} will not stay true. Write the date itself.{since}",
            text=quoted(text[found.start() : found.end()]),
            since=since,
        )
        yield about(row, "relative-date", message, line=line_at(row, text, found.start()))
