"""A prompt: capture a line such as `##decision: ...`, or bring the records that it is about."""

from teamlore import durable
from teamlore.briefs import for_prompt
from teamlore.hook import capture, changed_files, marks, removals, stop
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
    if call.is_unattended and turn.has_records:
        turn.conversation.claim(marks.UNATTENDED)
    if not call.agent:
        changed_files.note_the_prompt(turn)
    reply = Reply()
    text = call.prompt
    if call.author != "machine":
        _begin_a_turn(turn)
        if line := capture.line_in(text):
            reply = capture.handle(turn, line)
            text = line.string[line.end() :]
        has_a_fact = _note_durable_fact(turn, text[: limits.QUERY_CHARACTERS])
        if line and not has_a_fact:
            turn.conversation.claim(marks.PROPOSED)
    if call.takes_context and not reply.refusal:
        start_brief = turn.deliver_start_brief()
        query = for_prompt.both_ends(text.lstrip("\ufeff \t\r\n"))
        records = turn.deliver(turn.request("prompt", query))
        reply.context = join_paragraphs([reply.context, start_brief, records, removals.news(turn)])
        if turn.context.has(marks.DRIFT):
            from teamlore.hook import source_drift

            reply.context = join_paragraphs([reply.context, source_drift.news(turn)])
    return reply


def _after_background_work(turn: Turn) -> Reply:
    # What the agent says next is the sub-agent's report, and no finding of the person's turn.
    turn.conversation.claim(marks.RELAYING)
    if not turn.call.takes_context:
        return Reply()
    from teamlore.hook import failures  # An ordinary prompt does not need it.

    parts = [turn.deliver_start_brief(), failures.explain_notification(turn)]
    return Reply(context=join_paragraphs(parts))


def _begin_a_turn(turn: Turn) -> None:
    turn.conversation.take(marks.PROPOSED)
    turn.conversation.take(marks.ASKED)
    turn.conversation.take(marks.ASKED_TO_MEND)
    turn.conversation.take(marks.RELAYING)


def _note_durable_fact(turn: Turn, prompt: str) -> bool:
    """Leave word for the stop hook if the prompt holds a new fact, and say whether it does."""
    if not turn.project.settings.ask_at_stop or not turn.has_records:
        return False
    if not durable.from_a_person(prompt) or not stop.is_new(turn, prompt, durable.from_a_person):
        return False
    turn.conversation.claim(marks.HEARD)
    return True
