"""The verdict on a citation whose file is not as it was: at home first, then anywhere it could have gone."""

import os
import posixpath
from collections.abc import Iterable

from teamlore.citations import cite, history, likeness, locate
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.locate import Place
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation, Verdict
from teamlore.system.text import decode_loosely


def at_home(tree: Worktree, cited: Citation, fields: Fingerprint) -> Verdict | None:
    """None where the cited file alone does not settle it."""
    source = tree.source(cited.path)
    if source is None:
        reason = tree.why_unseen(cited.path)
        return Verdict("unknown", None, reason) if reason else None
    place = locate.at_home(source, cited, fields)
    if place and place.match != "rewritten":
        return _verdict(cited, place)
    if (
        cited.symbol
        and not place
        and (not source.syntax or source.syntax.is_broken_around(cite.last_part(cited.symbol)))
    ):
        return Verdict("unknown", None, "that part of the file does not parse")
    return None


def elsewhere(tree: Worktree, cited: Citation, fields: Fingerprint, since: int = 0, last_seen: str = "") -> Verdict:
    """After an earlier search, only the file that it found and those touched `since` need another look."""
    home = tree.source(cited.path)
    others = [
        path
        for path in tree.like(cited.path)
        if path != cited.path and (not since or path == last_seen or tree.touched_since(path, since))
    ]
    sees_all = tree.fetch_sparse(others)
    place = search(tree, cited, fields, others, home_is_gone=home is None)
    if home and not (place and place.match == "same"):
        place = locate.at_home(home, cited, fields) or place
    if place:
        return _verdict(cited, place)
    if not sees_all:
        return Verdict("unknown", None, "it may have moved to a file that this clone has not fetched")
    if home is None and tree.is_ignored(cited.path):
        return Verdict("unknown", None, "git ignores that file, and it is not in this checkout")
    return Verdict("missing", None, "the file is gone" if home is None else "it is no longer in the file")


def search(
    tree: Worktree, cited: Citation, fields: Fingerprint, paths: Iterable[str], home_is_gone: bool
) -> Place | None:
    edited = None
    for path in sorted(paths, key=lambda path: _distance(cited.path, path)):
        data = tree.content(path)
        if data is None or not could_hold(cited, fields, path, data) or not (source := tree.source(path)):
            continue
        place = locate.abroad(source, cited, fields, home_is_gone)
        if not place or history.was_there_all_along(tree, cited, fields, path):
            continue
        if place.match == "same":
            return place
        edited = edited or place
    return edited


def could_hold(cited: Citation, fields: Fingerprint, path: str, data: bytes) -> bool:
    """A test on bytes, which spares most files the parser."""
    data = decode_loosely(data).encode() if b"\0" in data[:200] else data
    if cited.symbol:
        return cite.last_part(cited.symbol).removeprefix("operator").encode() in data
    is_namesake = posixpath.basename(path) == posixpath.basename(cited.path)
    return is_namesake or not fields.needle or b"\0" in data or likeness.has_needle(data, fields.needle)


def _distance(home: str, path: str) -> tuple[int, int, str]:
    """Files whose path ends like the old one come first, then those near it."""
    ours, theirs = home.split("/"), path.split("/")
    return -_shared(ours[::-1], theirs[::-1]), -_shared(ours, theirs), path


def _shared(ours: list[str], theirs: list[str]) -> int:
    return next((at for at, (one, other) in enumerate(zip(ours, theirs, strict=False)) if one != other), len(ours))


def _verdict(cited: Citation, place: Place) -> Verdict:
    now = place.citation
    has_moved = (now.path, now.symbol) != (cited.path, cited.symbol)
    if place.match == "same":
        state, reason = ("moved", f"it is now {now}") if has_moved else ("holds", "")
    else:
        state, reason = "changed", "the code has changed since it was cited" + f", and is now {now}" * has_moved
    return Verdict(state, str(now), reason, place.lines[0])


def unfingerprinted(tree: Worktree, cited: Citation, doubt: str) -> Verdict:
    """All that can be said without a fingerprint: whether the target exists."""
    source = tree.source(cited.path)
    if source is None:
        reason = tree.why_unseen(cited.path)
        if not reason and not os.path.isdir(tree.project.at(cited.path)):
            return Verdict("missing", None, "the file is gone")
        return Verdict("unknown", None, reason or "it is a folder")
    if cited.symbol and source.syntax and not cite.matching(source, cited.symbol):
        return Verdict("missing", None, "it is no longer in the file")
    if cited.lines and cited.span[0] > source.line_count:
        return Verdict("missing", None, f"the file has only {source.line_count} lines")
    return Verdict("unknown" if doubt else "holds", str(cited), doubt)
