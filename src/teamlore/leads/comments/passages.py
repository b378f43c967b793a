"""Cuts a comment into passages that can be quoted: whole sentences, and no code or tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_QUOTE = 600
_LONGEST_LINE = 2000

_RULED_LINE = re.compile(r"[\W_]*")
# These lines are for a tool, or are the fields of a documentation format.
_NOT_PROSE = re.compile(
    r"(?:noqa|nolint|NOLINT|type:|pyright:|pylint:|mypy:|ruff:|fmt:|eslint|prettier-|biome-|go:)"
    r"|(?:shellcheck |rubocop:|istanbul |clang-format |SPDX-|!/|\+build )"
    r"|@[\w-]+|:\w[^:]*:(?: |$)|\.\. |>>> |</?\w+(?: [^>]*)?>$|\[[^\]]+\]: "
)
_CODE = re.compile(
    r"(?:[{}]|\);|[\w\]] = .*[;(\[]|^(?:if|for|while|def|elif) .*[(=].*:|^return\b.*;)$"
    r"|^[\w.\[\]]+(?: [-+:]?= \S+$|\(.*\)$| :?= [\w.]+\()|^(?:from \S+ )?import [\w., ]+$"
)
# A row of a table or a diagram has columns.
_COLUMNS = re.compile(r"[^\s.:!?] {4,}\S|(?:^| ) \|(?: |$)|[─│]|\+--")
_BULLET = re.compile(r"(?:[-*+•]|\d+[.)]|NOTE:|TODO\b\S*|FIXME\b\S*) ")
_SENTENCE_GAP = re.compile(
    r"(?:(?<=[.!?])|(?<=[.!?][)\"]))(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)(?<!N\.B\.)"
    r"(?<!\.\.\.)(?<! [.!?])(?<!\s\d\.)(?<!\betc\.(?= [a-z]))\s+|\n+"
)
_LOOKS_BACK = re.compile(
    r"(?i)(?:this|that|these|it|they|so|but|however|instead|thus|therefore|hence|also|and|as such"
    r"|because of (?:this|that)|namely|in (?:this|that) case|as a result|moreover|here"
    r"|(?-i:because)|unfortunately|otherwise|until then|to (?:work around|avoid|fix) th\w+)\b"
)


class Passage(NamedTuple):
    """`offset` counts the comment's lines above it. One that `leans` lacks what it refers to."""

    text: str
    offset: int
    leans: bool = False


def passages(comment: str, joins_paragraphs: bool) -> Iterator[Passage]:
    """Yield what could be quoted: as many paragraphs as fit, or else each one alone."""
    is_first = True
    for run in _runs_of_paragraphs(comment):
        if joins_paragraphs:
            run = _joined(run)
        for paragraph in run:
            for part in _parts(paragraph.text):
                yield Passage(part, paragraph.offset, leans=not is_first and looks_back(part))
                is_first = False


def _joined(run: list[Passage]) -> list[Passage]:
    joined = run[:1]
    for paragraph in run[1:]:
        both = f"{joined[-1].text}\n\n{paragraph.text}"
        if len(both) <= _LONGEST_QUOTE:
            joined[-1] = Passage(both, joined[-1].offset)
        else:
            joined.append(paragraph)
    return joined


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_GAP.split(text) if sentence]


def looks_back(sentence: str) -> bool:
    """Say whether a sentence leans on the one before it."""
    return bool(_LOOKS_BACK.match(sentence))


def _runs_of_paragraphs(comment: str) -> list[list[Passage]]:
    """Return the paragraphs, unwrapped, in runs that nothing but blank lines interrupts."""
    runs: list[list[Passage]] = [[]]
    is_open = False
    is_in_fence = False
    is_in_field = False
    for offset, written in enumerate(comment.split("\n")):
        line = " ".join(written.split())
        if line.startswith("```"):
            is_in_fence = not is_in_fence
        if _RULED_LINE.fullmatch(line) and not _CODE.search(line):
            is_open = False
            is_in_field = False
            continue
        if _NOT_PROSE.match(line) and not (is_open and line.startswith(("@", ":"))):
            is_in_field = line.startswith(("@", ":", ".."))
        elif not is_in_fence and not is_in_field and _is_prose(written.strip()):
            _add_line(runs[-1], Passage(line, offset), is_open)
            is_open = True
            continue
        is_open = False
        runs.append([])
    return [run for run in runs if run]


def _is_prose(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and not _CODE.search(line) and not _COLUMNS.search(line)


def _add_line(run: list[Passage], line: Passage, is_open: bool) -> None:
    if not is_open:
        run.append(line)
        return
    gap = " "
    if _BULLET.match(line.text):
        gap = "\n"
    run[-1] = Passage(run[-1].text + gap + line.text, run[-1].offset)


def _parts(paragraph: str) -> Iterator[str]:
    """Yield a paragraph in as few parts as fit. A sentence that is too long is left out."""
    if len(paragraph) <= _LONGEST_QUOTE:
        yield paragraph
        return
    start = 0
    end = 0
    next_start = 0
    gaps = [gap.span() for gap in _SENTENCE_GAP.finditer(paragraph)]
    for sentence_end, after_gap in (*gaps, (len(paragraph), len(paragraph))):
        if sentence_end - start > _LONGEST_QUOTE:
            if 0 < end - start <= _LONGEST_QUOTE:
                yield paragraph[start:end]
            start = next_start
        end = sentence_end
        next_start = after_gap
    if 0 < end - start <= _LONGEST_QUOTE:
        yield paragraph[start:end]
