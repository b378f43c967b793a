"""Splits sentences into clauses, and finds each one's subject, verb, tense and mood."""

from teamlore.hook.durable import grammar, prose, verbs
from teamlore.hook.durable.grammar import words

# Moods
STATEMENT = "statement"
REQUEST = "request"
QUESTION = "question"
GUESS = "guess"
CONDITION = "condition"

# Tenses
PRESENT = "present"
ONGOING = "ongoing"
PAST = "past"
FUTURE = "future"

_SEPARATORS = (prose.PAUSE, ":", "?")
_BEFORE_A_NOUN = grammar.DETERMINERS | grammar.PREPOSITIONS | words("every any each no new")
_AFTER_A_COMMAND = grammar.DETERMINERS | grammar.OBJECT_PRONOUNS | words("all every <quoted>")
_SUBJECTS = grammar.SUBJECT_PRONOUNS | grammar.DETERMINERS | words("it there anyone someone")
_ASKING_NICELY = words("can could would will")
# After such a word, a colon or a new line brings in somebody else's text.
_HANDING_OVER = words("""
    this these following below here says said wrote reads paste pasted translate summarize summarise
    proofread rephrase reword rewrite draft issue ticket log output email message readme comment
""")
_OWN_NOTICES = grammar.SIGNPOSTS | grammar.REQUESTS_TO_KEEP | grammar.FROM_NOW_ON | grammar.HOME
_OWN_NOTICES |= words("rule decision policy convention note we")
# A subject is seldom longer, and a verb after that belongs to some other clause.
_LONGEST_SUBJECT = 9
# As in `load test results show`.
_LONGEST_COMPOUND = 4


class Clause:
    """One clause. `terms` has its words, their bases, and the expressions that they form."""

    def __init__(self, spoken: list[str], sentence: set[str], is_label: bool) -> None:
        self.terms = _terms(spoken)
        self.sentence = sentence
        self.is_label = is_label
        self.words = _without_openers(spoken)
        self.subject: list[str] = []
        self.helpers: list[str] = []
        self.verb = ""
        self.ending = ""
        self.rest: list[str] = []
        self.mood = STATEMENT
        self._find_the_verb()
        self.tense = self._tense()
        self.is_negated = "not" in self.helpers or "never" in self.helpers
        self.is_passive = self.ending == "ed" and self._is_helped_by(grammar.BE | {"get", "gets"})

    def has(self, terms: frozenset[str]) -> bool:
        return not terms.isdisjoint(self.terms)

    def is_near(self, terms: frozenset[str]) -> bool:
        """Say whether one of the terms is anywhere in the clause's sentence."""
        return not terms.isdisjoint(self.sentence)

    def is_about(self, terms: frozenset[str]) -> bool:
        """Say whether one of the terms is in the subject."""
        return not terms.isdisjoint(_terms(self.subject))

    def goes_on_with(self, terms: frozenset[str]) -> bool:
        """Say whether one of the terms comes after the verb."""
        return not terms.isdisjoint(_terms(self.rest))

    def does(self, actions: frozenset[str]) -> bool:
        """Say whether the verb, alone or with the words after it, is one of the actions."""
        return any("_".join([self.verb, *self.rest[:more]]) in actions for more in range(3))

    def _is_helped_by(self, helpers: frozenset[str]) -> bool:
        return not helpers.isdisjoint(self.helpers)

    def _find_the_verb(self) -> None:
        if not self.words:
            return
        self.mood = _mood_by_its_start(self.words)
        if self.mood == REQUEST:
            start = 0
        else:
            start = _start_of_the_verb(self.words)
        self.subject = self.words[:start]
        at = start
        while at < len(self.words) and _is_a_helper(self.words, at):
            at += 1
        self.helpers = self.words[start:at]
        if at < len(self.words):
            self.verb, self.ending = _as_a_verb(self.words[at])
        if self._is_helped_by(grammar.BE) and not self.ending:
            if self.verb in verbs.SAME_IN_THE_PAST:
                self.ending = "ed"
            else:
                self.verb = ""
        if self.verb:
            at += 1
        elif self._is_helped_by(grammar.BE):
            self.verb = "be"
        elif self._is_helped_by(grammar.HAVE):
            self.verb = "have"
        elif self._is_helped_by(grammar.DO) and "not" not in self.helpers:
            self.verb = "do"
        elif at < len(self.words):
            self.verb = self.words[at]
            at += 1
        self.rest = self.words[at:]

    def _tense(self) -> str:
        if "will" in self.helpers:
            return FUTURE
        if self._is_helped_by(words("was were did had got")):
            return PAST
        if self.ending == "ing":
            return ONGOING
        if self.ending == "ed" and not self._is_helped_by(words("is are am be get gets")):
            return PAST
        if self.verb in verbs.SAME_IN_THE_PAST and not self.ending and not self.helpers:
            return PAST
        return PRESENT


