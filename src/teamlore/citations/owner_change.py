"""Tells whether cited lines, which still read the same, have gone to another owner.

The citation has a hash of the old owner, and the file as it was cited has its name. For a citation
with neither, the old neighbours show whether there is reason to ask.
"""

from typing import NamedTuple

from teamlore.citations import fingerprint, owner_mark, ranges
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.owners import Owner, Owners, can_have_owners
from teamlore.citations.source import Source
from teamlore.citations.tokens import bare_name
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation
from teamlore.system.clone import NotInClone

# How many versions of a file are parsed, if none is exactly the file that was cited.
_MOST_PARSED_VERSIONS = 30


class Move(NamedTuple):
    """The owner that the lines had, or None if its name is lost, and the one that they have."""

    old: Owner | None
    new: Owner


class _Lines(NamedTuple):
    """The cited lines in one version of a file. `start` is the position of their first token."""

    source: Source
    owners: Owners
    start: int

    @property
    def owner(self) -> Owner:
        return self.owners.of(self.start)


def with_owner(source: Source, cited: Citation, fields: Fingerprint) -> Citation:
    """Return a new citation of this file with the mark of its owner, if it can have one."""
    lines = _lines_in(source, cited, fields)
    if lines is None or not can_have_owners(source):
        return cited
    return owner_mark.attach(cited, lines.owner)


def find(tree: Worktree, cited: Citation, fields: Fingerprint, path: str) -> Move | None:
    """Return the move that the lines in this file have made, or None. May raise `NotInClone`."""
    now = _lines_in(tree.source(path), cited, fields)
    if now is None:
        return None
    old_hash = owner_mark.read(cited)
    if old_hash == owner_mark.hash_of(now.owner):
        return None
    then = _lines_in(_sealed_version(tree, cited, fields, now), cited, fields)
    if then:
        return _move(then, now)
    if old_hash:
        return _move_by_the_mark(tree, cited, fields, now)

    if not _may_have_moved(now, fields):
        return None
    then = _in_a_like_version(tree, cited, fields)
    if then:
        return _move(then, now)
    if tree.clone.is_shallow or tree.clone.is_partial:
        raise NotInClone
    return _move_by_the_gap(now, fields)


def differs(old: Source, new: Source | None, cited: Citation, fields: Fingerprint) -> bool:
    """Say whether both versions have the cited lines, under different owners."""
    then = _lines_in(old, cited, fields)
    now = _lines_in(new, cited, fields)
    return then is not None and now is not None and _move(then, now) is not None


def _lines_in(source: Source | None, cited: Citation, fields: Fingerprint) -> _Lines | None:
    if source is None or not cited.lines or fields.as_words:
        return None
    start = ranges.position(source, fields, cited.span[0], source.path == cited.path)
    if start is None:
        return None
    return _Lines(source, Owners(source), start)


def _move(then: _Lines, now: _Lines) -> Move | None:
    if then.owner == now.owner:
        return None
    if not now.owners.are_settings and _is_a_rename(then, now):
        return None
    return Move(then.owner, now.owner)


def _is_a_rename(then: _Lines, now: _Lines) -> bool:
    """Say whether the lines' own function or class got another name or place, and took them."""
    if not then.owner or not now.owner:
        return False
    if then.source.path != now.source.path:
        return bare_name(then.owner[-1]) == bare_name(now.owner[-1])
    return not now.owners.has(then.owner) and not then.owners.has(now.owner)


