"""What a Markdown body says about itself: its heading, first paragraph, date and links.

These are patterns rather than a CommonMark parse, which alone would take longer than a whole first index.
"""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote, unquote

from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message
from teamlore.model.record import Link, Sighting

OBSERVATION = re.compile(r"^(?:[-*] )?\[\d{4}-\d\d-\d\d\] \[[^\]\n]+\]: .*", re.M)
_FENCE = re.compile(r"^[ \t>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`\n]*$)|~{3,})(.*)$", re.M)
_CODE_SPAN = re.compile(r"(`{1,10}+)[^`\n]++\1")
_HEADING = re.compile(r"^ {0,3}(#{1,6})[ \t]+(\S.*)|^(\w.*)\n={3,}[ \t]*$", re.M)
_LABELLED = re.compile(
    r"[-*> ]*(?:\*\*[^*\n]{1,30}(?:\*\*:|:\*\*)|[A-Z][\w ]{1,15}:(?= \S{1,30}$))"
)
_STATEMENT = re.compile(r"(?im)^[-*> ]*\*\*(?:statement|summary)(?:\*\*:|:\*\*) *(\S.*(?:\n\w.*)*)")
_DATE = re.compile(
    r"(?im)^[-*_> ]*(?:date|created|last updated|updated)[*_]*:[*_ ]*(\d{4}-\d\d-\d\d|.{6,30}$)"
)
_DESTINATION = r"(?:<([^>#\n]{1,500}\.md)[>#]|([^\s()#<]{1,500}\.md)(?=[\s)#]|$))"
_PATH_LINKS = (re.compile(r"\]\(" + _DESTINATION, re.M), re.compile(r"\]: +" + _DESTINATION, re.M))
_WIKI_LINK = re.compile(r"\[\[([^\s\[\]|#][^\[\]|#\n]{0,300})(?:[|#][^\]\n]{0,300})?\]\]")
_DESCRIPTION_CHARACTERS = 200
# A note states its own date near the top or the bottom.
_EDGE = 800


def outside_fences(text: str) -> str:
    """The text with fenced code blanked out. Offsets and line numbers stay as they were."""
    parts, position, opened = [], 0, None
    for fence in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        if opened is None:
            opened = fence
        elif fence[1].startswith(opened[1]) and not fence[2].strip():
            parts += [text[position : opened.start()], _blank(text[opened.start() : fence.end()])]
            position, opened = fence.end(), None
    end = opened.start() if opened else len(text)
    return "".join([*parts, text[position:end], _blank(text[end:])])


def outside_code(text: str) -> str:
    return _without_spans(outside_fences(text))


def _without_spans(prose: str) -> str:
    return _CODE_SPAN.sub(lambda span: " " * len(span[0]), prose)


def _blank(text: str) -> str:
    return "\n".join([" " * len(line) for line in text.split("\n")])


def refuse_conflict_markers(text: str) -> None:
    if "<<<<<<<" in text and (found := re.search(r"(?m)^<{7}(?: .*)?$", outside_fences(text))):
        line = text.count("\n", 0, found.start()) + 1
        hint = Message("Finish the merge: keep one side and remove the marker lines.")
        raise Unreadable(
            line,
            Message("The file has unresolved merge conflict markers."),
            hint,
            "conflict-markers",
        )


def title_heading(prose: str) -> re.Match[str] | None:
    """The first H1, or a lower heading if the text starts with it."""
    for number, found in enumerate(_HEADING.finditer(prose)):
        if found[1] == "#" or (found[1] is None and number == 0):
            return found
    return _HEADING.match(prose, len(prose) - len(prose.lstrip("\n")))


def heading_text(heading: re.Match[str]) -> str:
    text = (heading[2] or heading[3]).rstrip()
    return text.rstrip("#").rstrip() if text.rstrip("#").endswith(" ") else text


def lead(prose: str) -> str:
    """The first paragraph that is neither a heading nor a `**Label**: value` block, on one line."""
    start = prose[:4000]
    if statement := _STATEMENT.search(start):
        return _shortened(statement[1])
    start = re.sub(r"(?s)<!--.*?-->", "", OBSERVATION.sub("", _HEADING.sub("", start)))
    for paragraph in re.split(r"\n\s*\n", start):
        first = paragraph.strip().partition("\n")[0]
        if (
            re.search(r"\w", first)
            and not first.startswith(("|", "!["))
            and not _LABELLED.match(first)
        ):
            return _shortened(re.sub(r"(?m)^[ \t]*(?:>|[-*+] )", "", paragraph))
    return ""


