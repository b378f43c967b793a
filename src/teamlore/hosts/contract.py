"""What a host is to the hook: a module with `read(payload, event)` and `answer(call, reply)`.

tests/hosts/test_contract.py runs against each. Payloads are taken as they come: a missing or odd field is empty.
"""

import json

HOSTS = ("claude", "codex", "gemini", "copilot", "cursor", "opencode")
EVENTS = ("start", "prompt", "before-tool", "after-tool", "stop", "end")
Payload = dict[str, object]

_SHELLS = (
    "bash",
    "shell",
    "run_shell_command",
    "exec_command",
    "powershell",
    "run_in_terminal",
    "runterminalcommand",
)
_READERS = ("read", "read_file", "read_many_files", "view", "readfile")
_EDITORS = (
    *(
        "edit",
        "write",
        "multiedit",
        "notebookedit",
        "write_file",
        "replace",
        "create",
        "delete",
        "strreplace",
    ),
    *(
        "str_replace_editor",
        "apply_patch",
        "patch",
        "edit_file",
        "editfiles",
        "create_file",
        "replace_string_in_file",
    ),
)
_PATH_KEYS = (
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "absolute_path",
    "target_file",
    "files",
    "include",
)


class Call:
    """One hook call in the same terms for every host.

    `author` of a prompt is `person`, `machine`, or `unknown` where the host does not say.
    `start` is `new`, `cleared`, `compacted`, `compacting` (no context can be added yet) or `none`.
    """

    def __init__(self, payload: Payload, event: str) -> None:
        self.event = event
        self.native_event = text(payload, "hook_event_name", "hookEventName")
        self.session = text(payload, "session_id", "sessionId", "conversation_id")
        self.agent = text(payload, "agent_id")
        self.directory = text(payload, "cwd")
        self.transcript = text(payload, "transcript_path", "transcriptPath")
        self.start = {"clear": "cleared", "compact": "compacted"}.get(
            text(payload, "source"), "new"
        )
        self.prompt = text(payload, "prompt")
        self.author = "machine" if self.agent else "unknown"
        self.tool = text(payload, "tool_name", "toolName")
        self.arguments = table(payload, "tool_input", "toolArgs")
        self.output = flattened([payload.get(key) for key in ("tool_response", "error")])
        self.last_message = text(payload, "last_assistant_message")
        self.is_continuing = bool(payload.get("stop_hook_active"))
        self.takes_context = event in ("start", "prompt", "after-tool")

    @property
    def action(self) -> str:
        """`shell`, `read`, `edit` or `other`."""
        # An MCP server's `write_file` edits as surely as the host's own.
        tool = self.tool.lower().rpartition("__")[2]
        if tool in _READERS or (tool in _EDITORS and self.arguments.get("command") == "view"):
            return "read"
        return "shell" if tool in _SHELLS else "edit" if tool in _EDITORS else "other"

    @property
    def command(self) -> str:
        """The shell command, or the patch."""
        return flattened(
            [self.arguments.get(key) for key in ("command", "cmd", "patchText", "input")]
        )

    @property
    def paths(self) -> list[str]:
        return flattened([self.arguments.get(key) for key in _PATH_KEYS]).splitlines()


class Reply:
    """`context` is for the model, `message` for the person. `refusal` stops a tool; `follow_up` asks for a turn."""

    def __init__(
        self, context: str = "", message: str = "", refusal: str = "", follow_up: str = ""
    ) -> None:
        self.context = context
        self.message = message
        self.refusal = refusal
        self.follow_up = follow_up


def text(payload: Payload, *keys: str) -> str:
    return _whole(
        next((value for key in keys if isinstance(value := payload.get(key), str) and value), "")
    )


def _whole(words: str) -> str:
    """A host that cuts a text may leave half of a character, which no path or database takes."""
    return words if words.isascii() else words.encode(errors="replace").decode()


def table(payload: Payload, *keys: str) -> Payload:
    """Some hosts send an object as JSON text, and a patch as bare text."""
    value = next((payload[key] for key in keys if payload.get(key)), None)
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {"input": value}
    return value if isinstance(value, dict) else {}


def flattened(value: object) -> str:
    """Every text inside a value, a line each."""
    # No recursion, since a tool's result may be nested as deep as JSON can be read.
    texts, waiting = [], [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict | list):
            waiting += reversed(item.values() if isinstance(item, dict) else item)
        elif item and isinstance(item, str):
            texts.append(item)
    return _whole("\n".join(texts))


def without_empty(**fields: object) -> Payload:
    return {name: value for name, value in fields.items() if value}
