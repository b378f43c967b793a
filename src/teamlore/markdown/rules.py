"""The marked block of promoted rules in an instruction file."""

import re

from teamlore.markdown import labels, prose

INSTRUCTION_FILES = (
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
)
_OPENING, _CLOSING = "<!-- teamlore:rules -->", "<!-- /teamlore:rules -->"
_HEADING = "## Rules from team memory"
_RULE = re.compile(r"(?m)^- (?>.*<!-- )(.+?) -->[ \t]*$\n?")


def _block(text: str) -> tuple[int, int] | None:
    outside = prose.outside_fences(text)
    start = outside.find(_OPENING)
    end = outside.find(_CLOSING, start)
    return (start, end) if 0 <= start < end else None


def found(text: str) -> dict[str, re.Match[str]]:
    """Each rule's line, by its record's id."""
    return {rule[1]: rule for rule in _RULE.finditer(text, *span)} if (span := _block(text)) else {}


def line(words: str, link: str, record: str) -> str:
    # In CLAUDE.md a word that starts with `@` imports a file.
    safe = re.sub(r"(?<![^\s(])@(?=\S)", "＠", " ".join(words.split())).replace("<", "&lt;")
    return f"- {safe} ([why]({prose.as_destination(link)})) <!-- {record} -->"


def with_rule(text: str, record: str, new: str | None) -> str:
    """None removes the rule, and the block if nothing else is in it."""
    span, old = _block(text), found(text).get(record)
    if not span:
        return (
            labels.joined(text, f"{_OPENING}\n{_HEADING}\n\n{new}\n{_CLOSING}") + "\n"
            if new
            else text
        )
    start, end = old.span() if old else (span[1], span[1])
    text = text[:start] + (f"{new}\n" if new else "") + text[end:]
    start, end = _block(text) or span
    if text[start:end].split() == f"{_OPENING} {_HEADING}".split():
        rest = labels.joined(text[:start], text[end + len(_CLOSING) :])
        return rest and f"{rest}\n"
    return text


def replayed(old: str, new: str, now: str) -> str:
    """What a change did to the rules, done to the file as it is now."""
    before, after = (
        {record: rule[0].rstrip("\n") for record, rule in found(text).items()}
        for text in (old, new)
    )
    for record in before | after:
        if before.get(record) != after.get(record):
            now = with_rule(now, record, after.get(record))
    return now
