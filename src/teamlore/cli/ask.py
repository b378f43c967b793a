"""Asks a person. Silence and the end of input are never an answer."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import click

from teamlore.cli import output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _

_END_OF_INPUT = ("", "\x04")
# Longer than the gap in a double tap, or between the repeats of a held key.
_QUIET_SECONDS = 0.4


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    # Other words that mean it, where the answer is typed as a line.
    words: tuple[str, ...] = ()


def has_person() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def confirm(question: str) -> bool | None:
    """None for anything but a yes or a no. A catalogue gives its words for yes with `|` between them."""
    answer = (_line(f"{question} [y/N] ") or "").lower()
    return (
        True
        if answer in ("y", "yes", *_("yes").split("|"))
        else False
        if answer in ("n", "no")
        else None
    )


def choose(choices: Sequence[Choice]) -> str | None:
    """The chosen key, or None at the end of input."""
    if has_person() and os.environ.get("TERM") != "dumb":
        return _by_key(choices)
    return _by_number(choices)


def _by_key(choices: Sequence[Choice]) -> str | None:
    _prompt(
        joined(
            *(joined(styled(f"[{c.key}]", "name"), " ", c.label) for c in choices),
            " ",
            between="  ",
        )
    )
    keys = {choice.key for choice in choices}
    while (burst := _burst()) not in _END_OF_INPUT:
        # One key is a decision. Pasted text and arrow keys, of which Up ends in `A`, are not.
        if (key := burst.strip().lower()) in keys:
            output.say([key])
            return key
    output.say([""])
    return None


def forget_keys() -> None:
    """Drops what was typed before the person could read the screen, such as a key that is held down."""
    if not has_person() or sys.platform == "win32":
        return
    while _burst(wait=_QUIET_SECONDS) not in _END_OF_INPUT:
        pass


def _burst(wait: float | None = None) -> str:
    """Whatever has been typed, at least one key. Empty if nothing comes within `wait` seconds."""
    if sys.platform == "win32":
        return click.getchar()
    import select
    import termios
    import tty

    # Not click.getchar, which drops a key pressed just before it starts to listen.
    before = termios.tcgetattr(0)
    try:
        tty.setcbreak(0, termios.TCSANOW)
        if not select.select([0], [], [], wait)[0]:
            return ""
        return os.read(0, 65536).decode(errors="replace")
    except OSError:
        return ""
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)


def _by_number(choices: Sequence[Choice]) -> str | None:
    output.say(f"  {number}) {choice.label}" for number, choice in enumerate(choices, 1))
    answers = {choice.key: choice.key for choice in choices}
    answers |= {
        word.lower(): choice.key for choice in choices for word in (choice.label, *choice.words)
    }
    answers |= {str(number): choice.key for number, choice in enumerate(choices, 1)}
    while (answer := _line(_("Choose 1-{last}: ", last=len(choices)))) is not None:
        if answer.lower() in answers:
            return answers[answer.lower()]
    return None


def _line(prompt: str) -> str | None:
    _prompt(prompt)
    line = sys.stdin.readline() if sys.stdin else ""
    if not (line and has_person()):
        output.say([""])
    return line.strip() if line else None


def _prompt(text: str) -> None:
    click.echo(styled(text), nl=False, err=not output.is_text())
