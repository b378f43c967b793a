"""The links and citations that stand in a Serena memory's text. Each one is a mark."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.layouts.pages import Span
from teamlore.layouts.relinking import Retarget
from teamlore.markdown import labels, prose
from teamlore.markdown.fields import as_citation
from teamlore.model.citation import Citation

_RELATION = r"(?P<relation>depends_on|related_to|supersedes|contradicts|refines)"
# Each form of link, under the text that it starts with. Looking for that first saves time.
_LINK_FORMS = {
    "[cite:memory]": re.compile(r"\[cite:memory\]\((?P<targets>[^)\n]{1,500})\)"),
    "`mem:": re.compile(r"`mem:(?P<targets>[^`#\n]+)(?:#[^`\n]*)?`"),
    # Serena also follows a reference that has no backticks.
    "mem:": re.compile(r"(?<![\w/:`-])mem:(?P<targets>[\w/-]+)"),
    "[link:": re.compile(rf"\[link:{_RELATION}\]\((?P<targets>[^)\n]{{1,500}})\)"),
    "**": re.compile(rf"\*\*{_RELATION}(?:\*\*:|:\*\*) *(?P<targets>.+)"),
}
_NAME_IN_BRACKETS = re.compile(r"\[(?P<name>[^\]]+)\]")
_NAME_BETWEEN_COMMAS = re.compile(r"[ `]*(?P<name>[^,]*[^,` ])")
# `**supersedes**: none` names nothing.
_NO_NAME = re.compile(r"(?i)none|nothing|n/a|tbd")
# A memory of this project. The topic `global` is kept in the person's home folder.
_OWN_NAME = re.compile(r"(?!global/)\w[\w./-]*(?<!\.)")
_BEFORE_AN_EXAMPLE = re.compile(r"(?i)(?:\be\.g\.|for example|such as),? $")
_LONGEST_INTRODUCTION = 20
# Of the seven kinds of citation, these two name code. The target may have parentheses in it.
_CITATION = re.compile(
    r"(?i)\[cite:(?P<kind>file|function)\]\((?P<target>(?:[^()\n]|\([^()\n]*\))+)\)"
)
# The end of `a.py:10-12,20` or `a.py:10:4`. Only the first lines are cited.
_MORE_LINES = re.compile(r"(?P<first>:\d+(?:-\d+)?)[,:][\d,: -]{1,200}$")
# The sections Relations and Citations at the end of a page, if they hold nothing but marks.
TAIL = re.compile(
    r"(?m)^## (?:Relations|Citations)[ \t]*$"
    rf"(?:\s*^(?:## (?:Relations|Citations)|[-*] \*\*{_RELATION}\b.*|(?:[-*] )?\[cite:.*)$)*+\s*\Z"
)


class LinkMark(NamedTuple):
    """This is a link by name. `span` covers the whole mark, which may hold several names.

    One that `is_doubtful` may be an example or a placeholder, or name a memory that is elsewhere.
    """

    relation: str
    target: str
    name_span: Span
    span: Span
    is_doubtful: bool


class CitationMark(NamedTuple):
    """This is a citation as the text has it, which is without a fingerprint."""

    citation: Citation
    span: Span


def links(text: str) -> list[LinkMark]:
    """Return the links by name that stand outside code fences."""
    matches: list[re.Match[str]] = []
    for start, pattern in _LINK_FORMS.items():
        if start in text:
            matches += pattern.finditer(text)
    if not matches:
        return []
    outside = prose.outside_fences(text)
    marks: list[LinkMark] = []
    for match in matches:
        is_fenced = outside[match.start()] == " "
        if not is_fenced:
            marks += _links_in(match)
    return marks


def _links_in(mark: re.Match[str]) -> Iterator[LinkMark]:
    relation = mark.groupdict().get("relation", "links_to")
    span = Span(mark.start(), mark.end())
    offset = mark.start("targets")
    names = list(_NAME_IN_BRACKETS.finditer(mark["targets"]))
    is_a_sentence = False
    if not names:
        names = list(_NAME_BETWEEN_COMMAS.finditer(mark["targets"]))
        is_a_sentence = any(" " in name["name"] for name in names)
    before = mark.string[max(0, mark.start() - _LONGEST_INTRODUCTION) : mark.start()]
    is_an_example = bool(_BEFORE_AN_EXAMPLE.search(before))
    may_be_text = is_a_sentence or is_an_example or mark[0].startswith("mem:")
    for name in names:
        name_span = Span(offset + name.start("name"), offset + name.end("name"))
        is_doubtful = may_be_text or not _is_a_name(name["name"])
        yield LinkMark(relation, name["name"], name_span, span, is_doubtful)


def _is_a_name(text: str) -> bool:
    return bool(_OWN_NAME.fullmatch(text)) and not _NO_NAME.fullmatch(text)


def with_links(text: str, retarget: Retarget) -> str:
    """Return the text with each link changed to what `retarget` returns for it."""
    # Backwards, so that the offsets of the others stay true.
    for link in sorted(links(text), key=lambda link: link.name_span, reverse=True):
        start, end = link.name_span
        if name := retarget(link.target, False):
            text = text[:start] + name + text[end:]
    return text


def with_relation(text: str, relation: str, wanted: Sequence[str]) -> str:
    """Return the text with exactly the wanted links under this relation."""
    unwanted = set()
    for link in links(text):
        if link.relation == relation and link.target not in wanted:
            unwanted.add(link.span)
    for span in sorted(unwanted, reverse=True):
        text = _without_mark(text, span, instead="")

    present = {link.target for link in links(text) if link.relation == relation}
    lines = []
    for name in wanted:
        can_be_written = "[" not in name and "]" not in name
        if can_be_written and name not in present:
            lines.append(f"- **{relation}**: [{name}]")
    return _with_lines(text, "Relations", lines)


def citations(text: str) -> list[CitationMark]:
    """Return the citations of code that do not themselves stand in code."""
    if "[cite:" not in text:
        return []
    marks = []
    for match in _CITATION.finditer(prose.outside_code(text)):
        path, _, symbol = match["target"].partition("::")
        if symbol:
            # Serena writes a method as `Class/method`.
            citation = as_citation({"path": path, "symbol": symbol.replace("/", ".")})
        elif match["kind"].lower() == "file":
            citation = as_citation(_MORE_LINES.sub(r"\g<first>", path))
        else:
            continue
        marks.append(CitationMark(citation, Span(match.start(), match.end())))
    return marks


def with_citations(text: str, wanted: Sequence[Citation]) -> str:
    """Return the text with exactly the wanted citations.

    New ones take the places of those that go, in order, so a citation whose code has moved is
    changed where it stands.
    """
    written = citations(text)
    present = {str(mark.citation) for mark in written}
    new_marks = []
    for citation in wanted:
        if str(citation) not in present and (new_mark := _mark_for(citation)):
            new_marks.append(new_mark)

    kept = {str(citation) for citation in wanted}
    gone = [mark for mark in written if str(mark.citation) not in kept]
    gone_citations = dict.fromkeys(mark.citation for mark in gone)
    successors = dict(zip(gone_citations, new_marks, strict=False))
    for citation, span in reversed(gone):
        if citation in successors:
            text = text[: span.start] + successors[citation] + text[span.end :]
        else:
            text = _without_mark(text, span, instead="cited code")

    left_over = new_marks[len(successors) :]
    return _with_lines(text, "Citations", [f"- {mark}" for mark in left_over])


def _mark_for(citation: Citation) -> str | None:
    """Return the mark for this citation, or None if it would not be read back the same."""
    if citation.symbol:
        text = f"[cite:function]({citation.path}::{citation.symbol})"
    else:
        text = f"[cite:file]({citation})"
    read_back = [str(mark.citation) for mark in citations(text)]
    if read_back != [str(citation)]:
        return None
    return text


def _without_mark(text: str, span: Span, instead: str) -> str:
    """Return the text with other words for a mark. One that starts its line takes that with it."""
    line_start = text.rfind("\n", 0, span.start) + 1
    follows_words = text[line_start : span.start].strip(" -*")
    if follows_words:
        return text[: span.start] + instead + text[span.end :]
    later_lines = text[span.end :].partition("\n")[2]
    return text[:line_start] + later_lines


def _with_lines(text: str, heading: str, lines: list[str]) -> str:
    """Return the text with these lines added to a section. A section that stays empty goes."""
    added = "\n".join(lines)
    section = labels.section(text, heading)
    if section is None:
        if not lines:
            return text
        return labels.joined(text, f"## {heading}", added) + "\n"

    start, content_start, end = section
    content = text[content_start:end].strip("\n")
    if content and lines:
        return labels.with_content(text, content_start, end, f"{content}\n{added}")
    if lines:
        return labels.with_content(text, content_start, end, added)
    if content:
        return text
    return labels.with_content(text, start, end, "")
