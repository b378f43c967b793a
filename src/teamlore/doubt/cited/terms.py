"""The terms in which a record's sentences and a piece of code can be compared.

A term is a stemmed word, a number, or several words in a row. `retryLimit`, `RETRY_LIMIT` and
"the retry limits" all have the terms `retr`, `limit` and `retr limit`. A name is also a
term as it is spelled, in backticks, so that `Print` is told from `PrintErr`.
"""

import functools
import itertools
import re
from collections.abc import Iterable

from teamlore.index.terms import STOP_WORDS, stem

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)*|[^\W\da-zA-Z_]+")
_WORD = re.compile(r"\w+(?:(?<=\d)\.\d+)*")
_NUMBER = re.compile(r"0x[\da-f_]+|\d[\d_]*(?:\.\d*)?(?:e-?\d+)?(?=(?:[uif]\d+|[ulfdmn]*)$)")
_THOUSANDS_MARK = re.compile(r"(?<=\d)[,_](?=\d{3}(?!\d))")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_QUOTATION = re.compile(r"[`\"“]([^`\"“”\n]+)[`\"”]|(?<!\w)'([^'\n]+)'(?!\w)")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\)|\[\d\])?[sdrvq]|\{\w*(?:![rs]|:\?)?\}|\\[nrt]")
# The ending of a noun whose verb is the word in the code, as in "assertion" and "validation".
_NOUN_ENDING = re.compile(r"(?<=[a-z]{3}[st])ions?$")
# A string of at least this many words is a message, whose wording is not behaviour.
_MESSAGE_WORDS = 3
# So many characters of a string are enough to tell.
_MESSAGE_OPENING = 300
_SQL = re.compile(
    r"\W*(?:select\s.*\sfrom|insert into|update \S+ set|delete from|(?:create|alter) table)\s",
    re.IGNORECASE | re.DOTALL,
)
_FLAG_OR_NUMBER = re.compile(r"(?<![\w-])--\w[\w-]*|\b\d+(?:\.\d+)*\b")

# Code is full of these, so a sentence that has one does not thereby speak of the code.
_COMMONPLACE_TEXT = """
self cls super def func fn function let var const mut pub public private protected static final
return else elif end new get set use make call value name type string str int bool list dict len
err error ok result none nil null true false only one first add run arg args kwargs data code
default other format fmt std crate ref
"""
_COMMONPLACE = frozenset(stem(word) for word in _COMMONPLACE_TEXT.split())
# "One" is left out, since it is mostly a pronoun.
_SPELLED_TEXT = "two three four five six seven eight nine ten eleven twelve"
_SPELLED = {word: str(number) for number, word in enumerate(_SPELLED_TEXT.split(), start=2)}
_SPELLED |= {"twice": "2", "fifteen": "15", "twenty": "20", "thirty": "30", "sixty": "60"}
# These stand in nearly all code, as indexes and counts.
_TRIVIAL_NUMBERS = ("0", "1")


def is_number(token: str) -> bool:
    return bool(_NUMBER.match(token.lower()))


def is_string(token: str) -> bool:
    return token.removeprefix("b").startswith(('"', "'", "`"))


def is_message(token: str) -> bool:
    """Say whether a token is a sentence for people."""
    opening = token[:_MESSAGE_OPENING]
    if " " not in opening or _SQL.match(opening):
        return False
    return len(re.findall(r"[^\W\d]{2}\S*(?:\s|$)", opening)) >= _MESSAGE_WORDS


def without_placeholders(token: str) -> str:
    """Return a token without the `%s`, `{0}` and escapes that a string may have."""
    if is_string(token):
        return _PLACEHOLDER.sub(" ", token)
    return token


@functools.lru_cache(maxsize=20_000)
def of_token(token: str) -> frozenset[str]:
    """Return the terms of one token of code."""
    number = _NUMBER.match(token.lower())
    if number:
        return frozenset([_plain_number(number[0])])
    token = without_placeholders(token)
    if is_message(token):
        return _of_message(token)
    parts = _parts(token)
    found = {*parts, *_pairs(parts), " ".join(parts)}
    if token.isidentifier():
        found.add(_as_spelled(token))
    return frozenset(found - {""})


