"""One clause: its subject, verb, tense and mood, and the questions that the kinds ask of it."""

from teamlore.durable import grammar, syntax, topics, verbs
from teamlore.durable.grammar import words

# Moods
STATEMENT = "statement"
REQUEST = "request"
QUESTION = "question"
GUESS = "guess"
CONDITION = "condition"
PURPOSE = "purpose"

# Tenses
PRESENT = "present"
ONGOING = "ongoing"
PAST = "past"
FUTURE = "future"

_NOT_IN_A_NAME = (
    grammar.DETERMINERS | grammar.QUANTIFIERS | grammar.SUBJECT_PRONOUNS | grammar.POINTERS
    | topics.CODE | topics.FAULTS | topics.PROCESS | topics.MEETINGS | words("someone somebody can")
)  # fmt: skip
_PEOPLE = topics.ROLES | topics.GROUPS
_FIGURES_IN_WORDS = topics.NUMBERS | topics.SHARES
_PASSIVE_HELPERS = grammar.BE | words("get gets got getting")
_PAST_HELPERS = words("was were did had got")
_PRESENT_HELPERS = words("is are am be get gets")
# A first name and a surname, or two first names and `and`.
_LONGEST_NAME = 3


class Clause:
    """A clause's `terms` are its words, their bases, and the expressions that they form."""

    def __init__(self, spoken: list[str], sentence: set[str], is_label: bool) -> None:
        self.terms = terms_of(spoken)
        self.sentence = sentence
        self.is_label = is_label
        # These two depend on the clauses around this one.
        self.is_amid_trouble = False
        self.is_flagged = False

        self.words = syntax.without_openers(spoken)
        self.mood = _mood_by_its_start(self.words)
        start = 0
        if self.mood != REQUEST:
            start = syntax.start_of_the_verb(self.words)
        self.subject = self.words[:start]
        self.helpers, self.verb, self.ending, self.rest = syntax.predicate(self.words[start:])
        self._subject_terms = terms_of(self.subject)
        self._rest_terms = terms_of(self.rest)

        self.tense = self._tense()
        self.is_negated = "not" in self.helpers or "never" in self.helpers
        self.is_passive = self.ending == "ed" and not _PASSIVE_HELPERS.isdisjoint(self.helpers)
        self.is_passing = self.has(grammar.PASSING) and not self.has(grammar.FROM_NOW_ON)

    def has(self, terms: frozenset[str]) -> bool:
        return not terms.isdisjoint(self.terms)

    def is_near(self, terms: frozenset[str]) -> bool:
        """Say whether one of the terms is anywhere in the clause's sentence."""
        return not self.sentence.isdisjoint(terms)

    def is_about(self, terms: frozenset[str]) -> bool:
        """Say whether one of the terms is in the subject."""
        return not terms.isdisjoint(self._subject_terms)

    def goes_on_with(self, terms: frozenset[str]) -> bool:
        """Say whether one of the terms comes after the verb."""
        return not terms.isdisjoint(self._rest_terms)

    def does(self, actions: frozenset[str]) -> bool:
        """Say whether the verb, alone or with the words after it, is one of the actions."""
        return any("_".join([self.verb, *self.rest[:more]]) in actions for more in range(3))

    @property
    def is_local(self) -> bool:
        """Whether the clause seems to be about the work in hand. A weak sign is then not enough."""
        if self.has(grammar.PARTICULARS) and not self.has(grammar.HOME):
            return True
        return self.is_amid_trouble or self.is_about(topics.SCREEN) or "being" in self.helpers

    @property
    def next_word(self) -> str:
        """The word after the verb, if there is one."""
        return self.rest[0] if self.rest else ""

    @property
    def is_by_the_team(self) -> bool:
        return self.subject[-1:] == ["we"] or self.is_about(topics.GROUPS)

    @property
    def is_by_a_name(self) -> bool:
        """Whether the subject could be a name: a few words that mean nothing else here."""
        name = self.noun_phrase
        if not 0 < len(name) <= _LONGEST_NAME or not name[0].replace("-", "").isalnum():
            return False
        return _NOT_IN_A_NAME.isdisjoint(terms_of(name)) and not name[0].isdigit()

    @property
    def is_by_a_person(self) -> bool:
        return self.subject in (["he"], ["she"]) or self.is_by_a_name or self.is_about(_PEOPLE)

    @property
    def is_about_a_whole_class(self) -> bool:
        """Whether the subject is like `migrations` or `every PR`, and unlike `this migration`."""
        if not self.subject:
            return False
        first = self.subject[0]
        if first in grammar.QUANTIFIERS:
            return True
        if first in grammar.POINTERS or first in grammar.SUBJECT_PRONOUNS or first.isdigit():
            return False
        if first in grammar.DETERMINERS and first != "our":
            return False
        head = self.noun_phrase[-1:]
        return any(word.endswith("s") and not word.endswith(("ss", "us", "os")) for word in head)

    @property
    def has_a_figure(self) -> bool:
        if self.has(_FIGURES_IN_WORDS):
            return True
        return any(word.lstrip("~$€£+-<>")[:1].isdigit() for word in self.words)

    @property
    def has_a_modal(self) -> bool:
        return not grammar.MODALS.isdisjoint(self.helpers)

    @property
    def noun_phrase(self) -> list[str]:
        """The subject without what describes it, as `refunds` of `refunds over $500`."""
        for at, word in enumerate(self.subject):
            if word in grammar.PREPOSITIONS or word in ("that", "which", "who"):
                return self.subject[:at]
        return self.subject

    def _tense(self) -> str:
        if "will" in self.helpers or "going" in self.helpers:
            return FUTURE
        if not _PAST_HELPERS.isdisjoint(self.helpers):
            return PAST
        if self.ending == "ing":
            return ONGOING
        if self.ending == "ed" and _PRESENT_HELPERS.isdisjoint(self.helpers):
            return PAST
        if self.verb in verbs.SAME_IN_THE_PAST and not self.ending and not self.helpers:
            return PAST
        return PRESENT


def terms_of(spoken: list[str]) -> set[str]:
    """Return the words, their bases, and each run of two or three words."""
    bases = [verbs.base_and_ending(word)[0] or word.removesuffix("s") for word in spoken]
    terms = {*spoken, *bases}
    for at in range(len(spoken) - 1):
        terms.add("_".join(spoken[at : at + 2]))
        terms.add("_".join(spoken[at : at + 3]))
        terms.add("_".join(bases[at : at + 2]))
    return terms


def _mood_by_its_start(spoken: list[str]) -> str:
    first, second = [*spoken, "", ""][:2]
    if first in ("can", "could", "would", "will") and second == "you":
        return REQUEST
    if first == "do" and second not in grammar.SUBJECT_PRONOUNS:
        return REQUEST
    if first == "be":
        return REQUEST
    if first in grammar.QUESTION_WORDS or (first == "when" and second in grammar.AUXILIARIES):
        return QUESTION
    if first in grammar.AUXILIARIES and second not in ("not", "be"):
        return QUESTION
    if first in ("suppose", "assume", "say") and second in grammar.SUBJECT_PRONOUNS:
        return GUESS
    # `After the retro` only says when.
    if first in grammar.CONDITIONS and not (first == "after" and second in grammar.DETERMINERS):
        return CONDITION
    if first in ("always", "never") and not syntax.as_a_verb(second)[1]:
        return REQUEST
    if first == "only" and second in grammar.CONDITIONS:
        return CONDITION
    if first == "only" and second in verbs.KNOWN:
        return REQUEST
    if syntax.starts_with_a_command(spoken):
        return REQUEST
    return STATEMENT
