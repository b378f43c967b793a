"""A call that closes an option: `we went with Postgres`, `the rewrite is dead`."""

from teamlore.durable import grammar, topics, verbs
from teamlore.durable.clause import FUTURE, ONGOING, PAST, PRESENT, Clause
from teamlore.durable.grammar import words

_CONTRASTS = words("over instead_of rather_than in_favor in_favour away_from off")
_NO_PLAN = topics.CODE | topics.PROCESS | topics.MEETINGS | grammar.POINTERS
_SETTLING = verbs.DECIDING | verbs.ABANDONING
# As in `Postgres it is`, or `that is settled`.
_LONGEST_FRAGMENT = 4


def is_stated(clause: Clause) -> bool:
    if clause.has(topics.MEETINGS) and not clause.has(_SETTLING):
        return False
    if clause.is_passing and not clause.has(words("decided agreed")):
        return False
    if _says_that_a_plan_is_over(clause):
        return True
    if clause.is_negated:
        return _rules_something_out(clause)
    return _announces_a_verdict(clause) or _names_a_winner(clause) or _tells_of_a_choice(clause)


def is_proposed(clause: Clause) -> bool:
    """Say whether a request settles something, as `let's standardise on uv` does."""
    if "let" not in clause.helpers or clause.is_near(grammar.PASSING) or _is_small(clause):
        return False
    return clause.does(_SETTLING) and not clause.has(grammar.POINTERS)


def _is_small(clause: Clause) -> bool:
    """Say whether the choice is only about the work in hand."""
    if clause.has(topics.UNDERTAKINGS | grammar.HOME | grammar.QUANTIFIERS | {"over"}):
        return False
    if clause.has(words("one for_this your")) or clause.next_word in ("it", "this", "that"):
        return True
    return clause.goes_on_with(topics.CODE)


def _announces_a_verdict(clause: Clause) -> bool:
    if clause.has(words("need pending")) or not clause.words:
        return False
    if clause.has(topics.CLOSINGS):
        return True
    if clause.is_about(topics.VERDICTS):
        return not clause.is_about(topics.CODE) and clause.subject[0] not in grammar.PREPOSITIONS
    if clause.verb == "be" and clause.goes_on_with(topics.WINNERS):
        return True
    if clause.verb == "be" and clause.next_word == "our":
        return clause.is_by_a_name and clause.tense == PRESENT and not clause.is_local
    if len(clause.words) > _LONGEST_FRAGMENT:
        return False
    if clause.words[-2:] == ["it", "is"]:
        return clause.words[0] not in grammar.SMALL_WORDS | grammar.POINTERS | topics.CODE
    return clause.words[-1] in topics.SETTLED and clause.words != ["agreed"]


def _says_that_a_plan_is_over(clause: Clause) -> bool:
    if clause.has(topics.FAULTS) or not clause.subject:
        return False
    if clause.has(topics.GIVEN_UP):
        return clause.subject[0] not in grammar.POINTERS
    if clause.is_negated:
        return False
    is_a_plan = clause.is_about(topics.UNDERTAKINGS) or clause.is_by_a_name
    if clause.is_passive and clause.does(_SETTLING):
        return clause.subject != ["it"]
    if clause.is_passive and clause.does(verbs.ENDING | verbs.CHOOSING):
        return is_a_plan and not clause.is_amid_trouble
    if clause.verb != "be":
        return False
    if clause.next_word == "dead":
        return clause.is_about(topics.UNDERTAKINGS) or not clause.is_about(_NO_PLAN)
    return is_a_plan and clause.rest in (["off"], ["out"], ["over"])


def _rules_something_out(clause: Clause) -> bool:
    """Say whether the clause is like `we won't support IE` or `not doing dark mode this year`."""
    if clause.tense not in (ONGOING, FUTURE) or clause.has(topics.FAULTS):
        return False
    if clause.is_by_the_team:
        return not clause.does(verbs.EXPERIENCING)
    if not clause.subject:
        return clause.does(verbs.SWITCHING | words("do support ship"))
    is_left_out = clause.tense == FUTURE and clause.does(words("be_in ship make_it"))
    return is_left_out and clause.has(topics.UNDERTAKINGS | {"release"})


def _names_a_winner(clause: Clause) -> bool:
    """Say whether the clause is like `Tailwind won` or `the API stays REST`."""
    if not clause.subject or clause.is_amid_trouble or clause.subject[0] in grammar.POINTERS:
        return False
    if clause.verb == "win" or (clause.verb == "lose" and not clause.rest):
        return clause.is_by_a_name
    if clause.verb == "stay":
        return clause.is_by_a_name or clause.is_near(words("not no final"))
    if not clause.is_about(topics.UNDERTAKINGS | topics.COMMERCE) and not clause.is_by_a_name:
        return False
    if clause.tense == FUTURE:
        return clause.is_near(_CONTRASTS | words("not no"))
    return clause.tense == ONGOING and clause.does(verbs.SWITCHING - words("use build merge"))


def _tells_of_a_choice(clause: Clause) -> bool:
    if clause.is_by_the_team:
        return _is_the_choice_of_the_team(clause)
    if clause.subject not in ([], ["i"]) and not clause.is_by_a_person:
        return False
    if clause.tense == PRESENT or not clause.rest or clause.has(topics.MEETINGS | topics.FAULTS):
        return False
    if clause.verb == "decide":
        return True
    if _is_small(clause):
        return False
    if clause.does(verbs.CHOOSING | verbs.ENDING):
        return clause.has(topics.UNDERTAKINGS | _CONTRASTS)
    if clause.does(_SETTLING):
        return True
    return clause.does(verbs.SWITCHING) and not clause.subject and clause.has(_CONTRASTS)


def _is_the_choice_of_the_team(clause: Clause) -> bool:
    if clause.does(_SETTLING):
        return True
    if _is_small(clause) or clause.has(topics.FAULTS) or not clause.rest:
        return False
    if clause.does(verbs.CHOOSING | verbs.ENDING):
        return True
    if clause.does(words("switch move migrate go")):
        has_a_direction = clause.goes_on_with(words("to off from away"))
        return has_a_direction or (clause.tense != PAST and clause.next_word not in ("too", "on"))
    if clause.is_local or clause.does(verbs.EXPERIENCING):
        return False
    if clause.tense == ONGOING:
        return clause.does(verbs.SWITCHING | words("do make"))
    return clause.tense == FUTURE or (clause.tense == PAST and clause.verb == "replace")
