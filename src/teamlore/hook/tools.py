"""A tool call.

Before it come the guard, and the gate that holds back a first edit until its records are read.
After it come the records about its files and its errors.
"""

import os
import re

from teamlore.briefs import earlier
from teamlore.hook import guard, marks
from teamlore.hook.turn import Turn, join_paragraphs
from teamlore.hosts import shell
from teamlore.hosts.contract import Call, Reply, flattened, text
from teamlore.hosts.shell import Effects
from teamlore.hosts.shell.changes import PATH_CHARACTERS
from teamlore.layouts.shelves import shelves
from teamlore.system.project import Project

# The files for which records are looked up. The guard sees every file that is written.
_MOST_FILES = 50
# An error is looked for in this many characters at each end of a tool's output.
_OUTPUT_EDGE = 30_000
_SEARCH_TOOLS = ("grep", "glob", "grep_search", "search_file_content")
_PROPOSING_COMMANDS = {"propose", "edit", "retire"}
_SHOWING_COMMANDS = {"get", "show"}
# teamlore's MCP server offers these under Serena's names, and each makes a proposal.
_PROPOSING_SERENA_TOOLS = ("write_memory", "edit_memory", "delete_memory")
_SHOWN_PATH = r"""(?mx)
    ^(?: File:[ ]             # as an agent gets it
       | [ ]{2} \w++ [ ]++    # as a person does, with a label in their language
       | [ \t]* "path":[ ]"   # as JSON
    )
    (\S.*\.md)
"""


def handle(turn: Turn) -> Reply:
    effects = _effects(turn)
    effects.writes = _real_locations(effects.writes)
    effects.reads = _real_locations(effects.reads[:_MOST_FILES])
    effects.whole_reads = _real_locations(effects.whole_reads[:_MOST_FILES])
    turn = _in_the_worktree_of(turn, [*effects.writes, *effects.reads])
    if turn.call.event == "before-tool":
        return _before(turn, effects)
    return _after(turn, effects)


def _before(turn: Turn, effects: Effects) -> Reply:
    if refusal := guard.refusal(turn.project, effects):
        return Reply(refusal=refusal)
    paths = _project_paths(turn.project, effects.writes[:_MOST_FILES])
    if not paths or not turn.has_records:
        return Reply()
    if records := _gate(turn, paths):
        return Reply(refusal=records)
    if not turn.call.takes_context:
        return Reply()
    return Reply(context=turn.deliver("files", paths=paths))


def _gate(turn: Turn, paths: list[str]) -> str:
    """Return the records that the agent must read before it edits these files, if any."""
    if turn.project.settings.gate == "off":
        return ""
    # Each file is held back at most once, however many records it has.
    first_edits = []
    for path in paths:
        if turn.context.claim(f"\0edit {path}"):
            first_edits.append(path)
    if not first_edits:
        return ""
    return turn.deliver("gate", paths=first_edits)


def _after(turn: Turn, effects: Effects) -> Reply:
    commands = _teamlore_commands(turn.call, effects)
    _note_proposal(turn, commands)
    _note_records_read(turn, effects, commands)
    if not turn.call.takes_context:
        return Reply()

    locations = [*effects.reads, *effects.writes[:_MOST_FILES]]
    files = [location for location in locations if os.path.isfile(location)]
    paths = _project_paths(turn.project, files)
    about_the_error = ""
    if _may_report_an_error(turn.call, effects):
        about_the_error = _explain_error(turn, _both_ends(turn.call.output))
    parts = [turn.deliver_start_brief(), about_the_error]
    if paths:
        parts.append(turn.deliver("files", paths=paths))
    return Reply(context=join_paragraphs(parts))


def _effects(turn: Turn) -> Effects:
    """Return what the tool reads, writes and runs."""
    call = turn.call
    folder = os.path.join(turn.project.directory, text(call.arguments, "workdir", "dir_path"))
    folder = folder.replace("\0", "")
    if call.action == "shell":
        return shell.effects(_shell_text(call), folder, turn.project.root)
    effects = Effects()
    if call.action == "edit":
        paths = [*call.paths, *shell.patched(call.command)]
        effects.writes = [os.path.join(folder, path) for path in paths if path]
    elif call.action == "read":
        effects.reads = [os.path.join(folder, path) for path in call.paths if path]
        effects.whole_reads = effects.reads
    return effects


