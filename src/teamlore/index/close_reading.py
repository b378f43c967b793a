"""The second stage of ranking: the whole sentence model reads a question and a few records.

It takes a third of a second to load, so the caller says how it is run. What belongs to a record
is cached by content for the whole clone. A question's vector is never stored.
"""

import contextlib
import sqlite3
from collections.abc import Callable

from teamlore.index import excerpts, query, vector_cache
from teamlore.index.indexed import IndexedRecord
from teamlore.index.question import Question
from teamlore.meaning import lexicon
from teamlore.model import messages, names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project

# Takes texts and returns their stored vectors, or raises `failure`.
Run = Callable[[list[str]], list[bytes]]

# These fill the model's 128 tokens, together with a title.
_OPENING_CHARACTERS = 500
_PASSAGE_CHARACTERS = 400
_QUESTION_CHARACTERS = 1000
# A record's opening says what it is about, and its passage whether it has the answer.
_SHARE_OF_THE_OPENING = 0.6
# The first line of a pasted text is usually its title, and a closing question its point.
_SHARE_OF_A_LEAD = 0.3
# A passage is seldom in the cache, so only the likeliest records have theirs read.
_MOST_PASSAGES = 8
_MOST_CACHED = 50_000


def failure(cause: str) -> TeamloreError:
    message = Message("The sentence model could not be run: {cause}.", cause=cause)
    return TeamloreError("bad-model", message, Message("Run: teamlore model install"))


def run_here(texts: list[str]) -> list[bytes]:
    """Run the model in this process, which then keeps it loaded."""
    try:
        from teamlore.meaning import sentences

        return sentences.vectors(texts)
    except ImportError:
        raise failure(Message("the extra `semantic` is missing")) from None
    except (OSError, ValueError, KeyError, sqlite3.DatabaseError):
        raise failure(Message("its files are damaged")) from None


class Closeness:
    """How close two parts of a record are to a question, from 0 for an unrelated text to 1."""

    def __init__(self, opening: float, passage: float) -> None:
        # To be sent unasked, a record should be on the subject as a whole.
        self.overall = _mixed(opening, passage, _SHARE_OF_THE_OPENING)
        # To be found by a search, it need only have the answer somewhere.
        self.best = max(opening, passage)


class Reader:
    """Says how close records are to a question."""

    def __init__(self, project: Project, run: Run = run_here) -> None:
        self.project = project
        self._run = run

    def closeness(
        self,
        db: sqlite3.Connection,
        question: Question,
        records: list[IndexedRecord],
    ) -> list[Closeness]:
        """The question must have a `sentence_model`, and the likeliest records come first."""
        whole = question.text[:_QUESTION_CHARACTERS]
        leads = [question.first_line[:_QUESTION_CHARACTERS]]
        if question.closing:
            leads.append(question.closing)
        texts = []
        for position, record in enumerate(records):
            texts.append(_texts_of(db, record, question, position < _MOST_PASSAGES))
        record_texts = [text for pair in texts for text in pair]
        vectors = self.vectors(question.sentence_model, [whole, *leads], record_texts)

        def closeness_of(text: str) -> float:
            of_the_whole = lexicon.cosine(vectors[whole], vectors[text])
            of_a_lead = max(lexicon.cosine(vectors[lead], vectors[text]) for lead in leads)
            cosine = _mixed(of_a_lead, of_the_whole, _SHARE_OF_A_LEAD)
            floor = question.unrelated_cosine
            return max(0, (cosine - floor) / (1 - floor))

        return [
            Closeness(closeness_of(opening), closeness_of(passage)) for opening, passage in texts
        ]

    def closeness_or_none(
        self, db: sqlite3.Connection, question: Question, records: list[IndexedRecord]
    ) -> list[Closeness] | None:
        """Return None if the model fails, which the project's surface is told."""
        try:
            return self.closeness(db, question, records)
        except TeamloreError as error:
            self.project.notify(messages.joined([error.message, error.hint]))
            return None

    def vectors(self, model: str, questions: list[str], texts: list[str]) -> dict[str, bytes]:
        """Return the vector of each question and each text. Only those of the texts are kept."""
        keys = {text: names.short_hash(model, text) for text in texts}
        with contextlib.closing(vector_cache.opened(self.project, "sentences.cache")) as cache:
            vectors = {}
            for text, key in keys.items():
                if vector := vector_cache.get(cache, key):
                    vectors[text] = vector
            missing = [text for text in dict.fromkeys([*questions, *texts]) if text not in vectors]
            if missing:
                vectors.update(zip(missing, self._run(missing), strict=True))
            new_texts = [text for text in missing if text in keys]
            for text in new_texts:
                vector_cache.put(cache, keys[text], vectors[text])
            if new_texts:
                vector_cache.trim_and_save(cache, _MOST_CACHED)
        return vectors


def _texts_of(
    db: sqlite3.Connection, record: IndexedRecord, question: Question, reads_passages: bool
) -> tuple[str, str]:
    """Return the record's opening and its best passage, each under its title."""
    description = query.fields_of(db, record).description
    text = excerpts.whole_text(record.title, description, query.body(db, record))
    opening = f"{record.title}\n{text[:_OPENING_CHARACTERS]}"
    if len(text) <= _OPENING_CHARACTERS or not reads_passages:
        return opening, opening
    passage = excerpts.Passages(text, record.title, question.weights).within(_PASSAGE_CHARACTERS)
    return opening, f"{record.title}\n{passage}"


def _mixed(one: float, other: float, share_of_one: float) -> float:
    return share_of_one * one + (1 - share_of_one) * other
