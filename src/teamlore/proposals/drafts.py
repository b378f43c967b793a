"""Checks and tidies what a caller typed, before any of it is stored or repeated."""

import dataclasses
import re
import sqlite3
from collections.abc import Sequence
from typing import Any

from teamlore.lookup import resolve
from teamlore.model import dates, limits, names, secrets
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import (
    CLEARABLE,
    CODE_CONSTRAINTS,
    CONSTRAINTS,
    OUTCOMES,
    RELATIONS,
    SEVERITIES,
    Draft,
)
from teamlore.model.shelf import Shelf
from teamlore.proposals.planning import dead_constraints, links
from teamlore.system.project import Project
from teamlore.system.text import with_lf

# Every character at which `str.splitlines` would split.
_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
# A NUL, or a lone surrogate, which stands for a byte that could not be decoded.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
# A home folder, a Windows drive or a web address.
_OUTSIDE_THE_REPOSITORY = re.compile(r"~/|[A-Za-z]+:/")
STATUSES = ("stable", "draft", "done", "deprecated")
# Text that is often pasted with line breaks, and means the same on one line.
_FIELDS_JOINED_INTO_ONE_LINE = ("description", "applies_when", "errors", "observe", "reason")


def validate(draft: Draft) -> Draft:
    """Return the draft with its values tidied. Raise for a value that cannot be stored."""
    draft = _tidy_texts(draft)
    if draft.title is not None:
        check_title(draft.title)
    _refuse_empty_values(draft)
    if draft.type:
        check_type(draft.type)
        draft = dataclasses.replace(draft, type=names.singular(draft.type))
    if draft.observe and any("]" in source for source in draft.sources):
        raise UsageError(
            Message("An observation's source cannot hold `]`."),
            Message("Use a short form such as user or doc:PATH."),
        )
    if draft.severity:
        severity = _choice("--severity", draft.severity, SEVERITIES)
        draft = dataclasses.replace(draft, severity=severity)
    if draft.outcome:
        draft = dataclasses.replace(draft, outcome=_choice("--outcome", draft.outcome, OUTCOMES))
    return dataclasses.replace(
        draft,
        tags=_split_tags(draft.tags),
        clear=tuple(_choice("--clear", key, CLEARABLE) for key in draft.clear),
        links=tuple(_tidy_link(link) for link in draft.links),
    )


def validate_typed(draft: Draft) -> Draft:
    """Do as `validate` does, and also refuse values that a stored record could only ignore."""
    draft = validate(draft)
    for pattern in (*draft.paths, *draft.changes_with):
        check_glob(pattern)
    if draft.stale_after:
        check_date(draft.stale_after)
    if draft.status:
        return dataclasses.replace(draft, status=_choice("--status", draft.status, STATUSES))
    return draft


def validate_new(draft: Draft) -> Draft:
    """Do as `validate_typed` does for a new record, which must have a title."""
    return validate_typed(dataclasses.replace(draft, title=draft.title or ""))


def validate_reason(reason: str | None) -> str | None:
    return validate(Draft(reason=reason)).reason


def check_title(title: str) -> None:
    if not title:
        raise UsageError(Message("The title is empty."), Message("State the lesson in one line."))
    if len(title) > limits.TITLE_CHARACTERS:
        message = Message(
            "The title has {count} characters; the limit is {limit}.",
            count=len(title),
            limit=limits.TITLE_CHARACTERS,
        )
        raise TeamloreError("too-large", message, Message("Move the detail to --body."))


def check_glob(pattern: str) -> None:
    """Raise for a pattern that can match no file of a repository."""
    glob = pattern.removeprefix("!").replace("\\", "/")
    if not glob.strip():
        hint = Message("Write what it leaves out, as in `!tests/**`.")
    elif ".." in glob.split("/") or _OUTSIDE_THE_REPOSITORY.match(glob):
        hint = Message("Write it from the repository's root, as in `src/**`.")
    elif glob.count("{") != glob.count("}"):
        hint = Message("Pair its braces, as in `{example}`.", example="*.{js,ts}")
    else:
        return
    message = Message("The pattern `{pattern}` can match no file.", pattern=pattern)
    raise UsageError(message, hint)


def check_date(text: str) -> None:
    try:
        dates.parse(text)
    except ValueError as error:
        raise UsageError(error.args[0] + ".", Message("Write a real day as YYYY-MM-DD.")) from None


