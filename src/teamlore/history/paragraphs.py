"""Finds the prose of a commit message, among its trailers, templates, lists, code and logs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Nobody explains a change at greater length. What follows is a pasted log or changelog.
_LONGEST_BODY = 8000
_LEAST_SHARE_OF_WORDS = 0.6
# People who wrap by hand leave up to this many columns unused.
_RAGGED_EDGE = 6

_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<details>.*?(?:</details>|\Z)", re.DOTALL)
_FENCE = re.compile(r"\s*(?:```|~~~)")
_BULLET = re.compile(r"\s{0,3}(?:[-*+•]|\d{1,2}[.)])\s+")
_HEADING = re.compile(r"#{1,6} +(.+)|\*\*([^*]+)\*\*:?$|([A-Z][\w ]{2,24}):$")
_HEADING_WITHOUT_REASONS = re.compile(
    r"\b(?:test(?:s|ing|ed)?|check ?list|verif\w+|validation|screenshots?|release notes?"
    r"|change ?log|type of change|conflicts|benchmarks?|commits|files)\b",
    re.IGNORECASE,
)
_TRAILER = re.compile(
    r"""
    [\w-]+-(?:by|id|to|on|url|session):\s
    | (?:\w+\ ){0,2}(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|related|addresses):?
        (?:\ \w+)?\s+(?:[\w/.-]*\#\d+|gh-\d+|https?://\S+)(?:[\s,]+(?:\w+\ )?\#\d+)*[.,]?$
    | this\ reverts\ commit\ \w+[.,]?$ | \(cherry\ picked\ from
    | (?:[-*+]\s+)?\[[ x]\]\s                                   # a checklist
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A wrapped sentence may happen to go on like one of these, so they count only after its end.
_NOT_PROSE = re.compile(
    r"""
    (?:\w+(?:-\w+)+|cc|bug|refs?|links?|see|pr|issues?|tests?|tested|test\ plan|reviewers?|fixes
        |closes|resolves|related|differential\ revision):\s
    | \[[^\]]+\]:?\s+https?:// | https?://\S+$
    | [|>$<] | [-=_*]{3,}$ | \W*generated\ with\b
    | traceback\ \( | file\ ".*",\ line | at\ \S+\ \(.*:\d+ | \d{4}-\d\d-\d\d[T\ ]\d\d:
    | .*\d\s*[nµmu]?s/op\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_IN_MID_SENTENCE = re.compile(r".{40,}[\w,`]$")
_WORD = re.compile(r"""[("'*_]*[^\W\d_]+(?:['’/-][^\W\d_]+)*[)"'*_.,;:!?]*""")
_CODE_SPAN = re.compile(r"`[^`]+`")
_SENTENCE_END = re.compile(r"""(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\.\.)[)"']?( )""")


class Paragraph(NamedTuple):
    """Prose on one line. `is_joined` says that nothing was left out just before it."""

    text: str
    is_joined: bool
    is_item: bool


def paragraphs(body: str) -> list[Paragraph]:
    """Return the paragraphs and list items that a person wrote as prose."""
    found = []
    is_joined = True
    for lines in _blocks(body):
        text = " ".join(" ".join(lines).split())
        if not _is_prose(text):
            is_joined = False
            continue
        found.append(Paragraph(text, is_joined, is_item=bool(_BULLET.match(text))))
        is_joined = True
    return found


def sentences(text: str) -> list[str]:
    """Split a paragraph so that joining the parts with spaces gives it back."""
    found = []
    start = 0
    for end in _SENTENCE_END.finditer(text):
        sentence = text[start : end.start(1)]
        is_open = sentence.count("`") % 2 or sentence.count("(") > sentence.count(")")
        if " " in sentence and not is_open:
            found.append(sentence)
            start = end.end()
    return [*found, text[start:]]


def without_bullet(text: str) -> str:
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def _blocks(body: str) -> Iterator[list[str]]:
    """Yield the lines of each paragraph or item, and no lines where something is left out."""
    block: list[str] = []
    for line in _lines(body):
        if block and (not line or _BULLET.match(line)):
            yield from _notes_apart(block)
            block = []
        if line is None:
            yield []
        elif not block and line.startswith(("  ", "\t")) and not _BULLET.match(line):
            yield []  # Code is indented.
        elif line:
            block.append(line)
    yield from _notes_apart(block)


def _notes_apart(block: list[str]) -> Iterator[list[str]]:
    """Split a block without full stops wherever a line ends although the next word would fit."""
    if any(line.endswith(".") or ". " in line for line in block):
        yield block
        return
    width = max(map(len, block), default=0)
    start = 0
    for number in range(1, len(block)):
        if len(block[number - 1]) + len(block[number].split()[0]) + _RAGGED_EDGE < width:
            yield block[start:number]
            start = number
    yield block[start:]


def _lines(body: str) -> Iterator[str | None]:
    """Yield each line, or None for one that is plainly not prose."""
    if len(body) > _LONGEST_BODY:
        body = body[:_LONGEST_BODY].rpartition("\n\n")[0]
    is_fenced = False
    is_skipped_section = False
    before = ""
    for line in _HIDDEN.sub("\n---\n", body).split("\n"):
        text = line.strip()
        goes_on = _IN_MID_SENTENCE.match(before) and not text.startswith(("#", "|", "---"))
        before = ""
        if _FENCE.match(line):
            is_fenced = not is_fenced
            yield None
        elif is_fenced or _TRAILER.match(text):
            yield None
        elif _HEADING.match(text) and not goes_on:
            is_skipped_section = bool(_HEADING_WITHOUT_REASONS.search(text))
            yield None
        elif is_skipped_section or (_NOT_PROSE.match(text) and not goes_on):
            yield None
        else:
            before = text
            yield line.rstrip()


def _is_prose(text: str) -> bool:
    tokens = _CODE_SPAN.sub("code", without_bullet(text)).split()
    words = [token for token in tokens if _WORD.fullmatch(token)]
    return len(words) >= max(2, _LEAST_SHARE_OF_WORDS * len(tokens))
