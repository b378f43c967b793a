"""A tool call.

Before it come the guard, the constraints, the gate and the fence. After it come the records about
its files and its errors.
"""

import os
import re

from teamlore.hook import changed_files, gate, guard, marks, own_commits, projects, removals
from teamlore.hook.enforce import tool_calls
from teamlore.hook.turn import Turn, join_paragraphs
from teamlore.hosts import shell
from teamlore.hosts.contract import Call, Reply, flattened, native_path, text
from teamlore.hosts.shell import Effects, dialects
from teamlore.hosts.shell.changes import PATH_CHARACTERS
from teamlore.system.project import Project

# The files for which records are looked up. The guard sees every file that is written.
_MOST_FILES = 50
_PROPOSING_COMMANDS = {"propose", "edit", "retire"}
# teamlore's MCP server offers these under Serena's names, and each makes a proposal.
_PROPOSING_SERENA_TOOLS = ("write_memory", "edit_memory", "delete_memory")
_UNDELIVERED = "\0briefs for calls that took no context"


def handle(turn: Turn) -> Reply:
    effects = _effects(turn)
    effects.writes = _real_locations(effects.writes)
    effects.reads = _real_locations(effects.reads[:_MOST_FILES])
    effects.whole_reads = _real_locations(effects.whole_reads[:_MOST_FILES])
    if turn.call.event == "before-tool":
        return _before(turn, effects)
    return _after(turn, effects)


def _in_each_project(turn: Turn, locations: list[str]) -> list[Turn]:
    """Return a turn for each project that may have records about these files."""
    turns = {turn.project.root: turn}
    for location in locations:
        project = projects.of_file(turn.project, location)
        if project.root not in turns:
            turns[project.root] = Turn(project, turn.host, turn.call)
    return list(turns.values())


def _where_it_works(turn: Turn, effects: Effects) -> list[Turn]:
    """Return a turn for each project with records in which the call writes or runs something."""
    if not effects.writes and not effects.programs:
        return []
    locations = [*effects.writes[:_MOST_FILES], *_folders_of(effects)]
    return [one for one in _in_each_project(turn, locations) if one.has_records]


def _folders_of(effects: Effects) -> list[str]:
    """Return a location inside each folder in which the call runs something."""
    folders = dict.fromkeys(call.folder for call in [*effects.programs, *effects.git_calls])
    return _real_locations([os.path.join(folder, "file") for folder in folders])[:_MOST_FILES]


def _before(turn: Turn, effects: Effects) -> Reply:
    written = list(dict.fromkeys(effects.writes))[:_MOST_FILES]
    turns = _in_each_project(turn, written)
    # A submodule may have records of its own, and one command can reach them all.
    nearby = [Project(turn.call.directory), turn.project, *(one.project for one in turns)]
    one_for_each_clone = {project.state: project for project in nearby}
    for project in one_for_each_clone.values():
        if refusal := guard.refusal(project, effects):
            return Reply(refusal=refusal)
    changed_files.note_a_tool(turn)
    # This comes before all that is said only once, so that a refused call uses none of that up.
    for one in _where_it_works(turn, effects):
        paths = _project_paths(one.project, written)
        if refusal := tool_calls.refusal(turn, one, effects, paths):
            return Reply(refusal=refusal)
    if effects.moves_branches:
        from teamlore.hook import own_edits

        for one in _in_each_project(turn, _folders_of(effects)):
            own_commits.note_the_beginning(one)
        if refusal := own_edits.before_a_commit(turn):
            return Reply(refusal=refusal)
    if not written and not effects.indirect:
        return Reply()
    paths_by_turn = {one: _project_paths(one.project, written) for one in turns}
    with_records = [one for one in turns if one.may_have_something_to_say]
    refusals = [gate.refusal(one, effects, paths_by_turn[one]) for one in with_records]
    if any(refusals):
        return Reply(refusal=join_paragraphs(refusals))
    for one in turns:
        removals.before(one, effects, paths_by_turn[one])
    if not turn.call.takes_context:
        return Reply()
    parts = [_about_files(one, "edit", written) for one in with_records]
    parts += [removals.news(one, effects) for one in turns]
    return Reply(context=join_paragraphs(parts))


