"""The links and citations that stand in a Serena memory's text."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from teamlore.markdown import labels, prose
from teamlore.markdown.fields import as_citation
from teamlore.model.citation import Citation

_RELATION = r"(?P<relation>depends_on|related_to|supersedes|contradicts|refines)"
_LINKS = {
    "[cite:memory]": re.compile(r"\[cite:memory\]\((?P<target>[^)\n]{1,500})\)"),
    "`mem:": re.compile(r"`mem:(?P<target>[^`\n]+)`"),
    "[link:": re.compile(rf"\[link:{_RELATION}\]\((?P<target>[^)\n]{{1,500}})\)"),
    "**": re.compile(rf"\*\*{_RELATION}(?:\*\*:|:\*\*) *(?P<target>.+)"),
}
# Of the seven kinds of citation, these two name code.
_CITE = re.compile(r"(?i)\[cite:(file|function)\]\(((?:[^()\n]|\([^()\n]*\))+)\)")
TAIL = re.compile(
    rf"(?m)^## (?:Relations|Citations)[ \t]*$"
    rf"(?:\s*^(?:## (?:Relations|Citations)|[-*] \*\*{_RELATION}\b.*|(?:[-*] )?\[cite:.*)$)*+\s*\Z"
)


class Named(NamedTuple):
    """A link by name. `span` is that of the name, and `mark` that of all that makes it a link."""

    relation: str
    target: str
    span: tuple[int, int]
    mark: tuple[int, int]


def links(text: str) -> Iterator[Named]:
    matches = [
        found
        for sign, pattern in _LINKS.items()
        if sign in text
        for found in pattern.finditer(text)
    ]
    outside = prose.outside_fences(text) if matches else ""
    for found in matches:
        if outside[found.start()] == " ":
            continue
        written, at = found["target"], found.start("target")
        names = [*re.finditer(r"\[([^\]]+)\]", written)] or [
            *re.finditer(r"[ `]*([^,]*[^,` ])", written)
        ]
        for name in names:
            span = (at + name.start(1), at + name.end(1))
            yield Named(found.groupdict().get("relation", "links_to"), name[1], span, found.span())


def with_links(text: str, retarget: Callable[[str, bool], str | None]) -> str:
    for link in sorted(links(text), key=lambda link: link.span, reverse=True):
        text = (
            text[: link.span[0]]
            + (retarget(link.target, False) or link.target)
            + text[link.span[1] :]
        )
    return text


def with_relation(text: str, relation: str, wanted: Sequence[str]) -> str:
    written = [link for link in links(text) if link.relation == relation]
    for start, end in sorted(
        {link.mark for link in written if link.target not in wanted}, reverse=True
    ):
        text = _without(text, start, end, "")
    present = {link.target for link in links(text) if link.relation == relation}
    added = [
        f"- **{relation}**: [{name}]"
        for name in wanted
        if name not in present and not re.search(r"[\[\]]", name)
    ]
    return _with_lines(text, "Relations", added)


def citations(text: str) -> list[tuple[Citation, tuple[int, int]]]:
    """They carry no fingerprint."""
    found = []
    for mark in _CITE.finditer(prose.outside_code(text)) if "[cite:" in text else ():
        path, _, name = mark[2].partition("::")
        if name:
            # Serena writes a method as `Class/method`.
            found.append(
                (as_citation({"path": path, "symbol": name.replace("/", ".")}), mark.span())
            )
        elif mark[1].lower() == "file":
            found.append(
                (
                    as_citation(re.sub(r"(:\d+(?:-\d+)?)[,:][\d,: -]{1,200}$", r"\1", path)),
                    mark.span(),
                )
            )
    return found


def with_citations(text: str, wanted: Sequence[Citation]) -> str:
    """One whose code has moved is changed where it stands."""
    written, kept = citations(text), set(map(str, wanted))
    present = {str(cited) for cited, _ in written}
    marks = [mark for cited in wanted if str(cited) not in present and (mark := _mark(cited))]
    gone = [(cited, span) for cited, span in written if str(cited) not in kept]
    successors = dict(zip(dict.fromkeys(cited for cited, _ in gone), marks, strict=False))
    for cited, (start, end) in reversed(gone):
        text = (
            text[:start] + successors[cited] + text[end:]
            if cited in successors
            else _without(text, start, end, "cited code")
        )
    return _with_lines(text, "Citations", [f"- {mark}" for mark in marks[len(successors) :]])


def _mark(cited: Citation) -> str:
    mark = (
        f"[cite:function]({cited.path}::{cited.symbol})"
        if cited.symbol
        else f"[cite:file]({cited})"
    )
    return mark if [str(found) for found, _ in citations(mark)] == [str(cited)] else ""


def _without(text: str, start: int, end: int, instead: str) -> str:
    """A mark that starts its line takes the line with it."""
    line_start = text.rfind("\n", 0, start) + 1
    if text[line_start:start].strip(" -*"):
        return text[:start] + instead + text[end:]
    return text[:line_start] + text[end:].partition("\n")[2]


def _with_lines(text: str, heading: str, lines: list[str]) -> str:
    found = labels.section(text, heading)
    if not found:
        return labels.joined(text, f"## {heading}", "\n".join(lines)) + "\n" if lines else text
    start, content, end = found
    if whole := "\n".join(filter(None, (text[content:end].strip("\n"), *lines))):
        return labels.with_content(text, content, end, whole) if lines else text
    return labels.with_content(text, start, end, "")
