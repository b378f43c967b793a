"""What `init` puts into each host's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources

from teamlore.hosts import hook_commands
from teamlore.model.messages import Message

CLAUDE_SETTINGS = ".claude/settings.json"
CLAUDE_PERSONAL_SETTINGS = ".claude/settings.local.json"

# How long a host waits for the hook, which gives up by itself well before.
_TIMEOUT_SECONDS = 10
# Codex allows no more than this at the end of a session.
_CODEX_END_SECONDS = 3
_SERVER = {"command": "teamlore", "args": ["mcp"]}
# Each of these tables maps a host's name for an event to teamlore's.
_CLAUDE_AND_CODEX_EVENTS = {
    "SessionStart": "start",
    "SubagentStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before-tool",
    "PostToolUse": "after-tool",
    "Stop": "stop",
    "SessionEnd": "end",
}
_GEMINI_EVENTS = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "BeforeTool": "before-tool",
    "AfterTool": "after-tool",
    "AfterAgent": "stop",
    "SessionEnd": "end",
}
_COPILOT_EVENTS = {
    "sessionStart": "start",
    "preCompact": "start",
    "userPromptSubmitted": "prompt",
    "agentStop": "stop",
    "sessionEnd": "end",
    "preToolUse": "before-tool",
    "postToolUse": "after-tool",
    "postToolUseFailure": "after-tool",
}
_CURSOR_EVENTS = {
    "sessionStart": "start",
    "preCompact": "start",
    "beforeSubmitPrompt": "prompt",
    "stop": "stop",
    "preToolUse": "before-tool",
    "postToolUse": "after-tool",
    "postToolUseFailure": "after-tool",
}


@dataclass(frozen=True)
class Entry:
    """A value in a JSON file, under the last of `keys`.

    With `in_list` it is one item of the list there. A `shared` one, such as a format's version,
    is added where it is absent and is never ours to remove.
    """

    path: str
    keys: tuple[str, ...]
    value: object
    in_list: bool = False
    shared: bool = False


@dataclass(frozen=True)
class Block:
    """Lines that go between marks in a TOML file, unless the file already has `key`."""

    path: str
    key: tuple[str, ...]
    text: str

    @property
    def is_table(self) -> bool:
        return self.text.startswith("[")


@dataclass(frozen=True)
class Wiring:
    """All that connects one host to teamlore.

    `signs` are paths that show that a project uses the host. `advice` is what a person must
    still do in it. `files` maps the path of each skill or plugin to its text. With
    `needs_the_root`, the host reads none of this when it is started in a sub-folder.
    """

    title: str
    program: str
    signs: Sequence[str]
    advice: str
    entries: Sequence[Entry]
    files: dict[str, str]
    blocks: Sequence[Block] = ()
    needs_the_root: bool = False


# Claude Code and Copilot both read this file.
_MCP_JSON = Entry(".mcp.json", ("mcpServers", "teamlore"), {"type": "stdio", **_SERVER})


def wirings(opencode_settings: str = "opencode.json") -> dict[str, Wiring]:
    """Return the wiring of every host, by its name."""
    skills = _skills(".agents/skills")
    return {
        "claude": _claude(),
        "codex": _codex(skills),
        "gemini": _gemini(skills),
        "copilot": _copilot(skills),
        "cursor": _cursor(skills),
        "opencode": _opencode(skills, opencode_settings),
    }


def _claude() -> Wiring:
    return Wiring(
        title="Claude Code",
        program="claude",
        signs=(".claude", "CLAUDE.md"),
        advice=Message("Start it here, trust the folder, and approve the teamlore server."),
        entries=[*claude_hooks(CLAUDE_SETTINGS), _MCP_JSON],
        files=_skills(".claude/skills"),
    )


def claude_hooks(path: str) -> list[Entry]:
    """Return Claude Code's hooks, which its settings and teamlore's plugin both have."""
    events = _CLAUDE_AND_CODEX_EVENTS | {"PostToolUseFailure": "after-tool"}
    return _hook_groups(path, "claude", events, _TIMEOUT_SECONDS)


def _codex(skills: dict[str, str]) -> Wiring:
    path = ".codex/config.toml"
    # By default Codex waits one second for a server, and ours takes longer to start.
    # Making it `required` instead would stop Codex for a teammate who lacks teamlore.
    longer_wait = Block(
        path=path,
        key=("mcp_optional_startup_grace_ms",),
        text="mcp_optional_startup_grace_ms = 8000",
    )
    server = Block(
        path=path,
        key=("mcp_servers", "teamlore"),
        text='[mcp_servers.teamlore]\ncommand = "teamlore"\nargs = ["mcp"]',
    )
    hooks = _hook_groups(".codex/hooks.json", "codex", _CLAUDE_AND_CODEX_EVENTS, _TIMEOUT_SECONDS)
    return Wiring(
        title="Codex",
        program="codex",
        signs=(".codex",),
        advice=Message(
            "Trust the project, then trust each teamlore hook in /hooks:"
            " Codex skips the others without a word."
        ),
        entries=hooks,
        files=skills,
        blocks=[longer_wait, server],
    )


def _gemini(skills: dict[str, str]) -> Wiring:
    path = ".gemini/settings.json"
    milliseconds = _TIMEOUT_SECONDS * 1000
    entries = _hook_groups(path, "gemini", _GEMINI_EVENTS, milliseconds)
    entries.append(Entry(path, ("mcpServers", "teamlore"), _SERVER))
    return Wiring(
        title="Gemini CLI",
        program="gemini",
        signs=(".gemini", "GEMINI.md"),
        advice=Message(
            "Always start it at the project's root."
            " Trust the folder, and accept its warning about new hooks."
        ),
        entries=entries,
        files=skills,
        needs_the_root=True,
    )


def _copilot(skills: dict[str, str]) -> Wiring:
    path = ".github/hooks/teamlore.json"
    entries = [Entry(path, ("version",), 1, shared=True)]
    for native_event, event in _COPILOT_EVENTS.items():
        handler = {
            "type": "command",
            **hook_commands.fields("copilot", event),
            "timeoutSec": _TIMEOUT_SECONDS,
        }
        entries.append(Entry(path, ("hooks", native_event), handler, in_list=True))
    entries.append(_MCP_JSON)
    return Wiring(
        title="Copilot CLI",
        program="copilot",
        signs=(".github/copilot-instructions.md", ".github/hooks"),
        advice=Message("Start it here and trust the folder."),
        entries=entries,
        files=skills,
    )


def _cursor(skills: dict[str, str]) -> Wiring:
    path = ".cursor/hooks.json"
    entries = [Entry(path, ("version",), 1, shared=True)]
    for native_event, event in _CURSOR_EVENTS.items():
        handler = hook_commands.fields("cursor", event)
        entries.append(Entry(path, ("hooks", native_event), handler, in_list=True))
    # Cursor does not promise to start a server in the project's folder.
    server = {"command": "teamlore", "args": ["mcp", "-C", "${workspaceFolder}"]}
    entries.append(Entry(".cursor/mcp.json", ("mcpServers", "teamlore"), server))
    return Wiring(
        title="Cursor",
        program="cursor",
        signs=(".cursor", ".cursorrules"),
        advice=Message("Open the project, and enable the teamlore server in its MCP settings."),
        entries=entries,
        files=skills,
    )


def _opencode(skills: dict[str, str], settings_path: str) -> Wiring:
    server = {"type": "local", "command": ["teamlore", "mcp"]}
    plugin = {".opencode/plugins/teamlore.js": _packaged("hosts/opencode.js")}
    return Wiring(
        title="OpenCode",
        program="opencode",
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
        advice=Message("Start it here."),
        entries=[Entry(settings_path, ("mcp", "teamlore"), server)],
        files=plugin | skills,
    )


def _hook_groups(path: str, host: str, events: dict[str, str], timeout: int) -> list[Entry]:
    """Return hooks in Claude Code's form, where each event has a list of groups of handlers."""
    entries = []
    for native_event, event in events.items():
        handler = {"type": "command", **hook_commands.fields(host, event), "timeout": timeout}
        if host == "codex" and event == "end":
            handler["timeout"] = _CODEX_END_SECONDS
        entries.append(Entry(path, ("hooks", native_event), {"hooks": [handler]}, in_list=True))
    return entries


def _skills(folder: str) -> dict[str, str]:
    """Return the text of each packaged skill, by the path that it has under this folder."""
    packaged = resources.files("teamlore").joinpath("plugin/skills")
    skills = {}
    for name in sorted(skill.name for skill in packaged.iterdir()):
        skills[f"{folder}/{name}/SKILL.md"] = _packaged(f"plugin/skills/{name}/SKILL.md")
    return skills


def _packaged(path: str) -> str:
    return resources.files("teamlore").joinpath(path).read_text(encoding="utf-8")
