"""A prompt: capture a line such as `##decision: ...`, or bring the records that it is about."""

from teamlore.hook import capture, durable, marks, stop
from teamlore.hook.turn import Turn, join_paragraphs
from teamlore.hosts.contract import Reply
from teamlore.model import limits


def handle(turn: Turn) -> Reply:
    receipts = capture.settle(turn)
    reply = _reply(turn)
    reply.message = join_paragraphs([receipts, reply.message])
    return reply


def _reply(turn: Turn) -> Reply:
    call = turn.call
    # Some hosts hand the stop hook's own words back as a prompt.
    if stop.wrote(call.prompt):
        return Reply()
    if call.is_a_notification:
        return _after_background_work(turn)
    query = call.prompt.lstrip("\ufeff \t\r\n")[: limits.QUERY_CHARACTERS]
    if call.author != "machine":
        _begin_a_turn(turn)
        if line := capture.line_in(call.prompt):
            return capture.handle(turn, line)
        _note_durable_fact(turn, query)
    if not call.takes_context:
        return Reply()
    start_brief = turn.deliver_start_brief()
    records = turn.deliver(turn.request("prompt", query))
    return Reply(context=join_paragraphs([start_brief, records]))


def _after_background_work(turn: Turn) -> Reply:
    if not turn.call.takes_context:
        return Reply()
    from teamlore.hook import failures  # An ordinary prompt does not need it.

    parts = [turn.deliver_start_brief(), failures.explain_notification(turn)]
    return Reply(context=join_paragraphs(parts))


def _begin_a_turn(turn: Turn) -> None:
    turn.conversation.take(marks.PROPOSED)
    turn.conversation.take(marks.ASKED)


def _note_durable_fact(turn: Turn, prompt: str) -> None:
    """Leave word for the stop hook if the prompt holds a new fact that is worth keeping."""
    if not turn.project.settings.ask_at_stop or not turn.has_records:
        return
    if durable.from_a_person(prompt) and stop.is_new(turn, prompt):
        turn.conversation.claim(marks.HEARD)
