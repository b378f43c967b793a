"""Who joined, left or is in charge: `she leads billing now`, `Tom starts on Monday`."""

from teamlore.hook.durable import grammar, topics, verbs
from teamlore.hook.durable.clause import ONGOING, PAST, PRESENT, Clause
from teamlore.hook.durable.grammar import words

_POSTS = topics.ROLES | topics.GROUPS
_WHEN = grammar.WEEKDAYS | grammar.DATES | words("next_week this_week last_week")
_NOT_A_POST = words("lead_to head_out head_home head_to head_off own_up run_out run_into")
_NEW_ROLES = frozenset(f"new_{role}" for role in topics.ROLES)


def is_stated(clause: Clause) -> bool:
    names_a_post = clause.goes_on_with(_POSTS)
    if clause.has(topics.FAULTS | topics.MEETINGS) and not clause.has(words("team as our")):
        return False
    if clause.is_passing and "today" not in clause.terms:
        return False
    if clause.has(topics.IN_A_ROLE) and not clause.is_about(topics.CODE):
        return True
    if clause.has(_NEW_ROLES) and not clause.has(topics.CODE):
        return True
    if clause.verb == "be":
        return _gives_a_title(clause)
    return _is_a_move(clause, names_a_post) or _holds_a_post(clause)


def _is_by_the_speaker(clause: Clause) -> bool:
    return clause.subject in (["i"], ["we"], ["they"], [])


def _gives_a_title(clause: Clause) -> bool:
    """Say whether the clause is like `Wen is our PM`, `the lead is Wen` or `Wen is on infra now`."""
    if not clause.rest or (clause.tense == PAST and clause.next_word != "our"):
        return False
    if clause.subject and clause.subject[-1] in topics.ROLES and clause.rest[0] not in _AWAY:
        return clause.has(grammar.CHANGES) or len(clause.rest) <= 2 or clause.has(words("our my"))
    if clause.is_about(topics.ROLES) and clause.is_about(words("for of on")):
        return len(clause.rest) <= 3 and clause.rest[0] not in _AWAY
    if not clause.is_by_a_person and not _is_by_the_speaker(clause):
        return False
    if clause.goes_on_with(_POSTS):
        return clause.has(grammar.CHANGES) or clause.rest[0] not in _AWAY | {"a", "an"}
    if clause.has(words("gone")):
        return clause.is_by_a_person and clause.has(_WHEN | grammar.FROM_NOW_ON)
    is_placed = clause.rest[0] in ("on", "with") and not clause.has(grammar.POINTERS)
    return is_placed and clause.is_by_a_person and clause.has(grammar.CHANGES)


_AWAY = words("out off away sick busy at in back here fine happy ok ready late")


def _is_a_move(clause: Clause, names_a_post: bool) -> bool:
    is_personal = clause.is_by_a_person
    if clause.does(verbs.COMING_AND_GOING):
        if is_personal:
            return not clause.is_amid_trouble or not clause.does(words("quit join rotate inherit"))
        return _is_by_the_speaker(clause) and (names_a_post or clause.does(words("hire take_over")) and not clause.has(grammar.POINTERS))
    if not clause.does(verbs.MOVING):
        return False
    if clause.is_about(topics.GROUPS) and clause.does(words("fold merge split")):
        return clause.is_passive or clause.next_word in ("into", "with")
    if names_a_post:
        return is_personal or _is_by_the_speaker(clause) or clause.does(words("belong move"))
    if is_personal and clause.verb == "take" and "over" in clause.rest:
        return True
    if clause.subject in (["he"], ["she"]) and clause.verb == "replace":
        return len(clause.rest) == 1
    if not is_personal or clause.is_passing or clause.is_amid_trouble:
        return False
    if clause.verb == "leave":
        has_an_object = clause.rest[:1] and clause.rest[0] in grammar.DETERMINERS
        return not has_an_object and not clause.has(topics.CODE | words("early feedback note"))
    if clause.verb == "start":
        return clause.goes_on_with(_WHEN)
    if clause.does(words("move switch transfer")):
        is_to_somewhere = clause.rest[:1] in (["to"], ["from"], ["over"], ["off"], ["into"])
        return is_to_somewhere and not clause.goes_on_with(topics.CODE)
    return False


def _holds_a_post(clause: Clause) -> bool:
    if clause.is_passing or clause.does(_NOT_A_POST):
        return False
    if clause.is_passive and clause.rest[:1] == ["by"]:
        return clause.does(verbs.OWNING | words("maintain manage"))
    if clause.does(verbs.OWNING):
        if _is_by_the_speaker(clause):
            return not clause.goes_on_with(grammar.POINTERS)
        return clause.is_by_a_person
    if not clause.does(verbs.LOOKING_AFTER) or not clause.is_by_a_person or clause.is_amid_trouble:
        return False
    if clause.next_word in ("it", "them", "this", "that", "my", "fine"):
        return False
    if clause.tense == PRESENT and clause.does(words("manage maintain handle run approve cover")):
        return not clause.is_negated and not clause.goes_on_with(grammar.POINTERS | topics.CODE)
    if clause.tense == ONGOING and clause.does(words("cover_for")):
        return True
    return clause.tense != PAST and clause.has(grammar.CHANGES | words("all"))
