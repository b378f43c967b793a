"""A query, prepared once: how telling each word is in this store, its vector, and any date that it names."""

import math
import re
import sqlite3

from teamlore.index import database, terms
from teamlore.meaning import lexicon
from teamlore.model import dates, limits

_MOST_WORDS = 40
# A small store cannot tell a rare word from a common one, so it is weighed as if this many more records lacked it.
_UNSEEN_RECORDS = 60
# Scoring takes time for each record that holds a word, so in a large store the commonest words find no candidates.
_MOST_POSTINGS = 12_000


class Question:
    """`weights` run from 0 for a word that every record has to 1 for one that at most one has."""

    def __init__(self, db: sqlite3.Connection, text: str) -> None:
        text = text[: limits.QUERY_CHARACTERS]
        words = terms.words(text)
        if len(words) > _MOST_WORDS:
            half = _MOST_WORDS // 2
            words = words[:half] + sorted(words[half:], key=len, reverse=True)[:half]
        self.records = int(database.meta(db, "records") or 0)
        total = self.records + _UNSEEN_RECORDS
        self.holders = {word: _holders(db, word) for word in words}
        self.weights = {
            word: math.log(total / max(n, 1)) / math.log(total) for word, n in self.holders.items()
        }
        self.expression = self._expression(text)
        self.period = _period(text)
        self.vector = _vector(db, text)

    def _expression(self, text: str) -> str:
        """For FTS5: nothing of the query is syntax, and any one term is enough."""
        chosen: list[str] = []
        postings = 0
        for word, holders in sorted(self.holders.items(), key=lambda item: item[1]):
            postings += holders
            if holders and (postings <= _MOST_POSTINGS or not chosen):
                chosen.append(terms.expression(word))
        return " OR ".join([*dict.fromkeys(chosen), *terms.phrases(text)] if chosen else ())


def _holders(db: sqlite3.Connection, word: str) -> int:
    return int(
        db.execute("SELECT count(*) FROM search(?)", (terms.expression(word),)).fetchone()[0]
    )


def _vector(db: sqlite3.Connection, text: str) -> tuple[float, ...] | None:
    """Only with the very model that the records' vectors came from."""
    if not (model := database.meta(db, "model")) or model != lexicon.identity():
        return None
    try:
        opened = lexicon.Lexicon()
        try:
            words = [
                word
                for word in lexicon.words(terms.spelled_out(text))
                if word not in terms.STOP_WORDS
            ]
            return opened.query(words)
        finally:
            opened.close()
    except sqlite3.DatabaseError:
        return None


def _period(text: str) -> str:
    """The start of an ISO date, for `2026-03`, `March 2026` or `4 March 2026`; else empty."""
    if "20" not in text:
        return ""
    if found := re.search(r"\b20\d\d-\d\d(?:-\d\d)?\b", text):
        return found[0]
    found = re.search(
        r"(?:\b(\d\d?)\w{0,2} )?\b([a-z]{3,9}),? (?:(\d\d?)\w{0,2},? )?(20\d\d)\b", text.lower()
    )
    months = [
        number
        for number, name in enumerate(dates.MONTHS.split(), 1)
        if found and name.startswith(found[2])
    ]
    if not found or not months:
        return ""
    day = found[1] or found[3]
    return f"{found[4]}-{months[0]:02}" + (f"-{int(day):02}" if day else "")
