"""A query, prepared once: how telling each word is here, its vector, and any date that it names."""

import math
import os
import re
import sqlite3
from functools import cached_property

from teamlore.index import database, terms
from teamlore.meaning import lexicon
from teamlore.model import dates, limits

_MOST_WORDS = 40
# From this many characters on, a text may give background before it asks.
_LONG_TEXT = 200
# A shorter question, such as "any ideas?", leans on what came before it.
_FEWEST_WORDS_OF_A_CLOSING = 4
# A small store cannot tell a rare word from a common one, so it is weighed as if this many more
# records lacked the word.
_UNSEEN_RECORDS = 60
# Scoring takes time for each record that holds a word, so in a large store the commonest words
# find no candidates.
_MOST_POSTINGS = 12_000

_ISO_DATE = r"\b20\d\d-\d\d(?:-\d\d)?\b"
# `march 2026`, `4th mar 2026` or `march 4, 2026`.
_WRITTEN_DATE = (
    r"(?:\b(?P<day_before>\d\d?)\w{0,2} )?"
    r"\b(?P<month>[a-z]{3,9}),? "
    r"(?:(?P<day_after>\d\d?)\w{0,2},? )?"
    r"(?P<year>20\d\d)\b"
)


class Question:
    """A query, with what the ranker needs to know about it.

    `records_with` counts the records that hold each word. `weights` run from 0 for a word that
    every record has to 1 for one that at most one has.
    `searched` has the FTS5 expressions that find candidates, and how many records each finds.
    `phrases` are searched for beside them.
    `period` is the start of an ISO date, such as `2026-03`, or "" if the query names none.
    `sentence_model` names the model that can read it closely, if there is one, and
    `unrelated_cosine` is what that gives for texts with nothing in common.
    """

    def __init__(self, db: sqlite3.Connection, text: str) -> None:
        text = text[: limits.QUERY_CHARACTERS]
        self.text = text
        self.record_count = int(database.meta(db, "records") or 0)
        self.records_with = {
            word: _count_records_with(db, word)
            for word in _chosen_words(text, self.words_of_the_closing)
        }
        self.weights = {word: self._weight(word) for word in self.records_with}
        self.searched = self._searched()
        self.phrases = terms.phrases(text)
        self.period = _period(text)
        self.vector, about_the_model = _vector(db, text)
        self.sentence_model = about_the_model.get("sentence_folder", "")
        self.unrelated_cosine = float(about_the_model.get("unrelated_cosine", 0))

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0]

    @cached_property
    def closing(self) -> str:
        """This is the last sentence of a long text, if that is a question, and else empty."""
        text = self.text.rstrip()
        if len(text) < _LONG_TEXT or not text.endswith("?"):
            return ""
        sentence = text.rpartition("\n")[2].rpartition(". ")[2]
        if sentence == text or len(terms.words(sentence)) < _FEWEST_WORDS_OF_A_CLOSING:
            return ""
        return sentence

    @cached_property
    def words_of_the_first_line(self) -> set[str]:
        return set(terms.words(self.first_line))

    @cached_property
    def words_of_the_closing(self) -> list[str]:
        return terms.words(self.closing)

    def _weight(self, word: str) -> float:
        total = self.record_count + _UNSEEN_RECORDS
        return math.log(total / max(self.records_with[word], 1)) / math.log(total)

    def _searched(self) -> dict[str, int]:
        """Return the rarest words, rarest first, written so that nothing of the query is syntax."""
        chosen: dict[str, int] = {}
        postings = 0
        for word, count in sorted(self.records_with.items(), key=lambda item: item[1]):
            if not count:
                continue
            postings += count
            if chosen and postings > _MOST_POSTINGS:
                break
            chosen[terms.expression(word)] = count
        return chosen

    @property
    def expression(self) -> str:
        """This is for FTS5. Any one word or phrase is enough to match."""
        if not self.searched:
            return ""
        return " OR ".join([*self.searched, *self.phrases])


def _chosen_words(text: str, closing: list[str]) -> list[str]:
    """Return the text's words. Of too many, keep the first, the closing and the longest ones."""
    words = terms.words(text)
    if len(words) <= _MOST_WORDS:
        return words
    half = _MOST_WORDS // 2
    longest = sorted(words[half:], key=len, reverse=True)
    return list(dict.fromkeys(words[:half] + closing + longest))[:_MOST_WORDS]


def _count_records_with(db: sqlite3.Connection, word: str) -> int:
    (count,) = db.execute("SELECT count(*) FROM search(?)", (terms.expression(word),)).fetchone()
    return int(count)


def _vector(db: sqlite3.Connection, text: str) -> tuple[tuple[float, ...] | None, dict[str, str]]:
    """Return the text's vector and the facts about the model, or neither if it cannot say.

    It takes the very model that made the records' vectors.
    """
    model = database.meta(db, "model")
    if not model or model != lexicon.identity():
        return None, {}
    words = lexicon.words(terms.spelled_out(text))
    telling_words = [word for word in words if word not in terms.STOP_WORDS]
    try:
        vocabulary = lexicon.Lexicon()
        try:
            vector = vocabulary.query(telling_words)
        finally:
            vocabulary.close()
    except sqlite3.DatabaseError:
        return None, {}
    if vector is None:
        return None, {}
    # With its network gone, the model is only a table.
    if not os.path.isdir(vocabulary.sentence_folder()):
        return vector, {}
    return vector, vocabulary.about


def _period(text: str) -> str:
    """Return the month or the day that the text names, as the start of an ISO date, or ""."""
    if "20" not in text:
        return ""  # Most queries name no year, and need not compile the patterns.
    iso_date = re.search(_ISO_DATE, text)
    if iso_date:
        return iso_date[0]
    written = re.search(_WRITTEN_DATE, text.lower())
    if not written:
        return ""
    month = _month_number(written["month"])
    if month is None:
        return ""
    period = f"{written['year']}-{month:02}"
    day = written["day_before"] or written["day_after"]
    if day:
        period += f"-{int(day):02}"
    return period


def _month_number(word: str) -> int | None:
    for number, name in enumerate(dates.MONTHS.split(), 1):
        if name.startswith(word):
            return number
    return None
