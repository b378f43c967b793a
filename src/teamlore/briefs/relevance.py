"""Decides whether a prompt is about a record. Silence is the usual answer."""

import math
import sqlite3

from teamlore.index import query, rank, terms
from teamlore.index.rank import Ranked
from teamlore.model import limits

_CANDIDATES = 8
_MOST_WORDS = 24
# A small store cannot tell a rare word from a common one, so it is weighed as if this many more records lacked it.
_UNSEEN_RECORDS = 60
_BODY = 0.45
_EVERYDAY = 0.35
_ENOUGH = 0.42
_NEAR_THE_BEST = 0.6
_EVERYDAY_TEXT = """
add ahead another any anything back bad better bug call change check code continue could create done else error explain
file find first fix function get give go going good great help hey hi implement issue keep know last let like line
look lot make mean more move much name need new next nice now ok okay old one only other problem put quick really
remove right run same say see set show something sound start still stop sure take tell test thank thanks thing think
time today try two update use used using want way well work write wrong yes
"""
_EVERYDAY_WORDS = frozenset(_EVERYDAY_TEXT.split())


def relevant(db: sqlite3.Connection, prompt: str) -> list[Ranked]:
    """Best first. A score multiplies how much telling vocabulary is shared by how much of the prompt that is."""
    words = terms.words(prompt[: limits.QUERY_CHARACTERS])
    if all(map(_is_everyday, words)):
        return []
    candidates = rank.ranked(db, prompt, query.Filter(), _CANDIDATES)
    if not candidates:
        return []
    if len(words) > _MOST_WORDS:
        words = sorted(words, key=lambda word: (_is_everyday(word), -len(word)))[:_MOST_WORDS]
    total = db.execute("SELECT count(*) FROM records").fetchone()[0] + _UNSEEN_RECORDS
    numbers = ",".join(str(hit.matched["n"]) for hit in candidates)
    shared = dict.fromkeys((hit.matched["n"] for hit in candidates), 0.0)
    asked = 0.0
    for word in words:
        expression = terms.expression(word)
        holders = db.execute("SELECT count(*) FROM search(?)", (expression,)).fetchone()[0]
        weight = math.log(total / max(holders, 1)) / math.log(total)
        weight *= _EVERYDAY if _is_everyday(word) else 1
        # That a small store lacks a word says little about the prompt.
        asked += weight if holders else weight * (1 - _UNSEEN_RECORDS / total / 2)
        for columns, share in (("", _BODY), ("{title summary keywords}: ", 1 - _BODY)) if holders else ():
            for (n,) in db.execute(f"SELECT rowid FROM search(?) WHERE +rowid IN ({numbers})", (columns + expression,)):
                shared[n] += weight * share
    scored = [Ranked(hit.row, shared[hit.matched["n"]] ** 2 / max(asked, 1), hit.matched) for hit in candidates]
    least = max(_ENOUGH, _NEAR_THE_BEST * max(hit.score for hit in scored))
    return sorted((hit for hit in scored if hit.score >= least), key=lambda hit: -hit.score)


def _is_everyday(word: str) -> bool:
    return word in terms.STOP_WORDS or word in _EVERYDAY_WORDS or word.removesuffix("s") in _EVERYDAY_WORDS
