"""Reads what a Markdown body says about itself: its heading, lead, date, observations and links.

These are patterns rather than a CommonMark parse, which alone would take longer than a whole
first index. A parameter called `unfenced` is a text that `outside_fences` has returned.
"""

import re
from collections.abc import Callable
from urllib.parse import quote

from teamlore.markdown import link_syntax
from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message
from teamlore.model.record import Link, Sighting, WrittenLink

# A line of backticks or tildes, which may stand in a quotation or a list item.
_FENCE = re.compile(
    r"(?m)^[ \t>]*(?:[-*+] +|\d+\. +)?(?P<marks>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*)$"
)
# Code between double backticks may hold a single one.
_CODE_SPAN = re.compile(r"(?<!`)``(?!`).{1,500}?``|(`{1,10}+)[^`\n]++\1")
_CONFLICT_MARKER = re.compile(r"(?m)^<{7}(?: .*)?$")

# `## Words`, or words with a line of `===` under them.
_HEADING = re.compile(
    r"(?m)^ {0,3}(?P<hashes>#{1,6})[ \t]+(?P<words>\S.*)|^(?P<underlined>\w.*)\n={3,}[ \t]*$"
)
# `**Owner**: anything`, or `Owner: one-word`.
_LABELLED_LINE = re.compile(
    r"[-*> ]*(?:\*\*[^*\n]{1,30}(?:\*\*:|:\*\*)|[A-Z][\w ]{1,15}:(?= \S{1,30}$))"
)
# `**Summary**: words`, with the lines that continue it.
_SUMMARY = re.compile(
    r"(?im)^[-*> ]*\*\*(?:statement|summary)(?:\*\*:|:\*\*) *(?P<words>\S.*(?:\n\w.*)*)"
)
_COMMENT = re.compile(r"(?s)<!--.*?-->")
_QUOTE_OR_BULLET = re.compile(r"(?m)^[ \t]*(?:>|[-*+] )")
# The first paragraph is looked for in this much of a body.
_LEAD_SEARCH_CHARACTERS = 4000
_DESCRIPTION_CHARACTERS = 200
# A description ends at a space if that costs no more than this, and otherwise in mid-word.
_LONGEST_DROPPED_WORD = 30
# A first sentence that is shorter than this does not serve as a title.
_SHORTEST_HEADLINE = 20

# `Date: 2026-03-25` or `**Last updated**: March 25, 2026`.
_DATE_LINE = re.compile(
    r"(?im)^[-*_> ]*(?:date|created|last updated|updated)[*_]*:[*_ ]*"
    r"(?P<date>\d{4}-\d\d-\d\d|.{6,30}$)"
)
_DAY_LINE = re.compile(r"(?i)[-*_> ]*(?:date|created|last updated|updated)[*_]*:[*_ ]*\d{4}-")
# A note states its own date near the top or the bottom.
_DATE_SEARCH_CHARACTERS = 800

# An observation is a line such as `- [2026-03-25] [source]: words`. Indented lines continue it.
OBSERVATION = re.compile(r"^(?:[-*] )?\[\d{4}-\d\d-\d\d\] \[[^\]\n]+\]: .*", re.M)
_CONTINUATION = r"(?:\n +[^\s*-].*)*"
_WHOLE_OBSERVATION = re.compile(OBSERVATION.pattern + _CONTINUATION, re.M)
# Every observation has this in it, which is far quicker to look for than the patterns.
_OBSERVATION_MARK = "] ["
# These two also match an observation that is indented.
_OBSERVED_DAY = re.compile(r"(?m)^ *(?:[-*] )?\[(\d{4}-\d\d-\d\d)\] \[[^\]\n]+\]: ")
_SIGHTING = re.compile(
    r"(?m)^ *(?:[-*] )?\[(?P<day>\d{4}-\d\d-\d\d)\] \[(?P<source>[^\]\n]+)\]: "
    rf"(?P<words>.*{_CONTINUATION})"
)


def outside_fences(text: str) -> str:
    """Return the text with fenced code blanked out. Offsets and line numbers stay as they were."""
    if "```" not in text and "~~~" not in text:
        return text
    parts = []
    position = 0
    opening = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
            parts.append(text[position : opening.start()])
        elif _closes(fence, opening):
            parts.append(_blanked(text[opening.start() : fence.end()]))
            position = fence.end()
            opening = None
    if opening:
        parts.append(_blanked(text[opening.start() :]))
    else:
        parts.append(text[position:])
    return "".join(parts)


def outside_code(text: str) -> str:
    """Return the text with both fenced code and `code spans` blanked out."""
    return _outside_code_spans(outside_fences(text))


