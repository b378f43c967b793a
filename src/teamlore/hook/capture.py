"""A line such as `##decision: ...` at the start of a prompt, and the receipt for it."""

import re

from teamlore.briefs import wording
from teamlore.hook.turn import Turn
from teamlore.hosts.contract import Reply, flattened, table, text
from teamlore.model import visible
from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

_LINE = r"(?i)##(?P<prefix>decision|pattern|note):(?P<text>[^\r\n]*)"
# The notes that wait for the end of the turn.
_UNPROVEN_LINES = "\0lines whose author is not known yet"
_UNSHOWN_RECEIPTS = "\0receipts that the person has not seen"


def line_in(prompt: str) -> re.Match[str] | None:
    prompt = prompt.lstrip("\ufeff \t\r\n")
    # The first test spares an ordinary prompt the compiling of the pattern.
    if not prompt.startswith("##"):
        return None
    return re.match(_LINE, prompt)


def handle(turn: Turn, line: re.Match[str]) -> Reply:
    """Save or propose the line, and tell both the person and the agent what became of it."""
    call = turn.call
    has_more = bool(line.string[line.end() :].strip())
    receipt = f"teamlore: {visible.one_line(_captured(turn, line, has_more))}"
    if call.takes_context:
        handled = f"The ##{line['prefix'].lower()}: line of this prompt has been handled"
        context = f"{handled} and needs no proposal. {wording.as_text(receipt)}"
        if not call.shows_messages:
            context += " The person has not seen this receipt."
        return Reply(context=context, message=receipt)
    # Cursor shows a message only for a prompt that it stops, which would lose any other lines.
    if not has_more:
        return Reply(refusal=receipt)
    turn.conversation.add_note(_UNSHOWN_RECEIPTS, {"receipt": receipt})
    return Reply()


def _captured(turn: Turn, line: re.Match[str], has_more: bool) -> str:
    request = {"prefix": line["prefix"].lower(), "text": line["text"], "host": turn.host}
    try:
        answer = _in_a_child(turn.project, {**request, "author": _author(turn)})
    except TeamloreError as error:
        return _explained(error, "Not captured.")
    if answer["waiting"]:
        note = {**request, "waiting": answer["waiting"], "prompt_id": turn.call.prompt_id}
        # The agent may have changed into another worktree by the time that the turn ends.
        note["directory"] = turn.project.directory
        turn.conversation.add_note(_UNPROVEN_LINES, note)
    if has_more:
        return f"Only the first line was taken. {answer['receipt']}"
    return answer["receipt"]


def _author(turn: Turn) -> str:
    if turn.call.author == "person" or turn.project.settings.trust_typed:
        return "person"
    if turn.call.prompt_id and turn.call.transcript:
        return "known-later"
    return "unknown"


def settle(turn: Turn) -> str:
    """Save each waiting line that the transcript shows a person typed, and return the receipts.

    An interrupted turn has no stop, so the next prompt and the end of the conversation do it too.
    """
    receipts = []
    for note in turn.conversation.take_notes(_UNPROVEN_LINES):
        from teamlore.hosts import live_transcript  # Most turns have no such line.

        entry = live_transcript.prompt_line(turn.call.transcript, note["prompt_id"])
        if not entry and turn.call.event == "prompt":
            turn.conversation.add_note(_UNPROVEN_LINES, note)
        elif _shows_that_a_person_typed(entry, note):
            receipts.append(_vouched(turn, note))
        else:
            receipts.append(f"The ##{note['prefix']}: line waits for: teamlore review")
    return "\n".join(f"teamlore: {visible.one_line(receipt)}" for receipt in receipts if receipt)


def _shows_that_a_person_typed(entry: dict[str, object], note: dict[str, str]) -> bool:
    if entry.get("promptSource") != "typed" or entry.get("isSidechain"):
        return False
    content = table(entry, "message").get("content")
    if isinstance(content, list):
        content = [text(block, "text") for block in content if isinstance(block, dict)]
    line = line_in(flattened(content))
    if line is None or line["prefix"].lower() != note["prefix"]:
        return False
    return line["text"].strip() == note["text"].strip()


def _vouched(turn: Turn, note: dict[str, str]) -> str:
    request = {key: note[key] for key in ("prefix", "text", "host", "waiting")}
    try:
        return _in_a_child(Project(note["directory"]), request)["receipt"]
    except TeamloreError as error:
        return _explained(error, f"The ##{note['prefix']}: line is still pending.")


def unshown_receipts(turn: Turn) -> str:
    """Return the receipts that the host had no way to show with their prompt."""
    notes = turn.conversation.take_notes(_UNSHOWN_RECEIPTS)
    return "\n".join(wording.as_text(note["receipt"]) for note in notes)


def _in_a_child(project: Project, request: dict[str, str]) -> dict[str, str]:
    from teamlore.hook import child

    return child.run(project, "_capture", request)


def _explained(error: TeamloreError, outcome: str) -> str:
    if error.code == "deadline":
        return f"{error} Look for it in: teamlore inbox"
    return f"{outcome} {error}"
