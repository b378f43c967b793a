"""Finds a commit's lines in today's code, through renames, moves and reformatting."""

import functools
import posixpath
import time
from collections import defaultdict
from typing import NamedTuple

from teamlore.citations import kinds
from teamlore.leads.commits import diffs, lines, names, paths
from teamlore.leads.commits.code_file import UNMISTAKABLE_LENGTH, CodeFile
from teamlore.leads.commits.diffs import Hunk
from teamlore.leads.commits.reading import Story
from teamlore.leads.lead import Place
from teamlore.leads.search import Search
from teamlore.system import files

# A line that more files have is an idiom, and does not say where code went.
_MOST_FILES_WITH_A_LINE = 3
# How far a hunk's lines may have drifted apart, beyond its own length.
_DRIFT_LINES = 12
_REMEMBERED_FILES = 200


class Standing(NamedTuple):
    """What is left of a commit.

    - `share` is the part of its new lines that stand, or None if it only removed lines.
    - `share_around` is the same for the lines next to them.
    - `share_back` is the part of the lines that it removed which are there again.
    - `comments` are today's comments at its first place, and `text` is all of its files.
    """

    places: tuple[Place, ...]
    share: float | None
    share_around: float
    share_back: float
    comments: str
    text: str


class _Spot(NamedTuple):
    """Where one hunk is today, and how many of its lines of each kind are there."""

    place: Place
    new: int
    around: int
    back: int


class Today:
    """The checkout's code, with an index of only the lines that these hunks ask about."""

    def __init__(self, search: Search, hunks: list[Hunk]) -> None:
        self._project = search.project
        self._file = functools.lru_cache(maxsize=_REMEMBERED_FILES)(self._read_file)
        self._paths_by_line: dict[bytes, list[str]] = defaultdict(list)
        self._paths_by_name: dict[str, list[str]] = defaultdict(list)
        wanted = {line for hunk in hunks for line in _unmistakable(hunk)}
        families = {kinds.family(hunk.path) for hunk in hunks}
        code = [path for path in search.tree.files if kinds.family(path) in families]
        for path in filter(paths.weight, code):
            self._paths_by_name[posixpath.basename(path)].append(path)
            if time.monotonic() > search.deadline:
                continue  # Only code that has moved to a file with another name is missed.
            for line in wanted.intersection(lines.squeezed(self._read(path)).split(b"\n")):
                self._paths_by_line[line].append(path)

    def standing(self, story: Story) -> Standing | None:
        """Return what is left of a commit, or None if its code is gone."""
        before = [line for hunk in story.hunks for line in hunk.removed]
        after = [line for hunk in story.hunks for line in hunk.added]
        # A line that the commit only moved is not its own, unless moving it was the whole change.
        own = set(lines.only_in(after, before)) or lines.added_by(story.hunks)
        taken_out = set(lines.only_in(before, after))
        spoken_of = names.words_in(f"{story.commit.subject} {story.quote}")
        ranked = []
        new_total = around_total = back_total = 0
        for hunk in story.hunks:
            homes = self._homes(hunk)
            new = [line for line in lines.telling(hunk.added) if line in own]
            for home in homes[:1]:
                new = [line for line in new if not self._file(home).has_beside_the_code(line)]
            old = [line for line in lines.telling(hunk.removed) if line in taken_out]
            if not new and (own or not old):
                continue
            around = lines.telling(hunk.around)
            new_total += len(new)
            around_total += len(around)
            back_total += len(old)
            spots = [self._spot(path, hunk, new, around, old) for path in homes]
            found = [spot for spot in spots if spot]
            if found:
                spot = max(found, key=lambda spot: spot.new + spot.around)
                shared = spoken_of & names.words_in(" ".join(hunk.added or hunk.removed))
                ranked.append(((paths.weight(spot.place.path), len(shared), spot.new), spot))
        if not ranked:
            return None
        best = [spot for _, spot in sorted(ranked, key=lambda pair: pair[0], reverse=True)]
        changed = dict.fromkeys(spot.place.path for spot in best)
        return Standing(
            places=tuple(spot.place for spot in best),
            share=sum(spot.new for spot in best) / new_total if new_total else None,
            share_around=sum(spot.around for spot in best) / around_total if around_total else 1.0,
            share_back=sum(spot.back for spot in best) / max(1, back_total),
            comments=self._comments_at(best[0].place),
            text="\n".join(self._file(path).text for path in changed),
        )

    def _homes(self, hunk: Hunk) -> list[str]:
        """Return the files in which the hunk may be, the likeliest first."""
        namesakes = self._paths_by_name.get(posixpath.basename(hunk.path), [])
        homes = []
        if hunk.path in namesakes:
            homes.append(hunk.path)
        elif len(namesakes) <= _MOST_FILES_WITH_A_LINE:
            homes += namesakes
        for line in _unmistakable(hunk):
            holders = self._paths_by_line.get(line, [])
            if len(holders) <= _MOST_FILES_WITH_A_LINE and hunk.path not in holders:
                homes += holders
        return list(dict.fromkeys(homes))

    def _spot(
        self, path: str, hunk: Hunk, new: list[bytes], around: list[bytes], old: list[bytes]
    ) -> _Spot | None:
        """Return the part of a file that has the most of the hunk's lines close together."""
        file = self._file(path)
        numbers = {line: file.numbers_of(line) for line in (*new, *around, *old)}
        reach = len(hunk.added) + _DRIFT_LINES

        def near(centre: int, wanted: list[bytes]) -> list[int]:
            present = [numbers[line] for line in wanted if numbers[line]]
            nearest = [min(each, key=lambda number: abs(number - centre)) for each in present]
            return [number for number in nearest if abs(number - centre) <= reach]

        anchors = [line for line in new or around if numbers[line]]
        if not anchors:
            return None
        rarest = min(anchors, key=lambda line: (len(numbers[line]), -len(line)))
        centre = max(numbers[rarest], key=lambda number: len(near(number, new + around)))
        is_alone = len(near(centre, new + around)) == 1
        is_unmistakable = len(numbers[rarest]) == 1 and len(rarest) >= UNMISTAKABLE_LENGTH
        if is_alone and not (new and is_unmistakable):
            return None
        own = near(centre, new or around)
        counts = [len(near(centre, kind)) for kind in (new, around, self._whole(old, new))]
        return _Spot(Place(path, min(own), max(own)), *counts)

    @staticmethod
    def _whole(old: list[bytes], new: list[bytes]) -> list[bytes]:
        """Leave out the old lines that would be found inside the new ones."""
        joined = b"".join(new)
        return [line for line in old if line not in joined]

    def _comments_at(self, place: Place) -> str:
        start = max(0, place.first - _DRIFT_LINES)
        nearby = [line.strip() for line in self._file(place.path).lines[start : place.last]]
        return " ".join(filter(lines.is_comment, nearby))

    def _read_file(self, path: str) -> CodeFile:
        return CodeFile(self._read(path))

    def _read(self, path: str) -> bytes:
        """Return a file's bytes, or none if it is generated. `Worktree` would keep them all."""
        data = files.read_code(self._project, path) or b""
        opening = data[:500]
        if len(data) > diffs.LARGEST_FILE_BYTES or b"DO NOT EDIT" in opening:
            return b""
        if b"@generated" in opening or b"<auto-generated" in opening:
            return b""
        return data


def _unmistakable(hunk: Hunk) -> list[bytes]:
    telling = lines.telling(hunk.added + hunk.around)
    return [line for line in telling if len(line) >= UNMISTAKABLE_LENGTH]
