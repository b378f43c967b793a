"""Whether two texts say the same, nearly the same, or the opposite, going by their words alone."""

import functools
import re
import sqlite3
import zlib
from typing import NamedTuple

from teamlore.index import query, terms
from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import prose

SAME, CLOSE, OPPOSED = "same", "close", "opposed"
_NEGATION = re.compile(
    r"(?i)\b(?:not|never|no|cannot|avoid|stop|without|не|нельзя|никогда)\b|n['’]t\b|不要|不能|禁止|不得"
)
_NEGATING = frozenset(
    (
        "not",
        "never",
        "no",
        "cannot",
        "avoid",
        "stop",
        "without",
        "don",
        "doesn",
        "t",
        "always",
        "must",
        "не",
    )
)
# Lists of links, labels and dated lines are what unrelated records of one store have in common.
_FRAME = re.compile(
    r"(?m)^(?:[-*] +\[[^\]\n]*\]\([^)\n]*\)[^\n]{0,80}|#+ +(?:\w++ ?){1,2}|<!--.*-->)$"
)
_PIVOT = re.compile(r"(?i)\b(over|instead of|rather than|before|after|not)\b")
_OPPOSITES = "enable/disable allow/forbid allow/deny allow/block include/exclude add/remove keep/drop increase/decrease"
_SHORT = 40
_SPELLED = {
    word: str(n)
    for n, word in enumerate(
        ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2
    )
}
_LONGEST = 30_000


class Text(NamedTuple):
    """Words and runs of three are numbers, the same in every process."""

    title: frozenset[int]
    gist: frozenset[int]
    words: frozenset[int]
    runs: frozenset[int]
    numbers: frozenset[str]
    title_numbers: frozenset[str]
    labels: frozenset[str]
    body: frozenset[int]
    sides: tuple[frozenset[int], frozenset[int]]
    negations: tuple[bool, int]


def of(title: str, description: str, body: str) -> Text:
    body = _FRAME.sub("", prose.OBSERVATION.sub("", body[:_LONGEST].removeprefix(f"# {title}")))
    whole = (
        f"{title}\n{body}"
        if description[:30] in body.replace("**", "")
        else f"{title}\n{description}\n{body}"
    )
    order = _order(whole)
    words = frozenset(order)
    is_short = len(words) <= _SHORT
    return Text(
        title=frozenset(_order(title)),
        gist=frozenset(_order(description)),
        words=words,
        runs=frozenset(map(hash, zip(order, order[1:], order[2:], strict=False))),
        numbers=_numbers(whole) if is_short else frozenset(),
        title_numbers=_numbers(title),
        labels=frozenset(re.findall(r"\d+|(?<![\w'’])[^\W_](?!\w)", whole.lower()))
        if is_short
        else frozenset(),
        body=frozenset(_order(body)) if is_short else words,
        sides=_sides(title),
        negations=(bool(_NEGATION.search(title)), len(_NEGATION.findall(whole)) if is_short else 0),
    )


def of_row(db: sqlite3.Connection, row: IndexedRecord) -> Text:
    return of(row.title, str(query.fields(db, row)["description"]), query.body(db, row))


def _sides(title: str) -> tuple[frozenset[int], frozenset[int]]:
    """What it puts first and what second, as in `A over B` or `B after A`."""
    first, pivot, second = (*_PIVOT.split(title, 1), "", "")[:3]
    sides = frozenset(_order(first)), frozenset(_order(second))
    return (
        (sides[::-1] if pivot.lower() == "after" else sides)
        if pivot
        else (frozenset(), frozenset())
    )


def _order(text: str) -> list[int]:
    found = text.lower().split() if text.isascii() else terms.for_index(text).split()
    return [word for chunk in found for word in _words_in(chunk)]


@functools.lru_cache(maxsize=200_000)
def _words_in(chunk: str) -> tuple[int, ...]:
    words = re.findall(r"[^\W\d_]+", chunk.replace("++", "pp").replace("c#", "csharp"))
    return tuple(
        zlib.crc32(terms.stem(w).encode())
        for w in words
        if w not in terms.STOP_WORDS and w not in (*_NEGATING, *_SPELLED)
    )


