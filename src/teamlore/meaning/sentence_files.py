"""Installs a sentence model's network beside the table of words, for `sentences` to run."""

import itertools
import os
import sqlite3
import statistics
import tempfile

from teamlore.meaning import lexicon, networks, sentences, vocabulary
from teamlore.meaning.records import to_stored
from teamlore.meaning.tokenizer import Tokenizer
from teamlore.system.project import data_home

# Longer inputs took more time and ranked no better.
_MOST_TOKENS = 128
_CREATE_TOKENS = "CREATE TABLE tokens (token TEXT PRIMARY KEY, id INTEGER) WITHOUT ROWID"
# Models differ in how alike they call texts that have nothing in common. These measure that.
_UNRELATED_TEXTS = (
    "The build fails when the cache folder is read-only.",
    "Invoices are rounded to whole cents before tax.",
    "Rename the button and make it blue.",
    "Why does the query scan the whole table?",
    "Tokens expire after one hour.",
    "The translation of the welcome page is missing.",
    "Retry the upload three times.",
    "Who reviews changes to the scheduler?",
)


def install(source: str, db: sqlite3.Connection) -> dict[str, str]:
    """Copy the network into a new folder and its tokens into `db`. Return what `about` needs."""
    tokenizer = networks.read_json(source, "tokenizer.json")
    ids_by_token = vocabulary.ids_by_token(tokenizer)
    db.execute(_CREATE_TOKENS)
    db.executemany("INSERT INTO tokens VALUES (?, ?)", sorted(ids_by_token.items()))
    folder = tempfile.mkdtemp(prefix=lexicon.SENTENCE_FOLDER_PREFIX, dir=data_home())
    networks.prepare(source, folder)
    opening, closing = vocabulary.sentence_marks(tokenizer)
    about = {
        "sentence_folder": os.path.basename(folder),
        "word_start": vocabulary.word_start(tokenizer),
        "is_uncased": str(vocabulary.is_uncased(tokenizer)).lower(),
        "sentence_marks": f"{opening} {closing}",
        "most_tokens": str(min(_MOST_TOKENS, networks.most_tokens(source) or _MOST_TOKENS)),
    }
    about["unrelated_cosine"] = str(_unrelated_cosine(folder, Tokenizer(db, about)))
    return about


def _unrelated_cosine(folder: str, tokenizer: Tokenizer) -> float:
    network = networks.load_network(folder, is_prepared=True)
    assert network, "The source had one."
    # A vocabulary that lacks these texts' words makes the same of them all.
    inputs = {tuple(tokenizer.token_ids(text)) for text in _UNRELATED_TEXTS}
    vectors = [to_stored(sentences.vector_of(network, list(ids))) for ids in inputs]
    if len(inputs) < len(_UNRELATED_TEXTS):
        return 0.0
    pairs = itertools.combinations(vectors, 2)
    return statistics.median(lexicon.cosine(one, other) for one, other in pairs)
