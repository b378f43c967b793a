"""A test for each kind of lasting fact, on one clause at a time."""

from teamlore.hook.durable import grammar, topics, verbs
from teamlore.hook.durable.clauses import (
    CONDITION,
    FUTURE,
    ONGOING,
    PAST,
    PRESENT,
    REQUEST,
    STATEMENT,
    Clause,
)
from teamlore.hook.durable.grammar import words

_NOT_IN_A_NAME = (
    grammar.DETERMINERS | grammar.QUANTIFIERS | grammar.SUBJECT_PRONOUNS | grammar.POINTERS
    | topics.CODE | topics.FAULTS | topics.PROCESS | words("someone somebody")
)  # fmt: skip
_DATES = grammar.MONTHS | words("next_year next_quarter next_month last_month last_quarter")
# A first name and a surname, or two first names and `and`.
_LONGEST_NAME = 3


def is_durable(clause: Clause) -> bool:
    """Say whether a clause that a person wrote states a fact of any kind."""
    if clause.mood not in (STATEMENT, REQUEST, CONDITION):
        return False
    if _asks_to_keep(clause) or _is_a_standing_instruction(clause):
        return True
    if clause.mood == REQUEST:
        return _is_a_choice_for_the_team(clause)
    if clause.mood != STATEMENT:
        return False
    if _is_about_a_role(clause) or _is_a_finding(clause):
        return True
    if clause.has(grammar.PASSING) and not clause.has(words("as_of_today starting_today decided")):
        return False
    return _is_a_decision(clause) or _is_a_rule(clause) or _is_an_outside_fact(clause)


def is_durable_from_an_agent(clause: Clause) -> bool:
    """Say whether a clause that an agent wrote names a cause, or what the team has settled."""
    if clause.mood not in (STATEMENT, REQUEST) or clause.has(grammar.PASSING):
        return False
    if clause.has(words("from_now_on")):
        return True
    if clause.mood != STATEMENT or clause.is_negated:
        return False
    if clause.is_about(words("root_cause decision")):
        if clause.is_label:
            return len(clause.words) <= 2
        return clause.verb == "be" and not clause.goes_on_with(words("yours unclear unknown you"))
    return _is_by_the_team(clause) and clause.does(verbs.DECIDING) and clause.tense != PRESENT


# Who the subject is


def _is_by_the_team(clause: Clause) -> bool:
    return clause.subject[-1:] == ["we"] or clause.is_about(topics.GROUPS)


def _is_by_a_name(clause: Clause) -> bool:
    """Say whether the subject could be a name: a few plain words that mean nothing else here."""
    name = []
    for word in clause.subject:
        if word in grammar.PREPOSITIONS:
            break
        name.append(word)
    if not 0 < len(name) <= _LONGEST_NAME or not name[0].replace("-", "").isalnum():
        return False
    return not any(word in _NOT_IN_A_NAME or word[:-1] in _NOT_IN_A_NAME for word in name)


def _is_by_a_person(clause: Clause) -> bool:
    if clause.subject in (["he"], ["she"]):
        return True
    return _is_by_a_name(clause) or clause.is_about(topics.ROLES | topics.GROUPS)


def _is_about_a_whole_class(clause: Clause) -> bool:
    """Say whether the subject is like `migrations` or `every PR`, and not like `this migration`."""
    if not clause.subject or clause.subject[0] in grammar.DETERMINERS:
        return False
    if clause.is_about(grammar.SUBJECT_PRONOUNS) or clause.subject[0] in grammar.POINTERS:
        return False
    if clause.subject[0] in grammar.QUANTIFIERS:
        return True
    return any(word.endswith("s") and not word.endswith("ss") for word in clause.subject)


def _has_a_figure(terms: set[str]) -> bool:
    if not topics.NUMBERS.isdisjoint(terms) or not topics.SHARES.isdisjoint(terms):
        return True
    return any(term.lstrip("~$€£+-<>")[:1].isdigit() for term in terms)


# The kinds


def _asks_to_keep(clause: Clause) -> bool:
    return clause.has(grammar.REQUESTS_TO_KEEP) and "i" not in clause.subject


