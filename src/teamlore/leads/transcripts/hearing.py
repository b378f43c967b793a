"""Hears the corrections and decisions in what a person typed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.durable import clauses, grammar, kinds, topics, verbs
from teamlore.durable.clause import CONDITION, REQUEST, STATEMENT, Clause
from teamlore.durable.grammar import words
from teamlore.durable.kinds import decisions, instructions, rules
from teamlore.leads.remarks import likeness, passages, wording
from teamlore.sessions import excerpts

_MARK = "##decision:"
_MARKED = re.compile(rf"(?im)^ *({_MARK} *\S.*)$")
_OBJECTION = re.compile(
    r"(?i)(?:no+|nope|wrong|stop|wait|ugh|again)(?: *[,.:;!—–]| +-|$)"
    r"|wrong \w+,|you .* again\W*$"
    r"|no (?:use|don'?t|do|we|never|not)\b|actually\b|correction\b|that(?:'s| is) (?:wrong|not)\b"
    r"|.*\b(?:i (?:already |just )?(?:told you|said)|you keep|you forgot|how many times)\b"
)
_CONTRASTS = words("instead rather_than")
# These tie a remark to the task in hand, however often it is made.
_OF_THE_TASK = words("""
    worry bother never_mind nvm anything_else this_bug this_fix the_fix i_meant revert_that
    undo_that last_time try_again looks_like
""")
_TASKS = verbs.COMMANDS | words("implement create refactor build move revert undo investigate")
_FOR_GOOD = grammar.FROM_NOW_ON | words("whenever every_time in_general always_use never_use")
_BINDING = (
    grammar.OBLIGATIONS | grammar.HABITS | grammar.HOME | topics.NORMS | _CONTRASTS
    | words("all only not here")
)  # fmt: skip
# A script that runs an agent gives it a role. A person does not talk so.
_SCRIPTED = re.compile(r"(?i)you are (?:an?|the) |your (?:task|job|role) is ")
# A longer prompt is mostly pasted, so only its first passage is the person's for sure.
_LONGEST_TYPED_WORDS = 200
_FEWEST_TERMS = 2
_MOST_REMARKS = 8


class Remark(NamedTuple):
    """A remark is lasting if its words reach beyond the task. Any other must recur to count."""

    at: str
    kind: str
    statement: str
    quote: str
    has_a_reason: bool
    is_lasting: bool


def remarks_in(prompt: str, at: str, root: str, answers_the_agent: bool) -> list[Remark]:
    """Return the prompt's remarks, without secrets or local paths."""
    typed = excerpts.typed(prompt)
    if not typed or _SCRIPTED.match(typed):
        return []
    text = excerpts.clean(passages.unmarked(typed), root)
    remarks = [_marked(line, at) for line in _MARKED.findall(text)]

    own = passages.own(text)
    if sum(len(sentence.split()) for passage in own for sentence in passage) > _LONGEST_TYPED_WORDS:
        own = [own[0][:2]]
    for passage in own:
        remarks += _remarks_of_passage(passage, at, answers_the_agent)
    return remarks[:_MOST_REMARKS]


def _marked(line: str, at: str) -> Remark:
    quote = excerpts.one_line(line, longest=wording.LONGEST_QUOTE)
    statement = quote[len(_MARK) :].strip()
    return Remark(at, "decision", statement, quote, has_a_reason=True, is_lasting=True)


def _remarks_of_passage(
    passage: passages.Passage, at: str, answers_the_agent: bool
) -> Iterator[Remark]:
    quoted = ""
    for number, sentence in enumerate(passage):
        stated = _stated_clauses(sentence)
        if not stated or sentence in quoted:
            continue
        # `No.` may be a sentence of its own.
        objects = any(map(_OBJECTION.match, passage[max(0, number - 1) : number + 1]))
        forbids = any(map(_forbids, stated))
        if not (objects or forbids or any(map(_sounds_durable, stated))):
            continue
        worded = wording.of(passage, number)
        if not worded:
            continue
        is_lasting = any(_is_lasting(clause, objects, worded.has_a_reason) for clause in stated)
        if not is_lasting and not _may_last(stated, worded.statement):
            continue
        quoted = worded.quote
        corrects = answers_the_agent and (objects or (forbids and not any(map(_chooses, stated))))
        yield Remark(at, "correction" if corrects else "decision", *worded, is_lasting)


def _stated_clauses(sentence: str) -> list[Clause]:
    """Return what the sentence states or asks for, or nothing if that is only for this task."""
    found = clauses.read(wording.without_opening(sentence))
    if not found or any(clause.has(_OF_THE_TASK) for clause in found):
        return []
    if any(clause.is_passing for clause in found) or _sets_a_task(found[0]):
        if not any(clause.has(_FOR_GOOD) for clause in found):
            return []
    return [clause for clause in found if clause.mood in (STATEMENT, REQUEST, CONDITION)]


def _sets_a_task(clause: Clause) -> bool:
    if clause.mood != REQUEST or clause.helpers:
        return False
    return clause.verb in _TASKS and clause.next_word in grammar.DETERMINERS | {"it"}


def _sounds_durable(clause: Clause) -> bool:
    return kinds.is_durable(clause) or _chooses(clause)


def _is_lasting(clause: Clause, objects: bool, has_a_reason: bool) -> bool:
    """Say whether once is enough. This asks more than the hook, whose agent sees the context."""
    if instructions.is_stated(clause):
        return clause.mood != STATEMENT or not clause.is_amid_trouble
    if _chooses(clause):
        return True
    if clause.is_local and not clause.is_about_a_whole_class:
        return False
    if clause.mood != STATEMENT:
        # `No, use httpx instead` names a tool, and `no, use a list instead` does not.
        names_a_tool = clause.verb == "use" and clause.next_word not in grammar.SMALL_WORDS
        return _forbids(clause) and (has_a_reason or (objects and names_a_tool))
    if rules.is_stated(clause):
        return objects or has_a_reason or clause.is_near(_BINDING)
    return objects and clause.is_about_a_whole_class and clause.is_near(_CONTRASTS | {"not"})


def _chooses(clause: Clause) -> bool:
    if clause.mood == STATEMENT and clause.does(verbs.DECIDING):
        return decisions.is_stated(clause)
    if "let" in clause.helpers and clause.does(verbs.DECIDING) and clause.has(_CONTRASTS):
        return not clause.is_local
    if clause.mood != STATEMENT:
        return decisions.is_proposed(clause)
    # `We're replacing the paths` may only describe the task.
    is_argued = clause.is_near(_CONTRASTS | topics.VERDICTS | words("because not from"))
    return is_argued and not clause.is_amid_trouble and decisions.is_stated(clause)


def _may_last(stated: list[Clause], statement: str) -> bool:
    """Say whether a sentence would be a lead if it were said again in another conversation."""
    # `No, it still fails` only reports.
    if all(clause.mood == STATEMENT and clause.is_amid_trouble for clause in stated):
        return False
    return len(likeness.point_of(statement).terms) >= _FEWEST_TERMS or any(map(_forbids, stated))


def _forbids(clause: Clause) -> bool:
    if clause.has(_CONTRASTS) or clause.words[:1] == ["not"]:
        return True
    if clause.mood != REQUEST and clause.subject not in (["we"], ["you"]):
        return False
    return clause.is_negated or (clause.verb == "stop" and clause.next_word.endswith("ing"))
