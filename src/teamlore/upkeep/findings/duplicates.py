"""Records that say the same, or the opposite. Only those that share a rare feature are ever compared."""

import functools
import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from teamlore.index import graph, likeness, query
from teamlore.index.indexed import IndexedRecord
from teamlore.index.likeness import Text
from teamlore.model.messages import Message
from teamlore.model.record import originals
from teamlore.proposals.repeats import merge_losses
from teamlore.upkeep.keys import is_answered
from teamlore.upkeep.notice import Notice, about, quoted
from teamlore.upkeep.scope import Scope

_RUNS = 24
_RARE_WORDS = 4
# More records than this with one feature are compared only with their neighbours.
_CROWD = 8
_MOST_COMPARED = 4
_SHOWN = 4
_STATEMENT_CHARACTERS = 160


def findings(scope: Scope) -> Iterator[Notice]:
    if not any(scope.rows()):
        return iter(())

    @functools.lru_cache(maxsize=512)
    def text(name: str) -> Text:
        return likeness.of_row(scope.db, scope.live[name])

    def lineage(name: str) -> set[str]:
        fields: dict[str, Any] = query.fields(scope.db, scope.live[name])
        return {name, *originals(fields["sources"])}

    declared = {
        (link.source.id, link.target_id)
        for link in graph.links_with_relation(scope.db, "contradicts")
        if link.target_id
    }
    opposed = {
        (min(pair), max(pair))
        for pair in declared
        if pair[0] != pair[1] and set(pair) <= scope.live.keys()
    }
    matches: defaultdict[str, dict[str, tuple[str, float]]] = defaultdict(dict)
    for one, other in _candidates({name: _features(text(name)) for name in scope.live}):
        verdict = likeness.compared(text(one), text(other))
        if not verdict or (one, other) in opposed or lineage(one) & lineage(other):
            continue
        if (
            "person" in (scope.live[one].type, scope.live[other].type)
            and text(one).title != text(other).title
        ):
            continue
        if verdict[0] != likeness.OPPOSED:
            matches[one][other] = matches[other][one] = verdict
        elif not {scope.live[one].type, scope.live[other].type} & {"todo", "person"}:
            opposed.add((one, other))
    notices = [
        *(_contradiction(scope, *pair) for pair in sorted(opposed)),
        *_duplicates(scope, matches, text),
    ]
    return (
        n
        for n in notices
        if any(scope.includes(scope.live[name].path) for name in (n.record or "", *n.related))
    )


def _features(text: Text) -> tuple[list[int], frozenset[int], int]:
    """Its smallest runs, which two like texts share; the words of its head; and its whole title."""
    head = text.words if len(text.words) <= 40 else text.title | text.gist
    return heapq.nsmallest(_RUNS, text.runs), head, hash(text.title)


