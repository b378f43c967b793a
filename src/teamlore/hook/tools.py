"""Before a tool: the guard and the memory-first gate. After it: records about its files and its errors."""

import os
import re

from teamlore.briefs import earlier
from teamlore.hook import durable, guard
from teamlore.hook.turn import Turn, together
from teamlore.hosts import shell
from teamlore.hosts.contract import Call, Reply, flattened, text
from teamlore.hosts.shell import Effects
from teamlore.hosts.shell.changes import PATH_CHARACTERS
from teamlore.layouts.shelves import shelves
from teamlore.system.project import Project

# The files for which records are looked up. The guard sees every file that is written.
_MOST_FILES = 50
_OUTPUT_EDGE = 30_000
_SEARCHES = ("grep", "glob", "grep_search", "search_file_content")


def handle(turn: Turn) -> Reply:
    call = turn.call
    effects = _effects(turn)
    effects.writes = _real(effects.writes)
    effects.reads = _real(effects.reads[:_MOST_FILES])
    effects.whole_reads = _real(effects.whole_reads[:_MOST_FILES])
    turn = _in_their_worktree(turn, [*effects.writes, *effects.reads])
    if call.event == "before-tool":
        return _before(turn, effects)
    _note_own_reading(turn, effects)
    if not call.takes_context:
        return Reply()
    locations = [*effects.reads, *effects.writes[:_MOST_FILES]]
    files = _in_project(turn, [location for location in locations if os.path.isfile(location)])
    errors = (
        _about_the_error(turn, _edges(call.output)) if _may_report_an_error(call, effects) else ""
    )
    return Reply(
        context=together(
            turn.overdue_brief(), errors, turn.deliver("files", paths=files) if files else ""
        )
    )


def _effects(turn: Turn) -> Effects:
    call = turn.call
    folder = os.path.join(turn.project.directory, text(call.arguments, "workdir", "dir_path"))
    folder = folder.replace("\0", "")
    if call.action == "shell":
        return shell.effects(_command(call), folder, turn.project.root)
    effects = Effects()
    if call.action == "edit":
        paths = [*call.paths, *shell.patched(call.command)]
        effects.writes = [os.path.join(folder, path) for path in paths if path]
    elif call.action == "read":
        effects.reads = [os.path.join(folder, path) for path in call.paths if path]
        effects.whole_reads = effects.reads
    return effects


def _command(call: Call) -> str:
    """Return the shell text. Some hosts send the program and its arguments as a list."""
    words = call.arguments.get("command")
    if not isinstance(words, list) or len(words) < 2:
        return call.command
    return " ".join("'" + flattened(word).replace("'", "'\\''") + "'" for word in words)


def _real(paths: list[str]) -> list[str]:
    """Return where the paths lead. One that is not absolute starts at an unknown variable."""
    folders: dict[str, str] = {}
    locations = []
    for path in dict.fromkeys(paths):
        path = path.replace("\0", "")
        if not os.path.isabs(path) or len(os.path.normpath(path)) > PATH_CHARACTERS:
            continue
        # Resolving links is most of the cost, so it is done once for each folder.
        folder, name = os.path.split(path)
        if folder not in folders:
            folders[folder] = os.path.realpath(folder)
        location = os.path.normpath(os.path.join(folders[folder], name))
        if os.path.islink(location):
            location = os.path.realpath(location)
        locations.append(location)
    return locations


def _in_their_worktree(turn: Turn, locations: list[str]) -> Turn:
    """An agent that started in one worktree may work on the files of another."""
    folder = os.path.dirname(locations[0]) if locations else turn.project.directory
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    theirs = turn.project if folder == turn.project.directory else Project(folder)
    is_other = (
        theirs.git_dir and theirs.state == turn.project.state and theirs.root != turn.project.root
    )
    return Turn(theirs, turn.host, turn.call) if is_other else turn


def _before(turn: Turn, effects: Effects) -> Reply:
    if refusal := guard.refusal(turn.project, effects):
        return Reply(refusal=refusal)
    paths = _in_project(turn, effects.writes[:_MOST_FILES])
    if not paths or not turn.has_records:
        return Reply()
    # Each file is held back at most once, however many records it has.
    is_on = turn.project.settings.gate != "off"
    first_edits = [path for path in paths if is_on and turn.context.claim(f"\0edit {path}")]
    if first_edits and (records := turn.deliver("gate", paths=first_edits)):
        return Reply(refusal=records)
    return Reply(context=turn.deliver("files", paths=paths) if turn.call.takes_context else "")


def _may_report_an_error(call: Call, effects: Effects) -> bool:
    """A file, a search or a record that merely quotes an error is not that error."""
    if (
        not call.output
        or "teamlore" in call.tool
        or effects.calls
        or call.tool.lower() in _SEARCHES
    ):
        return False
    return call.action == "other" or (call.action == "shell" and not effects.only_quotes)


def _about_the_error(turn: Turn, output: str) -> str:
    """A record, or failing that an episode."""
    if records := turn.deliver("error", output):
        return records
    found = earlier.met_before(turn.project, output)
    if not found or turn.knows_the_error(output) or not turn.context.claim(f"\0met {found[0]}"):
        return ""
    turn.log("error", [], found[1])
    return found[1]


def _edges(output: str) -> str:
    return (
        output
        if len(output) < 2 * _OUTPUT_EDGE
        else f"{output[:_OUTPUT_EDGE]}\n{output[-_OUTPUT_EDGE:]}"
    )


def _note_own_reading(turn: Turn, effects: Effects) -> None:
    """A record that the agent fetched for itself need not be pushed, and after a proposal there is no need to ask."""
    call, read = turn.call, _in_project(turn, effects.whole_reads)
    verbs = {guard.verb(words) for words in effects.calls}
    verbs |= {re.split(r"[_:-]", call.tool)[-1]} if "teamlore" in call.tool else set()
    is_serena_s = "teamlore" in call.tool and call.tool.endswith(
        ("write_memory", "edit_memory", "delete_memory")
    )
    if verbs & {"propose", "edit", "retire"} or is_serena_s:
        turn.conversation.claim(durable.PROPOSED)
    if verbs & {"get", "show"}:
        # `show` labels the path in the person's language.
        read += re.findall(r'(?m)^(?:File: |  \w++ ++|[ \t]*"path": ")(\S.*\.md)', call.output)
    for shelf in shelves(turn.project):
        for path in filter(shelf.holds, read):
            turn.context.claim(shelf.id_of(shelf.name_at(path)))


def _in_project(turn: Turn, locations: list[str]) -> list[str]:
    return [
        path for location in dict.fromkeys(locations) if (path := turn.project.relative(location))
    ]
