"""Reads from a record's own words which version of a constant, import or helper it describes."""

import difflib
import re

from teamlore.doubt.cited import terms, weigh
from teamlore.doubt.cited.pieces import Code, Key, Piece
from teamlore.doubt.cited.terms import Said
from teamlore.doubt.evidence import STILL_TRUE

_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=\s*[-*#|])")
# Words that are at least this alike, from 0 to 1, are one word with a slip in it.
_SAME_WORD = 0.75
# What stands between a name and its value, as in "`WAIT` is 30" and "WAIT (30)".
_HAS_THE_VALUE = r"`?\s*(?:is(?: set to)?|==?|\()\s*`?(\d+(?:[.,_]\d+)*)"
# After these the number is not the value itself.
_RELATIVE = re.compile(r"`?\s*(?:[-–+*/^%×]|(?:x|times|or|to|more|less|\w+ than)\b)")
# A record may say 30 seconds or 2 MiB where the code has 30000 or 2097152.
_UNITS = (7, 8, 24, 60, 100, 1440, 3600, 86400, 60_000, 3_600_000, 86_400_000)
_PREFIXES = (1000, 10**6, 10**9, 2**10, 2**20, 2**30)


def said_in(text: str) -> Said:
    """Return what a record says of the code. Its dates and confirmations say nothing of that."""
    lines = [line.partition(STILL_TRUE)[0] for line in text.split("\n")]
    return Said(_DATE.sub("", "\n".join(lines)))


def answers(before: str, after: str, old: Code, key: Key, new: Piece) -> bool:
    """Say whether an edit changed what a record says about the change of one piece."""
    if _still_says(after, old[key], new):
        return False
    differing = old[key].terms ^ new.terms
    if set(said_in(before).among(differing)) != set(said_in(after).among(differing)):
        return True
    sentences = _sentences(after)
    # A record can speak of a value without naming it, as "half a minute" does.
    for sentence in _sentences(before):
        if any(_is_same_sentence(sentence.text, other.text) for other in sentences):
            continue
        difference = weigh.most_telling(sentence, old, old | {key: new})
        if difference and difference.said:
            return True
    return False


def foretold(before: str, after: str, old: Piece, new: Piece) -> bool:
    """Say whether an edit put in a record the very change that the code got only afterwards."""
    if not describes(said_in(before), old, new) or _still_says(after, old, new):
        return False
    return bool(said_in(after).among(new.terms - old.terms))


def _still_says(text: str, old: Piece, new: Piece) -> bool:
    """Say whether a sentence has what left the piece, without what took its place."""
    left = old.terms - new.terms
    entered = new.terms - old.terms
    return any(one.among(left) and not one.among(entered) for one in _sentences(text))


def describes(said: Said, piece: Piece, other: Piece) -> bool:
    """Say whether a record spells out what only `piece` has, and nothing that only `other` has."""
    if said.among(other.terms - piece.terms):
        return False
    return bool(said.exact & (piece.terms - other.terms))


def other_value(said: Said, constant: Piece) -> str:
    """Return the number that a record gives for a constant, if that plainly is not its value."""
    texts = constant.significant(range(len(constant.texts)))
    if constant.role != "constant" or len(texts) < 2 or not terms.is_number(texts[-1]):
        return ""
    if texts[-2] not in ("=", ":=", constant.bare_name):
        return ""
    (value,) = terms.of_token(texts[-1])
    # A name such as `timeout` is also a word, unless it is written as code.
    is_named = constant.bare_name.isupper() or f"`{constant.bare_name}`" in said.exact
    if value in said.spellings or not is_named:
        return ""
    for match in re.finditer(rf"\b{re.escape(constant.bare_name)}{_HAS_THE_VALUE}", said.text):
        stated = re.sub("[,_]", "", match[1])
        if not _RELATIVE.match(said.text, match.end()) and _differ(stated, value):
            return match[1]
    return ""


def _differ(first: str, second: str) -> bool:
    """Say whether two numbers differ in more than their units."""
    try:
        smaller, larger = sorted([float(first), float(second)])
    except ValueError:
        return False
    factors = (1, *_UNITS, *_PREFIXES)
    return all(round(smaller * factor, 6) != round(larger, 6) for factor in factors)


def _sentences(text: str) -> list[Said]:
    return [Said(sentence) for sentence in _SENTENCE_END.split(said_in(text).text)]


def _is_same_sentence(first: str, second: str) -> bool:
    """Say whether two sentences differ at most in layout, punctuation and spelling."""
    first_words = re.findall(r"\w+", first.lower())
    second_words = re.findall(r"\w+", second.lower())
    if len(first_words) != len(second_words):
        return False
    return all(map(_is_same_word, first_words, second_words))


def _is_same_word(first: str, second: str) -> bool:
    if first.isdigit() or second.isdigit():
        return first == second
    if sorted(first) == sorted(second):
        return True
    return difflib.SequenceMatcher(None, first, second).ratio() >= _SAME_WORD
