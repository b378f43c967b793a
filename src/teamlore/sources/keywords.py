"""The words that tell what a text is about, as stems, with everyday synonyms made one."""

import functools
import re

from teamlore.index import terms

# The words of a line all count as its first word.
_SYNONYMS = """
release launch ship rollout live
limit cap max maximum ceiling most quota
minimum least fewest
keep kept retain retention store stored hold held
delete remove purge erase wipe
review approve approval reviewer signoff
start begin open kickoff
price cost charge fee
customer client user
request call
meeting standup
deadline due
require need must mandatory
send sent
retry attempt
expire expiry timeout
deploy deployment
"""
_FILLERS = """
now still new get got go goes going went make made use used uses using one two three four five six
seven eight nine ten yes okay ok right well really like thing things way back today yesterday
tomorrow every each any per only never always since until said says say team take took more much
next last first already though everyone everything nobody without second seconds minute minutes
hour hours day days week weeks month months year years time may via through run runs
"""
_SKIPPED = terms.STOP_WORDS | set(_FILLERS.split())
# A letter, then at least one more letter or digit.
_WORD = re.compile(r"[^\W\d_][^\W_]+")
# With such an ending, one name would count as two words: "Vue.js" or "example.org".
_NAME_ENDING = re.compile(r"(?<=\w\w)\.(?:js|com|org|io)\b")
# The ends of "migration", "payment", "election", "worker", "weekly" and "python3".
_SUFFIX = re.compile(r"(?<=\w{4})(?:ations?|ments?|ers?|ly|(?<=ct)ions?)$|(?<=[a-z]{3})\d+$")
# The "pp" that is left of "shipped".
_DOUBLED_LAST_LETTER = re.compile(r"(?<=\w\w)([a-z])\1$")
# Words that start with this many of the same letters count as one.
STEM_LETTERS = 7


@functools.lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    word = _SUFFIX.sub("", word)
    word = terms.stem(terms.stem(word))
    return _DOUBLED_LAST_LETTER.sub(r"\1", word)[:STEM_LETTERS]


def _synonym_table() -> dict[str, str]:
    table: dict[str, str] = {}
    for line in _SYNONYMS.strip().split("\n"):
        stems = [_stem(word) for word in line.split()]
        table |= dict.fromkeys(stems, stems[0])
    return table


_STANDS_FOR = _synonym_table()


def keywords_in_order(text: str) -> list[str]:
    text = _NAME_ENDING.sub("", terms.comparable(text))
    if not text.isascii():
        text = terms.for_index(text)
    stems = [_stem(word) for word in _WORD.findall(text) if word not in _SKIPPED]
    return [_STANDS_FOR.get(stem, stem) for stem in stems]


def keywords(text: str) -> frozenset[str]:
    return frozenset(keywords_in_order(text))
