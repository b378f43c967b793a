"""How the agent should work beyond this task: `always squash`, `stop adding comments`."""

from teamlore.hook.durable import grammar, topics, verbs
from teamlore.hook.durable.clause import CONDITION, PRESENT, REQUEST, Clause
from teamlore.hook.durable.grammar import words

_EVERY_OCCASION = frozenset(
    f"{each}_{occasion}" for each in ("every", "each", "any") for occasion in topics.OCCASIONS
) | words("all_your everything_you anything_you")
_LASTING = _EVERY_OCCASION | grammar.HABITS | grammar.HOME | words("by_default default_to")
_WHEN_YOU = words("when_you whenever_you time_you before_you after_you if_you in_doubt if_unsure")
_WHEN_I_ASK = words("when_i_ask when_i_say whenever_i unless_i if_i_say if_i_ask")
# `When you're done` and `if you can` belong to this task.
_COURTESIES = words("done finish finished you_get you_can you_have_time ready you_want you_like")
_PARTICULARS = grammar.POINTERS | words("the my one")
_STYLING = words("use keep write be answer reply respond prefer avoid skip drop cut lead give stick")


def is_stated(clause: Clause) -> bool:
    if clause.has(grammar.FROM_NOW_ON):
        return "until" not in clause.terms and not clause.has(words("next_time_i next_time_it"))
    if clause.is_near(grammar.PASSING) and not clause.is_near(grammar.HABITS | _EVERY_OCCASION):
        return False
    if clause.mood == REQUEST:
        return _is_a_lasting_request(clause)
    if clause.mood == CONDITION or clause.words[1:2] == ["time"]:
        return _names_an_occasion(clause)
    if clause.subject == ["you"]:
        return _is_a_reproach(clause)
    if clause.subject == ["i"]:
        return _is_a_preference(clause)
    if clause.words[:1] in (["no"], ["less"], ["fewer"], ["shorter"]):
        return clause.has(topics.MANNERS | {"no_more"}) and not clause.has(topics.FAULTS)
    if clause.has(topics.FAULTS):
        return False
    if clause.has(_EVERY_OCCASION) or clause.has(topics.MANNERS):
        if clause.has(words("you your should me")):
            return True
    # A tag, as in `run the linter first, always`.
    is_a_tag = "_".join(clause.words) in _LASTING or clause.terms >= {"in_general"} and not clause.words
    return is_a_tag and not clause.is_amid_trouble


def _is_a_lasting_request(clause: Clause) -> bool:
    if not words("always never ever").isdisjoint(clause.helpers):
        return clause.verb not in ("mind", "") and clause.verb not in grammar.PREPOSITIONS
    if clause.verb in ("stop", "quit") and clause.rest and clause.rest[0].endswith("ing"):
        return not clause.goes_on_with(words("this it")) or clause.has(_LASTING)
    if clause.has(grammar.CUSTOMS | words("in_general by_default")) and clause.verb != "make":
        return clause.verb != "set" and not clause.goes_on_with(words("by_default"))
    if clause.has(topics.CONSULTING) and clause.has(words("before without first unless")):
        return True
    if clause.has(_WHEN_YOU | _WHEN_I_ASK):
        return not clause.has(_COURTESIES)
    if clause.has(_EVERY_OCCASION) or clause.has(words("every each any")) and "you" in clause.rest:
        is_about_the_agent = clause.has(words("you your me")) or "remember_to" in clause.terms
        return is_about_the_agent or clause.does(_STYLING | words("run end start"))
    if clause.is_negated:
        if clause.has(_LASTING | topics.MANNERS | grammar.RECURRENCES):
            return True
        if clause.has(words("again anymore directly by_hand")):
            return True
        # `Don't mock databases` names no thing in particular.
        if clause.has(_PARTICULARS | words("anything else any")) or clause.is_amid_trouble:
            return False
        return len(clause.rest) > 1 and clause.verb not in _IDLE
    if clause.has(words("call_me")):
        return True
    if not clause.does(_STYLING):
        return False
    if clause.has(topics.MANNERS | _LASTING):
        return True
    if clause.verb not in ("use", "prefer") or clause.has(_PARTICULARS | {"a"}):
        return False
    return clause.verb == "prefer" or clause.is_near(words("not never"))


_IDLE = words("worry bother forget know care think see understand need want get like have")


def _names_an_occasion(clause: Clause) -> bool:
    """Say whether a clause such as `whenever you add a route` sets the scene for a habit."""
    if clause.has(_WHEN_I_ASK) and clause.has(words("ask say")):
        return True
    if clause.has(words("whenever_you time_you")):
        return not clause.has(words("you_get you_can ready"))
    if clause.has(_COURTESIES) and not clause.has(words("a_task")):
        return False
    if clause.is_near(topics.CONSULTING - {"tell_me"} | words("ask always never")):
        return not clause.has(words("when_i if_i")) and not clause.is_near(words("we_always it_always it_never"))
    if clause.has(words("you_start you_find you_see you_need")):
        return False
    is_an_activity = clause.words[0] == "when" and verbs.base_and_ending("".join(clause.words[1:2]))[1] == "ing"
    if not clause.has(_WHEN_YOU) and not is_an_activity:
        return False
    if clause.is_amid_trouble or clause.tense != PRESENT and not is_an_activity:
        return False
    # The occasion itself is in the first words, and the rest may be what to do on it.
    return _PARTICULARS.isdisjoint(clause.words[:5])


def _is_a_reproach(clause: Clause) -> bool:
    """Say whether the clause is like `you keep guessing` or `you shouldn't edit those by hand`."""
    if clause.has(words("tend_to")):
        return True
    if clause.verb == "keep" or "always" in clause.helpers or "never" in clause.helpers:
        if clause.tense == PRESENT:
            return True
    if clause.has(grammar.OBLIGATIONS | words("should can")):
        return clause.has(_LASTING | topics.CONSULTING | topics.MANNERS | words("by_hand"))
    return False


def _is_a_preference(clause: Clause) -> bool:
    if clause.tense != PRESENT:
        return False
    if clause.does(words("prefer hate rather")):
        if clause.has(_WHEN_YOU):
            return True
        return not clause.goes_on_with(words("this one first second option")) and clause.rest[:1] not in (["the"], ["that"], ["it"])
    if clause.does(words("want like need read expect ask")):
        return clause.has(_LASTING | topics.MANNERS | _WHEN_YOU | words("before_any")) and not clause.has(_COURTESIES)
    return False
