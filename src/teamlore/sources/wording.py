"""A text's telling words, with the everyday synonyms of a team's talk made one."""

import functools
import re

from teamlore.index import terms

_SAME = """
release launch ship rollout live
limit cap max maximum ceiling most quota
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
now still new get got go goes going went make made use used uses using one two three four five six seven eight nine ten
yes okay ok right well really like thing things way back today yesterday tomorrow every each any per only never always
since until said says say team take took more much next last first already though everyone everything nobody without
second seconds minute minutes hour hours day days week weeks month months year years time may via through run runs
"""
_SKIPPED = terms.STOP_WORDS | set(_FILLERS.split())


@functools.lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    word = re.sub(r"(?<=\w{4})(?:ations?|ments?|ers?|ly)$|(?<=[a-z]{3})\d+$", "", word)
    return re.sub(r"(?<=\w\w)([a-z])\1$", r"\1", terms.stem(terms.stem(word)))[:7]


_CANONICAL = {
    _stem(word): _stem(line.split()[0])
    for line in _SAME.strip().split("\n")
    for word in line.split()
}


def in_order(text: str) -> list[str]:
    text = terms.comparable(text)
    words = re.findall(r"[^\W\d_][^\W_]+", text if text.isascii() else terms.for_index(text))
    return [_CANONICAL.get(_stem(word), _stem(word)) for word in words if word not in _SKIPPED]


def telling(text: str) -> frozenset[str]:
    return frozenset(in_order(text))
