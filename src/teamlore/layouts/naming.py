"""The rules for a record's name that all layouts share."""

import functools
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from teamlore.model import names, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import Shelf

DATE_PREFIX = r"\d{4}-\d\d-\d\d-"


class WantedName(NamedTuple):
    """This is the name that a record asks for. A pinned one is written down, and not derived."""

    name: str
    is_pinned: bool = False


def numbered(name: str, number: int) -> str:
    """Return the name for the second or a later record that wants this name."""
    # Two hyphens, which no slug has, so that a second `Plan` never meets a first `Plan 2`.
    return f"{name}--{number}"


def unique_names(wanted: Sequence[WantedName]) -> list[str]:
    """Return a different name for each record.

    Of those that want one name, a pinned one keeps it, or else the first. The others get numbers.
    """
    owners: dict[str, int] = {}
    for position, (name, is_pinned) in enumerate(wanted):
        if is_pinned:
            owners.setdefault(name, position)
    for position, (name, _) in enumerate(wanted):
        owners.setdefault(name, position)

    unique = []
    last_numbers: dict[str, int] = {}
    for position, (name, _) in enumerate(wanted):
        if owners[name] == position:
            unique.append(name)
            continue
        number = last_numbers.get(name, 1) + 1
        while numbered(name, number) in owners:
            number += 1
        last_numbers[name] = number
        unique.append(numbered(name, number))
    return unique


def date_prefix(stem: str) -> str:
    """Return the `2026-03-02-` at the start of a file's name, or "" if it has none."""
    match = re.match(DATE_PREFIX, stem)
    if match is None:
        return ""
    return match[0]


def is_hidden(name: str) -> bool:
    """Return whether the file, or any folder in this name, starts with a dot."""
    return "/." in f"/{name}"


def whole_name(shelf: Shelf, typed: str, old_name: str) -> str:
    """Return the name that a person means by a new name, or raise if no file can have it.

    A bare name stays in the old folder and keeps the old date. An id, a path, or a name with `/`
    is whole already.
    """
    typed = typed.removesuffix(".md")
    name = typed.removeprefix(shelf.prefix).removeprefix(f"{shelf.name}:")
    fault = names.unportable(name)
    if fault:
        raise _bad_name_error(name, fault)
    if "/" in name or name != typed:
        return name
    folder, old_stem = posixpath.split(old_name)
    if not date_prefix(name):
        name = date_prefix(old_stem) + name
    return posixpath.join(folder, name)


def reserved_error(name: str) -> TeamloreError:
    fault = Message(
        "the shelf keeps that name for a file of its own,"
        " and does not read names that start with a dot"
    )
    return _bad_name_error(name, fault)


def _bad_name_error(name: str, fault: str) -> TeamloreError:
    message = Message("`{name}` cannot name a record: {fault}.", name=name, fault=fault)
    hint = Message("Use letters, digits and hyphens, with `/` between folders.")
    return TeamloreError("bad-name", message, hint)


def taken_error(record_id: str) -> TeamloreError:
    message = Message("{name} exists already.", name=record_id)
    return TeamloreError("name-taken", message, Message("Choose another name."))


def superseded_error(name: str) -> TeamloreError:
    message = Message(
        "Another record supersedes `{name}`, so one of that name would be retired at once.",
        name=name,
    )
    return TeamloreError("name-taken", message, Message("Choose another name."))


# A file's entries are named again each time that it is read or staged.
@functools.lru_cache(maxsize=16384)
def slug_of_words(words: str) -> str:
    """Return the slug for an entry that has no id. It never spells out a secret in those words."""
    return names.slug(secrets.redacted(words) or "entry")