def with_fences_closed(text: str) -> str:
    """Close a code fence that was left open, so that it cannot swallow what is written after it."""
    opening = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
        elif _closes(fence, opening):
            opening = None
    if opening:
        return text + "\n" + opening["marks"]
    return text


def _closes(fence: re.Match[str], opening: re.Match[str]) -> bool:
    return fence["marks"].startswith(opening["marks"]) and not fence["info"].strip()


def _outside_code_spans(unfenced: str) -> str:
    return _CODE_SPAN.sub(lambda span: " " * len(span[0]), unfenced)


def _blanked(text: str) -> str:
    return "\n".join([" " * len(line) for line in text.split("\n")])


def refuse_conflict_markers(text: str) -> None:
    """Raise `Unreadable` if git left a conflict in the text. One in fenced code is an example."""
    if "<<<<<<<" not in text:
        return
    if marker := _CONFLICT_MARKER.search(outside_fences(text)):
        raise Unreadable(
            line=text.count("\n", 0, marker.start()) + 1,
            message=Message("The file has unresolved merge conflict markers."),
            hint=Message("Finish the merge: keep one side and remove the marker lines."),
            code="conflict-markers",
        )


def title_heading(unfenced: str) -> re.Match[str] | None:
    """Return the first top-level heading, or a lower one if the text starts with it, or None."""
    for number, heading in enumerate(_HEADING.finditer(unfenced)):
        if heading["hashes"] == "#":
            return heading
        if heading["underlined"] and number == 0:
            return heading
    first_line_start = len(unfenced) - len(unfenced.lstrip("\n"))
    return _HEADING.match(unfenced, first_line_start)


def is_one_of_several(heading: re.Match[str]) -> bool:
    """Return whether a title heading is only one section's. An opening `# Title` never is."""
    levels = [other["hashes"] or "#" for other in _HEADING.finditer(heading.string)]
    level = heading["hashes"] or "#"
    return levels[0] != "#" and levels.count(level) > 1


def heading_span(heading: re.Match[str]) -> tuple[int, int]:
    """Return where the words of a heading start and end."""
    if heading["underlined"]:
        return heading.span("underlined")
    return heading.span("words")


def heading_text(heading: re.Match[str]) -> str:
    """Return the words of a heading without closing hashes, though `C#` keeps its own."""
    words = (heading["words"] or heading["underlined"]).rstrip()
    without_hashes = words.rstrip("#")
    if without_hashes.endswith(" "):
        return without_hashes.rstrip()
    return words


def lead(unfenced: str) -> str:
    """Return a stated summary, or else the first paragraph of running text, on one short line."""
    start = unfenced[:_LEAD_SEARCH_CHARACTERS]
    if summary := _SUMMARY.search(start):
        return _shortened(summary["words"])
    for pattern in (_HEADING, OBSERVATION, _COMMENT):
        start = pattern.sub("", start)
    for paragraph in re.split(r"\n\s*\n", start):
        if _is_running_text(paragraph):
            return _shortened(_QUOTE_OR_BULLET.sub("", paragraph))
    return ""


def _is_running_text(paragraph: str) -> bool:
    """Return False for a rule, a table, an image, a date or a block of `**Label**: value` lines."""
    first_line = paragraph.strip().partition("\n")[0]
    if not re.search(r"\w", first_line) or first_line.startswith(("|", "![")):
        return False
    if "\n" not in paragraph.strip() and _DAY_LINE.match(first_line):
        return False
    return not _LABELLED_LINE.match(first_line)


def _shortened(text: str) -> str:
    text = " ".join(text.replace("**", "").split())
    if len(text) <= _DESCRIPTION_CHARACTERS:
        return text
    start = text[:_DESCRIPTION_CHARACTERS]
    if " " in start[-_LONGEST_DROPPED_WORD:]:
        start = start.rpartition(" ")[0]
    return start + "…"


def headline(text: str, longest: int = 120) -> str:
    """Return a title for a text that has none: all of it, its first sentence or its first words."""
    if len(text) <= longest:
        return text
    if sentence := re.match(rf".{{{_SHORTEST_HEADLINE},{longest}}}?[.!?。](?= |$)", text):
        return sentence[0].rstrip(".")
    return text[:longest].rsplit(" ", 1)[0] + "…"


def stated_date(unfenced: str) -> str | None:
    """Return what a line such as `Date: ...` says, or None if there is no such line."""
    line = _DATE_LINE.search(unfenced, 0, _DATE_SEARCH_CHARACTERS)
    if not line:
        line = _DATE_LINE.search(unfenced, max(0, len(unfenced) - _DATE_SEARCH_CHARACTERS))
    if not line:
        return None
    return line["date"].strip("*_ ")


