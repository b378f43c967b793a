"""Finds, reads and changes a decision that is written as a heading with labelled lines.

    ## 2026-03-02: Postgres for the queue

    - **Picked**: Postgres.
    - **Why**: One database is enough.

The heading has the title and perhaps a date. All that stands below it is the body.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.layouts import extra_keys, facts
from teamlore.markdown import blocks, prose
from teamlore.markdown.blocks import Block
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text

# `- **Why**: text`, `**Why:** text`, `Why: text` or `1. **Why** - text`.
_LABELLED = re.compile(
    r"(?m)^(?:[-*+] +|\d+[.)] +)?[*_]*(?P<label>[^\W\d_][^:：*_\n]{0,30})"
    r"(?:[*_]*(?::[*_]*(?= |$)|：[*_]*)|(?:\*\*|__)(?: [—–-])?(?= )) *(?P<value>.*)"
)
_CHOICE_LABELS = {"decision", "decided", "picked", "chosen", "chose", "choice", "selected"}
_REASON_LABELS = {
    "why",
    "reason",
    "reasoning",
    "rationale",
    "rejected",
    "alternatives",
    "alternatives considered",
    "consequences",
    "because",
    "trade-off",
    "trade-offs",
    "tradeoff",
    "tradeoffs",
}
# In a log of decisions, these too are the fields of one.
_LOG_LABELS = {"context", "outcome", "options", "options considered"}
_DAY = r"\d{4}-\d\d-\d\d"
_DATE_BEFORE = re.compile(rf"\[?(?P<day>{_DAY})\]?(?:[ :|·–—-]+|$)")
_DATE_AFTER = re.compile(rf" (?:[–—-] )?[(\[]?(?P<day>{_DAY})[)\]]?$")
_STRUCK_ITEM = re.compile(r"(?:[-*+] +)?~~")
_WHY = "Why: "


class _Section(NamedTuple):
    """This is a heading, the blocks below it that could be one decision, and their labels."""

    heading: Block
    content: list[Block]
    labels: list[str]


class _Heading(NamedTuple):
    """A heading's line is `marks`, `before`, `title` and `after`. The date is beside the title."""

    marks: str
    before: str
    title: str
    after: str
    day: str
    is_struck: bool


def decisions(text: str, every_block: list[Block], file: str) -> dict[Block, list[Block]]:
    """Return the blocks of each such decision in the file, by its heading."""
    candidates = list(_sections(text, every_block))
    is_a_log = "decision" in file.lower()
    forms = Counter(tuple(section.labels) for section in candidates)
    found = {}
    for section in candidates:
        # In any language, the same labels under several headings are the fields of a form.
        is_a_form = len(section.labels) > 1 and forms[tuple(section.labels)] > 1
        is_marked = _is_our_comment(text, section.content[-1])
        if is_marked or (is_a_log and is_a_form) or _tell_of_one_decision(section.labels, is_a_log):
            found[section.heading] = section.content
    return found


def _sections(text: str, every_block: list[Block]) -> Iterator[_Section]:
    for position, heading in enumerate(every_block):
        if heading.kind != "heading" or not text.startswith("##", heading.start):
            continue
        content = _content(text, every_block, position + 1)
        if content:
            below = text[content[0].start : content[-1].end]
            yield _Section(heading, content, _labels(below))


def _content(text: str, every_block: list[Block], first: int) -> list[Block]:
    """Return the blocks up to the next heading or entry, or none if they must stay apart."""
    content: list[Block] = []
    has_retired_item = False
    for position in range(first, len(every_block)):
        block = every_block[position]
        written = text[block.start : block.end]
        if block.kind in ("heading", "rule") or facts.DECISION_START.match(written):
            break
        if _is_our_comment(text, block):
            return [*content, block]
        if block.kind != "fence" and extra_keys.OPENING in written:
            # It is a record already, and must keep its id and its approval.
            if _LABELLED.match(written):
                return []
            break
        if _STRUCK_ITEM.match(written):
            has_retired_item = True
        content.append(block)
    if has_retired_item:
        return []
    return content


def _is_our_comment(text: str, block: Block) -> bool:
    """Return whether this is a whole section's comment. That of a list item is indented."""
    return block.kind == "comment" and text.startswith(extra_keys.OPENING, block.start)


def _labels(text: str) -> list[str]:
    lines = _LABELLED.finditer(prose.outside_fences(text))
    return [line["label"].strip().lower() for line in lines]


def _tell_of_one_decision(labels: list[str], is_a_log: bool) -> bool:
    choices = [label for label in labels if label in _CHOICE_LABELS]
    reasons = [label for label in labels if label in _REASON_LABELS]
    if len(choices) > len(set(choices)) or labels.count("why") > 1:
        return False  # The heading groups several decisions.
    if is_a_log:
        return bool(choices or reasons or _LOG_LABELS.intersection(labels))
    return bool(choices and reasons)


def is_one(entry: str) -> bool:
    """Return whether an entry's text has this form."""
    level, _ = blocks.heading_of(entry.partition("\n")[0])
    return level > 0 and not facts.DECISION_START.match(entry)


def read(entry: str) -> facts.Fact:
    """Take the decision apart. Under a heading that is only a date, the choice is the title."""
    first_line, _, below = entry.partition("\n")
    heading = _heading(first_line)
    body = below.strip("\n").removeprefix(_WHY)
    title = heading.title or _choice(below) or heading.day
    return facts.Fact(
        "decision", heading.marks, title, body, heading.day, is_struck=heading.is_struck
    )


def _heading(line: str) -> _Heading:
    level, words = blocks.heading_of(line)
    struck = re.fullmatch(r"~~(.+)~~", words)
    if struck:
        words = struck[1]
    heading = _Heading("#" * level + " ", "", words, "", "", is_struck=bool(struck))
    if date := _DATE_BEFORE.match(words):
        return heading._replace(before=date[0], title=words[date.end() :], day=date["day"])
    if date := _DATE_AFTER.search(words):
        return heading._replace(title=words[: date.start()], after=date[0], day=date["day"])
    return heading


def _choice(body: str) -> str:
    for line in _LABELLED.finditer(body):
        if line["label"].strip().lower() in _CHOICE_LABELS:
            return prose.headline(line["value"])
    return ""


def changed(entry: str, values: Changes, body: str | None) -> str:
    """Return the decision with a new title, status or body. Other keys are ignored."""
    first_line, _, below = entry.partition("\n")
    old = _heading(first_line)
    new = old
    if title := as_text(values.get("title") or ""):
        new = new._replace(title=title)
    if "status" in values:
        new = new._replace(is_struck=values["status"] == "deprecated")
    if new != old:
        first_line = _line_of(new)
    if body is not None:
        below = _with_body(below, read(entry).body, body)
    return f"{first_line}\n{below}".rstrip()


def _line_of(heading: _Heading) -> str:
    before = heading.before
    if before and heading.title and not before.endswith(" "):
        before += " "
    words = before + heading.title + heading.after
    if heading.is_struck:
        words = f"~~{words}~~"
    return heading.marks + words


def _with_body(below: str, old_body: str, new_body: str) -> str:
    if old_body and new_body.startswith(old_body):
        return below + new_body.removeprefix(old_body)
    if _tell_of_one_decision(_labels(new_body), is_a_log=True):
        return f"\n{new_body}"
    # Without a label it would no longer be read as a decision.
    return f"\n{_WHY}{new_body}"
