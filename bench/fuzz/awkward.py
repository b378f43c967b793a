"""Pieces of text that parsers tend to trip over. A case's number depends on their order."""

import json


def _nested(opening: str, closing: str, depth: int) -> str:
    return opening * depth + '"a"' + closing * depth


SIGNS = (
    # Single characters.
    *" \t\n\r\0\x0b\x0c\x1b\x1c\x85\xa0\u2028\u202e\ufeff\ud800\udc80²٣İßﷺ𝒳漢：，。",
    *"#*_-=~`'\"\\/|:;,.!?&%@$^+<>()[]{}a1A",
    # Markdown and its punctuation.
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
    # Paths, conflict markers, escapes and spacing.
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
    # Dates, numbers and addresses.
    "0000-00-00",
    "9999-12-31T23:59:59-23:59",
    "2026-02-30",
    "9" * 5000,
    "http://[",
    "[2026-01-01] [a]: ",
)
JSON_VALUES = (
    # Constants and numbers.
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
    # Texts.
    '""',
    '" "',
    '"a"',
    '"\\ud800"',
    '"a\\udc80/b.md"',
    '"\\u0000"',
    '"inf"',
    '"²"',
    '"0001-01-01T00:00:00Z"',
    # Lists and objects.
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
    # Great depth, and texts that look like it.
    _nested("[", "]", 30),
    _nested("[", "]", 400),
    _nested("[", "]", 900),
    _nested("[", "]", 5000),
    _nested('{"text":', "}", 400),
    _nested('{"text":', "}", 900),
    _nested('[{"text":', "}]", 400),
    json.dumps("[" * 5000),
    json.dumps("a/" * 3000),
)
YAML_VALUES = (
    # Scalars, anchors, tags and comments.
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
    # Lists and mappings.
    "\n  - a\n  -\n  - - b",
    "\n- a\n# b\n- c: d",
    "\n  a: b\n  c:",
    "\n  ? [a]\n  : b",
    "{a}",
    "[a: b]",
    "a\n  b",
    # Values that are wrong for their type.
    '"\\U0011ffff"',
    '"\\x00"',
    "{at: [], by: {}}",
    "[{path: [a], lines: 9-1}]",
    "0x" + "f" * 5000,
    "2026-13-01",
)
ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252", "shift_jis")
