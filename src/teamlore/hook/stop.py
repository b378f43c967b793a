"""The end of a turn: settle a typed line, and ask the agent to propose a new fact."""

from teamlore.hook import capture, durable, marks
from teamlore.hook.turn import Turn, join_paragraphs
from teamlore.hosts.contract import Reply
from teamlore.model import limits

# Each request costs a model turn, so even a long conversation gets no more than this.
_MOST_REQUESTS = 5
_REQUEST = (
    "This turn seems to hold a durable fact: a decision, a correction, a rule, a change of role,"
    " an outside fact or a key number. If team memory lacks it, propose it now with teamlore's"
    " `propose` tool or `teamlore propose`, and a person will decide. If it is not worth keeping,"
    " just stop."
)
_ONLY_A_RECEIPT = "This is teamlore's receipt for the person, and needs no action."


def handle(turn: Turn) -> Reply:
    call = turn.call
    if call.agent:
        return Reply()
    receipts = capture.settle(turn)
    if call.is_continuing:
        return Reply(message=receipts)
    follow_ups = []
    if unshown := capture.unshown_receipts(turn):
        follow_ups.append(f"{unshown}\n{_ONLY_A_RECEIPT}")
    if _should_ask(turn):
        turn.log("stop", [], _REQUEST)
        follow_ups.append(_REQUEST)
    return Reply(message=receipts, follow_up=join_paragraphs(follow_ups))


def wrote(prompt: str) -> bool:
    """Say whether a prompt is one of this hook's follow-ups."""
    return prompt.rstrip().endswith((_REQUEST, _ONLY_A_RECEIPT))


def is_new(turn: Turn, statement: str) -> bool:
    """Say whether the conversation has not had this statement before, and remember it."""
    letters = "".join(filter(str.isalnum, statement.casefold()))
    return turn.conversation.claim(f"\0fact {letters}")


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
    return any(turn.conversation.claim(f"\0request {number}") for number in range(_MOST_REQUESTS))


def _has_the_agent_found_one(turn: Turn) -> bool:
    last_message = turn.call.last_message[: limits.QUERY_CHARACTERS]
    return durable.from_an_agent(last_message) and is_new(turn, last_message)
