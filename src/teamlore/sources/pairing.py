"""Pairs a source's statements with the records that they touch."""

import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.index import fulltext, query, terms
from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import prose
from teamlore.sources import conflicts, statements
from teamlore.sources.conflicts import SAME, Said
from teamlore.sources.statements import Statement
from teamlore.sources.wording import telling

_MOST_RECORDS = 2000
_RECORD_CHARACTERS = 4000
_COMMON = 150
_CANDIDATES = 4
_CHANGE = re.compile(
    r"(?i)\b(?:now|no longer|any ?more|instead|chang\w+|mov(?:ed|ing)|switch\w+|from now|decided|agreed|new"
    r"|replac\w+|took over)\b"
)
_UNCHANGED = re.compile(
    r"(?i)\b(?:still|remains?|unchanged|as (?:usual|always|before|planned)|no change|stays?|same)\b"
)


class Claim(NamedTuple):
    row: IndexedRecord
    said: Said


class Pair(NamedTuple):
    """`kind` is the conflict's, or None where only a reader can tell. `gist` is the same for any wording."""

    claim: Claim
    quote: str
    kind: str | None
    score: float
    gist: str


class Memory:
    """The live records, sentence by sentence. Of a very large store, those that share most with the source."""

    def __init__(self, db: sqlite3.Connection, found: Sequence[Statement]) -> None:
        self.db = db
        self.records = [(row, query.body(db, row)) for row in _rows(db, found)]
        self.claims = [
            Claim(row, said) for row, body in self.records for said in _claims(db, row, body)
        ]
        self.holders: dict[str, list[int]] = defaultdict(list)
        for number, claim in enumerate(self.claims):
            for word in claim.said.words:
                self.holders[word].append(number)
        self.weights = {
            word: math.log(1.5 + len(self.claims) / len(held))
            for word, held in self.holders.items()
        }
        self.sizes = [sum(self.weights[word] for word in claim.said.words) for claim in self.claims]

    def touched(
        self, words: frozenset[str], context: frozenset[str] = frozenset()
    ) -> list[tuple[Claim, float]]:
        """Best first, each with the share of its words' weight that these words hold."""
        shared: Counter[int] = Counter()
        for word in sorted(words | context):
            if len(held := self.holders.get(word, ())) <= _COMMON:
                for number in held:
                    shared[number] += 1
        scored = []
        for number, _ in shared.most_common(10 * _CANDIDATES):
            said = self.claims[number].said
            held_weight = sum(
                self.weights[word]
                * (1 if word in words else 0.4)
                * (1.3 if word in said.topic_words else 1)
                for word in sorted(said.words & (words | context))
            )
            # A claim of two words is easily covered by chance.
            scored.append(
                (
                    self.claims[number],
                    held_weight / (self.sizes[number] + math.log(2 + len(self.claims))),
                )
            )
        return sorted(scored, key=lambda pair: -pair[1])[:_CANDIDATES]

    def topic_of(self, row: IndexedRecord) -> str:
        tags = query.fields(self.db, row).get("tags")
        folder = row.id.rpartition(":")[2].rpartition("/")[0]
        return str(tags[0] if isinstance(tags, list) and tags else folder or row.type)


def is_known(db: sqlite3.Connection, name: str) -> bool:
    """Retired records count, since the team has met the name."""
    phrase = " ".join(re.findall(r"[^\W_]+", terms.folded(name)))
    return bool(phrase and fulltext.has_phrase(db, phrase))


def _rows(db: sqlite3.Connection, found: Sequence[Statement]) -> list[IndexedRecord]:
    if query.count_live(db) <= _MOST_RECORDS:
        return query.live(db)
    counts = Counter(word for statement in found for word in terms.words(statement.text))
    return fulltext.live_with_any(db, [word for word, _ in counts.most_common(300)], _MOST_RECORDS)


def _claims(db: sqlite3.Connection, row: IndexedRecord, body: str) -> Iterator[Said]:
    """Dated lines are history, and code and tables are no statements."""
    text = prose.OBSERVATION.sub("", prose.outside_fences(body[:_RECORD_CHARACTERS]))
    text = re.sub(
        r"(?m)^ *(?:[#|].*|<!--.*|(?:Why|Alternatives considered):.*)|\]\([^)\n]*\)|https?://\S+|[*`\[]",
        "",
        text,
    )
    blocks = re.split(
        r"\n\s*\n|\n *(?:[-+]|\d+\.) ",
        f"{query.fields(db, row).get('description') or ''}\n\n{text}",
    )
    title, found = (
        row.title,
        [one for block in blocks for one in statements.sentences(statements.cleaned(block))],
    )
    # A short title is a label. A longer one says something itself.
    found += [title] * (not found or len(title.split()) > 3)
    for sentence in dict.fromkeys(found):
        if len(telling(sentence)) > 1 or len(found) < 3:
            yield Said(
                sentence, title if len(found) < 8 else "", title if row.type == "person" else ""
            )


def pairs(memory: Memory, found: Sequence[Statement]) -> list[Pair]:
    """The best for each record: conflicts first, then those most likely to hide one."""
    best: dict[str, Pair] = {}
    # Among many claims some share a few words with any sentence.
    crowd = min(1.0, math.log10(max(10, len(memory.claims)) / 10) / 3)
    for before, statement in zip((None, *found), found, strict=False):
        if not statement.asserted:
            continue
        speaker = statement.speaker or statement.heading * (len(statement.heading.split()) <= 2)
        said = Said("; ".join(statement.asserted), speaker=speaker)
        follows = before and (before.passage == statement.passage or before.text.endswith("?"))
        context = telling(before.text) if before and follows else frozenset()
        touched, whole = memory.touched(said.words, context), Said(statement.text).letters
        # Memory's own words are no news, even where two records disagree.
        if any(
            claim.said.letters in whole and len(claim.said.letters) > 0.6 * len(whole)
            for claim, _ in touched
        ):
            continue
        for claim, share in touched:
            if share < 0.04 + 0.4 * crowd:
                continue
            kind = (
                conflicts.between(claim.said, said, context) if share >= 0.1 + 0.5 * crowd else None
            )
            is_same = kind == SAME or (
                said.words == telling(claim.said.text) and not kind and not said.values
            )
            is_alike = {v.kind for v in said.values} & {v.kind for v in claim.said.values} or (
                said.owners and claim.said.owners
            )
            score = share + 0.25 * bool(is_alike) + 0.1 * bool(_CHANGE.search(said.text))
            score *= 0.5 if _UNCHANGED.search(said.text) else 1
            score *= 1 if said.words & claim.said.words else 0.7
            is_short = (
                before and context & claim.said.words and len(said.words & claim.said.words) < 2
            )
            quote = f"{before.text} {statement.text}" if before and is_short else statement.text
            pair, rival = Pair(claim, quote, kind, score, _gist(said, kind)), best.get(claim.row.id)
            if not is_same and (not rival or (bool(kind), score) > (bool(rival.kind), rival.score)):
                best[claim.row.id] = pair
    return sorted(best.values(), key=lambda pair: (not pair.kind, -pair.score))


def _gist(said: Said, kind: str | None) -> str:
    amounts = {f"{value.kind} {value.amount}" for value in said.values if not value.is_old}
    return " ".join((kind or "", *sorted(said.owners if kind == "owner" else amounts)))