def _numbers(text: str) -> frozenset[str]:
    """Quantities and versions, but no dates or ticket numbers."""
    digits = re.findall(r"(?<![\w#.:/-])v?(\d+(?:[.,]\d+)*)(?![\d:/-]|[.,]\d)", text)
    return frozenset(
        (
            *digits,
            *(_SPELLED[word] for word in re.findall(r"[a-z]+", text.lower()) if word in _SPELLED),
        )
    )


def alike(one: frozenset[int], other: frozenset[int]) -> float:
    shared = len(one & other)
    return shared / ((len(one) + len(other) - shared) or 1)


def compared(one: Text, other: Text) -> tuple[str, float] | None:
    """`SAME`, `CLOSE` or `OPPOSED`, and the share of their words that they have in common."""
    words, titles = alike(one.words, other.words), alike(one.title, other.title)
    is_short = max(len(one.words), len(other.words)) <= _SHORT
    if _are_opposed(one, other, words, titles, is_short):
        return OPPOSED, words
    # In a few words, one that is swapped for another is the whole point: `use pip` is not `use uv`.
    is_swapped = bool(one.title - other.title and other.title - one.title)
    if _differ(one.labels, other.labels):
        return None  # `Plan A` and `Plan B`, or two tickets.
    mine, theirs = one.title - other.words, other.title - one.words
    is_one_word = len(one.title - other.title) == len(other.title - one.title) == 1
    if (
        mine
        and theirs
        and (is_one_word or (is_short and mine <= one.body and theirs <= other.body))
    ):
        return (
            (CLOSE, words) if words >= 0.75 else None
        )  # The same words about staging, and about production.
    is_gist_shared = min(len(one.gist), len(other.gist)) >= 6 and alike(one.gist, other.gist) > 0.8
    if is_short:
        is_within = not (one.words - other.words and other.words - one.words)
        if (is_within and words >= 0.7) or (
            words >= 0.8 and len(one.words) >= 10 and titles >= 0.3 and not is_swapped
        ):
            return SAME, words
        if is_gist_shared and words >= 0.6:
            return SAME, words
    elif words >= 0.6 and (alike(one.runs, other.runs) >= 0.4 or titles == 1):
        return SAME, words
    contained = len(one.runs & other.runs) / (min(len(one.runs), len(other.runs)) or 1)
    if (contained >= 0.6 and min(len(one.runs), len(other.runs)) >= 15) or (
        is_gist_shared and words >= 0.25
    ):
        return CLOSE, words
    return (CLOSE, words) if words >= 0.6 and min(len(one.words), len(other.words)) >= 6 else None


def _are_opposed(one: Text, other: Text, words: float, titles: float, is_short: bool) -> bool:
    (first, second), (other_first, other_second) = one.sides, other.sides
    if (
        titles >= 0.75
        and first & other_second - other_first
        and second & other_first - other_second
    ):
        return True
    if one.title ^ other.title in _opposites():
        return True
    if min(len(one.words), len(other.words)) < 3 and one.negations[0] == other.negations[0]:
        return False
    if (
        titles >= 0.75
        and len(one.title) >= 2
        and one.negations[0] != other.negations[0]
        and (is_short or words < 0.5)
    ):
        return True
    if (
        titles == 1
        and len(one.title) >= 3
        and _differ(one.title_numbers, other.title_numbers)
        and (is_short or words < 0.5)
    ):
        return True
    return (
        is_short
        and words >= 0.7
        and (
            _differ(one.numbers, other.numbers) or (one.negations[1] + other.negations[1]) % 2 == 1
        )
    )


@functools.cache
def _opposites() -> set[frozenset[int]]:
    return {frozenset(_words_in(pair)) for pair in _OPPOSITES.split()}


def _differ(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one - other and other - one)
