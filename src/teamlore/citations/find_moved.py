"""Searches the other files of the checkout for code that has left its cited place."""

from collections.abc import Collection
from typing import NamedTuple

from teamlore.citations import locate, move_or_copy
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.locate import Place
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation


class EarlierSearch(NamedTuple):
    """A search that still covers each file untouched since `time_ns`, except `paths_to_recheck`."""

    time_ns: int
    paths_to_recheck: Collection[str]


class Result(NamedTuple):
    """What a search found."""

    moved_to: Place | None
    # Each of these may be a move or an old copy, for all that the clone knows.
    unsure: list[Place]
    # False if some files of a sparse checkout could not be read.
    saw_every_file: bool
    # False if no file was touched since the earlier search.
    read_a_file: bool = True

    @property
    def paths_to_recheck(self) -> list[str]:
        """The files to look at again, when the clone may have more history."""
        paths = [place.citation.path for place in self.unsure]
        if paths and self.moved_to:
            # An `unknown` verdict names no file, and the next search must not lose this one.
            paths.append(self.moved_to.citation.path)
        return paths


def other_files(
    tree: Worktree,
    cited: Citation,
    fields: Fingerprint,
    record_path: str,
    earlier: EarlierSearch | None,
) -> Result:
    """Search the likeliest files first. The same code ends the search, and an edit does not."""
    paths = _paths_to_search(tree, cited.path, earlier)
    saw_every_file = tree.load_sparse_files(paths)
    edited = None
    unsure = []
    for path in sorted(paths, key=lambda path: _distance(cited.path, path)):
        place = _look_in(tree, path, cited, fields)
        if place is None:
            continue
        is_a_move = move_or_copy.is_a_move(tree, cited, fields, record_path, path)
        if is_a_move is None:
            unsure.append(place)
        elif is_a_move and place.match == "same":
            return Result(place, unsure, saw_every_file)
        elif is_a_move and edited is None:
            edited = place
    return Result(edited, unsure, saw_every_file, read_a_file=bool(paths))


def _paths_to_search(tree: Worktree, cited_path: str, earlier: EarlierSearch | None) -> list[str]:
    paths = [path for path in tree.family_of(cited_path) if path != cited_path]
    if earlier is None:
        return paths
    return [
        path
        for path in paths
        if path in earlier.paths_to_recheck or tree.was_touched_since(path, earlier.time_ns)
    ]


def _look_in(tree: Worktree, path: str, cited: Citation, fields: Fingerprint) -> Place | None:
    data = tree.content(path)
    if data is None or not locate.could_hold(cited, fields, path, data):
        return None
    source = tree.source(path)
    if source is None:
        return None
    cited_file_is_gone = tree.source(cited.path) is None
    return locate.in_other_file(source, cited, fields, cited_file_is_gone)


def _distance(cited_path: str, path: str) -> tuple[int, int, str]:
    """Return a sort key: paths that end like the cited one come first, then those near it."""
    cited_parts = cited_path.split("/")
    parts = path.split("/")
    shared_at_the_end = _count_shared(cited_parts[::-1], parts[::-1])
    shared_at_the_start = _count_shared(cited_parts, parts)
    return -shared_at_the_end, -shared_at_the_start, path


def _count_shared(cited_parts: list[str], parts: list[str]) -> int:
    """Count the parts before the first that differs. If none does, all cited parts count."""
    for index, (cited_part, part) in enumerate(zip(cited_parts, parts, strict=False)):
        if cited_part != part:
            return index
    return len(cited_parts)
