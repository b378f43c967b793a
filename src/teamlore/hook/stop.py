"""The end of a turn: once in a conversation, ask the agent to propose a fact that would be lost."""

from teamlore.hook import durable, marks
from teamlore.hook.turn import Turn
from teamlore.hosts.contract import Reply
from teamlore.model import limits

_ASKED = "\0asked at stop"
_REQUEST = (
    "This turn seems to hold a durable fact: a decision, a correction, a rule, a change of role,"
    " an outside fact or a key number. If team memory lacks it, propose it now with teamlore's"
    " `propose` tool or `teamlore propose`, and a person will decide. If it is not worth keeping,"
    " just stop. teamlore asks only once in a conversation."
)


def handle(turn: Turn) -> Reply:
    call = turn.call
    if call.is_continuing or call.agent:
        return Reply()
    if not turn.has_records or not turn.project.settings.ask_at_stop:
        return Reply()
    prompt_had_a_fact = turn.conversation.take(marks.HEARD)
    has_proposed = turn.conversation.take(marks.PROPOSED)
    if has_proposed:
        return Reply()
    last_message = call.last_message[: limits.QUERY_CHARACTERS]
    if not prompt_had_a_fact and not durable.from_an_agent(last_message):
        return Reply()
    if not turn.conversation.claim(_ASKED):
        return Reply()
    turn.log("stop", [], _REQUEST)
    return Reply(follow_up=_REQUEST)
