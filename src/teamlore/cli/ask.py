"""Asks a person. Silence and the end of input are never an answer."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import click

from teamlore.cli import output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _

# Nothing at all, or Ctrl-D.
_END_OF_INPUT = ("", "\x04")
# Longer than the gap in a double tap, or between the repeats of a held key.
_QUIET_SECONDS = 0.4
# Enough to take a pasted text in one read, so that none of its letters counts as a key.
_BURST_BYTES = 65536
_STANDARD_INPUT = 0


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    # Other words that mean it, where the answer is typed as a line.
    words: tuple[str, ...] = ()


def has_person() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def confirm(question: str) -> bool | None:
    """Return True for a yes, False for a no, and None for anything else."""
    answer = (_read_line(f"{question} [y/N] ") or "").lower()
    # A catalogue gives its words for yes with `|` between them.
    if answer in ("y", "yes") or answer in _("yes").split("|"):
        return True
    if answer in ("n", "no"):
        return False
    return None


def choose(choices: Sequence[Choice]) -> str | None:
    """Return the chosen key, or None at the end of input."""
    if has_person() and os.environ.get("TERM") != "dumb":
        return _choose_by_key(choices)
    return _choose_by_number(choices)


def forget_keys() -> None:
    """Drop what was typed before the person could read the screen, such as a key held down."""
    if not has_person() or sys.platform == "win32":
        return
    while _read_burst(wait=_QUIET_SECONDS) not in _END_OF_INPUT:
        pass


def _choose_by_key(choices: Sequence[Choice]) -> str | None:
    labels = [joined(styled(f"[{choice.key}]", "name"), " ", choice.label) for choice in choices]
    _prompt(joined(*labels, " ", between="  "))
    keys = {choice.key for choice in choices}
    while (burst := _read_burst()) not in _END_OF_INPUT:
        # One key is a decision. Pasted text and arrow keys, of which Up ends in `A`, are not.
        key = burst.strip().lower()
        if key in keys:
            output.say([key])
            return key
    output.say([""])
    return None


def _read_burst(wait: float | None = None) -> str:
    """Return whatever has been typed at once, or "" if nothing comes within `wait` seconds."""
    if sys.platform == "win32":
        return click.getchar()
    import select
    import termios
    import tty

    # Not click.getchar, which drops a key pressed just before it starts to listen.
    settings = termios.tcgetattr(_STANDARD_INPUT)
    try:
        tty.setcbreak(_STANDARD_INPUT, termios.TCSANOW)
        is_readable = select.select([_STANDARD_INPUT], [], [], wait)[0]
        if not is_readable:
            return ""
        return os.read(_STANDARD_INPUT, _BURST_BYTES).decode(errors="replace")
    except OSError:
        return ""
    finally:
        termios.tcsetattr(_STANDARD_INPUT, termios.TCSANOW, settings)


def _choose_by_number(choices: Sequence[Choice]) -> str | None:
    output.say(f"  {number}) {choice.label}" for number, choice in enumerate(choices, 1))
    keys_by_answer = {choice.key: choice.key for choice in choices}
    for choice in choices:
        for word in (choice.label, *choice.words):
            keys_by_answer[word.lower()] = choice.key
    # A digit means the number in the list, even where it is also a key.
    for number, choice in enumerate(choices, 1):
        keys_by_answer[str(number)] = choice.key

    question = _("Choose 1-{last}: ", last=len(choices))
    while (answer := _read_line(question)) is not None:
        if answer.lower() in keys_by_answer:
            return keys_by_answer[answer.lower()]
    return None


def _read_line(prompt: str) -> str | None:
    """Return the answer, or None at the end of input."""
    _prompt(prompt)
    line = sys.stdin.readline() if sys.stdin else ""
    if not line or not has_person():
        output.say([""])  # No terminal has echoed a line break.
    if not line:
        return None
    return line.strip()


def _prompt(text: str) -> None:
    click.echo(styled(text), nl=False, err=not output.is_text())