def _candidates(
    features: dict[str, tuple[list[int], frozenset[int], int]],
) -> list[tuple[str, str]]:
    frequency = Counter(word for _, head, _ in features.values() for word in head)
    holders: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for name, (runs, head, title) in features.items():
        # A word that nobody else has can bring no two together.
        rare = heapq.nsmallest(
            _RARE_WORDS, (word for word in head if frequency[word] > 1), lambda w: (frequency[w], w)
        )
        for feature in (*((1, run) for run in runs), *((1, word) for word in rare), (3, title)):
            holders[feature].append(name)
    shared: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (weight, _), names in holders.items():
        for one, other in (
            itertools.combinations(names, 2) if len(names) <= _CROWD else itertools.pairwise(names)
        ):
            shared[one][other] += weight
    return [
        (one, other)
        for one, others in shared.items()
        for other, count in others.most_common(_MOST_COMPARED)
        if one != other
        and count >= min(3, 1 + min(len(features[one][0]), len(features[other][0])) // 8)
    ]


def _contradiction(scope: Scope, one: str, other: str) -> Notice:
    older, newer = sorted(
        (scope.live[one], scope.live[other]), key=lambda row: (row.last_seen or "", row.id)
    )
    message = Message(
        "It seems to contradict {title} ({record}, {date}). If that one is right:"
        " teamlore edit {record} --supersedes {other_record}",
        title=quoted(newer.title),
        record=newer.id,
        date=newer.date or "undated",
        other_record=older.id,
    )
    return about(older, "contradiction", message, related=(newer.id,))


def _duplicates(
    scope: Scope, matches: dict[str, dict[str, tuple[str, float]]], text: Callable[[str], Text]
) -> Iterator[Notice]:
    """A match is clear where each of two is the other's only one."""
    same = {
        name: [other for other, (kind, _) in found.items() if kind == likeness.SAME]
        for name, found in matches.items()
    }
    settled: set[frozenset[str]] = set()
    for name, (other, *rest) in ((name, found) for name, found in same.items() if found):
        if rest or same[other] != [name] or name > other:
            continue
        weaker, stronger = sorted(
            (scope.live[name], scope.live[other]), key=lambda row: _claim(scope, row, text(row.id))
        )
        if not (scope.can_change(weaker) and scope.can_change(stronger)):
            continue
        if (weaker.path in scope.ignored) != (stronger.path in scope.ignored):
            continue  # A merge would take a record from teammates, or publish a private one.
        share = matches[name][other][1]
        if merge_losses.loses_nothing(scope.project, scope.db, weaker, stronger):
            yield _duplicate(weaker, stronger, share)
        elif is_answered(scope, _duplicate(weaker, stronger, share)):
            pass  # A person has said that both stay.
        elif merge_losses.loses_nothing(scope.project, scope.db, stronger, weaker):
            yield _duplicate(stronger, weaker, share)
        else:
            yield _near_duplicate(scope, weaker, stronger, share)
        settled.add(frozenset((name, other)))
    # The shortest asks first: it is the one that the others may own.
    for name in sorted(matches, key=lambda name: (len(text(name).words), name)):
        open_ = [other for other in matches[name] if frozenset((name, other)) not in settled]
        if open_ := sorted(open_, key=lambda other: (-matches[name][other][1], other))[:_SHOWN]:
            settled.update(map(frozenset, itertools.combinations((name, *open_), 2)))
            message = Message(
                "Which record owns this lesson: this one, or {open}? Merge with: teamlore retire ID --into OWNER",
                open=" or ".join(open_),
            )
            yield about(
                scope.live[name],
                "possible-duplicate",
                message,
                related=tuple(open_),
                weight=matches[name][open_[0]][1],
            )


def _duplicate(other: IndexedRecord, owner: IndexedRecord, share: float) -> Notice:
    message = Message(
        "It repeats {title} ({record}): they share {share:.0%} of their words.",
        title=quoted(owner.title),
        record=owner.id,
        share=share,
    )
    return about(other, "duplicate", message, "merge", related=(owner.id,), weight=share)


def _near_duplicate(scope: Scope, one: IndexedRecord, other: IndexedRecord, share: float) -> Notice:
    message = Message("It nearly repeats {record}.", record=other.id)
    for first, second in ((one, other), (other, one)):
        if lost := merge_losses.lost_statements(scope.project, scope.db, first, second):
            message += " " + Message(
                "Only {record} says: {lost}.",
                record=first.id,
                lost=quoted(lost[0], _STATEMENT_CHARACTERS),
            )
    message += " " + Message("If one of them is enough: teamlore retire ID --into OWNER")
    return about(one, "possible-duplicate", message, related=(other.id,), weight=share)


def _claim(scope: Scope, row: IndexedRecord, text: Text) -> tuple[int, int, bool, int, int, str]:
    """The stronger claim stays: first the one that says clearly more, so that least is lost."""
    size = round(math.log(len(text.runs) + 8, 1.15))
    age = -int((row.date or "9999-99-99").replace("-", ""))
    return (
        size,
        row.frequency,
        row.review == "approved",
        len(graph.links_to(scope.db, row)),
        age,
        row.id,
    )