def _is_a_standing_instruction(clause: Clause) -> bool:
    """Say whether the clause tells the agent how to work beyond this task."""
    if clause.has(grammar.FROM_NOW_ON):
        return not clause.is_near(topics.FAULTS) or clause.mood != CONDITION
    if clause.is_near(grammar.PASSING) and not clause.has(words("always never ever")):
        return False
    if clause.mood == CONDITION:
        return _names_an_occasion(clause)
    if clause.mood == REQUEST:
        return _is_a_lasting_request(clause)
    if clause.words[:2] == ["no", "more"] or clause.words[:1] in (["no"], ["less"], ["fewer"]):
        if clause.has(topics.MANNERS) or "more" in clause.words:
            return not clause.has(topics.FAULTS)
    if clause.subject == ["you"]:
        if clause.verb == "keep" or "always" in clause.helpers:
            return clause.is_near(words("stop do_not quit should must"))
        return clause.has(grammar.OBLIGATIONS | {"should"}) and clause.has(grammar.HABITS)
    if clause.subject == ["i"] and clause.tense == PRESENT:
        if clause.does(words("prefer hate rather")):
            return not clause.goes_on_with(words("this that one first second option"))
        if clause.does(words("want like need read expect")):
            return clause.has(grammar.HABITS | topics.MANNERS | words("when_you"))
    if clause.words[:2] in (["every", "time"], ["any", "time"], ["each", "time"]):
        return _names_an_occasion(clause)
    return False


def _names_an_occasion(clause: Clause) -> bool:
    """Say whether a clause such as `whenever you add a route` sets the scene for a habit."""
    if clause.has(words("you_are_done you_finish you_get you_can you_have you_start you_do")):
        return clause.has(words("whenever every_time"))
    if clause.has(words("i_say i_ask")):
        return "if" not in clause.words
    if not clause.has(words("when_you whenever_you time_you before_you if_you when_in_doubt")):
        return clause.words[:1] == ["when"] and clause.words[1:2] != [] and clause.words[1].endswith("ing") and not clause.is_near(topics.FAULTS)
    if clause.is_near(topics.FAULTS) and not clause.has(grammar.HABITS):
        return False
    return not clause.has(grammar.POINTERS | {"the"}) or clause.has(grammar.HABITS)


def _is_a_lasting_request(clause: Clause) -> bool:
    if "always" in clause.helpers or "never" in clause.helpers or "ever" in clause.helpers:
        return clause.verb != "mind"
    if clause.does(words("stop quit")) and clause.rest[:1] and clause.rest[0].endswith("ing"):
        return not clause.goes_on_with(words("this that it"))
    if clause.has(topics.CONSULTING):
        return clause.has(words("before without first unless"))
    if clause.has(words("whenever_you time_you when_you when_i_ask unless_i default_to")):
        return not clause.has(words("you_are_done you_finish you_get you_can you_have"))
    if clause.is_negated:
        if clause.has(topics.MANNERS | grammar.HOME | grammar.RECURRENCES | grammar.HABITS):
            return True
        if clause.has(words("again anymore directly by_hand")):
            return True
    if clause.does(words("use keep write be answer reply respond prefer avoid skip drop cut")):
        if clause.has(topics.MANNERS | grammar.HOME | grammar.HABITS):
            return True
        return clause.verb in ("use", "prefer") and clause.is_near(words("not never over")) and not clause.is_near(grammar.POINTERS | words("a the"))
    return False


def _is_a_choice_for_the_team(clause: Clause) -> bool:
    if "let" not in clause.helpers or clause.is_near(grammar.PASSING):
        return False
    if clause.goes_on_with(grammar.POINTERS | topics.CODE):
        return False
    return clause.does(verbs.DECIDING | verbs.ABANDONING)


def _is_a_decision(clause: Clause) -> bool:
    if _announces_a_verdict(clause) or _says_that_a_plan_is_over(clause):
        return True
    is_ours = _is_by_the_team(clause)
    if clause.is_negated:
        if clause.tense not in (ONGOING, FUTURE) or clause.does(verbs.EXPERIENCING):
            return False
        if clause.has(topics.FAULTS):
            return False
        return is_ours or (not clause.subject and clause.has(topics.UNDERTAKINGS))
    if clause.tense == PRESENT and not clause.is_passive and not is_ours:
        return clause.verb in ("stay", "win") and _is_by_a_name(clause) and not clause.is_near(topics.FAULTS)
    is_by_people = is_ours or not clause.subject or _is_by_a_person(clause)
    is_small = clause.goes_on_with(topics.CODE) and not clause.has(topics.UNDERTAKINGS)
    if clause.does(verbs.DECIDING | verbs.ABANDONING):
        if is_ours or clause.has(words("decided")):
            return True
        return (is_by_people or clause.subject == ["i"]) and not is_small and not clause.has(topics.FAULTS) and clause.verb != "stick"  or (not clause.subject and clause.ending == "ing" and not is_small)
    if is_small or clause.has(topics.FAULTS) or clause.goes_on_with(words("it")):
        return False
    if clause.does(verbs.CHOOSING | verbs.ENDING):
        return is_ours or (is_by_people and clause.has(topics.UNDERTAKINGS | words("over")))
    if clause.does(verbs.SWITCHING):
        if is_ours and clause.tense == PAST:
            return clause.does(words("switch move migrate replace go"))
        return is_ours or (not clause.subject and clause.has(words("off away_from")))
    return is_ours and clause.tense == FUTURE and not clause.does(verbs.EXPERIENCING)