def _move_by_the_mark(
    tree: Worktree, cited: Citation, fields: Fingerprint, now: _Lines
) -> Move | None:
    """Judge lines whose owner is not the marked one, without the file as it was cited."""
    old_hash = owner_mark.read(cited)
    is_same_file = now.source.path == cited.path
    for owner in now.owners.every():
        # A function of that name in another file is not the one that the lines have left.
        if owner_mark.hash_of(owner) == old_hash and (is_same_file or not owner):
            return Move(owner, now.owner)
    if now.owners.are_settings or not now.owner:
        return Move(None, now.owner)

    # The function may only have been renamed. That depends on what else the old file had.
    if tree.clone.is_shallow or tree.clone.is_partial:
        raise NotInClone
    for version in tree.versions(cited.path)[:_MOST_PARSED_VERSIONS]:
        tree.check_time()
        then = _lines_in(version, cited, fields)
        if then and owner_mark.hash_of(then.owner) == old_hash:
            return _move(then, now)
    return None


def _sealed_version(
    tree: Worktree, cited: Citation, fields: Fingerprint, now: _Lines
) -> Source | None:
    """Return exactly the file that was cited, or None."""

    def is_sealed(version: Source) -> bool:
        return fingerprint.is_same_file(cited, fields, version.content_hash)

    # If the move is all that happened, undoing it gives the old file, with no need for git.
    moved_back = _moved_back(now, cited, fields)
    if is_sealed(moved_back):
        return moved_back
    return next(filter(is_sealed, tree.versions(cited.path)), None)


def _moved_back(now: _Lines, cited: Citation, fields: Fingerprint) -> Source:
    """Return the file with the lines at the number at which they were cited."""
    first, last = ranges.lines_at(now.source, fields, now.start)
    lines = now.source.text.split("\n")
    moved = lines[first - 1 : last]
    del lines[first - 1 : last]
    old_index = cited.span[0] - 1
    lines[old_index:old_index] = moved
    return Source(cited.path, "\n".join(lines).encode())


def _in_a_like_version(tree: Worktree, cited: Citation, fields: Fingerprint) -> _Lines | None:
    """Find the lines between their old neighbours. The cited file may never have been committed."""
    for version in tree.versions(cited.path)[:_MOST_PARSED_VERSIONS]:
        tree.check_time()
        lines = _lines_in(version, cited, fields)
        if lines is None or _may_have_moved(lines, fields):
            continue
        starts, ends = ranges.neighbours(version, fields)
        if lines.start in starts and lines.start + fields.length in ends:
            return lines
    return None


def _may_have_moved(now: _Lines, fields: Fingerprint) -> bool:
    """Say whether the old neighbours leave it open that the lines had another owner."""
    starts, ends = ranges.neighbours(now.source, fields)
    follows_the_same = now.start in starts
    precedes_the_same = now.start + fields.length in ends
    if follows_the_same:
        # Two sections can be alike but for these lines. The one that lost them has a gap.
        starts = [start for start in starts if start in ends]
        return any(now.owners.of(start - 1) != now.owner for start in starts)

    owners_of_neighbours = [now.owners.of(position - 1) for position in starts or ends]
    if precedes_the_same:
        # Whatever is new above the lines may be a sibling of theirs, such as another method.
        depth = len(now.owner)
        owners_of_neighbours = [owner[:depth] for owner in owners_of_neighbours]
        if not starts:
            return now.owners.are_settings and _follows_a_header(now)
    if not owners_of_neighbours:
        return bool(now.owner)
    return any(owner != now.owner for owner in owners_of_neighbours)


def _follows_a_header(now: _Lines) -> bool:
    """Say whether the owner's name is among the tokens before the lines, which have changed."""
    return bool(now.owner) and now.owners.of(now.start - ranges.NEIGHBOUR_TOKENS) != now.owner


def _move_by_the_gap(now: _Lines, fields: Fingerprint) -> Move | None:
    """Judge with no old version at all, by where the old neighbours now touch each other."""
    starts, ends = ranges.neighbours(now.source, fields)
    gaps = [start for start in starts if start in ends]
    if len(gaps) != 1 or now.start in starts:
        return None
    above = now.owners.of(gaps[0] - 1)
    below = now.owners.of(gaps[0])
    depth = len(now.owner)
    if now.owner in (above[:depth], below[:depth]):
        return None
    return Move(above, now.owner)