def _after(turn: Turn, effects: Effects) -> Reply:
    from teamlore.hook import failures, own_edits, own_reading, private_notes

    commands = _teamlore_commands(turn.call, effects)
    _note_proposal(turn, effects, commands)
    read = [location for location in effects.reads if os.path.isfile(location)]
    written = [location for location in effects.writes[:_MOST_FILES] if os.path.isfile(location)]
    turns = _in_each_project(turn, [*read, *written])
    for one in turns:
        own_reading.note(one, _project_paths(one.project, effects.whole_reads), commands)
    edited = _project_paths(turn.project, effects.writes[:_MOST_FILES])
    about_its_edits = own_edits.note(turn, edited)
    if effects.moves_branches and not about_its_edits:
        about_its_edits = own_edits.after_a_commit(turn)
    about_the_error = failures.explain_result(turn, effects)
    broken = _what_it_has_broken(turn, effects)
    written_in = _in_each_project(turn, effects.writes[:_MOST_FILES])
    for one in written_in:
        removals.after(one)
    _compare_sources(turn, effects)
    if not turn.call.takes_context:
        if undelivered := join_paragraphs([broken, about_the_error]):
            turn.context.add_note(_UNDELIVERED, {"text": undelivered})
        return Reply()
    parts = [note["text"] for note in turn.context.take_notes(_UNDELIVERED)]
    parts += [broken, turn.deliver_start_brief(), about_the_error, about_its_edits]
    for one in turns:
        parts += [_about_files(one, "read", read), _about_files(one, "edit", written)]
    parts += [removals.news(one, effects) for one in written_in]
    if turn.context.has(marks.DRIFT):
        from teamlore.hook import source_drift

        parts.append(source_drift.news(turn))
    parts.append(private_notes.suggestion(turn, effects.writes[:_MOST_FILES]))
    return Reply(context=join_paragraphs(parts))


def _compare_sources(turn: Turn, effects: Effects) -> None:
    from teamlore.hook import source_files

    if documents := source_files.read_in(effects):
        from teamlore.hook import source_drift

        source_drift.start(turn, documents)


def _what_it_has_broken(turn: Turn, effects: Effects) -> str:
    texts = []
    for one in _where_it_works(turn, effects):
        paths = _project_paths(one.project, effects.writes[:_MOST_FILES])
        texts.append(tool_calls.afterwards(one, effects, paths))
    return join_paragraphs(texts)


def _about_files(turn: Turn, kind: str, locations: list[str]) -> str:
    paths = _project_paths(turn.project, locations)
    if not paths:
        return ""
    return turn.deliver(turn.request(kind, paths=paths))


def _effects(turn: Turn) -> Effects:
    """Return what the tool reads, writes and runs."""
    call = turn.call
    named_folder = text(call.arguments, "workdir", "dir_path", "working_directory")
    folder = os.path.join(call.directory, native_path(named_folder)).replace("\0", "")
    if call.action == "shell":
        command, dialect = _shell_text(turn)
        return shell.effects(command, folder, turn.project.root, dialect)
    effects = Effects()
    if call.action == "edit":
        paths = [*call.paths, *shell.patched(call.command)]
        effects.writes = [os.path.join(folder, path) for path in paths if path]
        _note_known_edits(call, folder, effects)
    elif call.action == "read":
        effects.reads = [os.path.join(folder, path) for path in call.paths if path]
        effects.whole_reads = effects.reads
    return effects


def _note_known_edits(call: Call, folder: str, effects: Effects) -> None:
    if call.event != "before-tool":
        return
    from teamlore.hosts import edits

    effects.note_patch(folder, call.command)
    steps = edits.of_arguments(call.arguments)
    if call.tool.lower() == "delete":
        steps = [["delete"]]
    for path in call.paths:
        effects.known_edits.append((os.path.join(folder, path), steps))


def _shell_text(turn: Turn) -> tuple[str, str]:
    """Return the command as a shell would get it, and its dialect. Some hosts send a list."""
    call = turn.call
    words = call.arguments.get("command")
    if not isinstance(words, list) or len(words) < 2:
        return call.command, dialects.of_tool(turn.host, call.tool, call.command)
    return " ".join(_quoted(flattened(word)) for word in words), dialects.POSIX


def _quoted(word: str) -> str:
    return "'" + word.replace("'", "'\\''") + "'"


def _real_locations(paths: list[str]) -> list[str]:
    """Return where the paths lead. One that is not absolute starts at an unknown variable."""
    real_folders: dict[str, str] = {}
    locations = []
    for path in paths:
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


def _project_paths(project: Project, locations: list[str]) -> list[str]:
    """Return the path of each location that lies in the project, once."""
    paths = []
    for location in dict.fromkeys(locations):
        path = project.relative(location)
        if path and not projects.is_in_another_worktree(project, location):
            paths.append(path)
    return paths


def _teamlore_commands(call: Call, effects: Effects) -> set[str]:
    """Return the names of teamlore's subcommands and MCP tools that the call has used."""
    commands = {guard.subcommand(words) for words in effects.calls}
    if "teamlore" in call.tool:
        # Each host has its own prefix, as in `mcp__teamlore__propose` or `teamlore-propose`.
        commands.add(re.split(r"[_:-]", call.tool)[-1])
    return commands


def _note_proposal(turn: Turn, effects: Effects, commands: set[str]) -> None:
    """Note that the agent has made a proposal, so that the stop hook does not ask for one."""
    only_asks_for_help = any("--help" in words or "-h" in words for words in effects.calls)
    if turn.call.has_error or only_asks_for_help:
        return
    tool = turn.call.tool
    is_serena_tool = "teamlore" in tool and tool.endswith(_PROPOSING_SERENA_TOOLS)
    if is_serena_tool or commands & _PROPOSING_COMMANDS:
        turn.conversation.claim(marks.PROPOSED)
        turn.conversation.take(marks.HEARD)
