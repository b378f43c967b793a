"""Finds the entries in one of memory-keeper's files.

Every list item, paragraph and decision is an entry, except for the changelog, the file's
introduction, and what memory-keeper's templates came with. A decision may be a whole section.
"""

import re
from collections import deque
from collections.abc import Iterator

from teamlore.layouts import extra_keys, facts
from teamlore.layouts.entries import EntrySpan
from teamlore.layouts.memory_keeper import sections, templates
from teamlore.markdown import blocks, frontmatter
from teamlore.markdown.blocks import Block

_NOT_BLANK = re.compile(r"\S")
_SECTION_HEADING = re.compile(r"(?im)^##+ +(?!changelog\b)")


def entry_spans(text: str, file: str) -> Iterator[EntrySpan]:
    """Yield where each entry is. `file` is the file's name on the shelf."""
    has_introduction = _has_introduction(text, file)
    headings: dict[int, str] = {}
    # The preamble lasts until the first section heading or rule.
    is_preamble = True
    remaining = _blocks_after_front_matter(text)
    decision_sections = sections.decisions(text, list(remaining), file)
    heading_end = 0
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
            heading_end = block.end
            if level != 1:
                is_preamble = False
            content = decision_sections.get(block)
            if content and not _is_in_changelog(headings) and _is_filled_in(text, content):
                for _ in content:
                    end = remaining.popleft().end
                *above, _own = headings.values()
                yield EntrySpan(block.start, end, " › ".join(above))
        elif block.kind == "rule":
            is_preamble = False
        elif is_decision or block.kind in ("item", "paragraph"):
            is_prose = block.kind == "paragraph" and not is_decision
            introduces = is_preamble and is_prose and _is_introduction(written, has_introduction)
            is_first = not _NOT_BLANK.search(text, heading_end, block.start)
            may_explain = is_prose and is_first and not _is_a_topic_file(file)
            explains = introduces or (may_explain and templates.explains_its_heading(written))
            if _is_an_entry(written, headings, is_explanation=explains):
                yield EntrySpan(block.start, end, " › ".join(headings.values()))


def _blocks_after_front_matter(text: str) -> deque[Block]:
    body_start = frontmatter.parse(text).body_start
    every = blocks.blocks(text, facts.DECISION_START)
    return deque(block for block in every if block.start >= body_start)


def _has_introduction(text: str, file: str) -> bool:
    """Return whether this file's opening paragraphs are about the file, and are not facts."""
    if file in ("decisions", "colleagues"):
        return True
    return not _is_a_topic_file(file) and bool(_SECTION_HEADING.search(text))


def _is_a_topic_file(file: str) -> bool:
    """Return whether the file is in a folder, where none starts as a template."""
    return "/" in file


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


def _is_an_entry(written: str, headings: dict[int, str], *, is_explanation: bool) -> bool:
    if _is_in_changelog(headings):
        return False
    if extra_keys.OPENING in written:
        return True  # teamlore wrote it, whatever it looks like.
    return not is_explanation and not templates.is_unfilled(written)


def _is_in_changelog(headings: dict[int, str]) -> bool:
    return any(heading.lower() == "changelog" for heading in headings.values())


def _is_filled_in(text: str, content: list[Block]) -> bool:
    return not all(templates.is_unfilled(text[block.start : block.end]) for block in content)
