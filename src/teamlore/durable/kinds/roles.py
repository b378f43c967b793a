"""Who joined, left or is in charge: `she leads billing now`, `Tom starts on Monday`."""

from teamlore.durable import grammar, topics, verbs
from teamlore.durable.clause import PAST, PRESENT, Clause
from teamlore.durable.grammar import words

_POSTS = topics.ROLES | topics.GROUPS
_NEW_ROLES = frozenset(f"new_{role}" for role in topics.ROLES)
_WHEN = grammar.WEEKDAYS | grammar.DATES | words("next_week this_week last_week")
_WHEREABOUTS = words("out off away sick busy at in back here fine happy ok ready late")
_NOT_A_POST = words("lead_to head_out head_home head_to head_off own_up run_out run_into")
# These tell of a post even without `now`, as in `Lee handles procurement`.
_KEEPING = words("manage maintain handle run approve cover")
# A first name and a surname, perhaps with `now`.
_LONGEST_HOLDER = 3


def is_stated(clause: Clause) -> bool:
    if clause.has(words("work_here")) and clause.has(grammar.CHANGES):
        return clause.is_by_a_person
    if clause.has(topics.FAULTS | topics.MEETINGS) and not clause.has(words("team as our")):
        return False
    if clause.is_passing and "today" not in clause.terms:
        return False
    if clause.has(topics.IN_A_ROLE) and not clause.is_about(topics.CODE):
        return True
    if clause.has(_NEW_ROLES) and not clause.has(topics.CODE):
        return True
    if clause.verb == "be":
        return _names_the_holder(clause) or _gives_a_title(clause)
    return _comes_or_goes(clause) or _is_a_move(clause) or _holds_a_post(clause)


def _is_by_the_speaker(clause: Clause) -> bool:
    return clause.subject in (["i"], ["we"], ["they"], [])


def _names_the_holder(clause: Clause) -> bool:
    """Say whether the clause is like `the PM for search is Wen`."""
    if not clause.rest or clause.tense == PAST or clause.next_word in _WHEREABOUTS:
        return False
    if topics.ROLES.isdisjoint(clause.noun_phrase[-1:]) or clause.is_local:
        return False
    return len(clause.rest) <= _LONGEST_HOLDER or clause.has(grammar.CHANGES | {"our"})


def _gives_a_title(clause: Clause) -> bool:
    """Say whether the clause is like `Wen is our PM` or `Wen is on search now`."""
    if clause.tense == PAST and clause.next_word != "our":
        return False
    is_new = clause.has(grammar.CHANGES)
    if clause.goes_on_with(_POSTS) and (clause.is_by_a_person or _is_by_the_speaker(clause)):
        return is_new or clause.next_word not in _WHEREABOUTS
    if not clause.is_by_a_person:
        return False
    if clause.next_word == "gone":
        return clause.has(_WHEN | grammar.FROM_NOW_ON)
    if clause.has(words("one_who person_to one_to")):
        return clause.tense == PRESENT and not clause.has(words("wrote broke made"))
    return is_new and clause.next_word in ("on", "with") and not clause.has(grammar.POINTERS)


def _comes_or_goes(clause: Clause) -> bool:
    if not clause.does(verbs.COMING_AND_GOING):
        return False
    if clause.is_by_a_person:
        # A program does these too.
        return not (clause.is_amid_trouble and clause.does(words("quit join rotate inherit")))
    if not _is_by_the_speaker(clause):
        return False
    if clause.goes_on_with(_POSTS):
        return True
    return clause.does(words("hire take_over")) and not clause.has(grammar.POINTERS)


def _is_a_move(clause: Clause) -> bool:
    if not clause.does(verbs.MOVING):
        return False
    if clause.is_about(topics.GROUPS) and clause.does(words("fold merge split")):
        return clause.is_passive or clause.next_word in ("into", "with")
    if clause.goes_on_with(_POSTS):
        is_handed_over = clause.does(words("belong move"))
        return clause.is_by_a_person or _is_by_the_speaker(clause) or is_handed_over
    if not clause.is_by_a_person or clause.is_passing or clause.is_amid_trouble:
        return False
    if clause.verb in ("take", "hand"):
        return "over" in clause.rest
    if clause.verb == "replace":
        return len(clause.rest) == 1
    if clause.verb == "start":
        return clause.goes_on_with(_WHEN)
    if clause.goes_on_with(topics.CODE | words("early feedback note")):
        return False
    if clause.verb == "leave":
        return clause.next_word not in grammar.DETERMINERS
    has_a_direction = clause.next_word in ("to", "from", "over", "off", "into")
    return has_a_direction and clause.does(words("move switch transfer"))


def _holds_a_post(clause: Clause) -> bool:
    if clause.is_passing or clause.does(_NOT_A_POST):
        return False
    if clause.is_passive and clause.next_word == "by":
        return clause.does(verbs.OWNING | words("maintain manage"))
    if clause.does(verbs.OWNING) and _is_by_the_speaker(clause):
        return not clause.goes_on_with(grammar.POINTERS)
    if not clause.is_by_a_person:
        return False
    if clause.does(verbs.OWNING) or clause.does(words("cover_for")):
        return True
    if not clause.does(verbs.LOOKING_AFTER) or clause.is_amid_trouble:
        return False
    if clause.next_word in ("it", "them", "this", "that", "my", "fine"):
        return False
    if clause.tense == PRESENT and clause.does(_KEEPING) and not clause.is_negated:
        if not clause.goes_on_with(grammar.POINTERS | topics.CODE):
            return True
    return clause.tense != PAST and clause.has(grammar.CHANGES | {"all"})
