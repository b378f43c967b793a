"""Whether a change broke a citation. Old rot must not fail somebody else's pull request."""

from typing import NamedTuple

from teamlore.citations import causes, cite, fingerprint, judge, kinds, locate, moves
from teamlore.citations.causes import Cause
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.source import Source
from teamlore.citations.verify import Verifier
from teamlore.model import citation as citations
from teamlore.model.citation import Citation, Verdict
from teamlore.model.errors import TeamloreError
from teamlore.system.clone import UNFETCHED


class Change(NamedTuple):
    """`before` has each changed file as it was at the commit `base`, or None for a new file."""

    code: Verifier
    base: str
    before: dict[str, bytes | None]


def may_concern(change: Change, cited: Citation, cause: Cause) -> bool:
    """Say whether the change could have affected a citation whose verdict is `unknown`."""
    if any(f"{cited.path}/".startswith(f"{path}/") for path in change.before):
        return True
    may_be_elsewhere = cause in (*causes.OF_HISTORY, causes.TOO_SPARSE, causes.NO_TIME)
    if not may_be_elsewhere:
        return False
    return bool(_changed_like(change, cited.path))


def is_to_blame(change: Change, cited: Citation, verdict: Verdict, record: str) -> bool | None:
    """Say whether the code was otherwise before the change, or None if the clone cannot tell."""
    cited, doubt = change.code.with_fingerprint(cited, record)
    fields = fingerprint.read(cited)
    if fields is None:
        return _removed_the_target(change, cited, doubt)
    if verdict.now and verdict.path not in change.before:
        # Where the code is now was not touched, so all that the change can have done is to move it.
        if verdict.state != "moved" or change.before.get(cited.path) is None:
            return False
        return _changed_it_in(change, cited, fields, verdict, record, cited.path)
    answer: bool | None = False
    for path in _changed_like(change, cited.path):
        changed_it = _changed_it_in(change, cited, fields, verdict, record, path)
        if changed_it:
            return True
        if changed_it is None:
            answer = None
    return answer


def _changed_like(change: Change, home: str) -> dict[str, bytes]:
    """Return the old content of the changed files in which code from `home` could have been."""
    family = kinds.family(home)
    changed = {}
    for path, old in change.before.items():
        if old is not None and kinds.family(path) == family:
            changed[path] = old
    return changed


def _changed_it_in(
    change: Change,
    cited: Citation,
    fields: Fingerprint,
    verdict: Verdict,
    record: str,
    path: str,
) -> bool | None:
    """Say whether this file had the cited code before the change, and now has it no longer so."""
    tree = change.code.tree
    data = change.before[path] or b""
    if data == UNFETCHED:
        # Not even the commit that added the citation need have had the code.
        if path == cited.path and _deleted_the_cited_file(change, cited, verdict):
            return True
        return None
    old = tree.parsed(path, data)
    if path == cited.path:
        place = locate.at_home(old, cited, fields)
    elif judge.could_hold(cited, fields, path, data):
        place = locate.abroad(old, cited, fields, home_is_gone=True)
    else:
        return False
    if place is None:
        return False
    if verdict.now and verdict.path == path:
        now = citations.parse(verdict.now)
        return _code(old, place.citation) != _code(tree.source(path), now)
    if path != cited.path:
        is_a_move = moves.is_a_move(tree, cited, fields, record, path, change.base)
        if not is_a_move:
            return is_a_move
    if place.match == "same":
        return True
    if verdict.state == "moved":
        # What a move left behind was not the code.
        return place.match != "rewritten"
    return _did_more_than_move(change, old, place.citation)


def _deleted_the_cited_file(change: Change, cited: Citation, verdict: Verdict) -> bool:
    """Say whether a whole file is gone, with nowhere to have gone to. That needs no old content."""
    if cited.symbol or cited.lines or verdict.state != "missing":
        return False
    return not _written_like(change, cited.path)


def _did_more_than_move(change: Change, old: Source, place: Citation) -> bool | None:
    """Judge code that already differed from the citation, by looking for it as it then was."""
    try:
        then = cite.fingerprinted(old, place)
    except TeamloreError:
        return True
    answer: bool | None = True
    for source in _written_like(change, old.path):
        if not _has(source, then):
            continue
        earlier = change.before[source.path]
        if earlier is None or source.path == old.path:
            return False
        if earlier == UNFETCHED:
            answer = None
        elif not _has(change.code.tree.parsed(source.path, earlier), then):
            return False
    return answer


def _written_like(change: Change, home: str) -> list[Source]:
    """Return the new and edited files to which code from `home` could have gone."""
    family = kinds.family(home)
    paths = [path for path in change.before if kinds.family(path) == family]
    return [source for source in map(change.code.tree.source, paths) if source]


def _has(source: Source, cited: Citation) -> bool:
    fields = fingerprint.read(cited)
    if fields is None or not judge.could_hold(cited, fields, source.path, source.data):
        return False
    place = locate.at_home(source, cited, fields)
    return place is not None and place.match == "same"


def _removed_the_target(change: Change, cited: Citation, doubt: str) -> bool | None:
    """Judge a missing citation that has no fingerprint, by whether its target existed."""
    changed = _changed_like(change, cited.path)
    old = changed.get(cited.path)
    if old == UNFETCHED:
        return None
    if old is not None and _has_target(Source(cited.path, old), cited):
        return True
    if changed and doubt and causes.behind(doubt) in causes.OF_HISTORY:
        # It may have moved long ago, to one of the files that this change touches.
        return None
    return False


def _has_target(source: Source, cited: Citation) -> bool:
    if cited.symbol and source.syntax:
        return bool(cite.matching(source, cited.symbol))
    if cited.lines:
        return cited.span[0] <= source.line_count
    return True


def _code(source: Source | None, place: Citation) -> list[str]:
    if source is None:
        return []
    if place.lines:
        first, last = source.tokens_on(*place.span)
        return source.texts[first:last]
    if place.symbol:
        return [text for symbol in source.named(place.symbol) for text in source.code_of(symbol)]
    return source.texts
