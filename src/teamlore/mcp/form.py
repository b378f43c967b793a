"""A proposal in the few lines that a client's form is known to show whole.

The protocol promises no size. Claude Code draws three lines of the message, cuts each at the
terminal's width, and has no key that shows the rest. No client is known to always show more.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterator

from teamlore.constraints import trial_words
from teamlore.model import visible
from teamlore.proposals.review.file_diffs import Diff
from teamlore.proposals.review.preview import RETIRED, Preview
from teamlore.system.language import Catalogue

_LINES = 3
# What is left of an 80-column terminal inside the dialog's margins.
_COLUMNS = 74
_BETWEEN_KEYS = " · "
# teamlore's own bookkeeping, which says nothing to a reader: the `generated` line, and the
# hashes that end a citation.
_BOOKKEEPING = re.compile(
    r"^generated: \{by: [^ ]+, at: [\dTZ:-]+\}$"
    r'|, fingerprint: "1:[0-9a-f]+"(?:, owner: "1:[0-9a-f]{10}")?(?=\}$)'
)


def message(preview: Preview, catalogue: Catalogue) -> str | None:
    """Return all that the proposal writes, its trials and cautions, or None if they do not fit."""
    paragraphs = list(_change_paragraphs(preview))
    paragraphs += [catalogue.translated(trial_words.brief(trial)) for trial in preview.trials]
    paragraphs += [f"! {catalogue.translated(caution)}" for caution in preview.cautions]
    lines = []
    for paragraph in paragraphs:
        lines += _wrap(visible.one_line(paragraph))
        if len(lines) > _LINES:
            return None
    return "\n".join(lines)


def _change_paragraphs(preview: Preview) -> Iterator[str]:
    proposal = preview.proposal
    if proposal.kind != "add":
        yield f"{proposal.kind}: {proposal.title}"
    for confirmation in preview.confirmations:
        if confirmation.title != proposal.title:
            yield confirmation.title
        yield from confirmation.text.split("\n")
        yield from (f"! {reason}" for reason in confirmation.evidence)
        for diff in (*confirmation.code, *confirmation.rest):
            yield from _changed_lines(diff, with_context=True)
    for diff in preview.diffs:
        if diff.action == "new" and diff.path == preview.path and proposal.kind == "add":
            yield from _new_record(diff)
        elif diff.action != RETIRED:
            yield from _changed_lines(diff, with_context=preview.is_whole)


def _new_record(diff: Diff) -> Iterator[str]:
    """Yield the new file's lines, with all of the front matter's keys on one."""
    added_lines = diff.text.split("\n")[1:]  # The first is the diff's own `@@` line.
    lines = [_BOOKKEEPING.sub("", line[1:]) for line in added_lines]
    has_front_matter = lines[:1] == ["---"] and "---" in lines[1:]
    if has_front_matter:
        end = lines.index("---", 1)
        front_matter = "\n".join(line for line in lines[1:end] if line)
        with_lists_inline = front_matter.replace("\n  - ", " ")
        yield with_lists_inline.replace("\n", _BETWEEN_KEYS)
        lines = lines[end + 1 :]
    for line in lines:
        if line:
            yield line


def _changed_lines(diff: Diff, with_context: bool) -> Iterator[str]:
    if diff.action != "changed":
        yield f"{diff.path} ({diff.action})"
    for line in diff.text.split("\n"):
        is_wanted = line.startswith(("+", "-")) or (with_context and line.startswith(" "))
        if is_wanted and line[1:].strip():
            yield line


def _wrap(paragraph: str) -> list[str]:
    """Return the paragraph as lines. If it has any wide character, all are counted as wide."""
    width = _COLUMNS
    visible_part = paragraph[: _LINES * _COLUMNS]
    if any(unicodedata.east_asian_width(character) in "WF" for character in visible_part):
        width = _COLUMNS // 2
    return textwrap.wrap(paragraph, width, break_on_hyphens=False)
