"""Damages a seed while keeping enough of its structure to get past a parser's first check.

An option that is listed twice in a `dice.choice` is twice as likely.
"""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from random import Random
from typing import Any

import awkward

# Linear work on this many characters takes a moment, and quadratic work takes seconds.
_LONG_RUN = 60_000
# A few dozen are enough where the time doubles with each.
_SHORT_RUN = 40
# Only so much of a text is searched for a place to change.
_SEARCHED_CHARACTERS = 5000
# The start of a line, its end, the edge of a word, and any sign.
_EDGES = (r"(?m)^", r"(?m)$", r"\b", r"\W")
# The group is what follows `key:`, `- **Key:**` or `key =`.
_FIELD_VALUE = re.compile(r"(?m)^[ *-]*[\w .]+(?::\**| =)(.*)")
_ZIP_SIGNATURE = b"PK\3\4"
# It holds a value's place until the JSON is text again.
_HOLE = "\0hole\0"


def mutated(dice: Random, data: bytes) -> bytes:
    """Return the data with one to three changes, now and then in another encoding."""
    if data.startswith(_ZIP_SIGNATURE) and dice.random() < 0.9:
        return _change_archive(dice, data)
    text = data.decode(errors="surrogateescape")
    for _ in range(dice.choice((1, 1, 1, 2, 3))):
        changed_json = ""
        if dice.random() < 0.85:
            changed_json = _change_json(dice, text)
        text = changed_json or words(dice, text)
    return _encode(dice, text)


def _encode(dice: Random, text: str) -> bytes:
    luck = dice.random()
    if luck < 0.05:
        line_ending = dice.choice(("\r\n", "\r", "\r\r\n"))
        count = dice.choice((-1, 3))  # All of them, or only the first few.
        text = text.replace("\n", line_ending, count)
    if luck > 0.95:
        data = text.encode(dice.choice(awkward.ENCODINGS), "replace")
        return dice.choice((data, data[:-1]))
    return text.encode(errors=dice.choice(("surrogatepass", "replace", "backslashreplace")))


def words(dice: Random, text: str) -> str:
    """Make one change to a text, at the edge of a word or a line, where patterns begin."""
    searched = text[:_SEARCHED_CHARACTERS]
    edges = [edge.start() for edge in re.finditer(dice.choice(_EDGES), searched)]
    start = dice.choice(edges or [0])
    end = start + dice.choice((1, 2, 3, 5, 10, 40))
    before = text[:start]
    after = text[end:]

    luck = dice.random()
    if luck < 0.08:
        return before + _run_of(dice, text[start:end] or "a") + text[start:]
    if luck < 0.3:
        fields = list(_FIELD_VALUE.finditer(searched))
        if fields:
            return _replace_value(dice, text, dice.choice(fields))
    if luck < 0.5:
        return _move_a_line(dice, text)
    if luck < 0.6:
        # Cut off the rest, or only a few characters.
        return before + dice.choice(("", after, after))
    # Insert a sign, or put it in the place of a few characters.
    return before + dice.choice(awkward.SIGNS) + dice.choice((text[start:], after))


def _run_of(dice: Random, own_piece: str) -> str:
    """Return many repeats of a piece of the text itself, or of a sign."""
    sign = dice.choice(awkward.SIGNS)
    two_signs = sign + dice.choice(awkward.SIGNS)
    piece = dice.choice((own_piece, own_piece, own_piece[0], sign, two_signs, " "))
    count = dice.choice((_SHORT_RUN, _LONG_RUN, _LONG_RUN))
    count = min(count, _LONG_RUN // len(piece))
    return piece * count + dice.choice(("", "x", "\n"))


def _replace_value(dice: Random, text: str, field: re.Match[str]) -> str:
    start, end = field.span(1)
    value = dice.choice(awkward.YAML_VALUES + awkward.JSON_VALUES)
    return f"{text[:start]} {value}{text[end:]}"


def _move_a_line(dice: Random, text: str) -> str:
    """Take a line out, and put it back in up to two places."""
    lines = text.split("\n")
    line = lines.pop(dice.randrange(len(lines)))
    for _ in range(dice.randrange(3)):
        position = dice.randrange(len(lines) + 1)
        indent = dice.choice(("", "", " ", "  "))
        lines.insert(position, indent + line)
    return "\n".join(lines)


def _change_json(dice: Random, text: str) -> str:
    """Change one value, in the whole text or in one of its lines. Return "" if neither is JSON."""
    if changed := _change_value(dice, text):
        return changed
    lines = text.split("\n")
    position = dice.randrange(len(lines))
    lines[position] = _change_value(dice, lines[position])
    if not lines[position]:
        return ""
    return "\n".join(lines)


def _change_value(dice: Random, text: str) -> str:
    """Delete or change one value of a JSON text. Return "" if the text is not JSON."""
    indent = None
    if "\n" in text.strip():
        indent = 2
    try:
        root = [json.loads(text)]  # In a list, the whole value can be replaced like any other.
        container, key = dice.choice(list(_places(root)))
        old = container[key]
        luck = dice.random()
        if luck < 0.15 and container is not root:
            del container[key]
        elif luck < 0.55 and isinstance(old, str):
            container[key] = words(dice, old)
        else:
            wrapped = ([old], {"text": old}, json.dumps(old))
            container[key] = dice.choice((_HOLE, _HOLE, _HOLE, _HOLE, *wrapped))
        written = json.dumps(root[0], indent=indent)
        # The hole is filled as text, since Python could neither build nor write some of these.
        return written.replace(json.dumps(_HOLE), dice.choice(awkward.JSON_VALUES))
    except (ValueError, RecursionError):
        return ""


def _places(container: Any) -> Iterator[tuple[Any, Any]]:
    """Yield the container and the key or index of every value, at any depth."""
    if isinstance(container, dict):
        entries = container.items()
    else:
        entries = enumerate(container)
    for key, value in entries:
        yield container, key
        if isinstance(value, dict | list):
            yield from _places(value)


def _change_archive(dice: Random, data: bytes) -> bytes:
    """Change one member of a zip file, which is most often the text of a Word document."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        any_member = dice.choice(old.namelist())
        chosen = dice.choice(("word/document.xml", any_member))
        for name in old.namelist():
            content = old.read(name)
            if name == chosen:
                content = mutated(dice, content)
            new.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()
