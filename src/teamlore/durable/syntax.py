"""Finds the verb among a clause's words, with no more than a list of common verbs to go by."""

from teamlore.durable import grammar, verbs
from teamlore.durable.grammar import words

STARTS_OF_OBJECTS = grammar.DETERMINERS | grammar.OBJECT_PRONOUNS | words("all every <quoted>")
_BEFORE_A_NOUN = grammar.DETERMINERS | grammar.PREPOSITIONS | words("every any each no new")
_LEAD_INS = grammar.SIGNPOSTS | grammar.REQUESTS_TO_KEEP | grammar.FROM_NOW_ON | words("""
    turns_out by_the_way keep_in_mind bear_in_mind just_so_you be_aware_that be_advised_that
    from_now_on from_here_on in_general by_default as_of_today remember_to for_future_reference
    in_this_repo in_this_project in_this_codebase on_this_team around_here last_week yesterday
""")  # fmt: skip
# A subject is seldom longer, and a verb after that belongs to some other clause.
_LONGEST_SUBJECT = 9
# As in `load test results show`.
_LONGEST_COMPOUND = 4


def without_openers(spoken: list[str]) -> list[str]:
    """Return the words that follow the likes of `ok so fyi` and `from now on`."""
    at = 0
    while length := _length_of_opener(spoken[at : at + 3]):
        at += length
    return spoken[at:]


def _length_of_opener(ahead: list[str]) -> int:
    for length in range(len(ahead), 0, -1):
        if "_".join(ahead[:length]) in _LEAD_INS:
            return length
    first, second = [*ahead, "", ""][:2]
    if first in grammar.OPENERS or first in grammar.CONJUNCTIONS:
        return 1
    # This `no` answers the agent, unlike that of `no deploys on Fridays`.
    if first == "no" and second in ("no", "we", "i", "always", "never", "use", "do", "the", "our"):
        return 1
    return 0


def starts_with_a_command(spoken: list[str]) -> bool:
    """Tell `release the branch` from `release branches are cut on Monday`."""
    first, second = [*spoken, "", ""][:2]
    if first not in verbs.KNOWN:
        is_a_noun = first in grammar.SMALL_WORDS or first.endswith(("s", "ed", "ing"))
        return not is_a_noun and second in ("the", "a", "an", "this", "these", "my", "me")
    if first not in verbs.ALSO_NOUNS:
        return second == "being" or second not in grammar.AUXILIARIES
    for at in range(1, min(len(spoken), _LONGEST_COMPOUND + 1)):
        if _is_a_finite_verb(spoken, at):
            return False
        if spoken[at] in STARTS_OF_OBJECTS or (at == 1 and spoken[at] in grammar.SMALL_WORDS):
            break
    return True


def start_of_the_verb(spoken: list[str]) -> int:
    """Return where the verb and its helpers start, or the length of a clause with no verb."""
    finite = _first_finite_verb(spoken) or _unknown_verb(spoken)
    if _lacks_a_subject(spoken, finite):
        return 0
    if not finite:
        return len(spoken)
    while finite > 1 and spoken[finite - 1] in grammar.ADVERBS:
        finite -= 1
    return finite


def _first_finite_verb(spoken: list[str]) -> int:
    for at in range(1, min(len(spoken), _LONGEST_SUBJECT + 1)):
        if not _is_a_finite_verb(spoken, at):
            continue
        # In `schema changes are reviewed`, what looks like a verb is a noun.
        following = spoken[at + 1] if at + 1 < len(spoken) else ""
        if spoken[at] in grammar.AUXILIARIES or spoken[at - 1] in grammar.SUBJECT_PRONOUNS:
            return at
        if following in grammar.AUXILIARIES:
            return at + 1
        if following and _may_be_a_plural(spoken[at]) and _is_a_finite_verb(spoken, at + 1):
            return at + 1
        return at
    return 0


