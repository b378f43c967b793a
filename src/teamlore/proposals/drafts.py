"""Checks and tidies what a caller typed, before any of it is stored or repeated."""

import dataclasses
import re
import sqlite3
from collections.abc import Sequence
from typing import Any

from teamlore.lookup import resolve
from teamlore.model import limits, names, secrets
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import CLEARABLE, OUTCOMES, RELATIONS, SEVERITIES, Draft
from teamlore.model.shelf import Shelf
from teamlore.proposals import plans
from teamlore.system.project import Project
from teamlore.system.text import with_lf

_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
# Text that is often pasted with line breaks, and means the same on one line.
_JOINED = ("description", "applies_when", "errors", "observe", "reason")


def checked(draft: Draft) -> Draft:
    given = {name: value for name, value in vars(draft).items() if value is not None}
    tidy: dict[str, Any] = {}
    for name, value in given.items():
        if isinstance(getattr(Draft, name), tuple):
            texts = (_text(name, item) for item in ([value] if isinstance(value, str) else value))
            tidy[name] = tuple(dict.fromkeys(filter(None, texts)))
        else:
            tidy[name] = _text(name, value)
    draft = Draft(**tidy)
    if draft.title is not None:
        check_title(draft.title)
    for name in ("type", "observe", "rename"):
        if getattr(draft, name) == "":
            raise UsageError(
                Message("--{name} is empty.", name=name),
                Message("Give it a value, or leave it out."),
            )
    if draft.type and (
        re.search(r"[/\\]|^\.", draft.type) or len(draft.type) > limits.SLUG_CHARACTERS
    ):
        message = Message(
            "`{type}` cannot be a type: a type is a short name, not a path.", type=draft.type
        )
        raise TeamloreError(
            "bad-name",
            message,
            Message("Use a word such as {types}.", types=", ".join(names.TYPES)),
        )
    if draft.observe and any("]" in source for source in draft.sources):
        raise UsageError(
            Message("An observation's source cannot hold `]`."),
            Message("Use a short form such as user or doc:PATH."),
        )
    return dataclasses.replace(
        draft,
        type=draft.type and names.singular(draft.type),
        tags=tuple(
            filter(
                None, (tag.strip().lstrip("#") for tags in draft.tags for tag in tags.split(","))
            )
        ),
        severity=draft.severity and _choice("--severity", draft.severity, SEVERITIES),
        outcome=draft.outcome and _choice("--outcome", draft.outcome, OUTCOMES),
        clear=tuple(_choice("--clear", key, CLEARABLE) for key in draft.clear),
        links=tuple(map(_link, draft.links)),
    )


def check_title(title: str) -> None:
    if not title:
        raise UsageError(Message("The title is empty."), Message("State the lesson in one line."))
    if len(title) > limits.TITLE_CHARACTERS:
        message = Message(
            "The title has {count} characters; the limit is {title_characters}.",
            count=len(title),
            title_characters=limits.TITLE_CHARACTERS,
        )
        raise TeamloreError("too-large", message, Message("Move the detail to --body."))


def resolved(project: Project, db: sqlite3.Connection, draft: Draft, shelf: Shelf) -> Draft:
    """The draft for that shelf, with every record that it names as a full id."""

    def full_id(name: str) -> str:
        plans.refuse_link(shelf.name, shelf.repository, row := resolve.target(project, db, name))
        return str(row.id)

    links = [link.partition(":") for link in draft.links]
    return dataclasses.replace(
        draft,
        supersedes=tuple(map(full_id, draft.supersedes)),
        links=tuple(f"{relation}:{full_id(name)}" for relation, _, name in links),
    )


def _text(name: str, value: object) -> str:
    label = f"the {name.replace('_', '-')}"
    if not isinstance(value, str):
        raise UsageError(
            Message(
                "Expected text for {label}, not {__name__}.",
                label=label,
                __name__=type(value).__name__,
            )
        )
    if len(value) > limits.RECORD_BYTES:
        raise TeamloreError(
            "too-large",
            Message("The {name} is over the limit of 1 MiB.", name=name),
            Message("Split it into several records."),
        )
    secrets.refuse(value, label)
    if re.search("[\0\ud800-\udfff]", value):
        raise TeamloreError(
            "bad-encoding",
            Message("The {name} is not UTF-8 text.", name=name),
            Message("Convert it to UTF-8."),
        )
    if name == "body":
        return with_lf(value).removeprefix("\ufeff").rstrip().strip("\n")
    if name not in _JOINED and (found := _LINE_BREAK.search(value.strip(" \r\n"))):
        message = Message(
            "There is a line break (U+{found:04X}) in {label}, which must be one line.",
            found=ord(found[0]),
            label=label,
        )
        raise TeamloreError("line-break", message, Message("Put further lines in --body."))
    return " ".join(value.split())


def _choice(flag: str, value: str, choices: Sequence[str]) -> str:
    word = re.sub("[- ]", "_", value.lower())
    if word not in choices:
        raise UsageError(
            Message("{flag} does not take `{value}`.", flag=flag, value=value),
            Message("Use one of: {choices}.", choices=", ".join(choices)),
        )
    return word


def _link(link: str) -> str:
    relation, _, name = link.partition(":")
    if not name.strip():
        raise UsageError(
            Message("--link `{link}` names no relation.", link=link),
            Message("Write it as RELATION:ID, such as related_to:use-uv."),
        )
    return f"{_choice('--link', relation, RELATIONS)}:{name.strip()}"
