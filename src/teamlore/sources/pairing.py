"""Pairs a source's statements with the records that they touch."""

import math
import re
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.index import fulltext, terms
from teamlore.sources import conflicts
from teamlore.sources.claims import Claim, Memory, TouchedClaim
from teamlore.sources.conflicts.sentence import SAME, Sentence
from teamlore.sources.keywords import keywords
from teamlore.sources.statements import Statement

_CHANGE = re.compile(
    r"(?i)\b(?:now|no longer|any ?more|instead|chang\w+|mov(?:ed|ing)|switch\w+|from now|decided"
    r"|agreed|new|replac\w+|took over)\b"
)
_NO_CHANGE = re.compile(
    r"(?i)\b(?:still|remains?|unchanged|as (?:usual|always|before|planned)|no change|stays?|same)\b"
)
# A statement is memory's own words if one claim makes up more than this share of it.
_QUOTED_SHARE = 0.6
# A heading of at most this many words may be the name of the person who speaks under it.
_NAME_WORDS = 2
# A statement that has fewer of the claim's keywords than this is quoted with the one before it.
_SELF_CONTAINED_KEYWORDS = 2
# These raise or lower a candidate's score, by how likely it is to hide a conflict.
_COMPARABLE_BONUS = 0.25
_CHANGE_BONUS = 0.1
_NO_CHANGE_FACTOR = 0.5
_ONLY_CONTEXT_FACTOR = 0.7


class Candidate(NamedTuple):
    """This is a claim, and a quote from the source that touches it.

    `conflict` is the kind of conflict, or None where only a reader can tell. `gist` is what the
    source says has changed, and is the same for any wording.
    """

    claim: Claim
    quote: str
    conflict: str | None
    score: float
    gist: str


class _LeastShares(NamedTuple):
    """A statement must cover this much of a claim to be paired with it, and to be judged."""

    to_pair: float
    to_judge: float


def is_known(db: sqlite3.Connection, name: str) -> bool:
    """Say whether a record has this name. Retired ones count, since the team has met the name."""
    phrase = " ".join(re.findall(r"[^\W_]+", terms.folded(name)))
    return bool(phrase and fulltext.has_phrase(db, phrase))


def best_candidates(memory: Memory, statements: Sequence[Statement]) -> list[Candidate]:
    """Return the best for each record: conflicts first, then those most likely to hide one."""
    least_shares = _least_shares(len(memory.claims))
    best: dict[str, Candidate] = {}
    previous = None
    for statement in statements:
        for candidate in _candidates(memory, statement, previous, least_shares):
            record_id = candidate.claim.record.id
            if record_id not in best or _priority(candidate) > _priority(best[record_id]):
                best[record_id] = candidate
        previous = statement
    return sorted(best.values(), key=_priority, reverse=True)


def _priority(candidate: Candidate) -> tuple[bool, float]:
    return candidate.conflict is not None, candidate.score


def _least_shares(claim_count: int) -> _LeastShares:
    """Ask more of a large store, since among many claims some share words with any sentence."""
    # This is 0 up to ten claims, and rises to 1 at ten thousand.
    crowding = min(1.0, math.log10(max(10, claim_count) / 10) / 3)
    return _LeastShares(to_pair=0.04 + 0.4 * crowding, to_judge=0.1 + 0.5 * crowding)


def _candidates(
    memory: Memory, statement: Statement, previous: Statement | None, least_shares: _LeastShares
) -> Iterator[Candidate]:
    if not statement.asserted:
        return
    asserted = Sentence("; ".join(statement.asserted), speaker=_speaker_of(statement))
    lead_in = _lead_in(statement, previous)
    context = keywords(lead_in)
    touched = memory.touched_by(asserted.keywords, context)
    # Memory's own words are no news, even where two records disagree.
    if _quotes_any(statement, touched):
        return
    for claim, share in touched:
        if share < least_shares.to_pair:
            continue
        verdict = None
        if share >= least_shares.to_judge:
            verdict = conflicts.between(claim.sentence, asserted, context)
        if verdict == SAME or (verdict is None and _only_rewords(claim.sentence, asserted)):
            continue
        quote = statement.text
        if _needs_context(claim.sentence, asserted, context):
            quote = f"{lead_in} {quote}"
        yield Candidate(
            claim=claim,
            quote=quote,
            conflict=verdict,
            score=_score(share, claim.sentence, asserted),
            gist=_gist(asserted, verdict),
        )


def _speaker_of(statement: Statement) -> str:
    if statement.speaker:
        return statement.speaker
    if len(statement.heading.split()) <= _NAME_WORDS:
        return statement.heading
    return ""


def _lead_in(statement: Statement, previous: Statement | None) -> str:
    """Return the sentence before, if this statement continues or answers it. Otherwise ""."""
    if previous is None:
        return ""
    if previous.passage_number == statement.passage_number or previous.text.endswith("?"):
        return previous.text
    return ""


def _quotes_any(statement: Statement, touched: list[TouchedClaim]) -> bool:
    whole = Sentence(statement.text).bare_text
    for claim, _share in touched:
        quoted = claim.sentence.bare_text
        if quoted in whole and len(quoted) > _QUOTED_SHARE * len(whole):
            return True
    return False


def _only_rewords(claim: Sentence, asserted: Sentence) -> bool:
    return asserted.keywords == keywords(claim.text) and not asserted.values


def _needs_context(claim: Sentence, asserted: Sentence, context: frozenset[str]) -> bool:
    """Say whether a reader needs the sentence before to see what the statement is about."""
    is_self_contained = len(asserted.keywords & claim.keywords) >= _SELF_CONTAINED_KEYWORDS
    return not is_self_contained and bool(context & claim.keywords)


def _score(share: float, claim: Sentence, asserted: Sentence) -> float:
    score = share
    if _are_comparable(claim, asserted):
        score += _COMPARABLE_BONUS
    if _CHANGE.search(asserted.text):
        score += _CHANGE_BONUS
    if _NO_CHANGE.search(asserted.text):
        score *= _NO_CHANGE_FACTOR
    if not asserted.keywords & claim.keywords:
        score *= _ONLY_CONTEXT_FACTOR
    return score


def _are_comparable(claim: Sentence, asserted: Sentence) -> bool:
    """Say whether both have a value of the same kind, or both name an owner."""
    claimed_kinds = {value.kind for value in claim.values}
    if any(value.kind in claimed_kinds for value in asserted.values):
        return True
    return bool(asserted.owners and claim.owners)


def _gist(asserted: Sentence, conflict: str | None) -> str:
    """Return the conflict and its new owners or values. A gap's stored key is a hash of this."""
    if conflict == "owner":
        details = sorted(asserted.owners)
    else:
        new_values = [value for value in asserted.values if not value.is_old]
        details = sorted({f"{value.kind} {value.amount}" for value in new_values})
    return " ".join([conflict or "", *details])