def _unknown_verb(spoken: list[str]) -> int:
    """Guess at a verb by its ending, as in `Medlink delivers webhooks out of order`."""
    for at in range(1, min(len(spoken) - 1, _LONGEST_COMPOUND + 1)):
        word = spoken[at]
        if spoken[at - 1] in _BEFORE_A_NOUN or word in grammar.SMALL_WORDS:
            continue
        if word.endswith("ed") or (word in verbs.KNOWN and word not in verbs.ALSO_NOUNS):
            return at
        if word.endswith("s") and spoken[0] in ("every", "each"):
            return at
        # In `our kilns cool for two days`, it is the word after the plural.
        if spoken[at - 1].endswith("s") and spoken[at - 1] not in grammar.SMALL_WORDS:
            if spoken[at + 1] in grammar.PREPOSITIONS | STARTS_OF_OBJECTS:
                return at
        if word.endswith("s") and spoken[at + 1] not in grammar.PREPOSITIONS:
            return at
    return 0


def _lacks_a_subject(spoken: list[str], finite: int) -> bool:
    """Say whether `we` or `I` is left out, as in `went with Postgres`."""
    first, second = [*spoken, "", ""][:2]
    if first == "not":
        return second.endswith("ing")
    ending = verbs.base_and_ending(first)[1]
    if ending not in ("ed", "ing"):
        return False
    if not finite:
        return True
    if ending == "ed":
        return second in _BEFORE_A_NOUN or second in grammar.SMALL_WORDS
    return second in grammar.PREPOSITIONS and spoken[finite] not in grammar.AUXILIARIES


def _may_be_a_plural(word: str) -> bool:
    base, ending = verbs.base_and_ending(word)
    return ending == "s" and base in verbs.ALSO_NOUNS


def _is_a_finite_verb(spoken: list[str], at: int) -> bool:
    word = spoken[at]
    before = spoken[at - 1]
    if word in grammar.AUXILIARIES:
        return before != "to"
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
    if base not in verbs.ALSO_NOUNS and "".join(spoken[at + 1 : at + 2]) in STARTS_OF_OBJECTS:
        return before not in ("and", "or")
    return before.endswith("s") or before in grammar.ADVERBS or before == "people"


def predicate(spoken: list[str]) -> tuple[list[str], str, str, list[str]]:
    """Return the helpers that the words start with, the verb's base and ending, and the rest."""
    at = 0
    while at < len(spoken) and _is_a_helper(spoken, at):
        at += 1
    helpers = spoken[:at]
    rest = spoken[at:]
    word = rest[0] if rest else ""
    verb, ending = as_a_verb(word)
    if helpers[-1:] == ["be"] or (not grammar.BE.isdisjoint(helpers) and "going" not in helpers):
        if verb in verbs.SAME_IN_THE_PAST and not ending:
            return helpers, verb, "ed", rest[1:]
        if ending not in ("ed", "ing") or word == "gone":
            return helpers, "be", "", rest
    if verb:
        return helpers, verb, ending, rest[1:]
    if not grammar.HAVE.isdisjoint(helpers) and "to" not in helpers:
        return helpers, "have", "", rest
    if not grammar.DO.isdisjoint(helpers) and "not" not in helpers:
        return helpers, "do", "", rest
    return helpers, word, "", rest[1:]


def _is_a_helper(spoken: list[str], at: int) -> bool:
    word = spoken[at]
    following = spoken[at + 1] if at + 1 < len(spoken) else ""
    if word in grammar.AUXILIARIES or word in grammar.ADVERBS:
        return True
    if word in ("get", "gets", "got", "getting"):
        return as_a_verb(following)[1] == "ed" or following in verbs.SAME_IN_THE_PAST
    if word == "going":
        return following == "to" and as_a_verb("".join(spoken[at + 2 : at + 3]))[0] != ""
    if word == "to":
        return at > 0 and spoken[at - 1] in ("going", "have", "has")
    return word in ("you", "please", "let", "us")


def as_a_verb(word: str) -> tuple[str, str]:
    """Return the base and ending of a word that stands where a verb would."""
    base, ending = verbs.base_and_ending(word)
    if base:
        return base, ending
    for ending in ("ed", "ing"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            return word, ending
    return "", ""
