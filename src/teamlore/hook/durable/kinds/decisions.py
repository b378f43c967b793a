"""A call that closes an option: `we went with Postgres`, `the rewrite is dead`."""

from teamlore.hook.durable import grammar, topics, verbs
from teamlore.hook.durable.clause import FUTURE, ONGOING, PAST, PRESENT, Clause
from teamlore.hook.durable.grammar import words

_CONTRASTS = words("over instead_of rather_than in_favor in_favour away_from off")
_NO_PLAN = topics.CODE | topics.PROCESS | topics.MEETINGS | grammar.POINTERS
# As in `Postgres it is`, or `ok, settled:`.
_LONGEST_FRAGMENT = 4


def is_stated(clause: Clause) -> bool:
    if clause.has(topics.MEETINGS) and not clause.has(verbs.DECIDING | verbs.ABANDONING):
        return False
    if clause.is_passing and not clause.has(words("decided agreed")):
        return False
    if _announces_a_verdict(clause) or _says_that_a_plan_is_over(clause):
        return True
    if clause.is_negated:
        return _rules_something_out(clause)
    return _names_a_winner(clause) or _tells_of_a_choice(clause)


def is_proposed(clause: Clause) -> bool:
    """Say whether a request settles something, as `let's standardise on uv` does."""
    if "let" not in clause.helpers or clause.is_near(grammar.PASSING) or _is_small(clause):
        return False
    return clause.does(verbs.DECIDING | verbs.ABANDONING) and not clause.has(grammar.POINTERS)


def _is_small(clause: Clause) -> bool:
    """Say whether the choice is only about the work in hand."""
    if clause.has(topics.UNDERTAKINGS | grammar.HOME | grammar.QUANTIFIERS | words("over")):
        return False
    if clause.has(words("one for_this")):
        return True
    return clause.goes_on_with(topics.CODE) or clause.rest[:1] in (["it"], ["this"], ["that"])


def _announces_a_verdict(clause: Clause) -> bool:
    if clause.is_negated or clause.has(words("need needs pending")):
        return False
    if clause.has(words("made_the_call made_a_decision made_the_decision")):
        return True
    if clause.is_about(topics.VERDICTS):
        return not clause.is_about(topics.CODE) and clause.subject[0] not in grammar.PREPOSITIONS
    if clause.verb == "be" and clause.goes_on_with(topics.WINNERS):
        return True
    if len(clause.words) > _LONGEST_FRAGMENT or not clause.words:
        return False
    if clause.words[-2:] == ["it", "is"]:
        return clause.words[0] not in grammar.POINTERS | grammar.SUBJECT_PRONOUNS | topics.CODE
    return clause.words[-1] in topics.SETTLED and clause.words != ["agreed"]


def _says_that_a_plan_is_over(clause: Clause) -> bool:
    if clause.has(topics.FAULTS) or not clause.subject:
        return False
    if clause.has(topics.GIVEN_UP):
        return clause.subject[0] not in grammar.POINTERS
    if clause.is_negated:
        return False
    is_a_plan = clause.is_about(topics.UNDERTAKINGS) or clause.is_by_a_name
    if clause.is_passive and clause.does(verbs.ABANDONING | verbs.DECIDING):
        return True
    if clause.is_passive and clause.does(verbs.ENDING | verbs.CHOOSING):
        return is_a_plan and not clause.is_amid_trouble
    if clause.verb != "be":
        return False
    if clause.rest[:1] == ["dead"]:
        return clause.is_about(topics.UNDERTAKINGS) or not clause.is_about(_NO_PLAN)
    return is_a_plan and clause.rest in (["off"], ["out"], ["over"])


def _rules_something_out(clause: Clause) -> bool:
    """Say whether the clause is like `we won't support IE` or `not doing dark mode this year`."""
    if clause.tense not in (ONGOING, FUTURE) or clause.has(topics.FAULTS):
        return False
    if clause.is_by_the_team:
        return not clause.does(verbs.EXPERIENCING)
    return not clause.subject and clause.does(verbs.SWITCHING | words("do support ship"))


def _names_a_winner(clause: Clause) -> bool:
    """Say whether the clause is like `Tailwind won` or `the API stays REST`."""
    if not clause.subject or clause.is_amid_trouble or clause.subject[0] in grammar.POINTERS:
        return False
    if clause.verb == "win":
        return clause.is_by_a_name
    if clause.verb == "stay":
        return clause.is_by_a_name or clause.is_near(words("not no final"))
    if clause.tense not in (ONGOING, FUTURE) or clause.is_about(grammar.SUBJECT_PRONOUNS):
        return False
    is_lasting = clause.is_about(topics.UNDERTAKINGS | topics.COMMERCE) or clause.is_by_a_name
    if clause.tense == FUTURE:
        return is_lasting and clause.is_near(_CONTRASTS | {"not"})
    return is_lasting and clause.does(verbs.SWITCHING) and not clause.does(words("use build merge"))


def _tells_of_a_choice(clause: Clause) -> bool:
    is_ours = clause.is_by_the_team
    if clause.tense == PRESENT and not is_ours or clause.subject[-1:] == ["we"] and not clause.rest and clause.verb not in ("decide", "agree"):
        return False
    is_by_people = is_ours or clause.subject in ([], ["i"]) or clause.is_by_a_person
    if clause.does(verbs.DECIDING | verbs.ABANDONING):
        if is_ours:
            return True
        if clause.has(topics.MEETINGS | topics.FAULTS) or (clause.verb, clause.ending) == (
            "stick",
            "ed",
        ):
            return False
        return is_by_people and (clause.verb == "decide" or not _is_small(clause))
    if _is_small(clause) or clause.has(topics.FAULTS):
        return False
    if clause.does(verbs.CHOOSING | verbs.ENDING):
        return is_ours or (is_by_people and clause.has(topics.UNDERTAKINGS | _CONTRASTS))
    if clause.does(verbs.SWITCHING):
        if not is_ours:
            return not clause.subject and clause.has(_CONTRASTS)
        if clause.does(words("switch move migrate go")):
            return clause.tense != PAST and clause.next_word not in ("too", "on") or clause.goes_on_with(words("to off from away"))
        return clause.tense != PRESENT and not clause.is_local and (clause.tense != PAST or clause.verb == "replace")
    if not is_ours or clause.does(verbs.EXPERIENCING) or clause.is_local:
        return False
    return clause.tense == FUTURE or (clause.tense == ONGOING and clause.does(words("do make")) and not clause.has(grammar.POINTERS) and len(clause.rest) > 1)
