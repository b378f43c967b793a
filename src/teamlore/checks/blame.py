"""Whether a change broke a citation. Old rot must not fail somebody else's pull request."""

from teamlore.checks.changes import UNFETCHED
from teamlore.checks.scope import Scope
from teamlore.citations import (
    causes,
    cite,
    fingerprint,
    history,
    judge,
    kinds,
    locate,
    moves,
    trail,
)
from teamlore.citations.causes import Cause
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.source import Source
from teamlore.model import citation as citations
from teamlore.model.citation import Citation, Verdict
from teamlore.system.clone import NotInClone


def may_concern(scope: Scope, cited: Citation, cause: Cause) -> bool:
    """Say whether the change could have affected a citation whose verdict is `unknown`."""
    before = scope.before or {}
    if any(f"{cited.path}/".startswith(f"{path}/") for path in before):
        return True
    may_be_elsewhere = cause in (*causes.OF_HISTORY, causes.TOO_SPARSE, causes.NO_TIME)
    if not may_be_elsewhere:
        return False
    return bool(_changed_like(scope, cited.path))


def is_to_blame(scope: Scope, cited: Citation, verdict: Verdict, record: str) -> bool | None:
    """Say whether the code was otherwise before the change, or None if the clone cannot tell."""
    before = scope.before or {}
    cited, doubt = scope.code.with_fingerprint(cited, record)
    fields = fingerprint.read(cited)
    if fields is None:
        return _removed_the_target(scope, cited, doubt)
    if verdict.now and verdict.path not in before:
        # Where the code is now was not touched, so all that the change can have done is to move it.
        if verdict.state != "moved" or before.get(cited.path) is None:
            return False
        return _changed_it_in(scope, cited, fields, verdict, record, cited.path)
    answer: bool | None = False
    for path in _changed_like(scope, cited.path):
        changed_it = _changed_it_in(scope, cited, fields, verdict, record, path)
        if changed_it:
            return True
        if changed_it is None:
            answer = None
    return answer


def _changed_like(scope: Scope, home: str) -> dict[str, bytes]:
    """Return the old content of the changed files in which code from `home` could have been."""
    family = kinds.family(home)
    changed = {}
    for path, old in (scope.before or {}).items():
        if old is not None and kinds.family(path) == family:
            changed[path] = old
    return changed


def _changed_it_in(
    scope: Scope,
    cited: Citation,
    fields: Fingerprint,
    verdict: Verdict,
    record: str,
    path: str,
) -> bool | None:
    """Say whether this file had the cited code before the change, and now has it no longer so."""
    tree = scope.code.tree
    data = (scope.before or {})[path] or b""
    if data == UNFETCHED:
        if path == cited.path and _was_as_when_cited(scope, cited, record):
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
    if path == cited.path:
        # What a move left behind was not the code.
        return verdict.state != "moved" or place.match != "rewritten"
    return moves.is_a_move(tree, cited, fields, record, path, scope.base)


def _was_as_when_cited(scope: Scope, cited: Citation, record: str) -> bool:
    """Say whether the file, before the change, was the version committed with the citation."""
    tree = scope.code.tree
    citation = trail.follow(tree, scope.base, record, history.citing(tree, cited, record))
    if not citation.is_whole or not citation.since:
        return False
    try:
        then = tree.clone.blob_id(citation.since, cited.path)
        return then == tree.clone.blob_id(scope.base, cited.path)
    except NotInClone:
        return False


def _removed_the_target(scope: Scope, cited: Citation, doubt: str) -> bool | None:
    """Judge a missing citation that has no fingerprint, by whether its target existed."""
    changed = _changed_like(scope, cited.path)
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
