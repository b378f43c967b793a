"""Finds what an ADR states about itself: in keys, labelled lines, a table or a Status section."""

import re
from typing import NamedTuple

from teamlore.layouts.adr import spellings, tables, words
from teamlore.markdown import prose
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import FrontMatter

# How far into a record a status label counts, if it stands below the header.
_LABEL_CHARACTERS = 1500
# How much of each statement is read.
_STATEMENT_CHARACTERS = 2000
# Either end of a statement shows whether the next line continues it.
_END_CHARACTERS = 60

_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_HEADING = re.compile(r" {0,3}(?P<hashes>#{1,6})(?![#\d])(?P<words>.*)")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,}) *")
# With the first of these sections, the header is over.
_CONTENT = re.compile(
    r"(?i)context|background|problem|considered|options?\b|alternatives|consequences|rationale"
    r"|decisions?(?: outcome| drivers)?$"
)
# In these, a line that names a successor speaks of the whole record.
_ABOUT_THE_RECORD = re.compile(r"(?i)(?:links|references|more information|metadata|related.*)$")
_LABEL = re.compile(r"(?i)(?:current |adr |decision )?(?P<name>status|date) *(?:[:：|]|$) *")
_SECTION_NUMBER = re.compile(r"^\d{1,2}[.)] +")
# `[Superseded] Use queues` or `Use queues (superseded)`.
_MARK_IN_A_TITLE = re.compile(r"[\[(]([^\[\]()]+)[\])](?!\()")
_BULLET = re.compile(r"[ >]*(?:[-*+]|\d+\.) ")
_ANY_LABEL = re.compile(r"[A-Z][\w -]{1,20}:(?: |$)")


class Statement(NamedTuple):
    """A paragraph, list item or table cell on one line, and the line on which it starts."""

    text: str
    line: int


class Header(NamedTuple):
    """`status` is what is given as the status. `remarks` may tell of a replacement too."""

    status: list[Statement]
    remarks: list[Statement]
    date: str


class _Section(NamedTuple):
    heading: Statement
    level: int
    lines: list[Statement]


def read(front: FrontMatter, markdown: str) -> Header:
    """Return what the front matter and the text state."""
    statuses: list[Statement] = []
    remarks: list[Statement] = []
    values = front.values()
    for key in ("status", "superseded_by", "amended_by", "supersedes"):
        text = as_text(values.get(key, ""))[:_STATEMENT_CHARACTERS]
        if text and key == "status":
            statuses.append(Statement(text, front.entries[key].line))
        elif text:
            remarks.append(Statement(f"{key.replace('_', ' ')} {text}", front.entries[key].line))

    date = ""
    late_statuses = []
    last_early_line = markdown.count("\n", 0, front.body_start + _LABEL_CHARACTERS) + 1
    is_header = True
    has_label = False
    for number, section in enumerate(_sections(markdown, front.body_start)):
        heading = _SECTION_NUMBER.sub("", words.plain(section.heading.text))
        is_title = number == 1 and section.level == 1
        if is_title:
            late_statuses += _marks_in_title(section.heading)
        if _CONTENT.match(heading) and not is_title:
            is_header = False
        label = _LABEL.match(heading)
        statements = []
        if is_header or label or _may_tell_of_a_replacement(section):
            statements = _statements(section.lines)
        if label and label["name"].lower() == "date":
            date = date or heading[label.end() :] or " ".join(each.text for each in statements)
        elif label and (is_header or section.level <= 2 or not statuses):
            statuses += _status_section(section, statements)
            has_label = True
        elif words.RELATION.fullmatch(heading.rstrip(":")):
            remarks += [Statement(f"{heading} {text}", line) for text, line in statements]
        elif is_header:
            # A second label is about something else, such as a related record.
            if not has_label and (labelled := _labelled(statements, "status")):
                statuses.append(labelled[0])
                has_label = True
            date = date or next((text for text, _ in _labelled(statements, "date")), "")
            is_the_top = not heading or is_title or _ABOUT_THE_RECORD.match(heading)
            remarks += statements if is_the_top else _about_predecessors(statements)
        else:
            if re.match(r"(?i)decision|context", heading):
                late_statuses += _labelled(section.lines, "status")
            remarks += _remarks_below_the_header(heading, statements)

    if not statuses:
        statuses = [each for each in late_statuses[:1] if each.line <= last_early_line]
    return Header(statuses, remarks, words.plain(date[:_STATEMENT_CHARACTERS]))


def _marks_in_title(title: Statement) -> list[Statement]:
    """Return the words in brackets that retire the record, unless it has a status elsewhere."""
    marks = []
    for mark in _MARK_IN_A_TITLE.findall(title.text):
        word = words.STATUS.match(mark)
        if word and word.lastgroup == "deprecated" and re.match("$| by ", mark[word.end() :]):
            marks.append(Statement(mark, title.line))
    return marks


