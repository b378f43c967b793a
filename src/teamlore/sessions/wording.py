"""The few words of a transcript that are kept. Secrets go before anything is cut, or half of one might stay."""

import os
import re

from teamlore.markdown import prose
from teamlore.model import secrets, visible
from teamlore.system.text import with_lf

_EDGE = 8000
# This much is scrubbed beyond a cut and then dropped, so that no value is parted from its name.
_MARGIN = 2000
_LONGEST_PROMPT = 8 * _EDGE
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_KEY_END = re.compile(r"-----END [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----")
_KEY_BLOCK = re.compile(rf"(?s)-----BEGIN [A-Z ]{{0,30}}PRIVATE KEY.*?(?:{_KEY_END.pattern}|\Z)")
_WRAPPED = re.compile(
    r"(?s)<([a-z_-]+(?:context|reminder|stdout|stderr|caveat|notification|message|name))>.*?</\1>"
)
_NOT_TYPED = re.compile(
    r"\[Request interrupted|Caveat: |Stop hook feedback|Team memory \(teamlore\)|.{0,200}seems to hold a durable fact"
)
_NOISE = re.compile(
    r"(?i)(?:exit code:? -?\d+|process exited.*|command failed.{0,20}|[-=_*~^! ]*|</?\w+>)$"
)
# What a runner prints whatever the cause.
_SUMMARY = re.compile(
    r"(?i)(?:error: (?:test failed|could not compile|aborting|process didn't)|collect2:|\S*make\S*: \*\*\*"
    r"|Failure/Error:"
    r"|(?:--- )?FAIL\b|> Task |Found \d+ error|BUILD FAILED|FAILURE:|test result:|\d+ (?:\w+, \d+ )?fail"
    r"|\S+ > .* FAILED$)"
)
_FAILING = re.compile(
    r"(?m)\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^(?:--- )?FAIL|^(?:error|fatal|panic)[:\[]"
    r"|[: ]error(?: TS\d+)?: "
    r"|^Traceback |^npm (?:ERR!|error)|^\S*make\S*: \*\*\*|BUILD FAILED|command not found|^\w+(?:Error|Exception): "
)
# From the most telling kind of line to the least. Of a traceback the last such line counts, and of the rest the first.
_ERRORS = (
    (r"(?:E +)?((?:[\w.]+\.)?[A-Z]\w*(?:Error|Exception|Exit)\b(?: \[\w+\])?: .*)", -1),
    (
        r"(.*?(?i:\b(?:error(?:\[\w+\]| \w+\d+)?|fatal|panic):|npm err(?:!|or) (?!code|a complete))\s*\S.*)",
        0,
    ),
    (r"E +(\S.*)", 0),
    (
        r"(.*undefined reference to .*|(?:[\w.]+\.)\w+(?:Error|Exception)\b.*|\S+\.\w+:\d+(?::\d+)?: .*)",
        0,
    ),
    (
        r"(.*(?i:not found|no such|denied|cannot|can't|could not|unable to"
        r"|refused|timed out|failed|invalid|missing|locked).*)",
        0,
    ),
)


def clean(text: str, root: str = "") -> str:
    """Also without the machine's own paths, which are no use to a teammate."""
    text = _scrubbed_edges(text)
    for place, short in ((root, ""), (os.path.expanduser("~"), "~/")):
        text = text.replace(os.path.join(place, ""), short) if len(place) > 1 else text
    return text.replace(root, ".") if len(root) > 1 else text


def secrets_in(text: str) -> list[str]:
    """Return the secrets in those parts of a text that may be kept."""
    if len(text) > 2 * (_EDGE + _MARGIN):
        text = f"{text[: _EDGE + _MARGIN]}\n{text[-_EDGE - _MARGIN :]}"
    return secrets.values_in(_plain(text))


def _scrubbed_edges(text: str) -> str:
    if len(text) <= 2 * (_EDGE + _MARGIN):
        return _scrubbed(text)
    return f"{_start_of(text)}\n{_end_of(text)}"


def _start_of(text: str) -> str:
    """Return the first whole lines of a long text, or else its first whole words."""
    start = _scrubbed(text[: _EDGE + _MARGIN])
    # Where scrubbing has shortened it much, the margin would be all that is left.
    start = start[: max(len(start) - _MARGIN, len(start) // 2)]
    return start.rpartition("\n")[0] or start.rpartition(" ")[0]


def _end_of(text: str) -> str:
    """Return the last whole lines of a long text."""
    end = _scrubbed(text[-_EDGE - _MARGIN :])
    end = end[min(_MARGIN, len(end) // 2) :].partition("\n")[2]
    # An end mark that outlasts the scrubbing belongs to a key whose start was cut off.
    return _KEY_END.split(end)[-1]


def _plain(text: str) -> str:
    return visible.without_hidden(with_lf(_TERMINAL_CODE.sub("", text)))


def _scrubbed(text: str) -> str:
    text = _KEY_BLOCK.sub(secrets.REDACTED, _plain(text))
    return secrets.without_noise(secrets.scrubbed(text))


def line(text: str, root: str = "", longest: int = 200) -> str:
    # On one line a name may meet a value that stood apart from it.
    words = secrets.scrubbed(" ".join(clean(text, root).split())[: longest + _MARGIN])
    return words if len(words) <= longest else f"{words[: longest - 1].rstrip()}…"


def request(text: str, root: str = "") -> str:
    """What a person asked for, without what the host or a hook put around it."""
    if len(text) > _LONGEST_PROMPT:
        # The last word may be half of a key, which no rule would know.
        text = "".join(text[:_LONGEST_PROMPT].rsplit(maxsplit=1)[:1])
    typed = re.sub(r"</?command-args>", "", _WRAPPED.sub("", text)).strip()
    return "" if _NOT_TYPED.match(typed) else prose.headline(line(typed, root, 400), 160)


def shows_failure(output: str) -> bool:
    return bool(_FAILING.search(clean(output)))


def error_in(output: str, root: str = "") -> str:
    # Rust and RSpec put the message on the line after its heading.
    output = re.sub(r"(?m)^thread '.*panicked at \S+:\n", "panic: ", clean(output, root))
    output = re.sub(r"(?m)^( *[\w:]+(?:Error|Exception):)\n +", r"\1 ", output)
    lines = [text for text in map(str.strip, output.split("\n")) if not _NOISE.match(text)]
    lines = [text for text in lines if not _SUMMARY.match(text)] or lines
    for pattern, which in _ERRORS:
        if found := [match[1] for text in lines if (match := re.match(pattern, text[:500]))]:
            return line(found[which])
    return line(lines[-1]) if lines else ""
