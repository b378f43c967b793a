"""Gives the verdict on a citation whose file is not as it was when it was cited.

The cited file is tried first. Only if that does not settle it are other files searched.
"""

import os
import re

from teamlore.citations import causes, find_moved, locate, names, owner_change, renames
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.locate import Place
from teamlore.citations.owners import Owner
from teamlore.citations.source import Source
from teamlore.citations.tokens import bare_name
from teamlore.citations.worktree import Worktree
from teamlore.model import secrets, visible
from teamlore.model.citation import Citation, Verdict
from teamlore.model.messages import Message
from teamlore.system.clone import NotInClone
from teamlore.system.text import decode_loosely

# A block's name is its first line, which can be of any length.
_MOST_OWNER_CHARACTERS = 80
_FILE_IS_GONE = Verdict("missing", reason=Message("the file is gone"))
_NOT_IN_THE_FILE = Verdict("missing", reason=Message("it is no longer in the file"))


def by_cited_file(tree: Worktree, cited: Citation, fields: Fingerprint) -> Verdict | None:
    """Return the verdict, or None if the cited file alone does not settle it."""
    source = tree.source(cited.path)
    if source is None:
        cause = tree.why_out_of_sight(cited.path)
        if cause:
            return _unknown(cause.reason)
        return None
    place = locate.in_cited_file(source, cited, fields)
    if place and place.match != "rewritten":
        return _verdict_with_owner(tree, cited, fields, place)
    if cited.symbol and place is None:
        if source.syntax is None or source.syntax.is_broken_around(bare_name(cited.symbol)):
            return _unknown(causes.SYNTAX.reason)
    return None


def by_search(
    tree: Worktree, cited: Citation, fields: Fingerprint, result: find_moved.Result
) -> Verdict:
    """Return the verdict, now that the other files have been searched."""
    if result.moved_to and result.moved_to.match == "same":
        return _verdict_with_owner(tree, cited, fields, result.moved_to)

    source = tree.source(cited.path)
    changed = None
    if source:
        changed = locate.in_cited_file(source, cited, fields)
    if changed is None:
        changed = result.moved_to

    for place in result.unsure:
        # One more edited version would leave changed code `changed`.
        if place.match == "same" or changed is None:
            return _move_or_old_copy(tree, place)
    if not result.saw_every_file:
        return _may_be_in_an_unread_file(tree)
    if changed:
        return _verdict_for(cited, changed)
    if source:
        return _renamed(tree, cited, fields) or _NOT_IN_THE_FILE
    if tree.is_ignored(cited.path):
        return _unknown(causes.IGNORED.reason)
    return _renamed(tree, cited, fields) or _FILE_IS_GONE


def without_fingerprint(tree: Worktree, cited: Citation, why_no_fingerprint: str) -> Verdict:
    """Judge by all that can be known without a fingerprint: whether the target exists."""
    verdict = _by_existence(tree, cited, why_no_fingerprint)
    if verdict.state == "missing" and causes.is_lack_of_history(why_no_fingerprint):
        if _may_have_moved(tree, cited):
            return _unknown(why_no_fingerprint)
    return verdict


def _verdict_with_owner(
    tree: Worktree, cited: Citation, fields: Fingerprint, place: Place
) -> Verdict:
    """Judge code that was found. The same lines under another owner have changed."""
    if place.match != "same":
        return _verdict_for(cited, place)
    try:
        move = owner_change.find(tree, cited, fields, place.citation.path)
    except NotInClone:
        reason = Message(
            "the lines may have moved to another function or section: {reason}",
            reason=tree.why_no_history().reason,
        )
        return _unknown(reason)
    if move is None:
        return _verdict_for(cited, place)
    reason = Message(
        "the lines have moved from {old} to {new}, and are now {now}",
        old=_owner_in_words(move.old),
        new=_owner_in_words(move.new),
        now=place.citation,
    )
    return Verdict("changed", str(place.citation), reason, place.lines.first)


