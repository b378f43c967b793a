"""Before a tool: the guard and the memory-first gate. After it: records about its files and its errors."""

import os
import re

from teamlore.hook import durable, guard, shell
from teamlore.hook.shell import Effects
from teamlore.hook.turn import Turn, together
from teamlore.hosts.contract import Reply
from teamlore.layouts.shelves import shelves

_MOST_FILES = 50
_OUTPUT_EDGE = 30_000
_COMMAND_CHARACTERS = 100_000


def handle(turn: Turn) -> Reply:
    call = turn.call
    effects = shell.effects(call.command[:_COMMAND_CHARACTERS]) if call.action == "shell" else Effects()
    writes = _locations(turn, [*call.paths, *shell.patched(call.command)] if call.action == "edit" else effects.writes)
    if call.event == "before-tool":
        return _before(turn, writes, effects)
    if not call.takes_context:
        return Reply()
    reads = _in_project(turn, _locations(turn, call.paths if call.action == "read" else effects.reads))
    is_ours = "teamlore" in call.tool or bool(effects.calls)
    _note_own_reading(turn, reads, effects)
    files = [path for path in [*reads, *_in_project(turn, writes)] if os.path.isfile(turn.project.at(path))]
    # A file or a record that merely quotes an error is not that error.
    may_have_failed = (
        call.output and not is_ours and (call.action == "other" or (call.action == "shell" and not effects.only_reads))
    )
    may_have_failed = may_have_failed and call.tool.lower() not in (
        "grep",
        "glob",
        "grep_search",
        "search_file_content",
    )
    output = (
        call.output
        if len(call.output) < 2 * _OUTPUT_EDGE
        else f"{call.output[:_OUTPUT_EDGE]}\n{call.output[-_OUTPUT_EDGE:]}"
    )
    errors = turn.deliver("error", output) if may_have_failed else ""
    return Reply(context=together(turn.overdue_brief(), errors, turn.deliver("files", paths=files) if files else ""))


def _before(turn: Turn, writes: list[str], effects: Effects) -> Reply:
    if refusal := guard.refusal(turn.project, writes, effects):
        return Reply(refusal=refusal)
    if not (paths := _in_project(turn, writes)) or not turn.has_records:
        return Reply()
    # Each file is held back at most once, however many records it has.
    first_edits = [
        path for path in paths if turn.project.settings.gate != "off" and turn.context.claim(f"\0edit {path}")
    ]
    if first_edits and (records := turn.deliver("gate", paths=first_edits)):
        return Reply(refusal=records)
    return Reply(context=turn.deliver("files", paths=paths) if turn.call.takes_context else "")


def _note_own_reading(turn: Turn, reads: list[str], effects: Effects) -> None:
    """A record that the agent fetched for itself need not be pushed, and after a proposal there is no need to ask."""
    call = turn.call
    verbs = {guard.verb(words) for words in effects.calls}
    verbs |= {re.split(r"[_:-]", call.tool)[-1]} if "teamlore" in call.tool else set()
    if verbs & {"propose", "edit", "retire"}:
        turn.conversation.claim(durable.PROPOSED)
    if verbs & {"get", "show"}:
        reads = [*reads, *re.findall(r'(?m)^\s*(?:File:? +|"path": ")(.+\.md)', call.output)]
    for shelf in shelves(turn.project):
        for path in filter(shelf.holds, reads):
            turn.context.claim(shelf.id_of(shelf.name_at(path)))


def _locations(turn: Turn, paths: list[str]) -> list[str]:
    folder = os.path.join(
        turn.project.directory, str(turn.call.arguments.get("workdir") or turn.call.arguments.get("dir_path") or "")
    )
    return [os.path.realpath(os.path.join(folder, path.replace("\0", ""))) for path in paths[:_MOST_FILES] if path]


def _in_project(turn: Turn, locations: list[str]) -> list[str]:
    return [path for location in dict.fromkeys(locations) if (path := turn.project.relative(location))]
