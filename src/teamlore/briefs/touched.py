"""Says whether an edit would change the very code that a record cites. In doubt, it would."""

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.hosts import edits
from teamlore.index.indexed import IndexedRecord
from teamlore.model import citation
from teamlore.model.citation import Citation
from teamlore.system import files
from teamlore.system.text import decode_loosely


def is_touched(
    checker: FreshnessChecker, record: IndexedRecord, steps_by_path: dict[str, list[edits.Step]]
) -> bool:
    """`steps_by_path` has each edited file, with no steps if the edit is not understood."""
    for cited, verdict in zip(record.cites, checker.verdicts(record), strict=True):
        if not verdict.now:
            # Nobody knows where the code is now, so any edit of its old file may concern it.
            if cited.path in steps_by_path:
                return True
            continue
        place = citation.parse(verdict.now)
        if place.path in steps_by_path and _changes(checker, place, steps_by_path[place.path]):
            return True
    return False


def _changes(checker: FreshnessChecker, place: Citation, steps: list[edits.Step]) -> bool:
    is_whole_file = not place.symbol and not place.lines
    if is_whole_file or not steps:
        return True
    before = decode_loosely(files.read_code(checker.project, place.path))
    after = edits.applied(before, steps)
    if after is None:
        return True
    if after.rstrip("\n") == before.rstrip("\n"):
        # A substitution may be meant for other files. Any other such edit has been misread.
        return any(step[0] != "substitute" for step in steps)
    if place.lines:
        return _changes_the_lines(place, before, after)
    if not checker.is_thorough:
        checker.note_that_a_parser_is_needed()
        return True
    return _changes_the_symbol(place, before, after)


def _changes_the_lines(place: Citation, before: str, after: str) -> bool:
    """Lines that have only moved up or down are unchanged."""
    first, last = place.span
    cited_lines = before.split("\n")[first - 1 : last]
    cited_text = "\n" + "\n".join(cited_lines) + "\n"
    return f"\n{after}\n".count(cited_text) < f"\n{before}\n".count(cited_text)


def _changes_the_symbol(place: Citation, before: str, after: str) -> bool:
    from teamlore.citations import code_diff
    from teamlore.citations.source import Source
    from teamlore.citations.tokens import bare_name

    old = Source(place.path, before.encode(errors="replace"))
    new = Source(place.path, after.encode(errors="replace"))
    if code_diff.excerpt(old, place) == code_diff.excerpt(new, place):
        return False
    # One of several edits may leave the file unparsable for a moment, so only its lines can tell.
    namesakes = old.named(place.symbol)
    if namesakes and new.syntax and new.syntax.is_broken_around(bare_name(place.symbol)):
        first, last = old.span_of(namesakes[0])
        return _changes_the_lines(Citation(place.path, lines=f"{first}-{last}"), before, after)
    return True
