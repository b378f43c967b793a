"""Compares a source's statements with memory: what conflicts, what may, and what is new."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from teamlore.index.close_reading import Reader
from teamlore.model.gap import Gap, key_for
from teamlore.model.messages import Message
from teamlore.sources import pairing
from teamlore.sources.claims import Memory
from teamlore.sources.keywords import keywords
from teamlore.sources.statements import Statement
from teamlore.system.project import Project

# A gap's note quotes at most this much.
QUOTE_CHARACTERS = 200
# A statement is news if it has this many keywords, and covers no claim by this share.
_LEAST_NEWS_KEYWORDS = 3
_KNOWN_SHARE = 0.6
_WHY_CRITICAL = {
    "number": Message("a changed number"),
    "date": Message("a changed date"),
    "version": Message("a changed version"),
    "owner": Message("a changed owner"),
    "negation": Message("a negation"),
    "reversal": Message("a reversal"),
}


@dataclass(frozen=True)
class Pair:
    """This is a record's sentence, `claim`, beside the source's, `quote`.

    Only drift has a `kind`, and a `key` in the queue.
    """

    record: str
    title: str
    claim: str
    quote: str
    source: str
    kind: str | None
    key: str | None


class Comparison(NamedTuple):
    """`drift` has the conflicts. `to_compare` has the other pairs, for the agent to judge."""

    drift: list[Pair]
    to_compare: list[Pair]


def compare(
    project: Project,
    memory: Memory,
    statements: Sequence[Statement],
    source: str,
    path: str,
    with_pairs: bool = False,
) -> Comparison:
    """Find the drift, and if asked the pairs to compare. No record is paired with itself."""
    if with_pairs:
        candidates = pairing.conflicts_and_pairs_in(memory, statements, Reader(project))
    else:
        candidates = pairing.conflicts_in(memory, statements)
    shown = []
    for candidate in candidates:
        record = candidate.claim.record
        if record.path == path:
            continue
        if record.is_approved or not project.settings.only_approved:
            shown.append(candidate)

    comparison = Comparison(drift=[], to_compare=[])
    for candidate in pairing.best_of(shown):
        if candidate.conflict:
            comparison.drift.append(_pair(candidate, source))
        else:
            comparison.to_compare.append(_pair(candidate, source))
    return comparison


def _pair(candidate: pairing.Candidate, source: str) -> Pair:
    record = candidate.claim.record
    sentence = candidate.claim.sentence
    key = None
    if candidate.conflict:
        key = key_for(f"{sentence.text} {candidate.gist}", record.id)
    return Pair(
        record=record.id,
        title=record.title,
        claim=sentence.text,
        quote=candidate.quote,
        source=source,
        kind=candidate.conflict,
        key=key,
    )


def describe_news(memory: Memory, statements: Sequence[Statement], drift: list[Pair]) -> Message:
    """Return a note that quotes the first conflict, or else the first thing that memory lacks."""
    if drift:
        return Message(
            "It conflicts with {record}: “{quote}”",
            record=drift[0].record,
            quote=drift[0].quote[:QUOTE_CHARACTERS],
        )
    for statement in statements:
        if is_news(memory, statement):
            return Message("New to memory: “{text}”", text=statement.text[:QUOTE_CHARACTERS])
    return Message("It says nothing new.")


def is_news(memory: Memory, statement: Statement) -> bool:
    """Say whether the statement asserts something that no claim covers."""
    words = keywords(statement.text)
    if not statement.asserted or len(words) < _LEAST_NEWS_KEYWORDS:
        return False
    return all(touched.share < _KNOWN_SHARE for touched in memory.touched_by(words))


def gap_for(pair: Pair) -> Gap:
    """Return the queue's entry for a pair that conflicts."""
    assert pair.key and pair.kind
    claim = pair.claim[:QUOTE_CHARACTERS]
    return Gap(
        key=pair.key,
        kind="drift",
        text=pair.quote,
        status="drift",
        rank="critical",
        why=_WHY_CRITICAL[pair.kind],
        note=Message("{record} says: “{claim}”", record=pair.record, claim=claim),
        sources=[pair.source],
        record=pair.record,
    )
