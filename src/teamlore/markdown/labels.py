"""Reads and changes in place a title heading, `**Label:** value` lines and `## Sections`."""

import re
from typing import NamedTuple

from teamlore.markdown import prose

# A line with any label, written as `**Label:**` or `**Label**:`.
_ANY_LABELLED_LINE = re.compile(r"(?m)^\*\*[\w ]+(?::\*\*|\*\*:).*")


class Section(NamedTuple):
    """The offsets of a heading and of what stands under it."""

    heading_start: int
    content_start: int
    content_end: int


def title(text: str) -> str:
    """Return the words of the title heading, or an empty string if there is none."""
    heading = prose.title_heading(prose.outside_fences(text))
    if not heading:
        return ""
    return prose.heading_text(heading)


def with_title(text: str, new: str) -> str:
    """Return the text with new words in its title heading, which is added if there is none."""
    if heading := prose.title_heading(prose.outside_fences(text)):
        start, end = prose.heading_span(heading)
        return text[:start] + new + text[end:]
    if not text.strip():
        return f"# {new}\n"
    return f"# {new}\n\n" + text.lstrip("\n")


def _labelled_line(text: str, label: str) -> re.Match[str] | None:
    """Find `**Label:** value`, `**Label**: value` or `Label: value`, also as a list item."""
    start = rf"(?im)^(?:[-*] )?(?:\*\*{label}(?:[:：]\*\*|\*\* ?[:：])|{label}:)"
    return re.search(rf"{start}[ \t]*(?P<value>(?:.*[^ \t\n])?)[ \t]*$", text)


def value(text: str, label: str) -> str:
    """Return what follows the label, or an empty string if no line has it."""
    line = _labelled_line(text, label)
    if not line:
        return ""
    return line["value"]


def with_value(text: str, label: str, new: str, form: str) -> str:
    """Return the text with the label set to a value. An empty value removes the line.

    `form` is the format of a line that has to be added, as in `**{}:** {}`.
    """
    line = _labelled_line(text, label)
    if line and new:
        start, end = line.span("value")
        return text[:start].rstrip(" ") + f" {new}" + text[end:]
    if line:
        return _without_line(text, line)
    if new:
        return _with_added_line(text, form.format(label, new))
    return text


def _without_line(text: str, line: re.Match[str]) -> str:
    before = text[: line.start()]
    after = text[line.end() + 1 :]
    if before.endswith("\n\n"):
        after = after.removeprefix("\n")
    return before + after


def _with_added_line(text: str, line: str) -> str:
    """Put the line after the last labelled line, or else at the end of the text."""
    labelled_lines = list(_ANY_LABELLED_LINE.finditer(text))
    if labelled_lines:
        position = labelled_lines[-1].end()
        return f"{text[:position]}\n{line}{text[position:]}"
    final_newlines = text[len(text.rstrip("\n")) :]
    return joined(text, line) + (final_newlines or "\n")


def section(text: str, name: str, level: int = 2) -> Section | None:
    """Return the last section of this name and level, or None. The name may be a pattern."""
    outside = prose.outside_fences(text)
    headings = list(re.finditer(rf"(?im)^#{{{level}}}[ \t]+{name}[ \t:#]*$\n?", outside))
    if not headings:
        return None
    heading = headings[-1]
    same_level_or_higher = re.compile(rf"(?m)^#{{1,{level}}}[ \t]")
    end = len(text)
    if next_heading := same_level_or_higher.search(outside, heading.end()):
        end = next_heading.start()
    return Section(heading.start(), heading.end(), end)


def joined(*paragraphs: str) -> str:
    """Join the paragraphs that are not blank, with one empty line between them."""
    return "\n\n".join(paragraph.strip("\n") for paragraph in paragraphs if paragraph.strip())


def with_content(text: str, start: int, end: int, new: str) -> str:
    """Replace what stands between two offsets, and keep the blank lines around it."""
    old = text[start:end]
    if old.strip() and new:
        words_start = end - len(old.lstrip("\n"))
        words_end = start + len(old.rstrip())
        return text[:words_start] + new + text[words_end:]
    result = joined(text[:start], new, text[end:])
    if text.endswith("\n"):
        result += "\n"
    return result
