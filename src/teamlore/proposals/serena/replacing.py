"""Replaces a regular expression as Serena does, and gives up on one that takes too long."""

import json
import re
import subprocess
import sys

from teamlore.model.errors import UsageError

# How long a pattern may run before it is taken for one that never ends.
_SECONDS = 5
# Serena writes the first group as `$!1`.
_GROUP_REFERENCE = re.compile(r"\$!(\d+)")
_SCRIPT = (
    "import json, re, sys; print(json.dumps(re.subn(*json.load(sys.stdin), flags=re.S | re.M)))"
)


def replace_pattern(text: str, pattern: str, replacement: str) -> tuple[str, int]:
    """Return the new text and the number of matches.

    It runs in a child process, since a pattern can run for ever and a thread cannot be stopped.
    """
    try:
        group_count = re.compile(pattern).groups
    except (re.error, OverflowError, RecursionError) as error:
        raise UsageError(f"`needle` is not a regular expression: {error}.") from None
    arguments = [pattern, _python_template(replacement, group_count), text]
    try:
        child = subprocess.run(
            [sys.executable, "-I", "-c", _SCRIPT],
            input=json.dumps(arguments).encode(),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        message = f"`needle` did not finish within {_SECONDS} seconds."
        raise UsageError(message, "Use a simpler pattern.") from None
    new_text, count = json.loads(child.stdout)
    return new_text, count


def _python_template(replacement: str, group_count: int) -> str:
    """Return the replacement for `re.sub`. All but references to groups is taken as it is."""

    def translate(reference: re.Match[str]) -> str:
        if int(reference[1]) > group_count:
            return reference[0]
        return rf"\g<{reference[1]}>"

    return _GROUP_REFERENCE.sub(translate, replacement.replace("\\", "\\\\"))
