"""Chooses where in one of memory-keeper's files a new entry goes."""

import posixpath
import re

from teamlore.layouts import facts
from teamlore.layouts.entries import Entry
from teamlore.layouts.memory_keeper import sections
from teamlore.layouts.memory_keeper.routes import stems
from teamlore.markdown import blocks, labels
from teamlore.markdown.blocks import Block
from teamlore.model.record import StoredRecord

# These headings say nothing about what stands under them.
NEUTRAL_HEADINGS = ("Notes", "Other", "Others", "General", "Misc", "Facts")
# Whatever stands under such a heading is urgent, or is not so. A new entry must not land there.
_LOADED_HEADING = re.compile(
    r"(?i)\b(?:vips?|not?|non|never|don.t|out of|avoid|former|past|old|left|rejected|archived?)\b"
)
# Stands for the heading of the blocks that have only the file's title above them.
_NO_HEADING = ""


def new_file(file: str, record: StoredRecord) -> str:
    """Return the text of a file with this name and only this entry."""
    title = posixpath.basename(file).replace("-", " ").capitalize()
    if _is_a_decision(record.raw.text):
        return labels.joined(f"# {title}", "---", record.raw.text) + "\n"
    return labels.joined(f"# {title}", record.raw.text) + "\n"


def with_entry(text: str, entries: list[Entry], record: StoredRecord) -> str:
    """Return the text, which has these entries so far, with the record added where it fits."""
    entry = record.raw.text
    end = _start_of_changelog(text)
    content = [block for block in blocks.blocks(text, facts.DECISION_START) if block.end <= end]
    if _is_a_decision(entry):
        offset = _place_for_decision(entries, content, record.date or "")
        if offset is not None:
            return labels.with_content(text, offset, offset, entry)

    last = _end_of_fitting_section(text, _outside_decisions(content, entries), record)
    if last is None:
        if content:
            entry = f"## Notes\n\n{entry}"
        return labels.with_content(text, end, end, entry)
    if last.kind == "item" and entry.startswith("- "):
        # It joins the list, with no blank line.
        rest_of_line = text[last.end :].partition("\n")[0]
        offset = last.end + len(rest_of_line)
        return f"{text[:offset]}\n{entry}{text[offset:]}"
    return labels.with_content(text, last.end, last.end, entry)


def _is_a_decision(entry: str) -> bool:
    return _taken_apart(entry).form == "decision"


def _taken_apart(entry: str) -> facts.Fact:
    if sections.is_one(entry):
        return sections.read(entry)
    return facts.read(entry)


def _outside_decisions(content: list[Block], entries: list[Entry]) -> list[Block]:
    """Return the blocks that are in no decision's own section, where nothing else belongs."""
    taken = [range(entry.start, entry.end) for entry in entries if sections.is_one(entry.raw.text)]
    return [block for block in content if not any(block.start in span for span in taken)]


def _start_of_changelog(text: str) -> int:
    """Return where the changelog starts, or the end of the text if there is none."""
    section = labels.section(text, "Changelog")
    if section is None:
        return len(text)
    start, _, _ = section
    return start


def _place_for_decision(entries: list[Entry], content: list[Block], day: str) -> int | None:
    """Return where a decision goes among the others, newest first, or else below the first rule."""
    decisions = [entry for entry in entries if _is_a_decision(entry.raw.text)]
    for decision in decisions:
        if _taken_apart(decision.raw.text).date <= day:
            return decision.start
    if decisions:
        return decisions[-1].end
    for block in content:
        if block.kind == "rule":
            return block.end
    return None


def _end_of_fitting_section(text: str, content: list[Block], record: StoredRecord) -> Block | None:
    """Return the last block of the section that suits the record, or None if none does."""
    last_blocks = _last_block_by_heading(text, content)
    headings = [heading for heading in last_blocks if heading != _NO_HEADING]
    if not headings:
        return last_blocks.get(_NO_HEADING)
    heading = _fitting_heading(headings, record)
    if heading is None:
        return None
    return last_blocks[heading]


def _last_block_by_heading(text: str, content: list[Block]) -> dict[str, Block]:
    last_blocks = {}
    heading = _NO_HEADING
    for block in content:
        if block.kind == "heading":
            level, heading = blocks.heading_of(text[block.start : block.end])
            if level == 1:
                heading = _NO_HEADING
        if block.kind != "rule":
            last_blocks[heading] = block
    return last_blocks


def _fitting_heading(headings: list[str], record: StoredRecord) -> str | None:
    """Return the heading that shares most words with the record, or else one that says nothing."""
    words = stems(" ".join((record.title, *record.tags, record.body)))

    def shared_words(heading: str) -> int:
        return len(stems(heading) & words)

    safe = [heading for heading in headings if _is_safe(heading, words)]
    if any(shared_words(heading) for heading in safe):
        return max(reversed(safe), key=shared_words)  # Of equals, the last one.
    neutral = [heading for heading in safe if heading in NEUTRAL_HEADINGS]
    if neutral:
        return neutral[-1]
    if len(safe) == 1 and record.type == "person":
        return safe[0]
    return None


def _is_safe(heading: str, words: set[str]) -> bool:
    """Return whether an entry with these words keeps its meaning under the heading."""
    if "vip" in words and "VIP" in heading:
        return True
    return not _LOADED_HEADING.search(heading)
