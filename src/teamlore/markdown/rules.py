"""Reads and changes the marked block of promoted rules in an instruction file."""

import re

from teamlore.markdown import labels, prose

INSTRUCTION_FILES = (
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
)
_OPENING = "<!-- teamlore:rules -->"
_CLOSING = "<!-- /teamlore:rules -->"
_HEADING = "## Rules from team memory"
# A list item that ends in a comment with a record's id.
_RULE = re.compile(r"(?m)^- (?>.*<!-- )(?P<record>.+?) -->[ \t]*$\n?")
# In CLAUDE.md a word that starts with `@` imports a file.
_IMPORT_SIGN = re.compile(r"(?<![^\s(])@(?=\S)")


def found(text: str) -> dict[str, re.Match[str]]:
    """Return each rule's line, by its record's id."""
    span = _block_span(text)
    if not span:
        return {}
    start, end = span
    return {rule["record"]: rule for rule in _RULE.finditer(text, start, end)}


def without_block(text: str) -> str:
    """Return the text with empty lines in place of the block, so that the others keep theirs."""
    span = _block_span(text)
    if not span:
        return text
    start, end = span
    return text[:start] + "\n" * text.count("\n", start, end) + text[end + len(_CLOSING) :]


def line(words: str, link: str, record: str) -> str:
    """Return the line of a rule, in which the words can neither import a file nor open a tag."""
    words = " ".join(words.split())
    words = _IMPORT_SIGN.sub("＠", words).replace("<", "&lt;")
    return f"- {words} ([why]({prose.as_destination(link)})) <!-- {record} -->"


def with_rule(text: str, record: str, new: str | None) -> str:
    """Return the text with a record's rule set to a new line.

    None removes the rule, and the block too if nothing else is in it.
    """
    span = _block_span(text)
    if not span:
        if not new:
            return text
        return labels.joined(text, f"{_OPENING}\n{_HEADING}\n\n{new}\n{_CLOSING}") + "\n"

    if old_rule := found(text).get(record):
        start, end = old_rule.span()
    else:
        start = end = span[1]
    if new:
        return text[:start] + f"{new}\n" + text[end:]
    return _without_empty_block(text[:start] + text[end:])


def replayed(old: str, new: str, now: str) -> str:
    """Do to the file as it is `now` what the change from `old` to `new` did to its rules."""
    before = _lines_by_record(old)
    after = _lines_by_record(new)
    for record in before | after:
        if before.get(record) != after.get(record):
            now = with_rule(now, record, after.get(record))
    return now


def _lines_by_record(text: str) -> dict[str, str]:
    return {record: rule[0].rstrip("\n") for record, rule in found(text).items()}


def _without_empty_block(text: str) -> str:
    span = _block_span(text)
    if not span:
        return text
    start, end = span
    if text[start:end].split() != f"{_OPENING} {_HEADING}".split():
        return text
    rest = labels.joined(text[:start], text[end + len(_CLOSING) :])
    if not rest:
        return ""
    return rest + "\n"


def _block_span(text: str) -> tuple[int, int] | None:
    """Return where the opening and the closing marker start, or None if there is no block."""
    unfenced = prose.outside_fences(text)
    start = unfenced.find(_OPENING)
    if start < 0:
        return None
    end = unfenced.find(_CLOSING, start)
    if end < 0:
        return None
    return start, end
