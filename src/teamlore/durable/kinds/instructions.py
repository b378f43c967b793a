"""How the agent should work beyond this task: `always squash`, `stop adding comments`."""

from teamlore.durable import grammar, topics, verbs
from teamlore.durable.clause import CONDITION, PRESENT, REQUEST, Clause
from teamlore.durable.grammar import words

_EVERY = words("every each any")
_EVERY_OCCASION = grammar.pairs(_EVERY, topics.OCCASIONS) | words("""
    all_your everything_you anything_you any_new all_new all_future any_future
""")
_LASTING = _EVERY_OCCASION | grammar.HABITS | grammar.HOME | words("by_default default_to")
_WHEN_YOU = words("when_you whenever_you time_you before_you if_you in_doubt if_unsure")
_WHEN_I_ASK = words("when_i_ask when_i_say whenever_i unless_i if_i_say if_i_ask")
# `When you're done` and `if you can` belong to this task.
_COURTESIES = words("done finish you_get you_can you_have_time ready you_want you_like")
_PARTICULARS = grammar.POINTERS | words("the my one")
_STYLING = words("""
    use keep write be answer reply respond prefer avoid skip drop cut lead give stick default talk
    speak put
""")
# `Don't worry` forbids nothing.
_IDLE = words("worry bother forget know care think see understand need want get like have")
# As in `when you add a route`. What follows may be what to do then.
_WORDS_OF_AN_OCCASION = 5


def is_stated(clause: Clause) -> bool:
    if clause.has(grammar.FROM_NOW_ON):
        return not clause.has(words("until next_time_i next_time_it"))
    if clause.is_near(grammar.PASSING) and not clause.is_near(grammar.HABITS | {"every_time"}):
        return False
    if clause.mood == REQUEST:
        return _is_a_lasting_request(clause)
    if clause.mood == CONDITION or clause.words[1:2] == ["time"]:
        return _names_an_occasion(clause)
    if clause.subject == ["you"]:
        return _is_a_reproach(clause)
    if clause.subject == ["i"]:
        return _is_a_preference(clause)
    return _is_a_lasting_fragment(clause)


def _is_a_lasting_request(clause: Clause) -> bool:
    if not grammar.HABITS.isdisjoint(clause.helpers):
        return clause.verb not in ("mind", "") and clause.verb not in grammar.PREPOSITIONS
    if clause.verb in ("stop", "quit") and clause.next_word.endswith("ing"):
        return not clause.goes_on_with(words("this it")) or clause.has(_LASTING)
    if clause.has(grammar.CUSTOMS | words("in_general you_always you_never call_me")):
        return True
    # At the end, it is more often about the program: `sort by date by default`.
    if "by_default" in clause.terms and not clause.goes_on_with(words("by_default")):
        return True
    if clause.has(topics.CONSULTING) and clause.has(words("before without first unless")):
        return True
    if clause.has(_WHEN_YOU | _WHEN_I_ASK):
        return not clause.has(_COURTESIES)
    if clause.has(_EVERY) and "you" in clause.rest:
        return True
    if clause.is_negated:
        return _is_a_lasting_ban(clause)
    if clause.has(_EVERY_OCCASION):
        is_a_routine = clause.has(words("your remember_to before after"))
        return is_a_routine or (clause.does(_STYLING) and not clause.has(grammar.PARTICULARS))
    return _sets_a_style(clause)


def _is_a_lasting_ban(clause: Clause) -> bool:
    if clause.has(_LASTING | topics.MANNERS | grammar.RECURRENCES):
        return True
    if clause.has(words("again anymore directly by_hand")) or clause.verb == "say":
        return True
    # `Don't mock databases` names no thing in particular.
    if clause.has(_PARTICULARS | words("anything else any")) or clause.is_amid_trouble:
        return False
    return len(clause.rest) > 1 and clause.verb not in _IDLE


def _sets_a_style(clause: Clause) -> bool:
    if not clause.does(_STYLING):
        return False
    if clause.has(topics.MANNERS | _LASTING):
        return True
    if clause.has(_PARTICULARS | {"a"}):
        return False
    return clause.verb == "prefer" or (clause.verb == "use" and clause.is_near(words("not never")))


def _names_an_occasion(clause: Clause) -> bool:
    """Say whether a clause such as `whenever you add a route` sets the scene for a habit."""
    if clause.has(_WHEN_I_ASK) and clause.has(words("ask say")):
        return True
    if clause.has(words("whenever_you time_you")):
        return not clause.has(words("you_get you_can ready"))
    if clause.has(_COURTESIES) and "a_task" not in clause.terms:
        return False
    if clause.is_near((topics.CONSULTING - {"tell_me"}) | words("ask always never")):
        return not clause.is_near(words("when_i if_i we_always it_always it_never"))
    if clause.is_amid_trouble or clause.has(words("you_start you_find you_see you_need")):
        return False
    occasion = clause.words[:_WORDS_OF_AN_OCCASION]
    if not _PARTICULARS.isdisjoint(occasion) or len(occasion) < 2:
        return False
    is_an_activity = occasion[0] == "when" and verbs.base_and_ending(occasion[1])[1] == "ing"
    return is_an_activity or (clause.has(_WHEN_YOU) and clause.tense == PRESENT)


def _is_a_reproach(clause: Clause) -> bool:
    """Say whether the clause is like `you keep guessing` or `you shouldn't edit those by hand`."""
    is_a_habit = clause.verb in ("keep", "tend") or not grammar.HABITS.isdisjoint(clause.helpers)
    if is_a_habit and clause.tense == PRESENT:
        return True
    if not clause.has(grammar.OBLIGATIONS | words("should can")):
        return False
    if "should" in clause.helpers and clause.has(words("before after")):
        return True
    return clause.has(_LASTING | topics.CONSULTING | topics.MANNERS | {"by_hand"})


def _is_a_preference(clause: Clause) -> bool:
    if clause.tense != PRESENT:
        return False
    if clause.does(words("prefer hate rather")):
        return clause.has(_WHEN_YOU) or clause.next_word not in _PARTICULARS | {"option"}
    if not clause.does(words("want like need read expect ask")) or clause.has(_COURTESIES):
        return False
    return clause.has(_LASTING | topics.MANNERS | _WHEN_YOU | {"before_any"})


def _is_a_lasting_fragment(clause: Clause) -> bool:
    """Say whether the clause is like `no more emojis`, or the tag of `lint first, always`."""
    if clause.has(topics.FAULTS):
        return False
    if clause.words[:1] in (["no"], ["less"], ["fewer"], ["shorter"]):
        return clause.has(topics.MANNERS | words("no_more talk"))
    if clause.has(_EVERY_OCCASION | topics.MANNERS) and clause.has(words("you your should me")):
        return True
    if clause.has(_WHEN_YOU) and not clause.verb:
        return True
    if not clause.words:
        return "in_general" in clause.terms
    return "_".join(clause.words) in _LASTING
