"""A proposal in the few lines that a client's form is known to show whole.

The protocol promises no size. Claude Code draws three lines of the message, cuts each at the
terminal's width, and has no key that shows the rest. No client is known to always show more.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterator

from teamlore.model import visible
from teamlore.proposals import preview
from teamlore.proposals.diffs import Diff
from teamlore.proposals.preview import Preview
from teamlore.system.language import Catalogue

_LINES = 3
# What is left of an 80-column terminal inside the dialog's margins.
_COLUMNS = 74
_BETWEEN_KEYS = " · "
# teamlore's own bookkeeping, which says nothing to a reader.
_BOOKKEEPING = re.compile(
    r'^generated: \{by: [^ ]+, at: [\dTZ:-]+\}$|, fingerprint: "1:[0-9a-f]+"(?=\}$)'
)


def message(shown: Preview, words: Catalogue) -> str | None:
    """Return all that the proposal writes and all cautions about it, or None if that does not fit."""
    paragraphs = [
        *_change(shown),
        *(f"! {words.translated(caution)}" for caution in shown.cautions),
    ]
    lines = []
    for paragraph in paragraphs:
        lines += _wrapped(visible.one_line(paragraph))
        if len(lines) > _LINES:
            return None
    return "\n".join(lines)


def _change(shown: Preview) -> Iterator[str]:
    proposal = shown.proposal
    if proposal.kind != "add":
        yield f"{proposal.kind}: {proposal.title}"
    for diff in shown.diffs:
        if diff.action == "new" and diff.path == shown.path and proposal.kind == "add":
            yield from _new_record(diff)
        elif diff.action != preview.RETIRED:
            yield from _changed_lines(diff, with_context=shown.is_whole)


def _new_record(diff: Diff) -> Iterator[str]:
    """The front matter's keys share a line."""
    lines = [_BOOKKEEPING.sub("", line[1:]) for line in diff.text.split("\n")[1:]]
    if lines[:1] == ["---"] and "---" in lines[1:]:
        end = lines.index("---", 1)
        keys = "\n".join(filter(None, lines[1:end]))
        yield keys.replace("\n  - ", " ").replace("\n", _BETWEEN_KEYS)
        lines = lines[end + 1 :]
    yield from filter(None, lines)


def _changed_lines(diff: Diff, with_context: bool) -> Iterator[str]:
    if diff.action != "changed":
        yield f"{diff.path} ({diff.action})"
    for line in diff.text.split("\n"):
        is_wanted = line.startswith(("+", "-")) or (with_context and line.startswith(" "))
        if is_wanted and line[1:].strip():
            yield line


def _wrapped(paragraph: str) -> list[str]:
    is_wide = any(
        unicodedata.east_asian_width(character) in "WF"
        for character in paragraph[: _LINES * _COLUMNS]
    )
    width = _COLUMNS // 2 if is_wide else _COLUMNS
    return textwrap.wrap(paragraph, width, break_on_hyphens=False)
