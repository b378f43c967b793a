"""The Changelog section at the end of each of memory-keeper's files."""

import re

from teamlore.layouts import extra_keys
from teamlore.markdown import labels
from teamlore.model import secrets

_DAY_OF_LINE = re.compile(r"(?m)^[-*] \[(\d{4}-\d\d-\d\d)")
_SENTENCE_ENDS = (".", "!", "?", "。")


def line_for(day: str, what: str, why: str) -> str:
    """Return the changelog's line for one change, as a whole sentence with no secret in it."""
    line = f"- [{day}] {what} {why}".rstrip()
    safe = secrets.redacted(line)
    if not line.endswith(_SENTENCE_ENDS):
        safe += "."
    return extra_keys.defused(safe)


def with_line(text: str, line: str) -> str:
    """Return the file with the line added: at the end, unless its changelog is newest first."""
    section = labels.section(text, "Changelog")
    if section is None:
        return labels.joined(text, "## Changelog", line) + "\n"
    _, start, end = section
    content = text[start:end].strip("\n")
    days = _DAY_OF_LINE.findall(content)
    if not content:
        content = line
    elif days and days[0] > days[-1]:
        content = f"{line}\n{content}"
    else:
        content = f"{content}\n{line}"
    return labels.with_content(text, start, end, content)
