"""Checks and tidies what a caller typed, before any of it is stored or repeated."""

import dataclasses
import re
import sqlite3
from collections.abc import Sequence
from typing import Any

from teamlore.model import limits, names, secrets
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.record import CLEARABLE, OUTCOMES, RELATIONS, SEVERITIES, Draft
from teamlore.model.shelf import Shelf
from teamlore.ops import lookup, plans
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
            raise UsageError(f"--{name} is empty.", "Give it a value, or leave it out.")
    if draft.type and (re.search(r"[/\\]|^\.", draft.type) or len(draft.type) > limits.SLUG_CHARACTERS):
        message = f"`{draft.type}` cannot be a type: a type is a short name, not a path."
        raise TeamloreError("bad-name", message, f"Use a word such as {', '.join(names.TYPES)}.")
    if draft.observe and any("]" in source for source in draft.sources):
        raise UsageError("An observation's source cannot hold `]`.", "Use a short form such as user or doc:PATH.")
    return dataclasses.replace(
        draft,
        type=draft.type and names.singular(draft.type),
        tags=tuple(filter(None, (tag.strip().lstrip("#") for tags in draft.tags for tag in tags.split(",")))),
        severity=draft.severity and _choice("--severity", draft.severity, SEVERITIES),
        outcome=draft.outcome and _choice("--outcome", draft.outcome, OUTCOMES),
        clear=tuple(_choice("--clear", key, CLEARABLE) for key in draft.clear),
        links=tuple(map(_link, draft.links)),
    )


def check_title(title: str) -> None:
    if not title:
        raise UsageError("The title is empty.", "State the lesson in one line.")
    if len(title) > limits.TITLE_CHARACTERS:
        message = f"The title has {len(title)} characters; the limit is {limits.TITLE_CHARACTERS}."
        raise TeamloreError("too-large", message, "Move the detail to --body.")


def resolved(project: Project, db: sqlite3.Connection, draft: Draft, shelf: Shelf) -> Draft:
    """The draft for that shelf, with every record that it names as a full id."""

    def full_id(name: str) -> str:
        plans.refuse_link(shelf.name, shelf.realm, row := lookup.target(project, db, name))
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
        raise UsageError(f"Expected text for {label}, not {type(value).__name__}.")
    if len(value) > limits.RECORD_BYTES:
        raise TeamloreError("too-large", f"The {name} is over the limit of 1 MiB.", "Split it into several records.")
    secrets.refuse(value, label)
    if re.search("[\0\ud800-\udfff]", value):
        raise TeamloreError("bad-encoding", f"The {name} is not UTF-8 text.", "Convert it to UTF-8.")
    if name == "body":
        return with_lf(value).removeprefix("\ufeff").rstrip().strip("\n")
    if name not in _JOINED and (found := _LINE_BREAK.search(value.strip(" \r\n"))):
        message = f"There is a line break (U+{ord(found[0]):04X}) in {label}, which must be one line."
        raise TeamloreError("line-break", message, "Put further lines in --body.")
    return " ".join(value.split())


def _choice(flag: str, value: str, choices: Sequence[str]) -> str:
    word = re.sub("[- ]", "_", value.lower())
    if word not in choices:
        raise UsageError(f"{flag} does not take `{value}`.", f"Use one of: {', '.join(choices)}.")
    return word


def _link(link: str) -> str:
    relation, _, name = link.partition(":")
    if not name.strip():
        raise UsageError(f"--link `{link}` names no relation.", "Write it as RELATION:ID, such as related_to:use-uv.")
    return f"{_choice('--link', relation, RELATIONS)}:{name.strip()}"
