"""Tells which shell a command is written for. Most hosts have one name for every shell's tool."""

import re
import sys

POSIX = "posix"
POWERSHELL = "powershell"
CMD = "cmd"

# On Windows, these hosts' `bash` tool is Git Bash. Codex gives that name to PowerShell too.
_WITH_A_REAL_BASH = ("claude", "copilot", "opencode")
_SIGNS_OF_POSIX = r"<<|/dev/null|[;\n][ \t]*(?:then|done|fi|esac)\b|^export "
# `$env:NAME`, `[IO.File]::`, or a program such as `.venv\Scripts\teamlore.exe`.
_SIGNS_OF_POWERSHELL = r"(?i)(?:^|[;&|] *)(?:\$env:\w|\[[\w.]+\]::|[\w.:]+\\[\w.\\-]+\.exe\b)"
_CMDLET_ENDINGS = ("-item", "-childitem", "-content", "-location", "tee-object", "out-file")
_WINDOWS_VERBS = ("del", "erase", "rd", "ren", "copy", "move", "xcopy", "robocopy")


def of_tool(host: str, tool: str, command: str) -> str:
    if tool.lower().endswith("powershell"):
        return POWERSHELL
    if sys.platform != "win32" or (tool.lower() == "bash" and host in _WITH_A_REAL_BASH):
        return POSIX
    if re.search(_SIGNS_OF_POSIX, command):
        return POSIX  # The person has chosen Git Bash.
    return POWERSHELL


def is_a_cmdlet(program: str) -> bool:
    """Say whether this is one of PowerShell's commands for files."""
    return program.endswith(_CMDLET_ENDINGS)


def is_really_powershell(command: str, programs: list[str]) -> bool:
    """Say whether text that was taken for a POSIX shell's, and runs these programs, is not."""
    has_a_sign = any(is_a_cmdlet(name) or name in _WINDOWS_VERBS for name in programs)
    if not has_a_sign and any(hint in command for hint in ("$env:", "]::", ".exe")):
        has_a_sign = re.search(_SIGNS_OF_POWERSHELL, command) is not None
    return has_a_sign and not re.search(_SIGNS_OF_POSIX, command)