def read(text: str) -> list[Clause]:
    """Return the clauses of a text, up to where it hands over to pasted text."""
    found: list[Clause] = []
    for sentence in prose.sentences(text):
        terms = _terms(sentence)
        earlier = None
        for spoken, separator in _split(sentence):
            clause = Clause(spoken, terms, is_label=separator == ":")
            clause.mood = _mood_in_context(clause, earlier, separator)
            found.append(clause)
            if clause.is_label and clause.has(_HANDING_OVER) and not clause.has(_OWN_NOTICES):
                return found
            earlier = clause
    return found


def _terms(spoken: list[str]) -> set[str]:
    bases = [verbs.base_and_ending(word)[0] or word.removesuffix("s") for word in spoken]
    terms = {*spoken, *bases}
    for forms in (spoken, bases):
        terms.update(map("_".join, zip(forms, forms[1:], strict=False)))  # noqa: RUF007
    terms.update(map("_".join, zip(spoken, spoken[1:], spoken[2:], strict=False)))
    return terms


def _split(sentence: list[str]) -> list[tuple[list[str], str]]:
    """Return the words of each clause, and the mark that ends it, if any."""
    parts = []
    spoken: list[str] = []
    for at, word in enumerate(sentence):
        if word in _SEPARATORS:
            parts.append((spoken, word))
            spoken = []
            continue
        if spoken and _starts_a_clause(spoken[-1], [*sentence[at : at + 3], "", ""]):
            if _without_openers(spoken[-_LONGEST_SUBJECT:]):
                parts.append((spoken, ""))
                spoken = []
        spoken.append(word)
    parts.append((spoken, ""))
    return [(spoken, mark) for spoken, mark in parts if spoken]


def _starts_a_clause(before: str, ahead: list[str]) -> bool:
    """Say whether a new clause starts here, though no mark says so."""
    word, second, third = ahead[:3]
    if word == "so" and second in ("that", "far", "it", "we", "they"):
        return second == "we" and third in ("are", "have", "decided", "went")
    if word in grammar.CONJUNCTIONS or word == "please":
        return before not in ("you", "just")
    if before in grammar.SUBORDINATORS or before in grammar.AUXILIARIES:
        return False
    if word in grammar.AUXILIARIES:
        return second in ("you", "we", "i") and before not in grammar.QUESTION_WORDS
    if word in grammar.QUESTION_WORDS:
        return second in grammar.AUXILIARIES and word not in ("which", "who")
    if word == "and":
        return second in grammar.SUBJECT_PRONOUNS or second in ("never", "always")
    if word in ("we", "he", "she", "they"):
        return before not in ("think", "guess", "thought", "maybe", "wish", "that", "and")
    if word == "do":
        return False
    is_a_verb = word in verbs.KNOWN and word not in verbs.ALSO_NOUNS
    return before in ("now", "anymore") and is_a_verb and second in _AFTER_A_COMMAND


_LEAD_INS = _OWN_NOTICES | words("turns_out by_the_way keep_in_mind just_so_you you_know")


def _without_openers(spoken: list[str]) -> list[str]:
    at = 0
    while at < len(spoken):
        word = spoken[at]
        three = "_".join(spoken[at : at + 3])
        two = "_".join(spoken[at : at + 2])
        if three in _LEAD_INS or three == "from_now_on" or two == "as_of":
            at += 3
        elif "_" in two and two in _LEAD_INS:
            at += 2
        elif word in grammar.OPENERS or word in grammar.CONJUNCTIONS:
            at += 1
        elif word == "no" and two in ("no_we", "no_always", "no_never", "no_use", "no_do", "no_no"):
            at += 1
        else:
            break
    return spoken[at:]


def _mood_by_its_start(spoken: list[str]) -> str:
    first, second = [*spoken, ""][:2]
    if first in _ASKING_NICELY and second == "you":
        return REQUEST
    if first in grammar.QUESTION_WORDS:
        return QUESTION
    if first == "do" and second not in grammar.SUBJECT_PRONOUNS:
        return REQUEST
    if first in grammar.AUXILIARIES and second not in ("not", "be"):
        return QUESTION
    if first == "when" and second in grammar.AUXILIARIES:
        return QUESTION
    if first in grammar.CONDITIONS:
        return CONDITION
    if first in ("always", "never", "only") and not _as_a_verb(second)[1]:
        if first != "only" or second in verbs.KNOWN:
            return REQUEST
    if first in verbs.KNOWN and not _starts_with_a_compound(spoken):
        return REQUEST
    return STATEMENT