def _announces_a_verdict(clause: Clause) -> bool:
    if clause.is_negated:
        return False
    if clause.is_about(topics.VERDICTS) or clause.has(words("made_the_call made_a_decision")):
        return True
    if clause.words[-2:] == ["it", "is"] and len(clause.words) in (3, 4):
        return True
    if len(clause.words) <= _LONGEST_NAME and clause.words[-1:] and clause.words[-1] in topics.SETTLED:
        return len(clause.sentence) > len(clause.terms) and clause.words != ["agreed"]
    return False


def _says_that_a_plan_is_over(clause: Clause) -> bool:
    if clause.has(topics.GIVEN_UP) and not clause.has(topics.FAULTS):
        return bool(clause.subject) and clause.subject[0] not in grammar.POINTERS
    is_a_plan = clause.is_about(topics.UNDERTAKINGS)
    if clause.is_passive and not clause.is_negated:
        if clause.does(verbs.ABANDONING | verbs.DECIDING):
            return True
        if clause.does(verbs.ENDING | verbs.CHOOSING):
            return (is_a_plan or _is_by_a_name(clause)) and not clause.has(topics.FAULTS)
    if clause.verb == "be" and clause.rest[:1] and clause.rest[0] in topics.OVER:
        if clause.rest[0] == "dead":
            return is_a_plan or not clause.is_about(topics.CODE | topics.PROCESS | grammar.POINTERS)
        return len(clause.rest) == 1 and clause.rest[0] != "in" and (is_a_plan or _is_by_a_name(clause))
    return False


def _is_about_a_role(clause: Clause) -> bool:
    is_personal = _is_by_a_person(clause)
    is_by_us = clause.subject in (["i"], ["we"], ["they"], [])
    has_a_role = clause.goes_on_with(topics.ROLES | topics.GROUPS)
    if clause.has(topics.FAULTS) and not has_a_role:
        return False
    if clause.has(topics.IN_A_ROLE) and (is_personal or is_by_us or clause.has(grammar.CHANGES)):
        return True
    if clause.has(grammar.PASSING) and not clause.has(words("today")):
        return False
    if clause.does(verbs.COMING_AND_GOING):
        if clause.has(words("call meeting standup table zoom huddle")):
            return False
        return is_personal or (is_by_us and (has_a_role or clause.does(words("hire take_over"))))
    if clause.has(grammar.PASSING) and not has_a_role:
        return False
    if clause.does(verbs.OWNING) and not clause.does(words("lead_to head_out head_home head_to")):
        return is_personal or is_by_us or clause.is_passive
    if clause.does(verbs.LOOKING_AFTER) and is_personal and clause.tense != PAST:
        return clause.has(grammar.CHANGES | words("all while until")) or clause.does(words("manage maintain"))
    if clause.does(verbs.MOVING):
        if has_a_role:
            return is_personal or is_by_us
        if clause.verb == "leave" and is_personal:
            return not clause.rest or clause.rest[0] not in grammar.DETERMINERS and not clause.goes_on_with(topics.CODE | words("early feedback note review"))
        if clause.verb == "start" and is_personal:
            return clause.goes_on_with(grammar.WEEKDAYS | _DATES | words("next_week this_week"))
        return is_personal and clause.does(words("move switch transfer")) and clause.goes_on_with(words("to")) and not clause.goes_on_with(topics.CODE | grammar.WEEKDAYS | words("the it"))
    if clause.verb == "be":
        if clause.is_about(topics.ROLES) and clause.has(grammar.CHANGES | {"our"}):
            return True
        if has_a_role and (is_personal or is_by_us):
            return clause.has(grammar.CHANGES) or clause.rest[0] in ("our", "the", "my", "on")
    return any(f"new_{role}" in clause.terms for role in topics.ROLES) and not clause.has(topics.CODE)


