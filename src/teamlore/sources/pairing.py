"""Pairs a source's statements with the records that they touch."""

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.index import fulltext, terms
from teamlore.index.close_reading import Reader
from teamlore.sources import by_meaning, conflicts, scoring
from teamlore.sources.claims import Claim, Memory
from teamlore.sources.conflicts.sentence import SAME, Sentence
from teamlore.sources.keywords import keywords
from teamlore.sources.nearness import Finder, Near
from teamlore.sources.remarks import Remark, remarks_in
from teamlore.sources.statements import Statement

# A statement is memory's own words if one claim makes up more than this share of it.
_QUOTED_SHARE = 0.6
# A statement that has fewer of the claim's keywords than this is quoted with the one before it.
_SELF_CONTAINED_KEYWORDS = 2
# One remark that touches several sentences must not crowd out the other remarks.
_REPEATED_QUOTE_FACTOR = 0.9
_MOST_PAIRS_OF_A_QUOTE = 4
# A statement must cover this share of a claim to be judged by the rules for drift.
_LEAST_SHARE_TO_JUDGE = 0.1
_MORE_SHARE_IF_CROWDED = 0.5
# A pair with a lower score than this is not worth a reader's time.
_LEAST_SCORE = 0.2
_MORE_SCORE_IF_CROWDED = 0.9
# After so many pairs, only those with a good score are added.
_FEW_PAIRS = 5
_GOOD_SCORE = 1.05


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


def is_known(db: sqlite3.Connection, name: str) -> bool:
    """Say whether a record has this name. Retired ones count, since the team has met the name."""
    phrase = " ".join(re.findall(r"[^\W_]+", terms.folded(name)))
    return bool(phrase and fulltext.has_phrase(db, phrase))


def conflicts_in(memory: Memory, statements: Sequence[Statement]) -> list[Candidate]:
    """Return the conflicts that the rules can tell."""
    candidates: list[Candidate] = []
    for remark in remarks_in(statements):
        candidates += _candidates(memory, remark, near=[])
    return candidates


def conflicts_and_pairs_in(
    memory: Memory, statements: Sequence[Statement], reader: Reader
) -> list[Candidate]:
    """Return those conflicts, and the pairs that may hide another."""
    remarks = list(remarks_in(statements))
    finder = Finder(memory.claims, [remark.words for remark in remarks])
    by_words = [finder.near(remark.words, remark.setting) for remark in remarks]
    near_each = by_meaning.refined(reader, memory, [remark.text for remark in remarks], by_words)
    candidates: list[Candidate] = []
    for remark, near in zip(remarks, near_each, strict=True):
        candidates += _candidates(memory, remark, near)
    return candidates


def best_of(candidates: list[Candidate]) -> list[Candidate]:
    """Return the best for each subject: conflicts first, then those most likely to hide one."""
    best: dict[tuple[str, str], Candidate] = {}
    earlier_by_quote: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in sorted(candidates, key=_priority, reverse=True):
        subject = _subject_of(candidate.claim)
        earlier = earlier_by_quote[candidate.quote]
        if subject in best or _adds_nothing(candidate, earlier):
            continue
        score = candidate.score * _REPEATED_QUOTE_FACTOR ** len(earlier)
        best[subject] = candidate._replace(score=score)
        earlier.append(candidate)
    ranked = sorted(best.values(), key=_priority, reverse=True)
    return ranked[:_FEW_PAIRS] + [later for later in ranked[_FEW_PAIRS:] if _is_good(later)]


def _is_good(candidate: Candidate) -> bool:
    return candidate.conflict is not None or candidate.score >= _GOOD_SCORE


def _adds_nothing(candidate: Candidate, earlier: list[Candidate]) -> bool:
    """Say whether the better candidates with the same quote are enough."""
    record_id = candidate.claim.record.id
    # A document may say one thing in several sentences, which is still one drift.
    if any(other.conflict and other.claim.record.id == record_id for other in earlier):
        return True
    if candidate.conflict:
        return False
    # Two documents may have the very same sentence.
    if any(other.claim.sentence.text == candidate.claim.sentence.text for other in earlier):
        return True
    return len(earlier) >= _MOST_PAIRS_OF_A_QUOTE


