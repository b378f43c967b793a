"""The verdict on a citation whose file is not as it was: at home first, then anywhere it could have gone."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from teamlore.citations import causes, cite, locate, moves, sketches
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.locate import Place
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation, Verdict
from teamlore.model.messages import Message
from teamlore.system.text import decode_loosely


class Search(NamedTuple):
    """`unsure` has the places that may be a move or an old copy, for all that the clone knows."""

    place: Place | None
    unsure: list[Place]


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
        return Verdict("unknown", None, causes.SYNTAX.reason)
    return None


def elsewhere(
    tree: Worktree,
    cited: Citation,
    fields: Fingerprint,
    record: str,
    since: int = 0,
    again: Collection[str] = (),
) -> tuple[Verdict, list[str]]:
    """Return the verdict, and the files to look at again when there may be more history.

    After an earlier search, only the files in `again` and those touched `since` need another look.
    """
    others = [
        path
        for path in tree.like(cited.path)
        if path != cited.path and (not since or path in again or tree.touched_since(path, since))
    ]
    sees_all = tree.fetch_sparse(others)
    found = _search(tree, cited, fields, record, others)
    unsure = [place.citation.path for place in found.unsure]
    if unsure and found.place:
        # An `unknown` verdict names no file, and the next search must not lose this one.
        unsure.append(found.place.citation.path)
    return _conclusion(tree, cited, fields, found, sees_all), unsure


def _search(
    tree: Worktree,
    cited: Citation,
    fields: Fingerprint,
    record: str,
    paths: Iterable[str],
) -> Search:
    home_is_gone = tree.source(cited.path) is None
    edited = None
    unsure: list[Place] = []
    for path in sorted(paths, key=lambda path: _distance(cited.path, path)):
        data = tree.content(path)
        if data is None or not could_hold(cited, fields, path, data):
            continue
        source = tree.source(path)
        place = source and locate.abroad(source, cited, fields, home_is_gone)
        if not place:
            continue
        is_a_move = moves.is_a_move(tree, cited, fields, record, path)
        if is_a_move is None:
            unsure.append(place)
        elif is_a_move and place.match == "same":
            return Search(place, unsure)
        elif is_a_move:
            edited = edited or place
    return Search(edited, unsure)


def _conclusion(
    tree: Worktree,
    cited: Citation,
    fields: Fingerprint,
    found: Search,
    sees_all: bool,
) -> Verdict:
    if found.place and found.place.match == "same":
        return _verdict(cited, found.place)
    home = tree.source(cited.path)
    changed = (home and locate.at_home(home, cited, fields)) or found.place
    for place in found.unsure:
        # One more edited version would leave changed code `changed`.
        if place.match == "same" or not changed:
            lack = tree.why_no_history().reason
            reason = Message(
                "{citation} may be a move or an old copy: {lack}",
                citation=place.citation,
                lack=lack,
            )
            return Verdict("unknown", None, reason)
    if not sees_all:
        cause = causes.PARTIAL if tree.clone.is_partial else causes.TOO_SPARSE
        return Verdict(
            "unknown",
            None,
            Message("it may have moved to another file: {reason}", reason=cause.reason),
        )
    if changed:
        return _verdict(cited, changed)
    if home is not None:
        return Verdict("missing", None, Message("it is no longer in the file"))
    if tree.is_ignored(cited.path):
        return Verdict("unknown", None, causes.IGNORED.reason)
    return Verdict("missing", None, Message("the file is gone"))


def could_hold(cited: Citation, fields: Fingerprint, path: str, data: bytes) -> bool:
    """A test on bytes, which spares most files the parser."""
    data = decode_loosely(data).encode() if b"\0" in data[:200] else data
    if cited.symbol:
        return cite.last_part(cited.symbol).removeprefix("operator").encode() in data
    is_namesake = posixpath.basename(path) == posixpath.basename(cited.path)
    return (
        is_namesake
        or not fields.needle
        or b"\0" in data
        or sketches.has_needle(data, fields.needle)
    )


def _distance(home: str, path: str) -> tuple[int, int, str]:
    """Files whose path ends like the old one come first, then those near it."""
    ours, theirs = home.split("/"), path.split("/")
    return -_shared(ours[::-1], theirs[::-1]), -_shared(ours, theirs), path


def _shared(ours: list[str], theirs: list[str]) -> int:
    return next(
        (at for at, (one, other) in enumerate(zip(ours, theirs, strict=False)) if one != other),
        len(ours),
    )


def _verdict(cited: Citation, place: Place) -> Verdict:
    now = place.citation
    has_moved = (now.path, now.symbol) != (cited.path, cited.symbol)
    if place.match == "same":
        state, reason = (
            ("moved", Message("it is now {now}", now=now)) if has_moved else ("holds", "")
        )
    else:
        state, reason = (
            "changed",
            Message("the code has changed since it was cited") + f", and is now {now}" * has_moved,
        )
    return Verdict(state, str(now), reason, place.lines[0])


def unfingerprinted(tree: Worktree, cited: Citation, doubt: str) -> Verdict:
    """Say all that can be said without a fingerprint: whether the target exists."""
    verdict = _by_existence(tree, cited, doubt)
    lacks_history = doubt and causes.behind(doubt) in causes.OF_HISTORY
    if verdict.state == "missing" and lacks_history and _may_live_on(tree, cited):
        return Verdict("unknown", None, doubt)
    return verdict


def _by_existence(tree: Worktree, cited: Citation, doubt: str) -> Verdict:
    source = tree.source(cited.path)
    if source is None:
        reason = tree.why_unseen(cited.path)
        if not reason and not os.path.isdir(tree.project.at(cited.path)):
            return Verdict("missing", None, Message("the file is gone"))
        return Verdict("unknown", None, reason or causes.FOLDER.reason)
    if cited.symbol and source.syntax and not cite.matching(source, cited.symbol):
        return Verdict("missing", None, Message("it is no longer in the file"))
    if cited.lines and cited.span[0] > source.line_count:
        return Verdict(
            "missing",
            None,
            Message("the file has only {line_count} lines", line_count=source.line_count),
        )
    return Verdict("unknown" if doubt else "holds", str(cited), doubt)


def _may_live_on(tree: Worktree, cited: Citation) -> bool:
    """Say whether a clone that has the old code could find it, though it has left its place."""
    paths = tree.like(cited.path)
    words = re.findall(r"\w+", cited.symbol)
    if not words:
        return any(path != cited.path or cited.lines for path in paths)
    if not tree.fetch_sparse(paths):
        return True
    # A symbol keeps its name wherever it goes.
    name = words[-1]
    for path in paths:
        if name not in decode_loosely(tree.content(path)):
            continue
        source = tree.source(path)
        if source is None or source.syntax is None:
            continue
        if source.syntax.is_broken_around(name):
            return True
        if any(name in re.findall(r"\w+", cite.last_part(one.name)) for one in source.symbols):
            return True
    return False
