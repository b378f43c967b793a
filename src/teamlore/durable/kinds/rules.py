"""How the work is done: `we squash here`, `migrations need a review`, `no deploys on Fridays`."""

from teamlore.durable import grammar, topics, verbs
from teamlore.durable.clause import FUTURE, PRESENT, Clause
from teamlore.durable.grammar import words

_EVERY_PERIOD = grammar.pairs(words("every each"), grammar.PERIODS)
_ALWAYS = grammar.HABITS | grammar.HOME
_UNIVERSALS = _ALWAYS | words("all every any only nobody")
_PROVISOS = words("without unless until before after during")
_ONE_THING = words("this these it that my i")
# A shorter remark on a whole class, such as `snapshots need updating`, is about the moment.
_SHORTEST_GENERALITY = 6
# As in `new team rule:`.
_LONGEST_HEADING = 4


def is_stated(clause: Clause) -> bool:
    if clause.is_passing or not clause.words:
        return False
    if _calls_itself_a_rule(clause):
        return True
    if clause.tense not in (PRESENT, FUTURE):
        return False
    if clause.subject[-1:] == ["we"]:
        return _is_our_practice(clause)
    if clause.subject == ["whoever"]:
        return True
    if clause.has(topics.FAULTS) and not _is_a_procedure_for_faults(clause):
        return False
    if _is_a_ban(clause):
        return True
    if not clause.verb or clause.words[0] in _ONE_THING:
        return False
    return _is_an_obligation(clause) or _is_a_fixture(clause) or _is_a_generality(clause)


def _calls_itself_a_rule(clause: Clause) -> bool:
    if clause.has(topics.FAULTS | words("lint eslint css firewall")):
        return False
    if clause.has(grammar.CUSTOMS):
        return True
    if not clause.is_about(topics.NORMS):
        return clause.verb == "be" and clause.goes_on_with(words("rule policy convention"))
    if clause.subject[0] in grammar.POINTERS or clause.is_amid_trouble:
        return False
    if not clause.verb:
        return len(clause.words) <= _LONGEST_HEADING
    return clause.does(words("be say require")) or _recurs(clause)


def _is_our_practice(clause: Clause) -> bool:
    if clause.has(topics.FAULTS) and not clause.has(grammar.HABITS):
        return False
    is_universal = clause.has(_UNIVERSALS) or _recurs(clause)
    if clause.verb == "need":
        return clause.has(topics.APPROVALS | {"always"})
    if clause.has(grammar.OBLIGATIONS):
        return is_universal or clause.has(topics.PROCESS | words("allowed require legally"))
    if clause.verb in ("have", "be"):
        return _recurs(clause) or clause.has(topics.NORMS | topics.FIXED | topics.COMMERCE)
    if clause.does(verbs.EXPERIENCING) or clause.has_a_modal:
        return False
    if is_universal:
        return True
    # `The one we use for dates` only says which one.
    return not clause.is_local and clause.next_word not in ("", "it", "that", "for", "to", "is")


def _is_a_procedure_for_faults(clause: Clause) -> bool:
    """Tell `flaky tests get quarantined` from `the tests are flaky`."""
    if not clause.is_about_a_whole_class or clause.verb in topics.FAULTS:
        return False
    if clause.is_passive and clause.is_about(topics.FAULTS):
        return True
    return clause.has(topics.APPROVALS | {"must"})


def _is_a_ban(clause: Clause) -> bool:
    """Say whether the clause is like `no merges without a ticket`."""
    if clause.words[0] != "no":
        return False
    if _recurs(clause) or clause.has(_ALWAYS | grammar.RECURRENCES | {"allowed"}):
        return True
    if clause.is_local or clause.has(words("rush need worries idea")):
        return False
    return clause.has(topics.PROCESS) and clause.has(_PROVISOS | words("to in on"))


def _is_an_obligation(clause: Clause) -> bool:
    is_strict = "must" in clause.helpers
    if clause.is_about(topics.SCREEN) and not is_strict:
        return False
    if clause.words[0] in ("only", "nobody") and "can" in clause.helpers:
        return True
    if "should" in clause.helpers:
        return clause.is_about_a_whole_class and clause.has(_UNIVERSALS)
    if clause.has(topics.APPROVALS) and clause.verb not in ("be", "block"):
        return True
    if not clause.has(grammar.OBLIGATIONS):
        # As in `a story isn't done until QA has seen it`.
        return clause.is_negated and clause.has(_PROVISOS) and clause.words[0] in ("a", "an")
    if clause.is_amid_trouble and not is_strict:
        return False
    if clause.subject == ["you"]:
        return clause.has(topics.PROCESS) and not clause.is_local and "need_to" not in clause.terms
    if "can_not" in clause.terms:
        return clause.is_about_a_whole_class and clause.has(_PROVISOS | topics.PROCESS)
    if clause.verb == "need" and clause.next_word.endswith("ing"):
        return False
    if clause.is_about_a_whole_class:
        return True
    return clause.has(topics.PROCESS | _UNIVERSALS) and clause.words[0] != "the"


def _is_a_fixture(clause: Clause) -> bool:
    """Say whether the clause gives something a fixed standing, or a place in the calendar."""
    if clause.has(topics.FIXED):
        return not clause.is_about(topics.CODE - topics.PROCESS) and not clause.is_amid_trouble
    if clause.verb == "be" and clause.is_about(topics.PROCESS):
        if clause.has(words("only via through")):
            return not clause.is_local
    return _recurs(clause) and not clause.is_near(words("but yet"))


def _is_a_generality(clause: Clause) -> bool:
    """Say whether the clause tells how such things go, as `secrets live in Vault` does."""
    if clause.is_local and not _is_a_procedure_for_faults(clause):
        return False
    if "not" in clause.helpers or clause.has_a_modal or clause.has(words("when_i twice")):
        return False
    if clause.next_word in ("fine", "ok", "green", "good", "now"):
        return False
    if clause.is_about_a_whole_class:
        return _holds_for_a_class(clause)
    if clause.is_about(grammar.SUBJECT_PRONOUNS):
        return False
    is_arranged = clause.does(verbs.PLACING | verbs.ARRANGING)
    if not is_arranged and not clause.is_passive:
        return False
    if clause.has(_UNIVERSALS):
        return clause.has(topics.PROCESS | grammar.HOME) or clause.words[0] != "the"
    return clause.is_flagged or (is_arranged and clause.words[0] in topics.PROCESS)


def _holds_for_a_class(clause: Clause) -> bool:
    if clause.does(verbs.PLACING | verbs.ARRANGING) or clause.has(_ALWAYS):
        return True
    if clause.verb == "be":
        is_measured = clause.has(topics.PROCESS) and clause.has_a_figure
        return is_measured or clause.is_flagged or "only" in clause.terms
    if clause.is_about(words("our every each any only nobody anything everything")):
        return not clause.is_about(topics.CODE - topics.PROCESS)
    if len(clause.words) < _SHORTEST_GENERALITY or clause.does(words("look seem")):
        return False
    return clause.has(topics.PROCESS) or clause.is_passive or clause.is_flagged


def _recurs(clause: Clause) -> bool:
    return clause.goes_on_with(grammar.RECURRENCES) or clause.has(_EVERY_PERIOD)
