"""A prompt: capture a line such as `##decision: ...`, or bring the records that it is about."""

import re

from teamlore.briefs import wording
from teamlore.hook import durable, marks
from teamlore.hook.turn import Turn, join_paragraphs
from teamlore.hosts.contract import Reply
from teamlore.model import limits, visible
from teamlore.model.errors import TeamloreError

_CAPTURE_LINE = r"(?i)##(?P<prefix>decision|pattern|note):(?P<text>[^\r\n]*)"


def handle(turn: Turn) -> Reply:
    call = turn.call
    prompt = call.prompt.lstrip("\ufeff \t\r\n")
    query = prompt[: limits.QUERY_CHARACTERS]
    if call.author != "machine":
        # The first test spares an ordinary prompt the compiling of the pattern.
        if prompt.startswith("##") and (line := re.match(_CAPTURE_LINE, prompt)):
            has_more = bool(prompt[line.end() :].strip())
            return _capture(turn, line["prefix"].lower(), line["text"], has_more)
        _note_durable_fact(turn, query)
    if not call.takes_context:
        return Reply()
    start_brief = turn.deliver_start_brief()
    records = turn.deliver("prompt", query)
    return Reply(context=join_paragraphs([start_brief, records]))


def _note_durable_fact(turn: Turn, prompt: str) -> None:
    """Leave word for the stop hook of whether this turn's prompt holds a fact worth keeping."""
    if not turn.project.settings.ask_at_stop or not turn.has_records:
        return
    turn.conversation.take(marks.PROPOSED)
    if durable.from_a_person(prompt):
        turn.conversation.claim(marks.HEARD)
    else:
        turn.conversation.take(marks.HEARD)


def _capture(turn: Turn, prefix: str, text: str, has_more: bool) -> Reply:
    """Save or propose the line, and tell both the person and the agent what became of it."""
    outcome = _capture_in_a_child(turn, prefix, text, has_more)
    receipt = f"teamlore: {visible.one_line(outcome)}"
    if not turn.call.takes_context:
        return Reply(message=receipt)
    handled = f"The ##{prefix}: line of this prompt has been handled and needs no proposal."
    return Reply(context=f"{handled} {wording.as_text(receipt)}", message=receipt)


def _capture_in_a_child(turn: Turn, prefix: str, text: str, has_more: bool) -> str:
    from teamlore.hook import child

    is_yes = turn.call.author == "person" or turn.project.settings.trust_typed
    request = {"prefix": prefix, "text": text, "host": turn.host, "is_yes": is_yes}
    try:
        receipt: str = child.run(turn.project, "_capture", request)["receipt"]
    except TeamloreError as error:
        if error.code == "deadline":
            return f"{error} Look for it in: teamlore inbox"
        return f"Not captured. {error}"
    turn.conversation.claim(marks.PROPOSED)
    if has_more:
        return f"Only the first line was taken. {receipt}"
    return receipt