def _shell_text(call: Call) -> str:
    """Return the command as a shell would get it. Some hosts send a list of words instead."""
    words = call.arguments.get("command")
    if not isinstance(words, list) or len(words) < 2:
        return call.command
    return " ".join(_quoted(flattened(word)) for word in words)


def _quoted(word: str) -> str:
    return "'" + word.replace("'", "'\\''") + "'"


def _real_locations(paths: list[str]) -> list[str]:
    """Return where the paths lead. One that is not absolute starts at an unknown variable."""
    real_folders: dict[str, str] = {}
    locations = []
    for path in dict.fromkeys(paths):
        path = path.replace("\0", "")
        if not os.path.isabs(path) or len(os.path.normpath(path)) > PATH_CHARACTERS:
            continue
        # Resolving links is most of the cost, so it is done once for each folder.
        folder, name = os.path.split(path)
        if folder not in real_folders:
            real_folders[folder] = os.path.realpath(folder)
        location = os.path.normpath(os.path.join(real_folders[folder], name))
        if os.path.islink(location):
            location = os.path.realpath(location)
        locations.append(location)
    return locations


def _in_the_worktree_of(turn: Turn, locations: list[str]) -> Turn:
    """Return the turn for the worktree that holds the first file.

    An agent that started in one worktree of a clone may work on the files of another.
    """
    if not locations:
        return turn
    folder = os.path.dirname(locations[0])
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    if folder == turn.project.directory:
        return turn
    other = Project(folder)
    is_same_clone = other.git_dir is not None and other.state == turn.project.state
    if is_same_clone and other.root != turn.project.root:
        return Turn(other, turn.host, turn.call)
    return turn


def _project_paths(project: Project, locations: list[str]) -> list[str]:
    """Return the path of each location that lies in the project, once."""
    paths = []
    for location in dict.fromkeys(locations):
        if path := project.relative(location):
            paths.append(path)
    return paths


def _may_report_an_error(call: Call, effects: Effects) -> bool:
    """Say whether the output may be an error, rather than a file or record that quotes one."""
    if not call.output or call.tool.lower() in _SEARCH_TOOLS:
        return False
    if "teamlore" in call.tool or effects.calls:
        return False
    if call.action == "shell":
        return not effects.only_quotes
    return call.action == "other"


def _explain_error(turn: Turn, output: str) -> str:
    """Return the records about an error, or failing that an episode in which it was met."""
    if records := turn.deliver("error", output):
        return records
    episode = earlier.met_before(turn.project, output)
    if not episode or turn.knows_the_error(output):
        return ""
    error_form, line = episode
    if not turn.context.claim(f"\0met {error_form}"):
        return ""
    turn.log("error", [], line)
    return line


def _both_ends(output: str) -> str:
    if len(output) < 2 * _OUTPUT_EDGE:
        return output
    return f"{output[:_OUTPUT_EDGE]}\n{output[-_OUTPUT_EDGE:]}"


def _teamlore_commands(call: Call, effects: Effects) -> set[str]:
    """Return the names of teamlore's subcommands and MCP tools that the call has used."""
    commands = {guard.subcommand(words) for words in effects.calls}
    if "teamlore" in call.tool:
        # Each host has its own prefix, as in `mcp__teamlore__propose` or `teamlore-propose`.
        commands.add(re.split(r"[_:-]", call.tool)[-1])
    return commands


def _note_proposal(turn: Turn, commands: set[str]) -> None:
    """Note that the agent has made a proposal, so that the stop hook does not ask for one."""
    tool = turn.call.tool
    is_serena_tool = "teamlore" in tool and tool.endswith(_PROPOSING_SERENA_TOOLS)
    if is_serena_tool or commands & _PROPOSING_COMMANDS:
        turn.conversation.claim(marks.PROPOSED)


def _note_records_read(turn: Turn, effects: Effects, commands: set[str]) -> None:
    """Note the records that the agent has fetched for itself, so that they are not delivered."""
    paths = _project_paths(turn.project, effects.whole_reads)
    if commands & _SHOWING_COMMANDS:
        paths += re.findall(_SHOWN_PATH, turn.call.output)
    for shelf in shelves(turn.project):
        for path in paths:
            if shelf.holds(path):
                turn.context.claim(shelf.id_of(shelf.name_at(path)))
