"""Reads a command's output: whether it shows a failure, and which line names the cause."""

import re

from teamlore.sessions import excerpts

# Only this much of a line is matched.
_LONGEST_LINE = 500

_FAILURE = re.compile(
    r"(?m)\b[1-9]\d* (?:failed|failing|failures?|errors?)\b"
    r"|^(?:--- )?FAIL"
    r"|^(?:error|fatal|panic)[:\[]"
    r"|[: ]error(?: TS\d+)?: "
    r"|^Traceback "
    r"|^npm (?:ERR!|error)"
    r"|^\S*make\S*: \*\*\*"
    r"|BUILD FAILED"
    r"|command not found"
    r"|^\w+(?:Error|Exception): "
)
# A line that says nothing: an exit code, a rule, a bare tag, or a host's note on a task.
_NOISE = re.compile(
    r"(?i)(?:exit code:? -?\d+|process exited.*|\[exited with code \d+\]|command failed.{0,20}"
    r"|[-=_*~^! ]*|</?\w+>|<(status|exit_code|timestamp|\w+_(?:id|type|status))>.*</\1>)$"
)
# What a runner prints whatever the cause.
_SUMMARY = re.compile(
    r"(?i)error: (?:test failed|could not compile|aborting|process didn't)"
    r"|collect2:"
    r"|\S*make\S*: \*\*\*"
    r"|Failure/Error:"
    r"|(?:--- )?FAIL\b"
    r"|> Task "
    r"|Found \d+ error"
    r"|BUILD FAILED"
    r"|FAILURE:"
    r"|test result:"
    r"|\d+ (?:\w+, \d+ )?fail"
    r"|\S+ > .* FAILED$"
)
# Rust and RSpec put the message on the line after these headings.
_PANIC_HEADING = re.compile(r"(?m)^thread '.*panicked at \S+:\n")
_EXCEPTION_HEADING = re.compile(r"(?m)^( *[\w:]+(?:Error|Exception):)\n +")

# `KeyError: 'name'`, perhaps after pytest's `E`.
_EXCEPTION = re.compile(
    r"(?:E +)?((?:[\w.]+\.)?[A-Z]\w*(?:Error|Exception|Exit)\b(?: \[\w+\])?: .*)"
)
# `error[E0425]: cannot find value`, `fatal: bad object`, `npm ERR! missing script`.
_LABELLED_ERROR = re.compile(
    r"(.*?(?i:\b(?:error(?:\[\w+\]| \w+\d+)?|fatal|panic):"
    r"|npm err(?:!|or) (?!code|a complete))\s*\S.*)"
)
# `E   assert 1 == 2`.
_PYTEST_ERROR = re.compile(r"E +(\S.*)")
_TOOL_MESSAGE = re.compile(
    r"(.*undefined reference to .*"
    r"|(?:[\w.]+\.)\w+(?:Error|Exception)\b.*"  # java.lang.NullPointerException at …
    r"|\S+\.\w+:\d+(?::\d+)?: .*)"  # app.py:1:8: …
)
_COMPLAINT = re.compile(
    r"(.*(?i:not found|no such|denied|cannot|can't|could not|unable to"
    r"|refused|timed out|failed|invalid|missing|locked).*)"
)
_NOT_THERE = re.compile(
    r"(?i)command not found|^\S*sh: .*: not found|is not recognized as"
    r"|missing script|no rule to make target"
)


def could_not_start(error: str) -> bool:
    """Say whether the error means that there is no such program, script or target."""
    return bool(_NOT_THERE.search(error))


def shows_failure(output: str) -> bool:
    return bool(_FAILURE.search(excerpts.clean(output)))


def error_in(output: str, root: str = "") -> str:
    """Return the line that best says why a command failed, or an empty string."""
    lines = _telling_lines(excerpts.clean(output, root))
    if not lines:
        return ""
    # Of a traceback, the last exception is the one that ended the program.
    exceptions = _matches(_EXCEPTION, lines)
    if exceptions:
        return excerpts.one_line(exceptions[-1])
    # These go from the most telling kind of line to the least.
    for pattern in (_LABELLED_ERROR, _PYTEST_ERROR, _TOOL_MESSAGE, _COMPLAINT):
        errors = _matches(pattern, lines)
        if errors:
            return excerpts.one_line(errors[0])
    return excerpts.one_line(lines[-1])


def _telling_lines(output: str) -> list[str]:
    """Return the lines that are not noise, and a runner's summary only if there is no other."""
    output = _PANIC_HEADING.sub("panic: ", output)
    output = _EXCEPTION_HEADING.sub(r"\1 ", output)
    lines = [line.strip() for line in output.split("\n")]
    lines = [line for line in lines if not _NOISE.match(line)]
    without_summary = [line for line in lines if not _SUMMARY.match(line)]
    return without_summary or lines


def _matches(pattern: re.Pattern[str], lines: list[str]) -> list[str]:
    matches = (pattern.match(line[:_LONGEST_LINE]) for line in lines)
    return [match[1] for match in matches if match]
