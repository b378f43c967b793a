"""What a host is to the hook: a module with `read(payload, event)` and `answer(call, reply)`.

tests/hosts/test_contract.py runs against each. Payloads are taken as they come: a missing or odd
field is empty.
"""

import json
import re
import sys

HOSTS = ("claude", "codex", "gemini", "copilot", "cursor", "opencode")
EVENTS = ("start", "prompt", "before-tool", "after-tool", "stop", "end")
Payload = dict[str, object]

# The names of the hosts' tools, in small letters.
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
    "edit",
    "write",
    "multiedit",
    "notebookedit",
    "write_file",
    "replace",
    "create",
    "delete",
    "strreplace",
    "str_replace_editor",
    "apply_patch",
    "patch",
    "edit_file",
    "editfiles",
    "create_file",
    "replace_string_in_file",
    "create_text_file",
    "replace_content",
    "replace_regex",
    "replace_symbol_body",
)
# The arguments in which those tools take a command or a patch, and those in which they take paths.
_COMMAND_KEYS = ("command", "cmd", "patchText", "input")
_PATH_KEYS = (
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "absolute_path",
    "target_file",
    "relative_path",
    "files",
    "include",
)
_START_BY_SOURCE = {"clear": "cleared", "compact": "compacted"}
# A host sends these as prompts, though it wrote them itself or a sub-agent did.
_NOTIFICATIONS = (
    "<task-notification>",
    "<subagent_notification>",
    "<system_notification>",
    "<hook_prompt",
)
# Gemini, Copilot and Claude Code say it in these ways.
_FAILED_EXIT = r"(?i)\bexit code:? -?[1-9]"


class Call:
    """One hook call, in the same terms for every host.

    `agent` is empty unless the call comes from a sub-agent.
    `author` of a prompt is `person`, `machine`, or `unknown` where the host does not say.
    `start` is `new`, `cleared`, `compacted`, `compacting` (no context can be added yet),
    `resumed-without-brief` (the host has kept all else) or `none`.
    `is_continuing` says that the turn is no ordinary one to end, as when a stop hook asked for it.
    `takes_context` says that the host would pass a reply's context on to the model.
    `shows_messages` says that it would show a reply's message to the person.
    `is_unattended` says that no turn may follow the answer, as when a script reads that.
    `has_a_stop` says that a hook can ask for another turn.
    `prompt_id` is set where the transcript will say who wrote the prompt.
    `reports_failures` says that the host would have told of a command's failure.
    """

    def __init__(self, payload: Payload, event: str) -> None:
        self.event = event
        self.native_event = text(payload, "hook_event_name", "hookEventName")
        self.session = text(payload, "session_id", "sessionId", "conversation_id")
        self.agent = text(payload, "agent_id", "agentId")
        self.directory = text(payload, "cwd")
        self.transcript = text(payload, "transcript_path", "transcriptPath")
        self.start = _START_BY_SOURCE.get(text(payload, "source"), "new")
        self.prompt = text(payload, "prompt")
        self.author = "machine" if self.agent else "unknown"
        self.tool = text(payload, "tool_name", "toolName")
        self.arguments = table(payload, "tool_input", "toolArgs")
        self.output = flattened([payload.get("tool_response"), payload.get("error")])
        self.last_message = text(payload, "last_assistant_message")
        self.is_continuing = bool(payload.get("stop_hook_active"))
        self.takes_context = event in ("start", "prompt", "after-tool")
        self.shows_messages = True
        self.is_unattended = False
        self.has_a_stop = True
        self.prompt_id = ""
        self.reports_failures = True
        self.has_error = bool(payload.get("error"))

    @property
    def is_a_notification(self) -> bool:
        """Say whether the prompt is the host's word that a sub-agent or a command has ended."""
        return self.prompt.lstrip().startswith(_NOTIFICATIONS)

    @property
    def may_have_failed(self) -> bool:
        if self.has_error:
            return True
        if self.action != "shell":
            return False
        return not self.reports_failures or re.search(_FAILED_EXIT, self.output) is not None

    @property
    def action(self) -> str:
        """What the tool does is `shell`, `read`, `edit` or `other`."""
        # An MCP server's `mcp__files__write_file` edits as surely as the host's own tool.
        tool = self.tool.lower().rpartition("__")[2]
        if tool in _SHELLS:
            return "shell"
        if tool in _READERS:
            return "read"
        if tool not in _EDITORS:
            return "other"
        if self.arguments.get("command") == "view":
            return "read"
        return "edit"

    @property
    def command(self) -> str:
        """This is the shell command, or the patch."""
        return flattened([self.arguments.get(key) for key in _COMMAND_KEYS])

    @property
    def paths(self) -> list[str]:
        return flattened([self.arguments.get(key) for key in _PATH_KEYS]).splitlines()


class Reply:
    """What the hook has to say, in the same terms for every host.

    `context` is for the model, and `message` for the person. `refusal` stops a tool, or a prompt
    that needs no answer. `follow_up` asks the agent for another turn.
    """

    def __init__(
        self, context: str = "", message: str = "", refusal: str = "", follow_up: str = ""
    ) -> None:
        self.context = context
        self.message = message
        self.refusal = refusal
        self.follow_up = follow_up


def decoded(data: bytes) -> str:
    """Return the text of a hook's input, which is UTF-8 unless PowerShell has handled it."""
    words = data.decode(errors="replace")
    if not words.startswith("\ufeff"):
        return words
    words = words.lstrip("\ufeff")
    try:
        # For Cursor, PowerShell 5.1 reads the UTF-8 as if it were in the system's code page.
        return words.encode("mbcs").decode()
    except (UnicodeError, LookupError):
        return words  # It was read rightly, or this is not Windows.


def native_path(path: str) -> str:
    """On Windows, return `c:/x` for Git Bash's `/c/x` and for Cursor's `/c:/x`."""
    if sys.platform != "win32":
        return path
    return re.sub(r"^/([A-Za-z]):?(?:/|$)", r"\1:/", path)


def text(payload: Payload, *keys: str) -> str:
    """Return the first text under any of the keys, or an empty one."""
    for key in keys:
        value = payload.get(key)
        if value and isinstance(value, str):
            return _without_broken_characters(value)
    return ""


def table(payload: Payload, *keys: str) -> Payload:
    """Return the object under the first of the keys that has a value, or an empty one."""
    for key in keys:
        if value := payload.get(key):
            return _as_table(value)
    return {}


def _as_table(value: object) -> Payload:
    # Some hosts send an object as JSON text, and a patch as bare text.
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {"input": value}
    if isinstance(value, dict):
        return value
    return {}


def flattened(value: object) -> str:
    """Return every text inside a value, each on a line of its own."""
    # It does not recurse, since a tool's result may be nested as deep as JSON can be read.
    texts = []
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            waiting += reversed(item.values())
        elif isinstance(item, list):
            waiting += reversed(item)
        elif item and isinstance(item, str):
            texts.append(item)
    return _without_broken_characters("\n".join(texts))


def _without_broken_characters(words: str) -> str:
    # A host that cuts a text may leave half of a character, which no path or database takes.
    if words.isascii():
        return words
    return words.encode(errors="replace").decode()
