"""What one record has in common with a question: words that stand together, and meaning."""

import sqlite3

from teamlore.index import terms
from teamlore.index.question import Question
from teamlore.meaning import lexicon

# A passage is two neighbouring stretches of this many characters.
_STRETCH = 200
_MOST_CHARACTERS = 100_000
_HEADING_COUNTS = 2
_SATURATED = [count * 2.2 / (count + 1.2) for count in range(12)]


class Evidence:
    """`passage` adds up the weights of the words in the best passage and the heading; `words` are those words.

    `heading`, `whole` and `part` are cosines. The first is None where either side has no vector.
    """

    def __init__(self, db: sqlite3.Connection, question: Question, n: int) -> None:
        row = db.execute(
            "SELECT title || summary || keywords, body FROM search WHERE rowid = ?", (n,)
        ).fetchone()
        self.passage, self.words = _best_passage(question, row[0], row[1][:_MOST_CHARACTERS])
        self.heading: float | None = None
        self.whole = self.part = 0.0
        stored = (
            question.vector and db.execute("SELECT data FROM vectors WHERE n = ?", (n,)).fetchone()
        )
        if question.vector and stored and stored[0]:
            size, data = len(question.vector), stored[0]
            cosines = [
                lexicon.cosine(question.vector, data[at : at + size])
                for at in range(0, len(data), size)
            ]
            self.heading, self.whole, self.part = (
                cosines[0],
                cosines[1],
                max(cosines[2:] or cosines),
            )

    @property
    def meaning(self) -> float | None:
        return None if self.heading is None else (self.heading + self.whole + 2 * self.part) / 4


def _best_passage(question: Question, heading: str, body: str) -> tuple[float, list[str]]:
    base, on_top = 0.0, []
    gains: dict[int, float] = {}
    present: dict[int, list[str]] = {}
    for word, weight in question.weights.items():
        if not question.holders[word]:
            continue
        needle = terms.needle(word)
        above = _HEADING_COUNTS * (needle in heading)
        base += weight * _SATURATED[above]
        on_top += [word] * bool(above)
        counts: dict[int, int] = {}
        at = body.find(needle)
        while at >= 0:
            stretch = at // _STRETCH
            counts[stretch] = counts.get(stretch, 0) + 1
            counts[stretch + 1] = counts.get(stretch + 1, 0) + 1
            at = body.find(needle, at + 1)
        for passage, count in counts.items():
            gains[passage] = gains.get(passage, 0) + weight * (
                _SATURATED[min(11, count + above)] - _SATURATED[above]
            )
            present.setdefault(passage, []).append(word)
    best = max(gains, key=gains.__getitem__, default=-1)
    return base + gains.get(best, 0), list(dict.fromkeys(on_top + present.get(best, [])))