def _shortened(text: str) -> str:
    text = " ".join(text.replace("**", "").split())
    if len(text) <= _DESCRIPTION_CHARACTERS:
        return text
    cut = text[:_DESCRIPTION_CHARACTERS]
    return (cut.rpartition(" ")[0] if " " in cut[-30:] else cut) + "…"


def with_observation(text: str, observation: str) -> str:
    text = text.rstrip("\n")
    follows_another = OBSERVATION.match(text.rpartition("\n")[2])
    return text + ("\n" if follows_another else "\n\n") + observation + "\n"


def observations(text: str) -> list[str]:
    """Return each dated observation as it is written, with the lines that continue it."""
    return [text[found.start() : found.end()] for found in _whole_observations(text)]


def without_observations(text: str) -> str:
    for found in reversed(_whole_observations(text)):
        text = text[: found.start()] + text[found.end() + 1 :]
    return text


def _whole_observations(text: str) -> list[re.Match[str]]:
    if "] [" not in text:
        return []
    return list(re.finditer(rf"(?m){OBSERVATION.pattern}(?:\n +[^\s*-].*)*", outside_fences(text)))


def observed_days(prose: str) -> list[str]:
    """The day of each observation line."""
    return (
        re.findall(r"(?m)^ *(?:[-*] )?\[(\d{4}-\d\d-\d\d)\] \[[^\]\n]+\]: ", prose)
        if "] [" in prose
        else []
    )


def sightings(text: str) -> list[Sighting]:
    found = re.findall(
        r"(?m)^ *(?:[-*] )?\[(\d{4}-\d\d-\d\d)\] \[([^\]\n]+)\]: (.*(?:\n +[^\s*-].*)*)",
        outside_fences(text),
    )
    return [Sighting(day, source, " ".join(words.split())) for day, source, words in found]


def with_fences_closed(text: str) -> str:
    """So that it cannot swallow what is written after it."""
    opened = ""
    for fence in _FENCE.finditer(text):
        if not opened:
            opened = fence[1]
        elif fence[1].startswith(opened) and not fence[2].strip():
            opened = ""
    return f"{text}\n{opened}" if opened else text


def headline(text: str, longest: int = 120) -> str:
    """A title for a text that has none: all of it, its first sentence, or its first words."""
    if len(text) <= longest:
        return text
    sentence = re.match(rf".{{20,{longest}}}?[.!?。](?= |$)", text)
    return sentence[0].rstrip(".") if sentence else text[:longest].rsplit(" ", 1)[0] + "…"


def stated_date(prose: str) -> str | None:
    found = _DATE.search(prose, 0, _EDGE) or _DATE.search(prose, max(0, len(prose) - _EDGE))
    return found[1].strip("*_ ") if found else None


def links(prose: str, first_line: int) -> list[Link]:
    found = []
    line, position = first_line, 0
    for start, _, target, by_path in _links(prose):
        line, position = line + prose.count("\n", position, start), start
        found.append(Link("links_to", target, line, by_path))
    return found


def with_links(text: str, retarget: Callable[[str, bool], str | None]) -> str:
    """The text with each link's target replaced by what `retarget(target, by_path)` returns, if anything."""
    for start, end, target, by_path in reversed(list(_links(outside_fences(text)))):
        if (new := retarget(target, by_path)) and new != target:
            if by_path and text[start - 1] != "<":
                new = as_destination(new)
            text = text[:start] + new + text[end:]
    return text


def as_destination(path: str) -> str:
    return re.sub(r"[ ()#%]", lambda sign: quote(sign[0]), path)


def _links(prose: str) -> Iterator[tuple[int, int, str, bool]]:
    if "[[" not in prose and (".md" not in prose or ("](" not in prose and "]: " not in prose)):
        return iter(())
    prose = _without_spans(prose)
    found = [(*link.span(1), link[1].strip(), False) for link in _WIKI_LINK.finditer(prose)]
    for link in (link for pattern in _PATH_LINKS for link in pattern.finditer(prose)):
        group = 1 if link[1] else 2
        is_observation = link[0][1] == ":" and OBSERVATION.match(
            prose, prose.rfind("\n", 0, link.start()) + 1
        )
        if not is_observation and not re.match(r"\w+:|//", link[group]):
            found.append((*link.span(group), unquote(link[group]), True))
    return iter(sorted(found))