def _may_tell_of_a_replacement(section: _Section) -> bool:
    """Tell quickly, since most of a record is prose that need not be taken apart."""
    text = " ".join(line.text for line in [section.heading, *section.lines]).lower()
    starts = ("super", "replace", "obsoleted", "deprecated", "rever", "amended")
    return any(start in text for start in starts)


def _sections(markdown: str, body_start: int) -> list[_Section]:
    """Split the body at every heading, without code and comments. The first part has no heading."""
    body = prose.outside_fences(markdown[body_start:])
    body = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body)
    body = spellings.usual(body)
    first_line = markdown.count("\n", 0, body_start) + 1
    sections = [_Section(Statement("", first_line), 0, [])]
    for number, whole_line in enumerate(body.split("\n"), first_line):
        text = whole_line[:_STATEMENT_CHARACTERS].rstrip()
        lines = sections[-1].lines
        if heading := _HEADING.match(text):
            name = Statement(heading["words"].strip(" \t#"), number)
            sections.append(_Section(name, len(heading["hashes"]), []))
        elif _UNDERLINE.fullmatch(text) and _ends_in_a_lone_line(lines):
            level = 1 if text.startswith("=") else 2
            sections.append(_Section(lines.pop(), level, []))
        else:
            lines.append(Statement(text, number))
    return sections


def _ends_in_a_lone_line(lines: list[Statement]) -> bool:
    """Say whether the last line may be a heading, rather than the text above a rule."""
    if not lines or not lines[-1].text[:1].isalnum():
        return False
    if words.STATUS.match(words.plain(lines[-1].text)):
        return False
    return len(lines) == 1 or not lines[-2].text


def _statements(lines: list[Statement]) -> list[Statement]:
    """Join wrapped lines, and spell each field of a table as `Label: value`."""
    statements: list[Statement] = []
    follows_a_gap = True
    for text, number in tables.as_labelled_lines(lines):
        if not re.search(r"\w", text):
            follows_a_gap = True
            continue
        if statements and _continues(statements[-1].text, text, follows_a_gap):
            earlier = statements[-1].text
            if _is_a_bare_label(earlier):
                earlier += ":"
            joined = f"{earlier} {_without_bullet(text)}"
            statements[-1] = Statement(joined[:_STATEMENT_CHARACTERS], statements[-1].line)
        else:
            statements.append(Statement(text.strip(), number))
        follows_a_gap = False
    return statements


def _without_bullet(line: str) -> str:
    if bullet := _BULLET.match(line):
        return line[bullet.end() :]
    return line.lstrip("> \t")


def _is_a_bare_label(text: str) -> bool:
    return text.strip("-*_>: ").lower() == "status"


def _continues(earlier: str, line: str, follows_a_gap: bool) -> bool:
    start = words.plain(line)
    if _ANY_LABEL.match(start) and not words.REFERENCE.match(start):
        return False
    if _is_a_bare_label(earlier) or (
        words.CHECKBOX.search(line) and words.CHECKBOX.search(earlier)
    ):
        return True
    # A successor may stand in a paragraph or a list of its own.
    names_a_record = words.REFERENCE.match(re.sub(r"(?i)^by ", "", start))
    if names_a_record:
        if words.AWAITS_A_RECORD.search(words.plain(earlier[-_END_CHARACTERS:]).rstrip(": ")):
            return True
        if _BULLET.match(line) and words.RELATION.match(words.plain(earlier[:_END_CHARACTERS])):
            return not _BULLET.match(earlier) or line.startswith(" ")
    if follows_a_gap or _BULLET.match(line):
        return False
    if start[:1].islower() or earlier.endswith("."):
        return True
    start = words.without_lead_in(start)
    return not (words.STATUS.match(start) or words.RELATION.match(start))


def _labelled(statements: list[Statement], name: str) -> list[Statement]:
    """Return the value of each statement that has this label."""
    values = []
    for text, line in statements:
        # Several fields may share a line, as in `Date: 2026-03-25 | Status: accepted`.
        for field in re.split(r" [|·•] (?=[*_]*\w+[*_]*:)", text):
            label = _LABEL.match(words.plain(field))
            if label and label["name"].lower() == name:
                value = re.split(rf"(?i){name}[*_]* *[:：|]?(?:[*_]+ )?", field, maxsplit=1)[-1]
                values.append(Statement(value.strip(), line))
    return [value for value in values if value.text]


def _status_section(section: _Section, statements: list[Statement]) -> list[Statement]:
    """Return what a Status section says, in its heading too."""
    statuses = _labelled([section.heading], "status")
    for statement in statements:
        statuses += _labelled([statement], "status") or [statement]
    return statuses


def _remarks_below_the_header(heading: str, statements: list[Statement]) -> list[Statement]:
    """Return what speaks of the whole record. Elsewhere, `Superseded by` marks only a passage."""
    if not _ABOUT_THE_RECORD.match(heading):
        return _about_predecessors(statements)
    return [each for each in statements if words.RELATION.match(words.plain(each.text))]


def _about_predecessors(statements: list[Statement]) -> list[Statement]:
    return [each for each in statements if re.match(r"(?i)super[sc]edes", words.plain(each.text))]
