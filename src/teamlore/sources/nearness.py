"""Finds the claims that a remark is about, by the rare words that they and their places share.

People seldom repeat a rule's words. So a remark is read with its agenda item, and a claim with
its title, its heading and the sentences beside it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from teamlore.sources import themes
from teamlore.sources.claims import Claim
from teamlore.sources.keywords import keywords

# A theme that more claims have than this is too common to find one by.
_COMMON_THEME_CLAIMS = 200
# So many claims are scored, of those that have at least this share of the best one's weight.
_CLAIMS_SCORED = 30
_LEAST_SHARE_OF_THE_BEST = 0.25
_LEAST_NEARNESS = 0.15
# A word counts fully where the claim has it, and by these factors otherwise.
_KINDRED_FACTOR = 0.85
_HEADING_FACTOR = 0.5
_NEIGHBOUR_FACTOR = 0.2
_EVERYDAY_FACTOR = 0.3
# This is for the words of the agenda item, or of the sentence before.
_SETTING_FACTOR = 0.3
# One shared word is often chance, so the weightiest counts only by this factor.
_FIRST_WORD_FACTOR = 0.7
# So many sentences on each side of a claim are its neighbours.
_NEIGHBOURS = 2
# A text with more keywords shares some by chance. These say how far that is held against it.
_USUAL_KEYWORDS = 6
_CLAIM_LENGTH_SHARE = 0.2
_REMARK_LENGTH_SHARE = 0.6
# A word that the source says again and again is its own subject, and points to no one claim.
_REPETITION_COST = 0.15


class Near(NamedTuple):
    """`nearness` is about 1 for each word that is shared and that no other claim has."""

    claim: Claim
    nearness: float


class _Words(NamedTuple):
    """These are a claim's keywords, and the themes of it, of its headings and of its neighbours."""

    own: frozenset[str]
    themes: frozenset[str]
    above: frozenset[str]
    beside: frozenset[str]


class _Weighed(NamedTuple):
    """This is a remark's keyword, with what it is worth to share it, or only its theme."""

    keyword: str
    theme: str
    weight: float
    theme_weight: float


def words_of(text: str) -> frozenset[str]:
    return keywords(themes.as_written(text)) - themes.CUES


class Finder:
    """This holds memory's claims by theme, for the remarks of one source."""

    def __init__(self, claims: Sequence[Claim], remarks: Sequence[frozenset[str]]) -> None:
        self._claims = claims
        self._words = _words_of_each(claims)
        self._times_said = Counter(word for remark in remarks for word in remark)
        self._keyword_counts = Counter(word for words in self._words for word in words.own)
        self._having: dict[str, list[int]] = defaultdict(list)
        self._under: dict[str, list[int]] = defaultdict(list)
        for number, words in enumerate(self._words):
            for theme in words.themes:
                self._having[theme].append(number)
            for theme in words.above - words.themes:
                self._under[theme].append(number)

    def near(self, said: frozenset[str], setting: frozenset[str]) -> list[Near]:
        """Return the claims that share most with a remark's keywords and those of its setting."""
        weighed = [self._weighed(word, 1) for word in sorted(said)]
        around = [self._weighed(word, _SETTING_FACTOR) for word in sorted(setting - said)]
        length = _length_cost(len(said), _REMARK_LENGTH_SHARE)
        found = []
        for number in self._likeliest(weighed + around):
            words = self._words[number]
            own = _shared(weighed, words)
            if not own:
                continue
            weights = _shared(around, words) | own
            total = sum(weights.values()) - (1 - _FIRST_WORD_FACTOR) * max(weights.values())
            total /= length * _length_cost(len(words.own), _CLAIM_LENGTH_SHARE)
            if total >= _LEAST_NEARNESS:
                found.append(Near(self._claims[number], total))
        return found

    def _weighed(self, word: str, factor: float) -> _Weighed:
        theme = themes.theme_of(word)
        if word in themes.EVERYDAY:
            factor *= _EVERYDAY_FACTOR
        factor /= 1 + _REPETITION_COST * math.log(max(1, self._times_said[word]))
        weight = factor * self._rarity(self._keyword_counts[word])
        theme_weight = factor * self._rarity(len(self._having.get(theme, [])))
        return _Weighed(word, theme, weight, theme_weight)

    def _rarity(self, claim_count: int) -> float:
        """Return 1 for a word that one claim has, and less for a commoner one."""
        total = len(self._claims) + 2
        return math.log(total / max(1, claim_count)) / math.log(total)

    def _likeliest(self, weighed: list[_Weighed]) -> list[int]:
        totals: dict[int, float] = defaultdict(float)
        for word in weighed:
            for index, factor in ((self._having, 1), (self._under, _HEADING_FACTOR)):
                numbers = index.get(word.theme, [])
                if len(numbers) > _COMMON_THEME_CLAIMS:
                    continue
                for number in numbers:
                    totals[number] += factor * word.theme_weight
        least = _LEAST_SHARE_OF_THE_BEST * max(totals.values(), default=0)
        likely = [number for number, total in totals.items() if total >= least]
        return sorted(likely, key=totals.__getitem__, reverse=True)[:_CLAIMS_SCORED]


def _shared(weighed: list[_Weighed], words: _Words) -> dict[str, float]:
    """Return the weight of each theme that the claim, or its place, has too."""
    weights: dict[str, float] = {}
    for keyword, theme, keyword_weight, theme_weight in weighed:
        if keyword in words.own:
            weight = keyword_weight
        elif theme in words.themes:
            weight = _KINDRED_FACTOR * theme_weight
        elif theme in words.above:
            weight = _HEADING_FACTOR * theme_weight
        elif theme in words.beside:
            weight = _NEIGHBOUR_FACTOR * theme_weight
        else:
            continue
        weights[theme] = max(weight, weights.get(theme, 0))
    return weights


def _length_cost(keyword_count: int, share: float) -> float:
    return 1 - share + share * max(1, keyword_count / _USUAL_KEYWORDS)


def _words_of_each(claims: Sequence[Claim]) -> list[_Words]:
    own = [words_of(claim.sentence.text) | claim.sentence.topic_keywords for claim in claims]
    own_themes = [themes.themes_of(words) for words in own]
    places = [f"{claim.record.title}\n{claim.heading}" for claim in claims]
    above = {place: themes.themes_of(words_of(place)) for place in set(places)}
    all_words = []
    for number, place in enumerate(places):
        beside: frozenset[str] = frozenset()
        for other in range(max(0, number - _NEIGHBOURS), number + _NEIGHBOURS + 1):
            if other < len(places) and places[other] == place:
                beside |= own_themes[other]
        headings = above[place]
        if claims[number].is_a_bare_value:
            headings |= beside  # Only they say what the value is for.
        all_words.append(_Words(own[number], own_themes[number], headings, beside))
    return all_words
