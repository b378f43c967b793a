"""What one record has in common with a question: words that stand together, and meaning."""

import sqlite3

from teamlore.index import terms
from teamlore.index.question import Question
from teamlore.meaning import lexicon

# A passage is two neighbouring stretches of this many characters.
_STRETCH = 200
# Only this much of a body is searched for the best passage.
_MOST_CHARACTERS = 100_000
# A word in the heading counts as this many occurrences in every passage.
_HEADING_COUNTS = 2
_MOST_COUNTED = 11
# What a word is worth, by how often it occurs. As in BM25, each repeat adds less than the last.
_WORTH = [count * 2.2 / (count + 1.2) for count in range(_MOST_COUNTED + 1)]


class Evidence:
    """How well the record with this number answers a question.

    `words` are the question's words in the record's heading and its best passage, and `passage`
    adds up their weights. `meaning` is a cosine, or None where either side has no vector.
    """

    def __init__(self, db: sqlite3.Connection, question: Question, number: int) -> None:
        sql = "SELECT title || summary || keywords, body FROM search WHERE rowid = ?"
        heading, body = db.execute(sql, (number,)).fetchone()
        self.passage, self.words = _best_passage(question, heading, body[:_MOST_CHARACTERS])
        self.meaning = _meaning(db, question, number)


def _meaning(db: sqlite3.Connection, question: Question, number: int) -> float | None:
    """Average the cosines of the heading, the whole and the closest part, which counts twice."""
    if not question.vector:
        return None
    row = db.execute("SELECT data FROM vectors WHERE n = ?", (number,)).fetchone()
    if not row or not row["data"]:
        return None
    vectors = row["data"]
    size = len(question.vector)
    cosines = []
    for start in range(0, len(vectors), size):
        cosines.append(lexicon.cosine(question.vector, vectors[start : start + size]))
    heading, whole, *parts = cosines
    closest_part = max(parts or cosines)
    return (heading + whole + 2 * closest_part) / 4


def _best_passage(question: Question, heading: str, body: str) -> tuple[float, list[str]]:
    """Return the score and the words of the heading together with the passage that adds most."""
    heading_score = 0.0
    heading_words = []
    gains: dict[int, float] = {}
    passage_words: dict[int, list[str]] = {}
    for word, weight in question.weights.items():
        if not question.records_with[word]:
            continue
        needle = terms.needle(word)
        in_heading = 0
        if needle in heading:
            in_heading = _HEADING_COUNTS
            heading_score += weight * _WORTH[in_heading]
            heading_words.append(word)
        for passage, count in _counts_by_passage(needle, body).items():
            added_worth = _WORTH[min(_MOST_COUNTED, count + in_heading)] - _WORTH[in_heading]
            gains[passage] = gains.get(passage, 0) + weight * added_worth
            passage_words.setdefault(passage, []).append(word)
    if not gains:
        return heading_score, heading_words
    best = max(gains, key=gains.__getitem__)
    words = list(dict.fromkeys(heading_words + passage_words[best]))
    return heading_score + gains[best], words


def _counts_by_passage(needle: str, body: str) -> dict[int, int]:
    """Count the occurrences in each passage. Passages overlap, so each occurrence is in two."""
    counts: dict[int, int] = {}
    offset = body.find(needle)
    while offset >= 0:
        stretch = offset // _STRETCH
        counts[stretch] = counts.get(stretch, 0) + 1
        counts[stretch + 1] = counts.get(stretch + 1, 0) + 1
        offset = body.find(needle, offset + 1)
    return counts
