"""What memory claims, sentence by sentence, and which of those claims a statement touches."""

import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from teamlore.index import fulltext, query, terms
from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import prose
from teamlore.sources.conflicts.sentence import NEGATION, Sentence
from teamlore.sources.keywords import keywords
from teamlore.sources.statements import Statement, clean, split_sentences

# Of a larger store, only the records that best match the source's commonest words are compared.
_MOST_RECORDS = 2000
_MOST_SEARCH_WORDS = 300
# The records share this much text to take claims from, but each may give at least that much.
_CHARACTERS_OF_ALL_BODIES = 2_000_000
_LEAST_BODY_CHARACTERS = 4000
# A keyword that more claims have than this is too common to find one by.
_COMMON_KEYWORD_CLAIMS = 150
# The claims that share most keywords with a statement are scored, and the best are returned.
_CLAIMS_SCORED = 40
_CLAIMS_RETURNED = 10
# A keyword counts less if it is only in the statement's context, and more if it is in the title.
_CONTEXT_FACTOR = 0.4
_TITLE_FACTOR = 1.3
_UNKNOWN_FACTOR = 0.5
# A title of at most this many words is a label. A longer one says something itself.
_LABEL_WORDS = 3
# In a record of fewer sentences than this, even a sentence with one keyword is a claim.
_TINY_RECORD_SENTENCES = 3
# In a record of fewer sentences than this, each is taken to be about the title.
_FOCUSED_RECORD_SENTENCES = 8
# In a longer record, a line with fewer keywords than this may be only an item of a list.
_LEAST_KEYWORDS = 3

_NO_PART_OF_A_CLAIM = re.compile(
    r"(?m)^ *(?:#.*|<!--.*|\[[^\]\n]+\]: .*)"  # a heading, a comment or a link's definition
    r"|^ *(?:Why|Alternatives considered):.*"
    r"|\]\([^)\n]*\)|https?://\S+"  # a link's target
    r"|\]\[[^\]\n]*\]"  # a link's reference
    r"|[*`\[\]]"
)
# A link that stands for itself is named by its last part: "api" for <https://example.com/api>.
_BARE_LINK = re.compile(r"<https?://[^\s<>]*/([^\s<>/]+)/?>")
_STAR_BULLET = re.compile(r"(?m)^ *\* ")
_HEADING = re.compile(r"(?m)^ *#+ +(.*)")
# For example: "Budget: $500".
_LABELLED_VALUE = re.compile(r"[^|:]+: \W?\d")
_TABLE_ROW = re.compile(r"(?m)^ *\|.*")
# A sentence that ends so only leads up to others, asks something, or is a table's row.
_STATES_NOTHING = (":", "?", "|")
_PARAGRAPH_OR_BULLET_START = re.compile(r"\n\s*\n|\n *(?:[-+]|\d+\.) ")


class Claim(NamedTuple):
    """This is a sentence of a record. Only that of a long record has a `heading`."""

    record: IndexedRecord
    sentence: Sentence
    heading: str = ""
    is_a_bare_value: bool = False

    @property
    def is_asserted(self) -> bool:
        return not self.sentence.text.endswith(_STATES_NOTHING)


class TouchedClaim(NamedTuple):
    """`share` is how much of the weight of the claim's keywords a statement has.

    `likeness` is the same for a short record. For a sentence of a long one, it tells more by how
    much of the statement the claim has, since a remark is often about one part of a long rule.
    """

    claim: Claim
    share: float
    likeness: float


class Memory:
    """This holds the live records and their claims, for comparison with one source."""

    def __init__(self, db: sqlite3.Connection, statements: Sequence[Statement]) -> None:
        self.db = db
        self.records_with_bodies = [
            (record, query.body(db, record)) for record in _records_to_compare(db, statements)
        ]
        self.claims: list[Claim] = []
        fair_share = _CHARACTERS_OF_ALL_BODIES // max(1, len(self.records_with_bodies))
        body_characters = max(_LEAST_BODY_CHARACTERS, fair_share)
        for record, body in self.records_with_bodies:
            self.claims += _claims_of(db, record, body[:body_characters])

        self._claim_numbers: dict[str, list[int]] = defaultdict(list)
        for number, claim in enumerate(self.claims):
            for keyword in claim.sentence.keywords:
                self._claim_numbers[keyword].append(number)
        # The rarer a keyword is, the more it weighs.
        self._weights = {
            keyword: math.log(1.5 + len(self.claims) / len(numbers))
            for keyword, numbers in self._claim_numbers.items()
        }
        self._rare_weight = math.log(2 + len(self.claims))
        self._full_weights = [self._full_weight(claim.sentence.keywords) for claim in self.claims]

    def _full_weight(self, words: frozenset[str]) -> float:
        # A word that memory lacks may only be another way to say one that it has.
        unknown_weight = _UNKNOWN_FACTOR * self._rare_weight
        weight = sum(self._weights.get(keyword, unknown_weight) for keyword in sorted(words))
        # Two words are easily covered by chance, so each sentence gets about a rare word more.
        return weight + self._rare_weight

    def touched_by(
        self, words: frozenset[str], context: frozenset[str] = frozenset()
    ) -> list[TouchedClaim]:
        """Return the few claims that these keywords, and those around them, cover best."""
        shared_counts: Counter[int] = Counter()
        for keyword in sorted(words | context):
            numbers = self._claim_numbers.get(keyword, [])
            if len(numbers) <= _COMMON_KEYWORD_CLAIMS:
                shared_counts.update(numbers)
        own_weight = self._full_weight(words)
        touched = []
        for number, _count in shared_counts.most_common(_CLAIMS_SCORED):
            claim = self.claims[number]
            weight = self._covered_weight(claim.sentence, words, context)
            share = weight / self._full_weights[number]
            likeness = share
            if not claim.sentence.topic:
                own_share = weight / own_weight
                likeness = (share * own_share * own_share) ** (1 / 3)
            touched.append(TouchedClaim(claim, share, likeness))
        touched.sort(key=lambda candidate: candidate.likeness, reverse=True)
        return touched[:_CLAIMS_RETURNED]

    def _covered_weight(
        self, sentence: Sentence, words: frozenset[str], context: frozenset[str]
    ) -> float:
        total = 0.0
        for keyword in sorted(sentence.keywords & (words | context)):
            weight = self._weights[keyword]
            if keyword not in words:
                weight *= _CONTEXT_FACTOR
            if keyword in sentence.topic_keywords:
                weight *= _TITLE_FACTOR
            total += weight
        return total

    def topic_of(self, record: IndexedRecord) -> str:
        """Return the record's first tag, or else its folder, or else its type."""
        tags = query.fields_of(self.db, record).tags
        if tags:
            return tags[0]
        id_within_shelf = record.id.rpartition(":")[2]
        folder = id_within_shelf.rpartition("/")[0]
        return folder or record.type


