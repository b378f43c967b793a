"""Pairs a source's statements with the records that they touch."""

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.index import fulltext, terms
from teamlore.sources import conflicts, scoring
from teamlore.sources.claims import Claim, Memory, TouchedClaim
from teamlore.sources.conflicts.sentence import SAME, Sentence
from teamlore.sources.keywords import keywords
from teamlore.sources.statements import Statement

# A statement is memory's own words if one claim makes up more than this share of it.
_QUOTED_SHARE = 0.6
# A heading of at most this many words may be the name of the person who speaks under it.
_NAME_WORDS = 2
# A statement that has fewer of the claim's keywords than this is quoted with the one before it.
_SELF_CONTAINED_KEYWORDS = 2
# One remark that touches several sentences must not crowd out the other remarks.
_REPEATED_QUOTE_FACTOR = 0.8
_MOST_PAIRS_OF_A_QUOTE = 4
_URL = re.compile(r"\(?https?://\S+")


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
    """Return the best for each subject: conflicts first, then those most likely to hide one."""
    least_shares = _least_shares(len(memory.claims))
    candidates: list[Candidate] = []
    previous = None
    for statement in statements:
        candidates += _candidates(memory, statement, previous, least_shares)
        previous = statement
    candidates.sort(key=_priority, reverse=True)

    best: dict[tuple[str, str], Candidate] = {}
    earlier_by_quote: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        subject = _subject_of(candidate.claim)
        earlier = earlier_by_quote[candidate.quote]
        if subject in best or _adds_nothing(candidate, earlier):
            continue
        if not candidate.claim.sentence.topic:
            score = candidate.score * _REPEATED_QUOTE_FACTOR ** len(earlier)
            candidate = candidate._replace(score=score)
        best[subject] = candidate
        earlier.append(candidate)
    return sorted(best.values(), key=_priority, reverse=True)


def _adds_nothing(candidate: Candidate, earlier: list[Candidate]) -> bool:
    """Say whether the better candidates with the same quote are enough."""
    record_id = candidate.claim.record.id
    # A document may say one thing in several sentences, which is still one drift.
    if any(other.conflict and other.claim.record.id == record_id for other in earlier):
        return True
    return len(earlier) >= _MOST_PAIRS_OF_A_QUOTE and not candidate.conflict


def _subject_of(claim: Claim) -> tuple[str, str]:
    """Return a short record's title, or the sentence itself in a document of many subjects."""
    return claim.record.id, claim.sentence.topic or claim.sentence.text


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
    lead_in = _lead_in(statement, previous)
    context = keywords(lead_in)
    for said, is_asserted in _parts_to_pair(statement):
        touched = memory.touched_by(said.keywords, context)
        # Memory's own words are no news, even where two records disagree.
        if _quotes_any(statement, touched):
            return
        for claim, share, likeness in touched:
            score = scoring.score(likeness, claim.sentence, said, is_asserted)
            if max(likeness, score) < least_shares.to_pair:
                continue
            verdict = None
            if share >= least_shares.to_judge:
                verdict = conflicts.between(claim.sentence, said, context)
            if verdict == SAME or (verdict is None and _only_rewords(claim.sentence, said)):
                continue
            if not is_asserted or not claim.is_asserted:
                verdict = None
            quote = statement.text
            if _needs_context(claim.sentence, said, context):
                quote = f"{lead_in} {quote}"
            yield Candidate(claim, quote, verdict, score, gist=_gist(said, verdict))


def _parts_to_pair(statement: Statement) -> Iterator[tuple[Sentence, bool]]:
    """Yield what the statement asserts, and then all of it, each with whether it is asserted.

    The cues can be wrong about what is asserted, so the whole may still be a pair to compare.
    """
    if statement.role != "content" or statement.text.endswith("?"):
        return
    speaker = _speaker_of(statement)
    asserted = Sentence("; ".join(statement.asserted), speaker=speaker)
    if statement.asserted:
        yield asserted, True
    whole = Sentence(_URL.sub("", statement.text), speaker=speaker)
    if not whole.keywords <= asserted.keywords:
        yield whole, False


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
    for candidate in touched:
        quoted = candidate.claim.sentence.bare_text
        if quoted in whole and len(quoted) > _QUOTED_SHARE * len(whole):
            return True
    return False


def _only_rewords(claim: Sentence, asserted: Sentence) -> bool:
    return asserted.keywords == keywords(claim.text) and not asserted.values


def _needs_context(claim: Sentence, asserted: Sentence, context: frozenset[str]) -> bool:
    """Say whether a reader needs the sentence before to see what the statement is about."""
    is_self_contained = len(asserted.keywords & claim.keywords) >= _SELF_CONTAINED_KEYWORDS
    return not is_self_contained and bool(context & claim.keywords)


def _gist(asserted: Sentence, conflict: str | None) -> str:
    """Return the conflict and its new owners or values. A gap's stored key is a hash of this."""
    if conflict == "owner":
        details = sorted(asserted.owners)
    else:
        new_values = [value for value in asserted.values if not value.is_old]
        details = sorted({f"{value.kind} {value.amount}" for value in new_values})
    return " ".join([conflict or "", *details])