def _starts_with_a_compound(spoken: list[str]) -> bool:
    """Tell `release branches are cut on Monday` from `release the branch`."""
    if spoken[0] not in verbs.ALSO_NOUNS and spoken[0] not in ("churn", "cost", "spend", "partner"):
        return len(spoken) > 1 and spoken[1] in grammar.AUXILIARIES
    for at in range(1, min(len(spoken), _LONGEST_COMPOUND + 1)):
        word = spoken[at]
        if _is_a_finite_verb(spoken, at):
            return True
        if word in _AFTER_A_COMMAND or word in grammar.PREPOSITIONS or word in grammar.SUBORDINATORS:
            return False
    return False


def _start_of_the_verb(spoken: list[str]) -> int:
    """Return where the verb and its helpers start, or the length of a clause with no verb."""
    finite = None
    for at in range(1, min(len(spoken), _LONGEST_SUBJECT + 1)):
        if spoken[at] in grammar.SUBORDINATORS and finite:
            break
        if spoken[at] in grammar.AUXILIARIES and spoken[at - 1] != "to":
            # In `schema changes are reviewed`, what looked like a verb was a noun.
            if not finite or finite == at - 1:
                finite = at
            break
        if _is_a_finite_verb(spoken, at):
            if not finite or (finite == at - 1 and _may_be_a_plural(spoken[finite])):
                finite = at
    first_ending = verbs.base_and_ending(spoken[0])[1]
    if first_ending in ("ed", "ing") and (not finite or spoken[1] in _BEFORE_A_NOUN):
        if first_ending == "ed" or not finite or spoken[finite] not in grammar.AUXILIARIES:
            # People leave out `we` and `I`, as in `went with Postgres`.
            return 0
    if spoken[0] == "not" and len(spoken) > 1 and spoken[1].endswith("ing"):
        return 0
    if not finite:
        return len(spoken)
    while finite > 1 and spoken[finite - 1] in grammar.ADVERBS:
        finite -= 1
    return finite


def _may_be_a_plural(word: str) -> bool:
    base, ending = verbs.base_and_ending(word)
    return ending == "s" and base in verbs.ALSO_NOUNS


def _is_a_finite_verb(spoken: list[str], at: int) -> bool:
    word = spoken[at]
    before = spoken[at - 1]
    if word in grammar.AUXILIARIES:
        return True
    if word in grammar.ADVERBS or (before in _BEFORE_A_NOUN and before not in ("this", "that")):
        return False
    if before in grammar.SUBJECT_PRONOUNS:
        return True
    base, ending = verbs.base_and_ending(word)
    if not base:
        return False
    if ending == "s":
        is_last = at == len(spoken) - 1
        return not (is_last and base in verbs.ALSO_NOUNS)
    if ending == "ing":
        return at == 1 and len(spoken) > 2 and spoken[0] not in grammar.QUANTIFIERS
    if ending == "ed" or base in verbs.SAME_IN_THE_PAST:
        return True
    return before.endswith("s") or before in grammar.ADVERBS or before == "people"


def _is_a_helper(spoken: list[str], at: int) -> bool:
    word = spoken[at]
    following = spoken[at + 1] if at + 1 < len(spoken) else ""
    if word in grammar.AUXILIARIES or word in grammar.ADVERBS:
        return True
    if word in ("get", "gets", "got", "getting"):
        return _as_a_verb(following)[1] == "ed" or following in verbs.SAME_IN_THE_PAST
    if word == "going":
        return following == "to"
    if word == "to":
        return at > 0 and spoken[at - 1] in ("going", "have", "has")
    return word in ("you", "please", "let", "us")


def _as_a_verb(word: str) -> tuple[str, str]:
    """Return the base and ending of a word that stands where a verb would."""
    base, ending = verbs.base_and_ending(word)
    if base:
        return base, ending
    for ending in ("ed", "ing"):
        if word.endswith(ending):
            return word, ending
    return "", ""


def _mood_in_context(clause: Clause, earlier: Clause | None, separator: str) -> str:
    if clause.has(grammar.GUESSES) or clause.is_near(grammar.SECOND_THOUGHTS):
        return GUESS
    if clause.mood != STATEMENT:
        return clause.mood
    if separator == "?":
        return QUESTION
    # A guess or a question runs on, until a word such as `because` starts a claim.
    if earlier and earlier.mood in (GUESS, QUESTION) and not clause.has(grammar.CONJUNCTIONS):
        return earlier.mood
    return STATEMENT