def _is_a_rule(clause: Clause) -> bool:
    if clause.is_about(topics.NORMS) and not clause.has(topics.FAULTS):
        if clause.is_label or clause.verb == "be" or not clause.verb:
            return not clause.is_about(words("this that lint eslint css"))
    if clause.tense not in (PRESENT, FUTURE):
        return False
    is_general = _is_about_a_whole_class(clause)
    is_process = clause.is_about(topics.PROCESS)
    if clause.subject[-1:] == ["we"]:
        return _is_our_practice(clause)
    if clause.has(grammar.OBLIGATIONS):
        if clause.has(words("can_not")) and not clause.has(words("without unless until")) :
            return clause.subject == ["you"] and clause.has(topics.PROCESS)
        if clause.subject == ["you"]:
            return clause.has(topics.PROCESS) and not clause.has(grammar.POINTERS)
        if is_general and not clause.has(topics.FAULTS):
            return True
        if clause.has(topics.PROCESS) and not clause.is_about(grammar.POINTERS | grammar.DETERMINERS | {"i"}):
            return not clause.has(topics.FAULTS)
    if clause.has(topics.FAULTS) or clause.is_about(grammar.POINTERS | {"i"}):
        return False
    if clause.has(topics.FIXED) and clause.verb and not clause.is_about(topics.CODE - topics.PROCESS):
        return True
    if _recurs(clause) and clause.verb:
        return True
    if clause.words[:1] == ["no"] and len(clause.words) > 2:
        return clause.has(grammar.RECURRENCES | grammar.HOME | grammar.HABITS) or (clause.has(topics.PROCESS) and clause.has(words("without after during to")))
    if clause.is_near(topics.FAULTS):
        return False
    if "should" in clause.helpers:
        return is_general and clause.has(grammar.HABITS | grammar.HOME | words("all every"))
    if clause.is_negated and "never" not in clause.helpers:
        return False
    if is_general or is_process:
        if clause.does(verbs.PLACING) or clause.does(verbs.ARRANGING):
            return is_general or clause.has(grammar.HABITS | words("only"))
        return bool(clause.verb) and clause.has(grammar.HABITS | grammar.HOME | words("only nobody"))
    return bool(clause.verb) and clause.has(grammar.HOME) and clause.does(verbs.ARRANGING)


def _is_our_practice(clause: Clause) -> bool:
    if clause.has(topics.FAULTS) and not clause.has(grammar.HABITS):
        return False
    if clause.has(grammar.OBLIGATIONS):
        return clause.has(grammar.HABITS | words("all every any allowed required per"))
    if clause.does(verbs.EXPERIENCING):
        return _recurs(clause) or clause.has(topics.NORMS | topics.FIXED)
    if not grammar.MODALS.isdisjoint(clause.helpers) or not clause.rest:
        return False
    return not clause.goes_on_with(words("it this that these"))  or clause.has(grammar.HOME | grammar.HABITS)


def _recurs(clause: Clause) -> bool:
    if clause.goes_on_with(grammar.RECURRENCES):
        return True
    return any(f"{each}_{period}" in clause.terms for each in ("every", "each") for period in grammar.PERIODS)


def _is_an_outside_fact(clause: Clause) -> bool:
    is_an_outsider = clause.is_about(topics.OUTSIDERS)
    is_named = _is_by_a_name(clause) or clause.subject == ["they"]
    if clause.does(verbs.TRADING):
        return is_an_outsider or is_named
    if clause.has(topics.FAULTS) or not clause.verb:
        return False
    if clause.has(topics.COMMERCE):
        if is_an_outsider or (is_named and clause.does(verbs.OFFERING)):
            return True
        return _has_a_figure(clause.terms) and clause.is_about(topics.COMMERCE) or clause.has(_DATES)
    if is_an_outsider:
        return clause.does(verbs.OFFERING) and not clause.is_near(topics.FAULTS) or clause.has(_DATES)
    if is_named and clause.does(verbs.OFFERING):
        return clause.has(_DATES) or clause.does(words("launch cap limit offer")) or clause.is_near(topics.OUTSIDERS) and clause.tense != PRESENT
    return False


def _is_a_finding(clause: Clause) -> bool:
    if clause.has(grammar.PASSING - {"so_far"}) or "should" in clause.helpers:
        return False
    if clause.is_about(topics.CAUSES) and clause.verb == "be":
        return True
    is_from_a_study = clause.is_near(topics.STUDIES) or (clause.does(verbs.MEASURING) and clause.tense == PAST)
    if clause.is_about(topics.STUDIES) and clause.does(verbs.FINDING):
        return not clause.has(topics.FAULTS) or _has_a_figure(clause.terms)
    if clause.does(verbs.MEASURING) and clause.tense == PAST:
        return _has_a_figure(clause.sentence)
    if not _has_a_figure(clause.terms):
        return False
    if is_from_a_study:
        return not clause.has(topics.FAULTS) or clause.has(topics.METRICS | topics.POPULATIONS)
    if clause.has(topics.METRICS):
        return not clause.is_near(topics.FAULTS) or "%" in " ".join(clause.words)
    is_a_share = "%" in " ".join(clause.words) or clause.has(topics.SHARES | words("out_of"))
    return is_a_share and clause.has(topics.POPULATIONS) and not clause.has(topics.FAULTS)
