"""The end of a turn: settle a typed line, and ask the agent to mend a breach or propose a fact."""

import re
from collections.abc import Callable

from teamlore import durable
from teamlore.briefs.request import mark
from teamlore.hook import capture, changed_files, enforce, marks, own_edits, removals
from teamlore.hook.turn import Turn, join_paragraphs
from teamlore.hosts.contract import Reply
from teamlore.model import limits

# Each request costs a model turn, so even a long conversation gets no more than this.
_MOST_REQUESTS = 5
# The agent's own findings get only this many of them, so that some are left for the person's facts.
_MOST_FOR_THE_AGENT = 2
_FACTS = "\0the words of the facts so far"
# A fact is looked for in this many sentences.
_MOST_SENTENCES = 40
_NEGATIONS = ("not", "no", "never", "t", "dont", "longer", "instead")
_REQUEST = (
    "This turn seems to hold a durable fact: a decision, a correction, a rule, a change of role,"
    " an outside fact or a key number. If team memory lacks it, propose it now with teamlore's"
    " `propose` tool or `teamlore propose`, and a person will decide. If it is not worth keeping,"
    " just stop."
)
_ONLY_A_RECEIPT = "This is teamlore's receipt for the person, and needs no action."


def handle(turn: Turn) -> Reply:
    from teamlore.hook.enforce import work  # The prompt hook loads this module too.

    call = turn.call
    if call.agent:
        return Reply()
    to_mend = work.request(turn)
    message = join_paragraphs([capture.settle(turn), *work.notices(turn)])
    if call.is_continuing:
        return _let_it_end(turn, message)
    follow_ups = []
    if unshown := capture.unshown_receipts(turn):
        follow_ups.append(f"{unshown}\n{_ONLY_A_RECEIPT}")
    if not call.is_unattended:
        follow_ups.append(own_edits.request(turn))
    if _should_ask(turn):
        turn.log("stop", [], _REQUEST)
        follow_ups.append(_REQUEST)
    follow_ups.append(to_mend)
    if not any(follow_ups):
        return _let_it_end(turn, message)
    # A fence's note only rides along. It stands first, since `wrote` goes by the ending.
    return Reply(message=message, follow_up=join_paragraphs([removals.news(turn), *follow_ups]))


def _let_it_end(turn: Turn, message: str) -> Reply:
    changed_files.end_the_turn(turn)
    return Reply(message=join_paragraphs([message, removals.news_for_the_person(turn)]))


def wrote(prompt: str) -> bool:
    """Say whether a prompt is one of this hook's follow-ups."""
    endings = (_REQUEST, _ONLY_A_RECEIPT, own_edits.CLOSING, enforce.CLOSING, enforce.WHOLE_ANSWER)
    return prompt.rstrip().endswith(endings)


def is_new(turn: Turn, text: str, is_a_fact: Callable[[str], bool]) -> bool:
    """Say whether the text has a fact that the conversation has not had, and remember it."""
    sentences = re.split(r"[.!?]\s|\n", text)[:_MOST_SENTENCES]
    facts = [sentence for sentence in sentences if is_a_fact(sentence)] or [text]
    earlier = [set(note["words"]) for note in turn.conversation.notes(_FACTS)]
    has_a_new_one = False
    for fact in facts:
        # Only hashes are kept, since no prompt is ever logged.
        words = {mark(word) for word in re.findall(r"\w+", fact.casefold())}
        if not any(_is_a_restatement(words, other) for other in earlier):
            turn.conversation.add_note(_FACTS, {"words": sorted(words)})
            has_a_new_one = True
    return has_a_new_one


def _is_a_restatement(words: set[str], earlier: set[str]) -> bool:
    """One has all the words of the other, and what it adds does not reverse them."""
    if not (words <= earlier or earlier <= words):
        return False
    return (words ^ earlier).isdisjoint(mark(word) for word in _NEGATIONS)


def _should_ask(turn: Turn) -> bool:
    if not turn.has_records or not turn.project.settings.ask_at_stop:
        return False
    prompt_had_a_fact = turn.conversation.take(marks.HEARD)
    # The answer to a request would take the place of the one that a script is waiting for.
    if turn.call.is_unattended or turn.conversation.has(marks.PROPOSED):
        return False
    if not prompt_had_a_fact and not _has_the_agent_found_one(turn):
        return False
    # Only a person's prompt takes this mark away, so no host can make the requests loop.
    if not turn.conversation.claim(marks.ASKED):
        return False
    return _take_one_of(turn, "request", _MOST_REQUESTS)


def _take_one_of(turn: Turn, name: str, most: int) -> bool:
    return any(turn.conversation.claim(f"\0{name} {number}") for number in range(most))


def _has_the_agent_found_one(turn: Turn) -> bool:
    last_message = turn.call.last_message[: limits.QUERY_CHARACTERS]
    if turn.conversation.has(marks.RELAYING) or not durable.from_an_agent(last_message):
        return False
    if not is_new(turn, last_message, durable.from_an_agent):
        return False
    return _take_one_of(turn, "request for the agent", _MOST_FOR_THE_AGENT)
