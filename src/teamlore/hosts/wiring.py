"""What `init` puts into each host's files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import resources

_TIMEOUT_SECONDS = 10
_SERVER = {"command": "teamlore", "args": ["mcp"]}
_CLAUDE_EVENTS = {
    "SessionStart": "start",
    "SubagentStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before-tool",
    "PostToolUse": "after-tool",
    "Stop": "stop",
    "SessionEnd": "end",
}


@dataclass(frozen=True)
class Entry:
    """A value in a JSON file: under the last of `keys`, or with `in_list` one item of the list there.

    A `shared` one, such as a format's version, is added where it is absent and is never ours to remove.
    """

    path: str
    keys: tuple[str, ...]
    value: object
    in_list: bool = False
    shared: bool = False


@dataclass(frozen=True)
class Block:
    """Marked lines in a TOML file, unless the file already has `key`. A top-level key must come before any table."""

    path: str
    key: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Wiring:
    """`signs` are paths that show a project uses the host. `advice` is what a person must still do in it."""

    title: str
    program: str
    signs: Sequence[str]
    advice: str
    entries: Sequence[Entry]
    files: dict[str, str]
    blocks: Sequence[Block] = field(default=())


def wirings(opencode_settings: str = "opencode.json") -> dict[str, Wiring]:
    claude_skills, skills = _skills(".claude/skills"), _skills(".agents/skills")
    mcp_json = Entry(".mcp.json", ("mcpServers", "teamlore"), {"type": "stdio", **_SERVER})
    gemini_events = {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "BeforeTool": "before-tool",
        "AfterTool": "after-tool",
        "AfterAgent": "stop",
        "SessionEnd": "end",
    }
    return {
        "claude": Wiring(
            "Claude Code",
            "claude",
            (".claude", "CLAUDE.md"),
            "Start it here, trust the folder, and approve the teamlore server.",
            [*claude_hooks(".claude/settings.json"), mcp_json],
            claude_skills,
        ),
        "codex": Wiring(
            "Codex",
            "codex",
            (".codex",),
            "Trust the project, then trust each teamlore hook in /hooks: Codex skips the others without a word.",
            _grouped(".codex/hooks.json", "codex", _CLAUDE_EVENTS, _TIMEOUT_SECONDS),
            skills,
            [
                # Not `required`, which would stop Codex for a teammate who lacks teamlore.
                # By default it waits one second, and the server takes longer to start.
                Block(
                    ".codex/config.toml",
                    ("mcp_optional_startup_grace_ms",),
                    "mcp_optional_startup_grace_ms = 8000",
                ),
                Block(
                    ".codex/config.toml",
                    ("mcp_servers", "teamlore"),
                    '[mcp_servers.teamlore]\ncommand = "teamlore"\nargs = ["mcp"]',
                ),
            ],
        ),
        "gemini": Wiring(
            "Gemini CLI",
            "gemini",
            (".gemini", "GEMINI.md"),
            "Start it here, trust the folder, and accept its warning about new hooks.",
            [
                *_grouped(
                    ".gemini/settings.json", "gemini", gemini_events, _TIMEOUT_SECONDS * 1000
                ),
                Entry(".gemini/settings.json", ("mcpServers", "teamlore"), _SERVER),
            ],
            skills,
        ),
        "copilot": Wiring(
            "Copilot CLI",
            "copilot",
            (".github/copilot-instructions.md", ".github/hooks"),
            "Start it here and trust the folder.",
            [*_copilot_hooks(), mcp_json],
            skills,
        ),
        "cursor": Wiring(
            "Cursor",
            "cursor",
            (".cursor", ".cursorrules"),
            "Open the project, and enable the teamlore server in its MCP settings.",
            [
                *_cursor_hooks(),
                Entry(".cursor/mcp.json", ("mcpServers", "teamlore"), _cursor_server()),
            ],
            skills,
        ),
        "opencode": Wiring(
            "OpenCode",
            "opencode",
            (".opencode", "opencode.json", "opencode.jsonc"),
            "Start it here.",
            [
                Entry(
                    opencode_settings,
                    ("mcp", "teamlore"),
                    {"type": "local", "command": ["teamlore", "mcp"]},
                )
            ],
            {".opencode/plugins/teamlore.js": _packaged("hosts/opencode.js"), **skills},
        ),
    }


def claude_hooks(path: str) -> list[Entry]:
    events = _CLAUDE_EVENTS | {"PostToolUseFailure": "after-tool"}
    return _grouped(path, "claude", events, _TIMEOUT_SECONDS)


def _command(host: str, event: str) -> str:
    # Where teamlore is not installed the hook is silent and succeeds. On Copilot a failure would deny every tool.
    return f"teamlore-hook {host} {event} 2>/dev/null || true"


def _grouped(path: str, host: str, events: dict[str, str], timeout: int) -> list[Entry]:
    return [
        Entry(
            path,
            ("hooks", native),
            {
                "hooks": [
                    {
                        "type": "command",
                        "command": _command(host, event),
                        "timeout": _timeout(host, event, timeout),
                    }
                ]
            },
            True,
        )
        for native, event in events.items()
    ]


def _timeout(host: str, event: str, usual: int) -> int:
    """Codex allows three seconds at the end."""
    return 3 if (host, event) == ("codex", "end") else usual


def _copilot_hooks() -> list[Entry]:
    path = ".github/hooks/teamlore.json"
    events = {
        "sessionStart": "start",
        "preCompact": "start",
        "userPromptSubmitted": "prompt",
        "agentStop": "stop",
        "sessionEnd": "end",
        "preToolUse": "before-tool",
        "postToolUse": "after-tool",
        "postToolUseFailure": "after-tool",
    }
    entries = [Entry(path, ("version",), 1, shared=True)]
    for native, event in events.items():
        handler = {
            "type": "command",
            "command": _command("copilot", event),
            "powershell": f"try {{ teamlore-hook copilot {event} }} catch {{}}; exit 0",
            "timeoutSec": _TIMEOUT_SECONDS,
        }
        entries.append(Entry(path, ("hooks", native), handler, in_list=True))
    return entries


def _cursor_hooks() -> list[Entry]:
    path = ".cursor/hooks.json"
    events = {
        "sessionStart": "start",
        "preCompact": "start",
        "beforeSubmitPrompt": "prompt",
        "stop": "stop",
        "preToolUse": "before-tool",
        "postToolUse": "after-tool",
    }
    hooks = [
        Entry(path, ("hooks", native), {"command": _command("cursor", event)}, True)
        for native, event in events.items()
    ]
    return [Entry(path, ("version",), 1, shared=True), *hooks]


def _cursor_server() -> dict[str, object]:
    """Cursor does not promise to start a server in the project's folder."""
    return {"command": "teamlore", "args": ["mcp", "-C", "${workspaceFolder}"]}


def _skills(folder: str) -> dict[str, str]:
    names = sorted(
        skill.name for skill in resources.files("teamlore").joinpath("plugin/skills").iterdir()
    )
    texts = {
        f"{folder}/{name}/SKILL.md": _packaged(f"plugin/skills/{name}/SKILL.md") for name in names
    }
    if folder.startswith(".claude"):
        return texts
    # Only Claude Code knows this key, and the Agent Skills format does not allow it.
    return {path: re.sub(r"(?m)^disallowed-tools:.*\n", "", text) for path, text in texts.items()}


def _packaged(path: str) -> str:
    return resources.files("teamlore").joinpath(path).read_text(encoding="utf-8")