def with_full_ids(project: Project, db: sqlite3.Connection, draft: Draft, shelf: Shelf) -> Draft:
    """Return the draft for that shelf, with every record that it names as a full id."""
    supersedes = [_linkable_id(project, db, shelf, name) for name in draft.supersedes]
    full_links = []
    for link in draft.links:
        relation, _, name = link.partition(":")
        full_links.append(f"{relation}:{_linkable_id(project, db, shelf, name)}")
    return dataclasses.replace(draft, supersedes=tuple(supersedes), links=tuple(full_links))


def _linkable_id(project: Project, db: sqlite3.Connection, shelf: Shelf, name: str) -> str:
    target = resolve.target(project, db, name)
    links.refuse_link(shelf.name, shelf.repository, target)
    return target.id


def _tidy_texts(draft: Draft) -> Draft:
    values: dict[str, Any] = {}
    for field, value in vars(draft).items():
        if value is None:
            continue
        is_a_list = isinstance(getattr(Draft, field), tuple)
        if is_a_list:
            values[field] = _tidy_list(field, value)
        else:
            values[field] = _tidy_text(field, value)
    return Draft(**values)


def _tidy_list(field: str, items: Sequence[object]) -> tuple[str, ...]:
    """Return the items without blanks and repeats. A lone text counts as a list of one."""
    if isinstance(items, str):
        items = [items]
    texts = [_tidy_text(field, item) for item in items]
    if field in CONSTRAINTS and "" in texts:
        raise dead_constraints.blank(field)
    return tuple(dict.fromkeys(text for text in texts if text))


def _tidy_text(field: str, value: object) -> str:
    label = f"the {field.replace('_', '-')}"
    if not isinstance(value, str):
        raise UsageError(
            Message(
                "Expected text for {label}, not {type}.", label=label, type=type(value).__name__
            )
        )
    if len(value) > limits.RECORD_BYTES:
        message = Message("The {field} is over the limit of 1 MiB.", field=field)
        raise TeamloreError("too-large", message, Message("Split it into several records."))
    secrets.refuse(value, label)
    if _NOT_TEXT.search(value):
        message = Message("The {field} is not UTF-8 text.", field=field)
        raise TeamloreError("bad-encoding", message, Message("Convert it to UTF-8."))
    if field == "body":
        return with_lf(value).removeprefix("\ufeff").rstrip().strip("\n")
    if field in CODE_CONSTRAINTS:
        return with_lf(value).strip()
    if field not in _FIELDS_JOINED_INTO_ONE_LINE:
        _refuse_line_break(value, label)
    return " ".join(value.split())


def _refuse_line_break(text: str, label: str) -> None:
    line_break = _LINE_BREAK.search(text.strip(" \r\n"))
    if line_break:
        message = Message(
            "There is a line break (U+{code_point:04X}) in {label}, which must be one line.",
            code_point=ord(line_break[0]),
            label=label,
        )
        raise TeamloreError("line-break", message, Message("Put further lines in --body."))


def _refuse_empty_values(draft: Draft) -> None:
    for field in ("type", "observe", "rename"):
        if getattr(draft, field) == "":
            raise UsageError(
                Message("--{flag} is empty.", flag=field),
                Message("Give it a value, or leave it out."),
            )


def check_type(record_type: str) -> None:
    is_a_path = "/" in record_type or "\\" in record_type or record_type.startswith(".")
    if is_a_path or len(record_type) > limits.SLUG_CHARACTERS:
        message = Message(
            "`{type}` cannot be a type: a type is a short name, not a path.", type=record_type
        )
        hint = Message("Use a word such as {types}.", types=", ".join(names.TYPES))
        raise TeamloreError("bad-name", message, hint)


def _split_tags(typed_tags: Sequence[str]) -> tuple[str, ...]:
    """Return single tags, so that `#db, #auth` becomes `db` and `auth`."""
    tags = []
    for typed in typed_tags:
        for part in typed.split(","):
            tag = part.strip().lstrip("#")
            if tag:
                tags.append(tag)
    return tuple(tags)


def _choice(flag: str, value: str, choices: Sequence[str]) -> str:
    """Return the choice that the value spells, in any case and with `-` or a space for `_`."""
    word = value.lower().replace("-", "_").replace(" ", "_")
    if word not in choices:
        raise UsageError(
            Message("{flag} does not take `{value}`.", flag=flag, value=value),
            Message("Use one of: {choices}.", choices=", ".join(choices)),
        )
    return word


def _tidy_link(link: str) -> str:
    relation, _, name = link.partition(":")
    if not name.strip():
        raise UsageError(
            Message("--link `{link}` names no relation.", link=link),
            Message("Write it as RELATION:ID, such as related_to:use-uv."),
        )
    return f"{_choice('--link', relation, RELATIONS)}:{name.strip()}"
