"""Front matter values as people write them, read as the kind that each key needs."""

import re
from collections.abc import Mapping
from datetime import datetime

from teamlore.markdown.frontmatter import FrontMatter, Value
from teamlore.model import citation, dates
from teamlore.model.citation import Citation
from teamlore.model.errors import Unreadable
from teamlore.model.record import RELATIONS

LIST_KEYS = frozenset({"tags", "paths", "errors", *RELATIONS})


def as_list(value: Value) -> list[Value]:
    return value if isinstance(value, list) else [value] if value else []


def as_text(value: Value) -> str:
    if isinstance(value, dict):
        # What YAML makes of an unquoted `- error: disk full`.
        return ", ".join(f"{key}: {as_text(item)}" for key, item in value.items())
    text = ", ".join(map(as_text, value)) if isinstance(value, list) else value
    return " ".join(text.encode(errors="replace").decode().split())


def as_texts(key: str, value: Value) -> tuple[str, ...]:
    """A list, also where it was written as `a, b`. An error text or a `{a,b}` glob keeps its commas."""
    if isinstance(value, str) and key != "errors":
        value = list(_items(value))
    texts = [as_text(item) for item in as_list(value)]
    if key == "tags":
        texts = [text.removeprefix("#") for text in texts]
    elif key in RELATIONS:
        texts = [text.removeprefix("[[").removesuffix("]]").partition("|")[0] for text in texts]
    return tuple(dict.fromkeys(filter(None, texts)))


def _items(text: str) -> list[str]:
    # Commas in braces are hidden first. Looking ahead from each comma would take quadratic time.
    pieces = (piece.rpartition("}") for piece in text.split("{"))
    hidden = "{".join(
        re.sub("[,;，]", "_", inside) + brace + rest for inside, brace, rest in pieces
    )
    cuts = [
        0,
        *(at for found in re.finditer(r"[,;，]|(?<!\s)\s++(?=#)", hidden) for at in found.span()),
        len(text),
    ]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def as_citation(item: Value) -> Citation:
    """From a mapping, or from text written as for `--cite`."""
    keys = (
        {key: as_text(value) for key, value in item.items()}
        if isinstance(item, dict)
        else {"path": as_text(item)}
    )
    path = keys.get("path", "").replace("\\", "/").removeprefix("./")
    cited = Citation(path) if keys.get("fingerprint") else citation.parse(path)
    numbers = re.findall(r"\d+", written := keys.get("lines") or keys.get("line") or "")
    lines = f"{numbers[0]}-{numbers[-1]}" if numbers else written or cited.lines
    symbol = keys.get("symbol") or cited.symbol
    return Citation(cited.path, symbol, "" if symbol else lines, keys.get("fingerprint", ""))


class Fields:
    """Reads one file's keys, and collects (line, message) for each value that it had to set aside."""

    def __init__(self, front: FrontMatter) -> None:
        self.entries = front.entries
        self.values = front.values()
        self.doubts = [
            (
                entry.line,
                f"Other YAML readers cut `{key}` off at `#`. Put the value in double quotes.",
            )
            for key, entry in front.entries.items()
            if entry.hash_was_text
        ]

    def text(self, key: str) -> str:
        return as_text(self.values[key]) if key in self.values else ""

    def texts(self, key: str) -> tuple[str, ...]:
        return as_texts(key, self.values[key]) if key in self.values else ()

    def citations(self) -> tuple[Citation, ...]:
        found = []
        for item in as_list(self.values.get("cites", "")):
            cited = as_citation(item)
            if cited.path and (
                not cited.lines or re.fullmatch(r"[1-9]\d{0,8}-[1-9]\d{0,8}", cited.lines)
            ):
                found.append(cited)
            else:
                message = "A citation is ignored. It needs a `path`, and any `lines` as FIRST-LAST."
                self.doubts.append((self.entries["cites"].line, message))
        return tuple(found)

    def choice(self, key: str, meanings: Mapping[str, str], default: str) -> str:
        word = re.sub(r"[- ]", "_", self.text(key).lower())
        if word and word not in meanings:
            choices = ", ".join(dict.fromkeys(meanings.values()))
            message = f"`{key}: {self.text(key)}` is ignored. Use one of: {choices}."
            self.doubts.append((self.entries[key].line, message))
        return meanings.get(word, default)

    def moment(self, key: str, inner: str = "") -> datetime | None:
        value = self.values.get(key, "")
        if inner:
            value = value.get(inner, "") if isinstance(value, dict) else ""
        if not value:
            return None
        try:
            return dates.parse(as_text(value))
        except dates.UnclearDate as error:
            self.doubts.append(
                (self.entries[key].line, f"{error}, so `{key}` is ignored. Write YYYY-MM-DD.")
            )
            return None
        except ValueError as error:
            raise Unreadable(
                self.entries[key].line, f"{error}.", "Write a real day as YYYY-MM-DD."
            ) from None
