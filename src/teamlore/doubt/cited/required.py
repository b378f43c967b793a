"""What a record's `require` says about a change: the record has named the code that matters."""

from functools import cached_property

from teamlore.citations.verify import Verifier
from teamlore.constraints import places
from teamlore.constraints.code import Code, Match
from teamlore.doubt.cited.pieces import Piece
from teamlore.doubt.evidence import Claim
from teamlore.model import citation as citations
from teamlore.model.citation import Citation

_ANY_TOKENS = "..."


class Required:
    """Looks for a record's required code in today's version of each place that it cites."""

    def __init__(self, verifier: Verifier, claim: Claim) -> None:
        self._verifier = verifier
        self._claim = claim

    def lost(self, cited: Citation, old: Piece | None) -> str | None:
        """Return a text that has left the place. Without the `old` code, one that no place has."""
        for text in self._claim.requires:
            if self._today[cited][text]:
                continue
            if old is None and not self._is_anywhere(text):
                return text
            if old is not None and matches_in(old, text):
                return text
        return None

    def untouched(self, cited: Citation, old: Piece) -> str | None:
        """Return a text that the place still has, if each holds and the change is elsewhere."""
        requires = self._claim.requires
        if not all(self._is_anywhere(text) for text in requires):
            return None
        here = [text for text in requires if self._today[cited][text]]
        for text in here:
            # What stands for the dots is part of the required code, and may be what has changed.
            if _ANY_TOKENS in text:
                statements = {match.statement for match in self._today[cited][text]}
                if any(match.statement not in statements for match in matches_in(old, text)):
                    return None
        return next(iter(here), None)

    def _is_anywhere(self, text: str) -> bool:
        return any(matches[text] for matches in self._today.values())

    @cached_property
    def _today(self) -> dict[Citation, dict[str, list[Match]]]:
        found = {}
        for cited in self._claim.cites:
            verdict = self._verifier.verdict(cited, self._claim.path)
            place = citations.parse(verdict.now) if verdict.now else cited
            code = Code(place.path, self._verifier.tree.content(place.path))
            found[cited] = {
                text: places.matches(code, place, text) or [] for text in self._claim.requires
            }
        return found


def matches_in(piece: Piece, text: str) -> list[Match]:
    if not piece.tokens:
        return []
    first, last = piece.line_of(0), piece.line_of(-1)
    code = Code(piece.source.path, piece.source.text.encode())
    return [match for match in code.matches(text) if first <= match.line <= last]