def _subject_of(claim: Claim) -> tuple[str, str]:
    """Return a short record's title, or the sentence itself in a document of many subjects."""
    return claim.record.id, claim.sentence.topic or claim.sentence.text


def _priority(candidate: Candidate) -> tuple[bool, float]:
    return candidate.conflict is not None, candidate.score


def _crowding(memory: Memory) -> float:
    """Return 0 for up to ten claims, rising to 1 at ten thousand.

    More is asked of a large store, since among many claims some share words with any sentence.
    """
    return min(1.0, math.log10(max(10, len(memory.claims)) / 10) / 3)


def _candidates(memory: Memory, remark: Remark, near: list[Near]) -> Iterator[Candidate]:
    """Yield the remark's conflicts, and then its pairs with the claims that it does not restate."""
    statement = remark.statement
    asserted = Sentence("; ".join(statement.asserted), speaker=remark.speaker)
    context = keywords(remark.lead_in)
    touched = []
    if statement.asserted:
        touched = memory.touched_by(asserted.keywords, context)
    # Memory's own words are no news, even where two records disagree.
    if _quotes_any(statement, [found.claim for found in touched]):
        return

    least_share = _LEAST_SHARE_TO_JUDGE + _MORE_SHARE_IF_CROWDED * _crowding(memory)
    restated: set[Sentence] = set()
    for claim, share, likeness in touched:
        verdict = None
        if share >= least_share:
            verdict = conflicts.between(claim.sentence, asserted, context)
        if verdict == SAME or (verdict is None and _only_rewords(claim.sentence, asserted)):
            restated.add(claim.sentence)
        elif verdict and claim.is_asserted:
            quote = _quote(remark, claim, asserted, context)
            yield Candidate(claim, quote, verdict, likeness, _gist(asserted, verdict))

    if not near or _quotes_any(statement, [found.claim for found in near]):
        return
    # The cues can be wrong about what is asserted, so all of the statement is paired.
    whole = Sentence(remark.text, speaker=remark.speaker)
    says_more = not whole.keywords <= asserted.keywords
    least_score = _LEAST_SCORE + _MORE_SCORE_IF_CROWDED * _crowding(memory)
    factor = scoring.of_remark(whole, is_asserted=bool(statement.asserted))
    for found in near:
        score = factor * scoring.of_pair(found, whole)
        if score >= least_score and (says_more or found.claim.sentence not in restated):
            quote = _quote(remark, found.claim, whole, context)
            yield Candidate(found.claim, quote, None, score, gist="")


def _quotes_any(statement: Statement, claims: list[Claim]) -> bool:
    whole = Sentence(statement.text).bare_text
    for claim in claims:
        quoted = claim.sentence.bare_text
        if quoted in whole and len(quoted) > _QUOTED_SHARE * len(whole):
            return True
    return False


def _only_rewords(claim: Sentence, asserted: Sentence) -> bool:
    return asserted.keywords == keywords(claim.text) and not asserted.values


def _quote(remark: Remark, claim: Claim, said: Sentence, context: frozenset[str]) -> str:
    """Return the statement, after the sentence before it if a reader needs that to follow."""
    is_self_contained = len(said.keywords & claim.sentence.keywords) >= _SELF_CONTAINED_KEYWORDS
    if not is_self_contained and context & claim.sentence.keywords:
        return f"{remark.lead_in} {remark.statement.text}"
    return remark.statement.text


def _gist(asserted: Sentence, conflict: str | None) -> str:
    """Return the conflict and its new owners or values. A gap's stored key is a hash of this."""
    if conflict == "owner":
        details = sorted(asserted.owners)
    else:
        new_values = [value for value in asserted.values if not value.is_old]
        details = sorted({f"{value.kind} {value.amount}" for value in new_values})
    return " ".join([conflict or "", *details])
