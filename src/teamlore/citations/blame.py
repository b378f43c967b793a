"""Says whether a change broke a citation. Old rot must not fail somebody else's pull request.

An answer of None means that the clone lacks the history or the content to tell.
"""

from typing import NamedTuple

from teamlore.citations import (
    causes,
    cite,
    fingerprint,
    kinds,
    locate,
    move_or_copy,
    names,
    owner_change,
)
from teamlore.citations.causes import Cause
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.locate import Place
from teamlore.citations.source import Source
from teamlore.citations.verify import Verifier
from teamlore.model import citation as citations
from teamlore.model.citation import Citation, Verdict
from teamlore.model.errors import TeamloreError
from teamlore.system.clone import UNFETCHED

# With these causes, the code may be in a file that could not be searched or judged.
_MAY_BE_ELSEWHERE = (*causes.OF_HISTORY, causes.TOO_SPARSE, causes.NO_TIME)


class Change(NamedTuple):
    """Everything that differs between the commit `base` and the working tree."""

    verifier: Verifier
    base: str
    # Each changed file as it was at `base`: None if it is new, UNFETCHED if the clone lacks it.
    before: dict[str, bytes | None]


class _Broken(NamedTuple):
    """A fingerprinted citation that no longer holds, and the record that has it."""

    cited: Citation
    fields: Fingerprint
    verdict: Verdict
    record_path: str


def may_concern(change: Change, cited: Citation, cause: Cause) -> bool:
    """Say whether the change could have affected a citation whose verdict is `unknown`."""
    for path in change.before:
        # A changed submodule is listed as its folder.
        if cited.path == path or cited.path.startswith(f"{path}/"):
            return True
    if cause not in _MAY_BE_ELSEWHERE:
        return False
    return bool(_old_files_of_family(change, cited.path))


def is_to_blame(change: Change, cited: Citation, verdict: Verdict, record_path: str) -> bool | None:
    """Say whether the cited code was otherwise before the change."""
    cited, why_no_fingerprint = change.verifier.with_fingerprint(cited, record_path)
    fields = fingerprint.read(cited)
    if fields is None:
        return _removed_the_target(change, cited, why_no_fingerprint)
    broken = _Broken(cited, fields, verdict, record_path)

    if verdict.now and verdict.path not in change.before:
        # Where the code is now was not touched, so the change can only have moved it.
        if verdict.state != "moved" or change.before.get(cited.path) is None:
            return False
        return _broke_it_in(change, broken, cited.path)

    answer: bool | None = False
    for path in _old_files_of_family(change, cited.path):
        broke_it = _broke_it_in(change, broken, path)
        if broke_it:
            return True
        if broke_it is None:
            answer = None
    return answer


def _broke_it_in(change: Change, broken: _Broken, path: str) -> bool | None:
    """Say whether this file had the cited code before the change, and no longer has it so."""
    cited, fields, verdict, record_path = broken
    tree = change.verifier.tree
    old_data = change.before[path] or b""
    if old_data == UNFETCHED:
        # Not even the commit that added the citation need have had the code.
        if path == cited.path and _deleted_the_cited_file(change, cited, verdict):
            return True
        return None

    old_source = tree.parse(path, old_data)
    old_place = _locate(old_source, cited, fields)
    if old_place is None:
        return False
    if verdict.now and verdict.path == path:
        old_code = _code_at(old_source, old_place.citation)
        new_code = _code_at(tree.source(path), citations.parse(verdict.now))
        if old_code != new_code:
            return True
        return owner_change.differs(old_source, tree.source(path), cited, fields)
    if path != cited.path:
        is_a_move = move_or_copy.is_a_move(
            tree, cited, fields, record_path, path, start=change.base
        )
        if not is_a_move:
            return is_a_move
    if old_place.match == "same":
        return True
    if verdict.state == "moved":
        # What a move left behind was not the code.
        return old_place.match != "rewritten"
    return _did_more_than_move(change, old_source, old_place.citation)


def _locate(source: Source, cited: Citation, fields: Fingerprint) -> Place | None:
    if source.path == cited.path:
        return locate.in_cited_file(source, cited, fields)
    if not locate.could_hold(cited, fields, source.path, source.data):
        return None
    return locate.in_other_file(source, cited, fields, cited_file_is_gone=True)


def _deleted_the_cited_file(change: Change, cited: Citation, verdict: Verdict) -> bool:
    """Say whether a whole file is gone, with nowhere to have gone to. That needs no old content."""
    if cited.symbol or cited.lines or verdict.state != "missing":
        return False
    return not _new_files_of_family(change, cited.path)


def _did_more_than_move(change: Change, old_source: Source, old_place: Citation) -> bool | None:
    """Judge code that already differed from the citation, by looking for it as it then was."""
    try:
        as_it_was = cite.with_fingerprint(old_source, old_place)
    except TeamloreError:
        return True
    answer: bool | None = True
    for source in _new_files_of_family(change, old_source.path):
        if not _has_exactly(source, as_it_was):
            continue
        old_data = change.before[source.path]
        if old_data is None or source.path == old_source.path:
            return False
        if old_data == UNFETCHED:
            answer = None
            continue
        was_there_before = _has_exactly(
            change.verifier.tree.parse(source.path, old_data), as_it_was
        )
        if not was_there_before:
            return False
    return answer


def _has_exactly(source: Source, cited: Citation) -> bool:
    fields = fingerprint.read(cited)
    if fields is None or not locate.could_hold(cited, fields, source.path, source.data):
        return False
    return locate.is_unchanged_in(source, cited, fields)


def _removed_the_target(change: Change, cited: Citation, why_no_fingerprint: str) -> bool | None:
    """Judge a missing citation that has no fingerprint, by whether its target existed."""
    old_files = _old_files_of_family(change, cited.path)
    old_data = old_files.get(cited.path)
    if old_data == UNFETCHED:
        return None
    if old_data is not None and _has_target(Source(cited.path, old_data), cited):
        return True
    if old_files and causes.is_lack_of_history(why_no_fingerprint):
        # It may have moved long ago, to one of the files that this change touches.
        return None
    return False


def _has_target(source: Source, cited: Citation) -> bool:
    if cited.symbol and source.syntax:
        return bool(names.matching(source, cited.symbol))
    if cited.lines:
        return cited.span[0] <= source.line_count
    return True


def _old_files_of_family(change: Change, cited_path: str) -> dict[str, bytes]:
    """Return the old content of the changed files in which the cited code could have been."""
    family = kinds.family(cited_path)
    old_files = {}
    for path, old_data in change.before.items():
        if old_data is not None and kinds.family(path) == family:
            old_files[path] = old_data
    return old_files


def _new_files_of_family(change: Change, old_path: str) -> list[Source]:
    """Return the new and edited files to which code from this one could have gone."""
    family = kinds.family(old_path)
    sources = []
    for path in change.before:
        if kinds.family(path) == family:
            source = change.verifier.tree.source(path)
            if source:
                sources.append(source)
    return sources


def _code_at(source: Source | None, place: Citation) -> list[str]:
    """Return the texts of the tokens that a citation covers."""
    if source is None:
        return []
    if place.lines:
        start, end = source.tokens_on_lines(place.span)
        return source.texts[start:end]
    if place.symbol:
        code = []
        for symbol in source.named(place.symbol):
            code += source.code_of(symbol)
        return code
    return source.texts