def observations(text: str) -> list[str]:
    """Return each dated observation as it is written, with the lines that continue it."""
    return [text[start:end] for start, end in _observation_spans(text)]


def with_observation(text: str, observation: str) -> str:
    """Return the text with the observation at its end, directly under any that is there."""
    text = text.rstrip("\n")
    last_line = text.rpartition("\n")[2]
    if OBSERVATION.match(last_line):
        return text + "\n" + observation + "\n"
    return text + "\n\n" + observation + "\n"


def without_observations(text: str) -> str:
    parts = []
    position = 0
    for start, end in _observation_spans(text):
        parts.append(text[position:start])
        position = end + 1
    return "".join(parts) + text[position:]


def _observation_spans(text: str) -> list[tuple[int, int]]:
    if _OBSERVATION_MARK not in text:
        return []
    return [match.span() for match in _WHOLE_OBSERVATION.finditer(outside_fences(text))]


def observed_days(unfenced: str) -> list[str]:
    """Return the day of each observation."""
    if _OBSERVATION_MARK not in unfenced:
        return []
    return _OBSERVED_DAY.findall(unfenced)


def sightings(text: str) -> list[Sighting]:
    """Return each observation as its day, its source, and its words on one line."""
    return [
        Sighting(match["day"], match["source"], " ".join(match["words"].split()))
        for match in _SIGHTING.finditer(outside_fences(text))
    ]


def links(unfenced: str, first_line: int) -> list[Link]:
    """Return the wiki links and the links to Markdown files, in order and with their lines.

    A link that is repeated on one line counts once.
    """
    distinct: dict[Link, None] = {}
    line = first_line
    position = 0
    for link in _link_targets(unfenced):
        line += unfenced.count("\n", position, link.start)
        position = link.start
        distinct[Link("links_to", link.target, line, link.by_path, link.is_doubtful)] = None
    return list(distinct)


def written_links(text: str) -> list[WrittenLink]:
    """Return the links that CommonMark does not know: wiki links, and paths with a bare space."""
    found = []
    for target in _link_targets(outside_fences(text)):
        link = Link("links_to", target.target, 0, target.by_path, target.is_doubtful)
        as_typed = text[target.start : target.end]
        if not target.by_path:
            start, end = link_syntax.whole_wiki_link(text, target)
            name, _, label = text[start + 2 : end - 2].replace("\\|", "|").partition("|")
            anchor = name.partition("#")[2]
            found.append(WrittenLink(link, start, end, label.strip() or name, anchor))
        elif " " in as_typed and text[target.start - 1] == "(":
            found.append(WrittenLink(link, target.start - 1, target.end, as_typed, before="("))
    return found


def with_links(text: str, retarget: Callable[[str, bool], str | None]) -> str:
    """Replace each link's target by what `retarget(target, by_path)` returns, if anything."""
    return _retargeted(text, _link_targets(outside_fences(text)), retarget)


def with_links_to_other_files(text: str, retarget: Callable[[str, bool], str | None]) -> str:
    """Do as `with_links` does, for the links that lead to anything but Markdown."""
    visible = link_syntax.outside_comments(_outside_code_spans(outside_fences(text)))
    return _retargeted(text, link_syntax.targets_in_other_files(visible), retarget)


def _retargeted(
    text: str, links: list[link_syntax.Target], retarget: Callable[[str, bool], str | None]
) -> str:
    parts = []
    position = 0
    for link in links:
        if link.start < position:
            continue  # It lies inside a target that has been replaced.
        new_target = retarget(link.target, link.by_path)
        if not new_target or new_target == link.target:
            continue
        is_bracketed = text[link.start - 1] == "<"
        if link.by_path and not is_bracketed:
            new_target = as_destination(new_target)
        parts += [text[position : link.start], new_target]
        position = link.end
    return "".join(parts) + text[position:]


def as_destination(path: str) -> str:
    """Return the path with the characters escaped that would break `[text](path)`."""
    return re.sub(r"[ ()#%]", lambda sign: quote(sign[0]), path)


def _link_targets(unfenced: str) -> list[link_syntax.Target]:
    may_link_by_path = ".md" in unfenced and ("](" in unfenced or "]:" in unfenced)
    if not may_link_by_path and "[[" not in unfenced:
        return []
    return link_syntax.targets(link_syntax.outside_comments(_outside_code_spans(unfenced)))