def _records_to_compare(
    db: sqlite3.Connection, statements: Sequence[Statement]
) -> list[IndexedRecord]:
    if query.count_live(db) <= _MOST_RECORDS:
        return query.live(db)
    counts: Counter[str] = Counter()
    for statement in statements:
        counts.update(terms.words(statement.text))
    commonest = [word for word, _count in counts.most_common(_MOST_SEARCH_WORDS)]
    return fulltext.live_with_any(db, commonest, _MOST_RECORDS)


def _claims_of(db: sqlite3.Connection, record: IndexedRecord, body: str) -> list[Claim]:
    """Return a claim for each sentence that says enough, and for a title that is no mere label."""
    description = query.fields_of(db, record).description
    texts = _sentences_of(f"{description}\n\n{_prose_of(body)}")
    title_is_a_claim = not texts or len(record.title.split()) > _LABEL_WORDS
    if title_is_a_claim:
        texts.append(record.title)
    # A description is often the body's first sentence, which must not count twice.
    texts = list(dict.fromkeys(texts))
    topic = ""
    if len(texts) < _FOCUSED_RECORD_SENTENCES:
        topic = record.title
    speaker = ""
    if record.type == "person":
        speaker = record.title
    if not topic:
        return _of_document(record, texts, body, speaker)
    claims = []
    for text in texts:
        is_the_title = title_is_a_claim and text == record.title
        if is_the_title or len(texts) < _TINY_RECORD_SENTENCES or len(keywords(text)) > 1:
            claims.append(Claim(record, Sentence(text, topic, speaker)))
    return claims


def _of_document(record: IndexedRecord, texts: list[str], body: str, speaker: str) -> list[Claim]:
    """Return the sentences of a long record that say something by themselves.

    A bare value, as in "Budget: $500", gets its heading in front, which tells what it is of.
    """
    under_headings: dict[str, Claim] = {}
    _before, *headings_and_sections = _HEADING.split(prose.outside_fences(body))
    for heading, section in zip(
        headings_and_sections[::2], headings_and_sections[1::2], strict=True
    ):
        label = clean(_NO_PART_OF_A_CLAIM.sub("", heading)).strip()
        for text in _sentences_of(_prose_of(section)):
            if _says_enough(text):
                claim = Claim(record, Sentence(text, speaker=speaker), label)
                under_headings.setdefault(text, claim)
            if re.search(r"\d", text) and len(keywords(text)) < _LEAST_KEYWORDS:
                sentence = Sentence(f"{label}: {text}", speaker=speaker)
                claim = Claim(record, sentence, label, bool(_LABELLED_VALUE.match(text)))
                under_headings.setdefault(sentence.text, claim)
    claims = []
    for text in texts:
        if text not in under_headings and _says_enough(text):
            claims.append(Claim(record, Sentence(text, speaker=speaker)))
    return claims + list(under_headings.values())


def _says_enough(text: str) -> bool:
    count = len(keywords(text))
    if count >= _LEAST_KEYWORDS:
        return True
    is_a_sentence = text.endswith(".") or bool(NEGATION.search(text))
    return count > 1 and is_a_sentence


def _prose_of(body: str) -> str:
    """Return the body without dated lines, which are history, and without code or markup."""
    text = prose.outside_fences(body)
    text = prose.OBSERVATION.sub("", text)
    text = _BARE_LINK.sub(r"\1", text)
    text = _STAR_BULLET.sub("\n", text)
    text = _TABLE_ROW.sub(r"\n\g<0>\n", text)
    return _NO_PART_OF_A_CLAIM.sub("", text)


def _sentences_of(text: str) -> list[str]:
    sentences: list[str] = []
    for block in _PARAGRAPH_OR_BULLET_START.split(text):
        sentences += split_sentences(clean(block))
    return sentences
