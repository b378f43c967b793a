"""The command line of a hook.

A team commits one line for people on every system, so both POSIX shells and PowerShell 5.1 must
understand it. It ends with status 0 even where teamlore is not installed, since Copilot denies
every tool after a failure. It starts with the program, since Cursor on Windows puts `$input |`
before it.
"""

import re

# A POSIX shell has left before `trap`. PowerShell heeds that wherever it stands, and so says
# nothing of a missing program. cmd passes all this on as arguments, which the hook ignores.
_SUCCEED = "; exit 0; trap {continue}"
# To a POSIX shell this is /dev/null. To PowerShell it is an unset variable, which also discards.
_QUIETLY = "2>${null-/dev/null}"
_POSIX_ONLY = re.compile(r"teamlore-hook (\w+) ([\w-]+) 2>/dev/null \|\| true")


def fields(host: str, event: str) -> dict[str, str]:
    """Return the keys of a handler that say what to run."""
    hook = f"teamlore-hook {host} {event}"
    posix_only = f"{hook} 2>/dev/null || true"
    if host == "copilot":
        return {"command": posix_only, "powershell": f"try {{ {hook} }} catch {{}}; exit 0"}
    if host == "codex":
        return {"command": posix_only, "commandWindows": f"{hook} {_SUCCEED}"}
    if host == "cursor":
        # It uses the person's own shell, and fish cannot read `_QUIETLY`. It only logs errors.
        return {"command": f"{hook} {_SUCCEED}"}
    return {"command": f"{hook} {_QUIETLY}{_SUCCEED}"}


def renewed(value: object) -> object:
    """Return a JSON value with today's command in each handler that has an earlier release's.

    A handler keeps its other keys, and a command for Windows that a person gave it.
    """
    if isinstance(value, list):
        return [renewed(item) for item in value]
    if not isinstance(value, dict):
        return value
    earlier = _POSIX_ONLY.fullmatch(str(value.get("command")))
    if not earlier:
        return {key: renewed(inner) for key, inner in value.items()}
    today = fields(*earlier.groups())
    handler = value | {"command": today.pop("command")}
    if "command_windows" not in handler:  # Codex takes this spelling too, but not both.
        for key, command in today.items():
            handler.setdefault(key, command)
    return handler
