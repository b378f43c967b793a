"""Records that say the same. The fix merges two if nothing is lost; otherwise `tidy` asks."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.index import graph, likeness
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.lookup import resolve
from teamlore.model import messages
from teamlore.model.messages import Message
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.repeats import merge_losses
from teamlore.upkeep import diagnosis, keys
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_MOST_OTHERS_NAMED = 4
_STATEMENT_CHARACTERS = 160
# Lengths are compared in steps of 15%, so that a few more words do not decide which record stays.
_LENGTH_STEP = 1.15
# This is added to each length, which evens out the very short texts.
_LENGTH_PADDING = 8


def find(scope: Scope) -> Iterator[Diagnosis]:
    if not any(scope.records()):
        return  # This spares a check of other files the cost of the comparison.
    for finding in _among_all_records(scope):
        if scope.includes_any_record(finding.record or "", *finding.related):
            yield finding


def _among_all_records(scope: Scope) -> Iterator[Diagnosis]:
    settled: set[frozenset[str]] = set()
    for pair in _clear_pairs(scope):
        weaker, stronger = sorted(pair, key=lambda record: _claim_to_stay(scope, record))
        if _may_be_merged(scope, weaker, stronger):
            settled.add(frozenset([weaker.id, stronger.id]))
            yield from _judge_pair(scope, weaker, stronger)
    yield from _overlaps(scope, settled)


def _clear_pairs(scope: Scope) -> Iterator[tuple[IndexedRecord, IndexedRecord]]:
    """Yield each two records that say the same as each other, and as no third."""
    same_as = {}
    for record_id, matches in scope.comparison.alike.items():
        same_as[record_id] = [
            other_id for other_id, match in matches.items() if match.kind == likeness.SAME
        ]
    for record_id, other_ids in same_as.items():
        if len(other_ids) != 1:
            continue
        other_id = other_ids[0]
        if same_as[other_id] == [record_id] and record_id < other_id:
            yield scope.live[record_id], scope.live[other_id]


class _Claim(NamedTuple):
    """A record's reasons to stay, weightiest first. The longer one stays, so that least is lost."""

    length: int
    frequency: int
    is_approved: bool
    inbound_links: int
    age: int
    record_id: str


def _claim_to_stay(scope: Scope, record: IndexedRecord) -> _Claim:
    runs = scope.comparison.size(record.id).runs
    day = record.date or "9999-99-99"
    return _Claim(
        length=round(math.log(runs + _LENGTH_PADDING, _LENGTH_STEP)),
        frequency=record.frequency,
        is_approved=record.is_approved,
        inbound_links=len(graph.links_to(scope.db, record)),
        age=-int(day.replace("-", "")),
        record_id=record.id,
    )


def _may_be_merged(scope: Scope, first: IndexedRecord, second: IndexedRecord) -> bool:
    if not scope.can_change(first) or not scope.can_change(second):
        return False
    # Otherwise a merge would take a record from teammates, or publish a private one.
    return (first.path in scope.ignored) == (second.path in scope.ignored)


def _judge_pair(
    scope: Scope, weaker: IndexedRecord, stronger: IndexedRecord
) -> Iterator[Diagnosis]:
    share = scope.comparison.alike[weaker.id][stronger.id].share
    weaker_goes = _duplicate(scope, weaker, stronger, share)
    if _loses_nothing(scope, weaker, stronger):
        yield weaker_goes
    elif keys.is_answered(scope, weaker_goes):
        return  # A person has said that both stay.
    elif _loses_nothing(scope, stronger, weaker):
        yield _duplicate(scope, stronger, weaker, share)
    else:
        yield _near_duplicate(scope, weaker, stronger, share)


def _loses_nothing(scope: Scope, merged: IndexedRecord, kept: IndexedRecord) -> bool:
    def judge() -> bool:
        return merge_losses.loses_nothing(scope.project, scope.db, merged, kept)

    inputs = []
    for record in (merged, kept):
        # Its standing also depends on other records, and on the date.
        standing = f"{record.status} {record.review} {record.is_in_force}"
        inputs += [scope.memo.key_of(record), standing]
    return scope.memo.recall("loses nothing", inputs, judge)