def _owner_in_words(owner: Owner | None) -> str:
    if owner is None:
        return Message("another function or section")
    if not owner:
        return Message("the top level")
    # A method's name has its class already.
    dotted = ""
    for name in owner:
        dotted = f"{dotted}.{name.removeprefix(f'{dotted}.')}".lstrip(".")
    # These words come from the code, and go to an agent.
    shown = visible.without_hidden(secrets.redacted(" ".join(dotted.split())))
    return f"`{shown[:_MOST_OWNER_CHARACTERS]}`"


def _verdict_for(cited: Citation, place: Place) -> Verdict:
    now = place.citation
    has_moved = now.path != cited.path or now.symbol != cited.symbol
    if place.match == "same" and not has_moved:
        return Verdict("holds", str(now), line=place.lines.first)
    if place.match == "same":
        state = "moved"
        reason = Message("it is now {now}", now=now)
    elif has_moved:
        state = "changed"
        reason = Message("the code has changed since it was cited, and is now {now}", now=now)
    else:
        state = "changed"
        reason = Message("the code has changed since it was cited")
    return Verdict(state, str(now), reason, place.lines.first)


def _renamed(tree: Worktree, cited: Citation, fields: Fingerprint) -> Verdict | None:
    renamed = renames.new_citation(tree, cited, fields)
    if renamed is None:
        return None
    name = renamed.symbol if renamed.path == cited.path else str(renamed)
    reason = Message("it was renamed to {symbol}", symbol=name)
    return Verdict("missing", reason=reason, renamed_to=str(renamed))


def _move_or_old_copy(tree: Worktree, place: Place) -> Verdict:
    reason = Message(
        "{citation} may be a move or an old copy: {reason}",
        citation=place.citation,
        reason=tree.why_no_history().reason,
    )
    return _unknown(reason)


def _may_be_in_an_unread_file(tree: Worktree) -> Verdict:
    cause = causes.PARTIAL if tree.clone.is_partial else causes.TOO_SPARSE
    return _unknown(Message("it may have moved to another file: {reason}", reason=cause.reason))


def _unknown(reason: str) -> Verdict:
    return Verdict("unknown", reason=reason)


def _by_existence(tree: Worktree, cited: Citation, why_no_fingerprint: str) -> Verdict:
    source = tree.source(cited.path)
    if source is None:
        cause = tree.why_out_of_sight(cited.path)
        if cause:
            return _unknown(cause.reason)
        if os.path.isdir(tree.project.at(cited.path)):
            return _unknown(causes.FOLDER.reason)
        return _FILE_IS_GONE
    if cited.symbol and source.syntax and not names.matching(source, cited.symbol):
        return _NOT_IN_THE_FILE
    if cited.lines and cited.span[0] > source.line_count:
        reason = Message("the file has only {line_count} lines", line_count=source.line_count)
        return Verdict("missing", reason=reason)
    if why_no_fingerprint:
        return Verdict("unknown", str(cited), why_no_fingerprint)
    # The citation is newer than any commit, so it means the code as it is.
    return Verdict("holds", str(cited))


def _may_have_moved(tree: Worktree, cited: Citation) -> bool:
    """Say whether a clone that has the old code could find it, though it has left its place."""
    paths = tree.family_of(cited.path)
    words = re.findall(r"\w+", cited.symbol)
    if not words:
        if cited.lines:
            # Lines can also move within their own file.
            return bool(paths)
        return any(path != cited.path for path in paths)
    saw_every_file = tree.load_sparse_files(paths)
    if not saw_every_file:
        return True
    # A symbol keeps its name wherever it goes.
    name = words[-1]
    for path in paths:
        if name in decode_loosely(tree.content(path)):
            source = tree.source(path)
            if source and _may_define(source, name):
                return True
    return False


def _may_define(source: Source, name: str) -> bool:
    if source.syntax is None:
        return False
    if source.syntax.is_broken_around(name):
        return True
    return any(name in re.findall(r"\w+", symbol.bare_name) for symbol in source.symbols)
