"""Damages a seed while keeping enough of its structure to get past a parser's first check."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from random import Random
from typing import Any

# Linear work on this many characters takes a moment, and quadratic work takes seconds.
_RUN = 60_000
_SIGNS = (
    *" \t\n\r\0\x0b\x0c\x1b\x1c\x85\xa0\u2028\u202e\ufeff\ud800\udc80²٣İßﷺ𝒳漢：，。",
    *"#*_-=~`'\"\\/|:;,.!?&%@$^+<>()[]{}a1A",
    *(
        "---\n",
        "...\n",
        "```",
        "~~~\n",
        "<!--",
        "-->",
        "<!-- a --> ",
        " | cat",
        "[[",
        "]]",
        "](",
        "**",
        "# ",
        "## ",
        "- ",
        "> ",
        ": ",
        "a.",
        "a/",
    ),
    *(
        "../",
        ".md",
        "<<<<<<< ours\n",
        "<<a\n",
        "$(",
        "\\ud800",
        "\\u0000",
        "%ff",
        "&#0;",
        "\n\n",
        " \n",
        "Aa ",
        "1,",
    ),
    *(
        "0000-00-00",
        "9999-12-31T23:59:59-23:59",
        "2026-02-30",
        "9" * 5000,
        "http://[",
        "[2026-01-01] [a]: ",
    ),
)
_JSON = (
    *(
        "null",
        "true",
        "0",
        "-1",
        "1.5",
        "1e999",
        "-1e999",
        "NaN",
        "1e300",
        "9" * 30,
        "9" * 400,
        "9" * 5000,
    ),
    *(
        '""',
        '" "',
        '"a"',
        '"\\ud800"',
        '"a\\udc80/b.md"',
        '"\\u0000"',
        '"inf"',
        '"²"',
        '"0001-01-01T00:00:00Z"',
    ),
    *(
        "[]",
        "{}",
        "[null]",
        "[[]]",
        "[{}]",
        "[1]",
        '["a", 1]',
        '{"": ""}',
        '{"a": {"b": []}}',
        '{"\\ud800": 1}',
    ),
    *("[" * depth + '"a"' + "]" * depth for depth in (30, 400, 900, 5000)),
    *('{"text":' * depth + '"a"' + "}" * depth for depth in (400, 900)),
    *('[{"text":' * 400 + '"a"' + "}]" * 400, json.dumps("[" * 5000), json.dumps("a/" * 3000)),
)
_YAML = (
    *(
        "",
        "~",
        "|",
        ">-\n  a\n\n  b",
        "|+\n  a\n",
        "&a b",
        "*a",
        "!!binary a",
        "!a",
        "? a",
        "'a",
        "a #b",
        "#a",
        "&a",
    ),
    *(
        "\n  - a\n  -\n  - - b",
        "\n- a\n# b\n- c: d",
        "\n  a: b\n  c:",
        "\n  ? [a]\n  : b",
        "{a}",
        "[a: b]",
        "a\n  b",
    ),
    *(
        '"\\U0011ffff"',
        '"\\x00"',
        "{at: [], by: {}}",
        "[{path: [a], lines: 9-1}]",
        "0x" + "f" * 5000,
        "2026-13-01",
    ),
)
_ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252", "shift_jis")
_HOLE = "\0hole\0"


def mutated(dice: Random, data: bytes) -> bytes:
    if data.startswith(b"PK\3\4") and dice.random() < 0.9:
        return _archive(dice, data)
    text = data.decode(errors="surrogateescape")
    for _ in range(dice.choice((1, 1, 1, 2, 3))):
        text = (dice.random() < 0.85 and _json(dice, text)) or words(dice, text)
    luck = dice.random()
    if luck < 0.05:
        text = text.replace("\n", dice.choice(("\r\n", "\r", "\r\r\n")), dice.choice((-1, 3)))
    if luck > 0.95:
        return text.encode(dice.choice(_ENCODINGS), "replace")[: dice.choice((None, -1))]
    return text.encode(errors=dice.choice(("surrogatepass", "replace", "backslashreplace")))


def words(dice: Random, text: str) -> str:
    """One change to a text. It often falls at a word's or a line's edge, where patterns begin."""
    edges = [
        found.start()
        for found in re.finditer(dice.choice((r"(?m)^", r"(?m)$", r"\b", r"\W")), text[:5000])
    ]
    at = dice.choice(edges or [0])
    end, luck = at + dice.choice((1, 2, 3, 5, 10, 40)), dice.random()
    if luck < 0.08:
        own, sign = text[at:end] or "a", dice.choice(_SIGNS)
        piece = dice.choice((own, own, own[0], sign, sign + dice.choice(_SIGNS), " "))
        # A few dozen are enough where the time doubles with each.
        count = dice.choice((40, _RUN, _RUN))
        return (
            text[:at]
            + piece * min(count, _RUN // len(piece))
            + dice.choice(("", "x", "\n"))
            + text[at:]
        )
    if luck < 0.3 and (
        values := list(re.finditer(r"(?m)^[ *-]*[\w .]+(?::\**| =)(.*)", text[:5000]))
    ):
        start, end = dice.choice(values).span(1)
        return f"{text[:start]} {dice.choice((*_YAML, *_JSON))}{text[end:]}"
    if luck < 0.5:
        lines = text.split("\n")
        line = lines.pop(dice.randrange(len(lines)))
        for _ in range(dice.randrange(3)):
            lines.insert(dice.randrange(len(lines) + 1), dice.choice(("", "", " ", "  ")) + line)
        return "\n".join(lines)
    if luck < 0.6:
        return text[:at] + dice.choice(("", text[end:], text[end:]))
    return text[:at] + dice.choice(_SIGNS) + text[dice.choice((at, end)) :]


def _json(dice: Random, text: str) -> str:
    """With one value changed, in the whole text or in one of its lines. Empty if neither is JSON."""
    if changed := _value(dice, text, indent=2):
        return changed
    lines = text.split("\n")
    at = dice.randrange(len(lines))
    changed = _value(dice, lines[at], indent=None)
    return changed and "\n".join((*lines[:at], changed, *lines[at + 1 :]))


def _value(dice: Random, text: str, indent: int | None) -> str:
    try:
        root = [json.loads(text)]
        holder, key = dice.choice(list(_places(root)))
        old, luck = holder[key], dice.random()
        if luck < 0.15 and holder is not root:
            del holder[key]
        elif luck < 0.55 and isinstance(old, str):
            holder[key] = words(dice, old)
        else:
            holder[key] = dice.choice(
                (_HOLE, _HOLE, _HOLE, _HOLE, [old], {"text": old}, json.dumps(old))
            )
        # As text, since Python could neither build nor write some of these.
        written = json.dumps(root[0], indent=indent if "\n" in text.strip() else None)
        return written.replace(json.dumps(_HOLE), dice.choice(_JSON))
    except (ValueError, RecursionError):
        return ""


def _places(holder: Any) -> Iterator[tuple[Any, Any]]:
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def _archive(dice: Random, data: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        chosen = dice.choice(("word/document.xml", dice.choice(old.namelist())))
        for name in old.namelist():
            new.writestr(
                zipfile.ZipInfo(name),
                mutated(dice, old.read(name)) if name == chosen else old.read(name),
            )
    return packed.getvalue()
