"""How the work is done: `we squash here`, `migrations need a review`, `no deploys on Fridays`."""

from teamlore.hook.durable import grammar, topics, verbs
from teamlore.hook.durable.clause import FUTURE, PRESENT, Clause
from teamlore.hook.durable.grammar import words

_EVERY_PERIOD = frozenset(
    f"{each}_{period}" for each in ("every", "each") for period in grammar.PERIODS
)
_UNIVERSALS = grammar.HABITS | grammar.HOME | words("all every any only nobody")
_PROVISOS = words("without unless until before after during")
# A shorter remark on a whole class, such as `snapshots need updating`, is about the moment.
_SHORTEST_GENERALITY = 6
# As in `new team rule:`.
_LONGEST_HEADING = 4


def is_stated(clause: Clause) -> bool:
    if clause.is_passing:
        return False
    if _calls_itself_a_rule(clause) or clause.subject == ["whoever"]:
        return True
    if clause.tense not in (PRESENT, FUTURE) or clause.is_about(words("i")):
        return False
    if clause.subject[-1:] == ["we"]:
        return _is_our_practice(clause)
    if clause.has(topics.FAULTS) and not _is_a_procedure_for_faults(clause):
        return False
    if clause.words[:1] == ["no"] and _is_a_ban(clause):
        return True
    if not clause.verb or clause.subject[:1] in (["this"], ["these"], ["it"], ["that"], ["my"]):
        return False
    return _is_an_obligation(clause) or _is_a_fixture(clause) or _is_a_generality(clause)


def _calls_itself_a_rule(clause: Clause) -> bool:
    if clause.has(topics.FAULTS) or clause.has(words("lint eslint css firewall")):
        return False
    if clause.has(grammar.CUSTOMS):
        return True
    if clause.is_about(topics.NORMS):
        if clause.subject[0] in grammar.POINTERS or clause.is_amid_trouble:
            return False
        if not clause.verb:
            return len(clause.words) <= _LONGEST_HEADING
        return clause.does(words("be say require")) or _recurs(clause)
    return clause.verb == "be" and clause.goes_on_with(words("rule policy convention"))


def _is_our_practice(clause: Clause) -> bool:
    is_universal = clause.has(_UNIVERSALS) or _recurs(clause)
    if clause.has(topics.FAULTS) and not clause.has(grammar.HABITS):
        return False
    if clause.has(grammar.OBLIGATIONS):
        if clause.verb == "need":
            return clause.has(topics.APPROVALS) or clause.has(words("always"))
        return is_universal or clause.has(topics.PROCESS | words("allowed require legally"))
    if clause.does(verbs.EXPERIENCING):
        if clause.verb not in ("have", "be"):
            return False
        return _recurs(clause) or clause.has(topics.NORMS | topics.FIXED | topics.COMMERCE)
    if not grammar.MODALS.isdisjoint(clause.helpers):
        return False
    if is_universal:
        return True
    if clause.is_local or not clause.rest or clause.next_word in grammar.PREPOSITIONS - {"on", "from"}:
        return False
    return clause.next_word not in ("it", "that")


def _is_a_procedure_for_faults(clause: Clause) -> bool:
    """Tell `flaky tests get quarantined` from `the tests are flaky`."""
    is_handled = (clause.is_passive and clause.is_about(topics.FAULTS)) or clause.has(topics.APPROVALS | words("must"))
    return clause.is_about_a_whole_class and is_handled and clause.verb not in topics.FAULTS


def _is_a_ban(clause: Clause) -> bool:
    """Say whether the clause is like `no merges without a ticket`."""
    if _recurs(clause) or clause.has(grammar.HABITS | grammar.HOME | words("allowed")):
        return True
    if clause.is_local or clause.has(words("rush need worries idea")):
        return False
    return clause.has(topics.PROCESS) and clause.has(_PROVISOS | words("to in on"))


def _is_an_obligation(clause: Clause) -> bool:
    if clause.is_about(topics.SCREEN) and "must" not in clause.helpers:
        return False
    if clause.words[0] in ("only", "nobody") and "can" in clause.helpers:
        return True
    if "should" in clause.helpers:
        return clause.is_about_a_whole_class and clause.has(_UNIVERSALS)
    if clause.has(topics.APPROVALS) and clause.tense == PRESENT and clause.verb not in ("be", "block"):
        return True
    if not clause.has(grammar.OBLIGATIONS):
        return clause.is_negated and clause.has(_PROVISOS) and clause.subject[:1] == ["a"]
    if clause.is_amid_trouble and not clause.has(words("must")):
        return False
    if clause.subject == ["you"]:
        return clause.has(topics.PROCESS) and not clause.is_local and not clause.does(words("need_to"))
    if "can_not" in clause.terms:
        return clause.is_about_a_whole_class and clause.has(_PROVISOS | topics.PROCESS) and not clause.is_local
    if clause.verb == "need" and clause.rest[:1] and clause.rest[0].endswith("ing"):
        return False
    if clause.is_about_a_whole_class:
        return True
    return clause.has(topics.PROCESS | _UNIVERSALS) and clause.subject[:1] != ["the"]


def _is_a_fixture(clause: Clause) -> bool:
    """Say whether the clause gives something a fixed standing, or a place in the calendar."""
    if clause.has(topics.FIXED):
        return not clause.is_about(topics.CODE - topics.PROCESS) and not clause.is_amid_trouble
    if clause.verb == "be" and clause.is_about(topics.PROCESS) and clause.has(words("only via through")):
        return not clause.is_local
    return _recurs(clause) and not clause.is_near(words("but yet"))


def _is_a_generality(clause: Clause) -> bool:
    """Say whether the clause tells what a whole class of things does, as `secrets live in Vault`."""
    if clause.is_local and not _is_a_procedure_for_faults(clause) or (clause.is_negated and "never" not in clause.helpers):
        return False
    if clause.goes_on_with(words("fine ok green good locally now")) and not clause.has(topics.PROCESS):
        return False
    if not grammar.MODALS.isdisjoint(clause.helpers):
        return False
    is_arranged = clause.does(verbs.PLACING | verbs.ARRANGING)
    if clause.is_about_a_whole_class:
        if is_arranged or clause.has(grammar.HABITS | grammar.HOME):
            return True
        if clause.verb == "be":
            return clause.has(words("only")) or clause.is_flagged or clause.has(topics.PROCESS) and clause.has_a_figure
        if clause.is_about(words("our every each any only nobody anything everything")):
            return True
        is_long = len(clause.words) >= _SHORTEST_GENERALITY
        is_of_the_process = clause.has(topics.PROCESS) and not clause.does(words("look seem"))
        return is_long and (is_of_the_process or clause.is_passive or clause.is_flagged)
    if clause.is_about(grammar.SUBJECT_PRONOUNS):
        return False
    if clause.is_passive or is_arranged:
        if clause.has(_UNIVERSALS):
            return clause.has(topics.PROCESS | grammar.HOME) or clause.subject[:1] != ["the"]
        return clause.is_flagged or (is_arranged and clause.subject[:1] and clause.subject[0] in topics.PROCESS)
    return False


def _recurs(clause: Clause) -> bool:
    return clause.goes_on_with(grammar.RECURRENCES) or clause.has(_EVERY_PERIOD)