def of_tokens(tokens: Iterable[str]) -> set[str]:
    return set().union(*(of_token(token) for token in set(tokens)))


def _of_message(message: str) -> frozenset[str]:
    """Return a message's phrases and numbers, and its flags, since it may be a command."""
    found = set(_phrases(_parts(message)))
    for word in _FLAG_OR_NUMBER.findall(message):
        found |= of_token(word)
    return frozenset(found)


class Said:
    """What a record says. `spellings` has the record's own words for each of its terms."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spellings: dict[str, str] = {}
        # The terms that it writes as code, or as a number.
        self.exact: set[str] = set()
        self.code_spans: list[str] = _CODE_SPAN.findall(text)
        in_code = set(_WORD.findall(" ".join(self.code_spans)))
        in_code.update(re.findall(r"(?<=\w\.)[A-Za-z_]\w+|\w+(?=\(\))", text))
        for quotation in _QUOTATION.finditer(text):
            self._add_quotation(quotation[1] or quotation[2])
        words = list(_WORD.finditer(_THOUSANDS_MARK.sub("", text)))
        for word in words:
            self._add_word(word[0], is_code=word[0] in in_code)
        for first, second in itertools.pairwise(words):
            if second.start() - first.end() == 1:
                for pair in _pairs(_parts(first[0])[-1:] + _parts(second[0])[:1]):
                    self.spellings.setdefault(pair, first.string[first.start() : second.end()])

    def among(self, terms: set[str] | frozenset[str]) -> list[str]:
        """Return those of the terms that the record has, the most telling first."""
        shared = [term for term in terms if term in self.spellings]
        return sorted(shared, key=lambda term: (term not in self.exact, -len(term), term))

    def _add_quotation(self, quotation: str) -> None:
        parts = _parts(quotation)
        phrases = _phrases(parts)
        if " " not in quotation:
            phrases = _pairs(parts)
        for phrase in phrases:
            self.spellings[phrase] = quotation
            self.exact.add(phrase)

    def _add_word(self, word: str, is_code: bool) -> None:
        if word.lower() in _SPELLED:
            self.spellings.setdefault(_SPELLED[word.lower()], word)
            return
        parts = _parts(word)
        whole = " ".join(parts)
        if is_number(word):
            (whole,) = of_token(word)
        if is_code or len(parts) > 1 or is_number(word):
            if len(whole) > 1 or (whole.isdigit() and whole not in _TRIVIAL_NUMBERS):
                self.spellings[whole] = word
                self.exact.add(whole)
                self.spellings[_as_spelled(word)] = word
                self.exact.add(_as_spelled(word))
        for part in parts:
            if _is_telling(part):
                self.spellings.setdefault(part, word)


def _parts(text: str) -> list[str]:
    """Split names at their underscores, capitals and digits, and stem each part."""
    parts = []
    for part in _PART.findall(text):
        part = part.lower()
        if part not in STOP_WORDS and not part.endswith("ss"):
            part = stem(_NOUN_ENDING.sub("", part))
        parts.append(part)
    return parts


def _pairs(parts: list[str]) -> list[str]:
    pairs = []
    for first, second in itertools.pairwise(parts):
        if first not in STOP_WORDS and second not in STOP_WORDS:
            pairs.append(f"{first} {second}")
    return pairs


def _phrases(parts: list[str]) -> list[str]:
    """Return each run of words by which a quotation of a message is recognised."""
    starts = range(len(parts) - _MESSAGE_WORDS + 1)
    return [" ".join(parts[start : start + _MESSAGE_WORDS]) for start in starts]


def _as_spelled(name: str) -> str:
    return f"`{name}`"


def _is_telling(part: str) -> bool:
    if part[0].isdigit():
        return part not in _TRIVIAL_NUMBERS
    return len(part) > 1 and part not in STOP_WORDS and part not in _COMMONPLACE


def _plain_number(written: str) -> str:
    """Return one spelling of a number: `30` for `30.0`, `3e1` and `0x1e`."""
    written = written.replace("_", "")
    try:
        if written.startswith("0x"):
            return str(int(written, 16))
        return f"{float(written):.15g}"
    except ValueError:
        return written
