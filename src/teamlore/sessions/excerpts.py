"""The short excerpts that are kept of a transcript, without secrets or local paths.

Secrets go before anything is cut, or half of one might stay.
"""

import os
import re

from teamlore.markdown import prose
from teamlore.model import secrets, visible
from teamlore.system.text import with_lf

# Of a long text, about this many characters are kept at each end.
_EDGE = 8000
# This much is scrubbed beyond a cut and then dropped, so that no value is parted from its name.
_MARGIN = 2000
_SCRUBBED_EDGE = _EDGE + _MARGIN

_LONGEST_LINE = 200
# A prompt is read up to the first length, and its headline is sought within the second.
_LONGEST_PROMPT = 8 * _EDGE
_PROMPT_START = 400
_LONGEST_REQUEST = 160

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_KEY_END = re.compile(r"-----END [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----")
_KEY_BLOCK = re.compile(rf"(?s)-----BEGIN [A-Z ]{{0,30}}PRIVATE KEY.*?(?:{_KEY_END.pattern}|\Z)")
# What a host adds to a prompt, such as `<system-reminder>…</system-reminder>`.
_ADDED_BY_HOST = re.compile(
    r"(?s)<([a-z_-]+(?:context|reminder|stdout|stderr|caveat|notification|message|name))>.*?</\1>"
)
_ARGUMENTS_TAG = re.compile(r"</?command-args>")
# The stop hook's request, after whatever the host puts in front of it.
_STOP_REQUEST = re.compile(r"(?s).{0,200}(?:seems to hold a durable fact|\(teamlore\) in doubt)")
# The start of a prompt that a host or a hook wrote in the person's name.
_NOT_TYPED = re.compile(
    r"\[Request interrupted|Caveat: |Stop hook feedback|Team memory \(teamlore\)"
)


def clean(text: str, root: str = "") -> str:
    """Return the text without secrets, and without the middle if it is long.

    Paths under the root and the home folder are shortened, since they are no use to a teammate.
    """
    if _is_long(text):
        text = f"{_scrubbed_start(text)}\n{_scrubbed_end(text)}"
    else:
        text = _scrubbed(text)
    home = os.path.expanduser("~")
    # A folder of one character is `/`, which starts every path.
    if len(root) > 1:
        text = text.replace(os.path.join(root, ""), "")
    if len(home) > 1:
        text = text.replace(os.path.join(home, ""), "~/")
    if len(root) > 1:
        text = text.replace(root, ".")
    return text


def one_line(text: str, root: str = "", longest: int = _LONGEST_LINE) -> str:
    """Return the start of the clean text, on one line."""
    line = " ".join(clean(text, root).split())
    # On one line a name may meet a value that stood apart from it.
    line = secrets.scrubbed(line[: longest + _MARGIN])
    if len(line) <= longest:
        return line
    return line[: longest - 1].rstrip() + "…"


def typed(prompt: str) -> str:
    """Return the person's own words, without what the host or a hook put around them.

    They are not clean yet.
    """
    if len(prompt) > _LONGEST_PROMPT:
        # The last word may be half of a key, which no rule would know.
        pieces = prompt[:_LONGEST_PROMPT].rsplit(maxsplit=1)
        prompt = pieces[0] if pieces else ""
    words = _ADDED_BY_HOST.sub("", prompt)
    words = _ARGUMENTS_TAG.sub("", words).strip()
    if _NOT_TYPED.match(words) or is_a_stop_request(words):
        return ""
    return words


def request(prompt: str, root: str = "") -> str:
    """Return the headline of what a person asked for, or an empty string if nobody did."""
    return prose.headline(one_line(typed(prompt), root, _PROMPT_START), _LONGEST_REQUEST)


def is_a_stop_request(text: str) -> bool:
    return bool(_STOP_REQUEST.match(text))


def secrets_in(text: str) -> list[str]:
    """Return the secrets in those parts of a text that may be kept."""
    if _is_long(text):
        text = f"{text[:_SCRUBBED_EDGE]}\n{text[-_SCRUBBED_EDGE:]}"
    return secrets.values_in(_plain(text))


def _is_long(text: str) -> bool:
    return len(text) > 2 * _SCRUBBED_EDGE


def _scrubbed_start(text: str) -> str:
    """Return the first whole lines of a long text, or else its first whole words."""
    start = _scrubbed(text[:_SCRUBBED_EDGE])
    # Where scrubbing has shortened it much, the margin would be all that is left.
    length = max(len(start) - _MARGIN, len(start) // 2)
    start = start[:length]
    return start.rpartition("\n")[0] or start.rpartition(" ")[0]


def _scrubbed_end(text: str) -> str:
    """Return the last whole lines of a long text."""
    end = _scrubbed(text[-_SCRUBBED_EDGE:])
    margin = min(_MARGIN, len(end) // 2)
    whole_lines = end[margin:].partition("\n")[2]
    # An end mark that outlasts the scrubbing belongs to a key whose start was cut off.
    return _KEY_END.split(whole_lines)[-1]


def _plain(text: str) -> str:
    """Return the text without colours and hidden characters, and with line feeds only."""
    return visible.without_hidden(with_lf(_TERMINAL_CODE.sub("", text)))


def _scrubbed(text: str) -> str:
    text = _KEY_BLOCK.sub(secrets.REDACTED, _plain(text))
    return secrets.without_noise(secrets.scrubbed(text))
