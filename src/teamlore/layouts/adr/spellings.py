"""Rewrites the rarer ways to write an ADR's status as the usual ones, line for line."""

import re

from teamlore.layouts.adr import words

_HTML_ROW = re.compile(r"(?is)<tr\b[^<>]*>(?P<cells>.{0,2000}?)</tr>")
_HTML_CELL = re.compile(r"(?is)<t[dh]\b[^<>]*>(.*?)</t[dh]>")
_HTML_TABLE = re.compile(r"(?i)[ \t]{0,40}</?(?:table|thead|tbody)\b[^<>\n]*>")
_HTML_LINK = re.compile(r"""(?i)<a href=["']([^"'<>]*)["'][^<>]*>([^<>]*)</a>""")
_BADGE = re.compile(r"(?i)!\[[^\[\]\n]*\]\([^()\s]*?/badge/status-(?P<status>[a-z]+)[^()\s]*\)")
# `State: accepted` or `Status - accepted`, up to the value.
_OTHER_LABEL = re.compile(
    r"(?im)^(?P<before>[-*_>| ]{0,8})"
    r"(?:state(?P<mark>[*_]{0,2} {0,40}[:|])|(?:state|status)(?P<emphasis>[*_]{0,2}) [-–—] )"
    r"(?=(?P<value>.{0,60}))"
)
# What parts the two fields in `Date: 2026-03-25 Status: accepted`.
_BEFORE_A_FIELD = re.compile(r"(?:(?<=\d),? | ?<br ?/?> ?)(?=[*_]{0,2}(?:Status|Date)[*_]{0,2}:)")


def usual(markdown: str) -> str:
    """Return the text with such tables, badges and labels as Markdown and `Status: value`."""
    markdown = _HTML_ROW.sub(_markdown_row, _HTML_TABLE.sub("", markdown))
    markdown = _BADGE.sub(r"Status: \g<status>", markdown)
    markdown = _BEFORE_A_FIELD.sub(" | ", markdown)
    return _OTHER_LABEL.sub(_status_label, markdown)


def _markdown_row(row: re.Match[str]) -> str:
    cells = _HTML_CELL.findall(_HTML_LINK.sub(r"[\2](\1)", row["cells"]))
    line = "".join(f"| {' '.join(cell.split())} " for cell in cells) + "|"
    # Rows that share a line need one each. The later lines' numbers are then a little high.
    if not row.string.startswith("\n", row.end()):
        line += "\n"
    return line + "\n" * row[0].count("\n")


def _status_label(label: re.Match[str]) -> str:
    if not words.STATUS.match(words.plain(label["value"])):
        return label[0]
    mark = label["mark"] or f"{label['emphasis']}: "
    return f"{label['before']}Status{mark}"
