"""Reads front matter values, however people write them, as the kind that each key needs."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from teamlore.markdown.frontmatter import FrontMatter, Value
from teamlore.model import citation, dates
from teamlore.model.citation import Citation
from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message
from teamlore.model.record import CODE_CONSTRAINTS, RELATIONS

# Approvals are hashed with these as lists, so no key can be added. Constraints are lists too.
LIST_KEYS = frozenset({"tags", "paths", "errors", *RELATIONS})
_KEYS_THAT_KEEP_COMMAS = ("errors", *CODE_CONSTRAINTS)
_COMMA = re.compile("[,;，]")
# Items are parted by a comma, or by the space between hashtags, as in `#db #perf`.
_ITEM_SEPARATOR = re.compile(r"[,;，]|(?<!\s)\s++(?=#)")
_OWNER_MARK = re.compile(r"\d+:[0-9a-f]+")
_LINE_RANGE = re.compile(r"[1-9]\d{0,8}-[1-9]\d{0,8}")


def as_list(value: Value) -> list[Value]:
    """Return a list as it is, and any other value as a list of one item, or of none if empty."""
    if isinstance(value, list):
        return value
    if not value:
        return []
    return [value]


def as_text(value: Value) -> str:
    """Return any value as one line of text."""
    if isinstance(value, dict):
        # This is what YAML makes of an unquoted `- error: disk full`.
        return ", ".join(f"{key}: {as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        value = ", ".join(as_text(item) for item in value)
    without_surrogates = value.encode(errors="replace").decode()
    return " ".join(without_surrogates.split())


def as_texts(key: str, value: Value) -> tuple[str, ...]:
    """Return the distinct items of a list, also where it was written as `a, b`.

    Error texts and code keep their commas, and so does a glob such as `{a,b}`.
    """
    if isinstance(value, str) and key not in _KEYS_THAT_KEEP_COMMAS:
        value = list(_split_items(value))
    read_item = _as_code if key in CODE_CONSTRAINTS else as_text
    texts = [read_item(item) for item in as_list(value)]
    if key == "tags":
        texts = [text.removeprefix("#") for text in texts]
    elif key in RELATIONS:
        texts = [_without_wiki_syntax(text) for text in texts]
    return tuple(dict.fromkeys(text for text in texts if text))


def _as_code(value: Value) -> str:
    """Return a text with its own spaces and line breaks."""
    if not isinstance(value, str):
        return as_text(value)
    return value.encode(errors="replace").decode().strip()


def _without_wiki_syntax(link: str) -> str:
    """Return `name` for `[[name|label]]`."""
    return link.removeprefix("[[").removesuffix("]]").partition("|")[0]


def _split_items(text: str) -> list[str]:
    items = []
    start = 0
    for separator in _ITEM_SEPARATOR.finditer(_mask_commas_in_braces(text)):
        items.append(text[start : separator.start()])
        start = separator.end()
    items.append(text[start:])
    return items


def _mask_commas_in_braces(text: str) -> str:
    # Looking ahead for a brace from each comma instead would take quadratic time.
    pieces = []
    for piece in text.split("{"):
        inside, brace, rest = piece.rpartition("}")
        pieces.append(_COMMA.sub("_", inside) + brace + rest)
    return "{".join(pieces)


def as_citation(item: Value) -> Citation:
    """Return the citation that a mapping stands for, or a text that is written as for `--cite`."""
    if isinstance(item, dict):
        keys = {key: as_text(value) for key, value in item.items()}
    else:
        keys = {"path": as_text(item)}
    path = keys.get("path", "").replace("\\", "/").removeprefix("./")
    fingerprint = keys.get("fingerprint", "")
    if fingerprint:
        # teamlore wrote this one, so a `#` or `:` in the path is part of the file's name.
        parsed = Citation(path)
    else:
        parsed = citation.parse(path)

    symbol = keys.get("symbol") or parsed.symbol
    if symbol:
        return Citation(parsed.path, symbol=symbol, fingerprint=fingerprint)
    lines = _as_line_range(keys.get("lines") or keys.get("line") or "")
    return Citation(
        parsed.path,
        lines=lines or parsed.lines,
        fingerprint=fingerprint,
        owner=_as_owner_mark(keys.get("owner", "")),
    )


def _as_owner_mark(written: str) -> str:
    """Return teamlore's own hash. Somebody may have used the key for a person's name."""
    if _OWNER_MARK.fullmatch(written):
        return written
    return ""


def _as_line_range(written: str) -> str:
    """Return `FIRST-LAST`, or the text as it is if it has no number."""
    numbers = re.findall(r"\d+", written)
    if not numbers:
        return written
    return f"{numbers[0]}-{numbers[-1]}"


class UnclearValue(NamedTuple):
    """A warning about one line of front matter."""

    line: int
    message: str


class Fields:
    """Reads one file's keys, and collects a warning for each value that it has to set aside."""

    def __init__(self, front: FrontMatter) -> None:
        self.entries = front.entries
        self.values = front.values()
        self.warnings: list[UnclearValue] = []
        for key, entry in front.entries.items():
            if entry.hash_was_text:
                message = Message(
                    "Other YAML readers cut `{key}` off at `#`. Put the value in double quotes.",
                    key=key,
                )
                self._warn(key, message)

    def text(self, key: str) -> str:
        if key not in self.values:
            return ""
        return as_text(self.values[key])

    def texts(self, key: str) -> tuple[str, ...]:
        if key not in self.values:
            return ()
        return as_texts(key, self.values[key])

    def citations(self) -> tuple[Citation, ...]:
        citations = []
        for item in as_list(self.values.get("cites", "")):
            cited = as_citation(item)
            has_usable_lines = not cited.lines or _LINE_RANGE.fullmatch(cited.lines)
            if cited.path and has_usable_lines:
                citations.append(cited)
            else:
                message = Message(
                    "A citation is ignored. It needs a `path`, and any `lines` as FIRST-LAST."
                )
                self._warn("cites", message)
        return tuple(citations)

    def choice(self, key: str, meanings: Mapping[str, str], default: str) -> str:
        """Return what the key's word means, or the default if the word is missing or unknown."""
        written = self.text(key)
        word = re.sub(r"[- ]", "_", written.lower())
        if word and word not in meanings:
            message = Message(
                "`{key}: {value}` is ignored. Use one of: {choices}.",
                key=key,
                value=written,
                choices=", ".join(dict.fromkeys(meanings.values())),
            )
            self._warn(key, message)
        return meanings.get(word, default)

    def moment(self, key: str, inner_key: str = "") -> datetime | None:
        """Return the date under the key, or under `inner_key` in that key's mapping.

        An unclear date is set aside, but a day that does not exist raises `Unreadable`.
        """
        value = self.values.get(key, "")
        if inner_key:
            if not isinstance(value, dict):
                return None
            value = value.get(inner_key, "")
        if not value:
            return None
        try:
            return dates.parse(as_text(value))
        except dates.UnclearDate as error:
            message = Message(
                "{problem}, so `{key}` is ignored. Write YYYY-MM-DD.",
                problem=error.args[0],
                key=key,
            )
            self._warn(key, message)
            return None
        except ValueError as error:
            hint = Message("Write a real day as YYYY-MM-DD.")
            raise Unreadable(self.entries[key].line, error.args[0] + ".", hint) from None

    def _warn(self, key: str, message: str) -> None:
        self.warnings.append(UnclearValue(self.entries[key].line, message))