def _first_lost_statement(scope: Scope, merged: IndexedRecord, kept: IndexedRecord) -> str:
    """Quote the first statement that the kept record lacks, or return "". Both can be changed."""

    def quote() -> str:
        statements = merge_losses.lost_statements(scope.project, scope.db, merged, kept)
        if not statements:
            return ""
        return quoted(statements[0], _STATEMENT_CHARACTERS)

    inputs = [scope.memo.key_of(merged), scope.memo.key_of(kept)]
    return scope.memo.recall("first lost statement", inputs, quote)


def _duplicate(
    scope: Scope, repeat: IndexedRecord, owner: IndexedRecord, share: float
) -> Diagnosis:
    message = Message(
        "It repeats {title} ({record}): they share {share:.0%} of their words.",
        title=scope.quoted_title(owner),
        record=owner.id,
        share=share,
    )
    return diagnosis.of_record(
        repeat, "duplicate", message, fix="merge", related=(owner.id,), weight=share
    )


def _near_duplicate(
    scope: Scope, record: IndexedRecord, other: IndexedRecord, share: float
) -> Diagnosis:
    sentences = [
        Message("It nearly repeats {record}.", record=other.id),
        _what_only_it_says(scope, record, other),
        _what_only_it_says(scope, other, record),
        Message("If one of them is enough: teamlore retire ID --into OWNER"),
    ]
    message = messages.joined(sentences)
    return diagnosis.of_record(
        record, "possible-duplicate", message, related=(other.id,), weight=share
    )


def _what_only_it_says(scope: Scope, record: IndexedRecord, other: IndexedRecord) -> str:
    """Return a sentence that quotes the first statement that the other record lacks, or ""."""
    statement = _first_lost_statement(scope, record, other)
    if not statement:
        return ""
    return Message("Only {record} says: {statement}.", record=record.id, statement=statement)


def _overlaps(scope: Scope, settled: set[frozenset[str]]) -> Iterator[Diagnosis]:
    """Ask once about each group of like records, leaving out the pairs that are settled."""
    comparison = scope.comparison

    def length(record_id: str) -> tuple[int, str]:
        return comparison.size(record_id).words, record_id

    # The shortest asks first: it is the one that the others may own.
    for record_id in sorted(comparison.alike, key=length):
        matches = comparison.alike[record_id]
        unsettled = [other for other in matches if frozenset([record_id, other]) not in settled]
        if not unsettled:
            continue
        unsettled.sort(key=lambda other: (-matches[other].share, other))
        other_ids = unsettled[:_MOST_OTHERS_NAMED]
        for pair in itertools.combinations([record_id, *other_ids], 2):
            settled.add(frozenset(pair))

        message = Message(
            "Which record owns this lesson: this one, or {records}?"
            " Merge with: teamlore retire ID --into OWNER",
            records=" or ".join(other_ids),
        )
        yield diagnosis.of_record(
            scope.live[record_id],
            "possible-duplicate",
            message,
            related=tuple(other_ids),
            weight=matches[other_ids[0]].share,
        )


def merge_into_owner(scope: Scope, staged: StagedFiles, finding: Diagnosis) -> Plan:
    from teamlore.proposals import merge  # `check` starts sooner without it.

    repeat = resolve.one(scope.project, scope.db, finding.record or "")
    owner = resolve.one(scope.project, scope.db, finding.related[0])
    reason = Message(
        "{record} says nothing that this one does not, so this one takes it over.", record=repeat.id
    )
    return merge.plan_merge(scope.project, scope.db, repeat, owner, reason)


KINDS = [
    Kind("duplicate", Message("says the same as another"), plan_one=merge_into_owner),
    Kind("possible-duplicate", Message("overlaps with others"), is_question=True),
]
