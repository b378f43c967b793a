"""A prompt: capture a `##` line, or bring the records that it is about."""

import re

from teamlore.briefs import wording
from teamlore.hook import durable
from teamlore.hook.turn import Turn, together
from teamlore.hosts.contract import Reply
from teamlore.model import limits, visible
from teamlore.model.errors import TeamloreError


def handle(turn: Turn) -> Reply:
    call = turn.call
    whole = call.prompt.lstrip("\ufeff \t\r\n")
    prompt = whole[: limits.QUERY_CHARACTERS]
    if call.author != "machine":
        if prompt.startswith("##") and (
            line := re.match(r"(?i)##(decision|pattern|note):([^\r\n]*)", whole)
        ):
            return _captured(
                turn, line[1].lower(), line[2], has_more=bool(whole[line.end() :].strip())
            )
        if turn.project.settings.ask_at_stop and turn.has_records:
            turn.conversation.take(durable.PROPOSED)
            turn.conversation.claim(durable.HEARD) if durable.from_a_person(
                prompt
            ) else turn.conversation.take(durable.HEARD)
    if not call.takes_context:
        return Reply()
    return Reply(context=together(turn.overdue_brief(), turn.deliver("prompt", prompt)))


def _captured(turn: Turn, prefix: str, text: str, has_more: bool) -> Reply:
    from teamlore.hook import child

    is_yes = turn.call.author == "person" or turn.project.settings.trust_typed
    request = {"prefix": prefix, "text": text, "host": turn.host, "is_yes": is_yes}
    try:
        receipt = child.run(turn.project, "_capture", request)["receipt"]
        receipt = f"Only the first line was taken. {receipt}" if has_more else receipt
        turn.conversation.claim(durable.PROPOSED)
    except TeamloreError as error:
        receipt = (
            f"{error} Look for it in: teamlore inbox"
            if error.code == "deadline"
            else f"Not captured. {error}"
        )
    receipt = f"teamlore: {visible.one_line(receipt)}"
    told = f"The ##{prefix}: line of this prompt has been handled and needs no proposal. {wording.as_text(receipt)}"
    return Reply(context=told if turn.call.takes_context else "", message=receipt)
