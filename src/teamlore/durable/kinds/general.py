"""A statement that fits no kind's pattern, but shows several signs of lasting.

The other modules need to know the verb. This one lets a fact in unknown words be heard.
"""

from teamlore.durable import grammar, topics, verbs
from teamlore.durable.clause import ONGOING, PAST, Clause
from teamlore.durable.grammar import words

_DURATIONS = words("day week month year hour minutes quarter annual")
# Each class counts once.
_SIGNS = (
    words("our their us ours"),
    words("all every each any anybody anyone nobody whoever everyone everything anything"),
    words("only solely exclusively always never entirely"),
    words("before after until unless without within"),
    words("rather_than instead_of no_longer anymore"),
    _DURATIONS,
    grammar.DATES | grammar.RECURRENCES,
    grammar.OBLIGATIONS - {"need"},
    grammar.HOME,
    topics.OUTSIDERS,
    topics.COMMERCE,
    topics.GROUPS,
    topics.ROLES,
    topics.POPULATIONS,
    topics.PROCESS,
    topics.UNDERTAKINGS,
    topics.METRICS | topics.STUDIES,
    topics.NORMS | topics.FIXED | topics.VERDICTS,
)
_OF_BUSINESS = topics.OUTSIDERS | topics.COMMERCE | topics.POPULATIONS | _DURATIONS | {"our"}
_OF_THE_MOMENT = words("i me you your just should can_not") | topics.MEETINGS | topics.OUTAGES
_NO_TOPIC: tuple[list[str], ...] = ([], ["it"], ["that"], ["we"])
_IMPRESSIONS = (verbs.EXPERIENCING - words("be have get")) | words("say ask")
# One sign is often chance.
_FEWEST_SIGNS = 2
# A shorter clause is more often a remark than a fact.
_FEWEST_WORDS = 5


def is_stated(clause: Clause) -> bool:
    if not _is_a_plain_claim(clause):
        return False
    signs = sum(clause.has(sign) for sign in _SIGNS)
    if clause.is_flagged:
        signs += 1
    if clause.has(_OF_BUSINESS) and clause.has_a_figure:
        signs += 1
    is_generic = clause.is_about_a_whole_class or clause.words[0] in ("a", "an")
    if is_generic or (clause.is_by_a_name and clause.has(_OF_BUSINESS)):
        signs += 1
    # An event, or a remark on some code, needs one sign more.
    if clause.tense in (PAST, ONGOING) or clause.is_about(topics.CODE - topics.PROCESS):
        signs -= 1
    return signs >= _FEWEST_SIGNS


def _is_a_plain_claim(clause: Clause) -> bool:
    if len(clause.words) < _FEWEST_WORDS or not clause.verb or clause.subject in _NO_TOPIC:
        return False
    if clause.is_local or clause.is_near(grammar.PASSING) or clause.has(_OF_THE_MOMENT):
        return False
    return not clause.does(_IMPRESSIONS)
