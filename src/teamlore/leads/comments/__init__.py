"""Leads from comments that warn: "do not", "keep in sync with", "workaround for" and their kind.

`scan` goes through the `files`. In each, `reading` finds the comments, `passages` cuts them up, and
`weighing` adds up their `cues`. Only the best few are then parsed, for `titles` and for what they
have `named`.
"""

import dataclasses
import functools
import time
from collections.abc import Iterator

from teamlore.leads.comments import files, named, recent, scan, titles, weighing
from teamlore.leads.comments.scan import Sighting
from teamlore.leads.lead import Candidate, Place
from teamlore.leads.search import Search
from teamlore.model.messages import plural

_LEAST_SCORE = 0.3
# More are yielded than will be shown, since some are known already or are about one file.
_YIELDED_PER_WANTED = 2
_SPARE_CANDIDATES = 10
_MOST_PLACES = 10
# Two comments that share this much of their words are one lead.
_ALIKE_SHARE = 0.75

_TEST_POINTS = -4.2
_REPEATED_POINTS = 0.4
_NAMED_FILE_POINTS = 0.5
_NAMED_SYMBOL_POINTS = 0.3
# The comment may be out of date.
_MISSING_FILE_POINTS = -1.5


def find(search: Search) -> Iterator[Candidate]:
    """Yield the comments that a maintainer should know of, best first."""
    paths = files.worth_reading(search.tree)
    if search.since:
        sightings = recent.sightings(search, paths)
    else:
        sightings = scan.sightings(search, paths)
    by_identity: dict[str, list[Sighting]] = {}
    for sighting in sightings:
        by_identity.setdefault(sighting.identity, []).append(sighting)

    ranked = sorted(by_identity.values(), key=lambda copies: (-_points(copies), copies[0].identity))
    yield from _best(search, ranked)


def _best(search: Search, ranked: list[list[Sighting]]) -> list[Candidate]:
    reader = _Reader(search)
    chosen: list[Candidate] = []
    count = 0
    for copies in ranked:
        if weighing.chance(_points(copies)) < _LEAST_SCORE:
            break
        if count >= search.wanted and time.monotonic() > search.deadline:
            break
        if count >= search.wanted * _YIELDED_PER_WANTED + _SPARE_CANDIDATES:
            break
        candidate = reader.candidate(copies)
        if candidate is None or candidate.score < _LEAST_SCORE:
            continue
        if _join_its_like(candidate, chosen):
            continue
        chosen.append(candidate)
        if not search.is_answered(candidate.identity):
            count += 1
    return chosen


def _join_its_like(candidate: Candidate, chosen: list[Candidate]) -> bool:
    """Give a comment's places to one that differs only in a name or two, if there is one."""
    words = set(candidate.quote.lower().split())
    for index, other in enumerate(chosen):
        other_words = set(other.quote.lower().split())
        if len(words & other_words) >= _ALIKE_SHARE * len(words | other_words):
            places = dict.fromkeys((*other.places, *candidate.places))
            chosen[index] = dataclasses.replace(other, places=tuple(places))
            return True
    return False


def _points(copies: list[Sighting]) -> float:
    """Tests and examples are read last, so the first copy is in one only if all are."""
    points = copies[0].points
    if files.is_test_or_example(copies[0].path):
        return points + _TEST_POINTS
    if len(copies) > 1:
        return points + _REPEATED_POINTS
    return points


class _Reader:
    """Reads the few chosen comments again, with the code around them."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._names = named.Names(search.tree, search.tree.files)
        self._caveats = functools.cache(self._read_caveats)

    def candidate(self, copies: list[Sighting]) -> Candidate | None:
        """Return None if the comment has changed since the scan."""
        path = copies[0].path
        caveat = self._caveats(path).get(copies[0].identity)
        if caveat is None:
            return None
        places = [Place(copy.path, copy.first, copy.last) for copy in copies[:_MOST_PLACES]]
        points = _points(copies)
        symbol = ""
        # An answered lead is not shown. It only keeps its place taken, which needs no parser.
        if not self._search.is_answered(caveat.identity):
            symbol = self._names.owner(places[0])
            others = self._names.places(caveat.quote, places[0])
            if self._names.names_a_missing_file(caveat.quote, places[0]):
                points += _MISSING_FILE_POINTS
            elif any(other.path != path for other in others):
                points += _NAMED_FILE_POINTS
            elif others:
                points += _NAMED_SYMBOL_POINTS
            places += others
        return Candidate(
            identity=caveat.identity,
            kind="comment",
            title=titles.title(path, symbol, caveat.quote),
            quote=caveat.quote,
            source=f"comment:{path}:{caveat.line}",
            score=weighing.chance(points),
            places=tuple(places),
            note=_note(len(copies) - 1),
        )

    def _read_caveats(self, path: str) -> dict[str, weighing.Caveat]:
        caveats = scan.caveats_in(path, self._search.tree.content(path) or b"")
        return {caveat.identity: caveat for caveat in reversed(caveats)}


def _note(other_copies: int) -> str:
    if not other_copies:
        return ""
    return plural(
        "The same comment is in {n} other place.",
        "The same comment is in {n} other places.",
        other_copies,
    )
