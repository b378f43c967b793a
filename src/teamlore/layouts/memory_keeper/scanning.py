"""Finds the entries in one of memory-keeper's files.

Every list item, paragraph and decision is an entry, except for the changelog, the file's
introduction, and what memory-keeper's templates came with.
"""

import re
from collections import deque
from collections.abc import Iterator

from teamlore.layouts import extra_keys, facts
from teamlore.layouts.entries import EntrySpan
from teamlore.markdown import blocks, frontmatter
from teamlore.markdown.blocks import Block

_BLANK_TO_FILL_IN = re.compile(
    r"""
      \[[^\[\]\n]*\](?![(\[:])    # [name], unless it starts a link
    | <[^<>\n]*>                  # <name>
    | \{[^{}\n]*\}                # {name}
    | \.\.\. | …
    | \b(?:TODO|TBD)\b
    | \(e\.g\.[^)\n]{0,300}\)
    """,
    re.VERBOSE,
)
# A line that shows the form: `[date] ...`, `**Name** - ...`, `Format: ...` or `Example: ...`.
_EXAMPLE = re.compile(
    r"(?i)(?:[-*] +)?\**"
    r"(?:\[(?:date|y{4}-m+-d+)\]|\[?name\]?\*\* +-|(?:format|example)s?\b[^\n]{0,40}:)"
)
# A quotation, or a text that is all in italics or in parentheses.
_ASIDE = re.compile(r"(?s)>.*|_[^_].*_|\*[^*]+\*|\([^()]*\)")
_INSTRUCTION_WORD = re.compile(
    r"(?i)\b(?:fill|add|list|replace|here|your?|e\.g|examples?|empty|yet|this file)\b"
)
_ONLY_A_LABEL = re.compile(r".*:\**")
_LEADING_LABEL = re.compile(r"^\**[^:\n]{1,40}:")
_SECTION_HEADING = re.compile(r"(?im)^##+ +(?!changelog\b)")


def entry_spans(text: str, file: str) -> Iterator[EntrySpan]:
    """Yield where each entry is. `file` is the file's name on the shelf."""
    has_introduction = _has_introduction(text, file)
    headings: dict[int, str] = {}
    # The preamble lasts until the first section heading or rule.
    is_preamble = True
    remaining = _blocks_after_front_matter(text)
    while remaining:
        block = remaining.popleft()
        written = text[block.start : block.end]
        end = block.end
        is_decision = block.kind != "fence" and facts.read(written).form == "decision"
        while is_decision and remaining and _continues(text, block, remaining[0]):
            end = remaining.popleft().end

        if block.kind == "heading" and not is_decision:
            level, name = blocks.heading_of(written)
            headings = _with_heading(headings, level, name)
            if level != 1:
                is_preamble = False
        elif block.kind == "rule":
            is_preamble = False
        elif is_decision or block.kind in ("item", "paragraph"):
            is_prose = block.kind == "paragraph" and not is_decision
            introduces = is_preamble and is_prose and _is_introduction(written, has_introduction)
            if _is_an_entry(written, headings, is_introduction=introduces):
                yield EntrySpan(block.start, end, " › ".join(headings.values()))


def _blocks_after_front_matter(text: str) -> deque[Block]:
    body_start = frontmatter.parse(text).body_start
    every = blocks.blocks(text, facts.DECISION_START)
    return deque(block for block in every if block.start >= body_start)


def _has_introduction(text: str, file: str) -> bool:
    """Return whether this file's opening paragraphs are about the file, and are not facts."""
    if file in ("decisions", "colleagues"):
        return True
    is_a_topic_file = "/" in file
    return not is_a_topic_file and bool(_SECTION_HEADING.search(text))


def _is_introduction(paragraph: str, has_introduction: bool) -> bool:
    """Return whether a paragraph of the preamble is about the file. A table never is."""
    if paragraph.startswith("|"):
        return False
    return has_introduction or paragraph.startswith(">")


def _with_heading(headings: dict[int, str], level: int, name: str) -> dict[int, str]:
    """Return the headings, by level, that apply below this one. The title is not among them."""
    above = {depth: heading for depth, heading in headings.items() if depth < level}
    if level > 1:
        above[level] = name
    return above


def _continues(text: str, decision: Block, following: Block) -> bool:
    """Return whether the following block is still part of the decision."""
    if facts.DECISION_DETAIL.match(text, following.start):
        return True
    if decision.kind != "heading" or following.kind in ("heading", "rule"):
        return False
    return not facts.DECISION_START.match(text, following.start)


def _is_an_entry(written: str, headings: dict[int, str], *, is_introduction: bool) -> bool:
    if any(heading.lower() == "changelog" for heading in headings.values()):
        return False
    if extra_keys.OPENING in written:
        return True  # teamlore wrote it, whatever it looks like.
    return not is_introduction and not _is_from_a_template(written)


def _is_from_a_template(written: str) -> bool:
    """Return whether this is an instruction, an example, a bare label, or blanks to fill in."""
    text = written
    if bullet := blocks.BULLET.match(written):
        text = written[bullet.end() :]
    if _ASIDE.fullmatch(text) and _INSTRUCTION_WORD.search(text):
        return True
    if _EXAMPLE.match(written) or _ONLY_A_LABEL.fullmatch(text):
        return True
    without_blanks = _BLANK_TO_FILL_IN.sub("", text)
    if without_blanks == text:
        return False
    return not re.search(r"\w", _LEADING_LABEL.sub("", without_blanks))
