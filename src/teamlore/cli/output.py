"""Prints results to stdout, and everything else to stderr."""

import dataclasses
import json
import re
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

import click

from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, translated
from teamlore.model.errors import TeamloreError

# JSON leaves these control characters as they are, and a terminal would act on them.
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ERASE_LINE = "\r\x1b[K"


def is_text() -> bool:
    return chosen_format() == "text"


def result(data: object, lines: Iterable[str]) -> None:
    """Print the lines for a person, or the data for a program."""
    if is_text():
        say(lines)
    else:
        click.echo(encoded(data, chosen_format()))


def say(lines: Iterable[str]) -> None:
    """Print text for a person. Where stdout carries data, it goes to stderr."""
    text = "".join(f"{styled(line)}\n" for line in lines)
    if text:
        click.echo(text, nl=False, err=not is_text())


def note(message: str, look: str = "warning") -> None:
    click.echo(styled(message, look), err=True)


def notices() -> Callable[[str], None]:
    """Return a listener that prints each notice once."""
    seen = set()

    def notice(message: str) -> None:
        if message not in seen:
            seen.add(message)
            note(translated(message))

    return notice


def error(failure: TeamloreError, output_format: str = "text") -> None:
    from teamlore.model.secrets import redacted  # A usage error quotes the arguments.

    if output_format != "text":
        fields = {
            "code": failure.code,
            "message": redacted(failure.message),
            "hint": redacted(failure.hint),
        }
        click.echo(encoded({"error": fields}, output_format))
        return
    label = styled(_("error:") + " ", "bad")
    note(joined(label, redacted(translated(failure.message))), "plain")
    if failure.hint:
        note(redacted(translated(failure.hint)), "plain")


def chosen_format() -> str:
    return str(click.get_current_context().meta.get("format", "text"))


def encoded(data: object, output_format: str) -> str:
    """Return data, which may hold dataclasses, as JSON or TOON that is safe in a terminal."""
    text = json.dumps(data, default=_fields, ensure_ascii=False, indent=2)
    if output_format == "toon":
        import toon_format

        text = toon_format.dumps(json.loads(text.encode(errors="replace")))
    return _RAW_IN_JSON.sub(_as_escape, text)


def _as_escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _fields(value: Any) -> dict[str, object]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


class Progress:
    """Reports on long work. On a terminal it rewrites one line, and in a log it adds a few."""

    def __init__(self, verb: str = "Indexing", noun: str = "files") -> None:
        self._verb = verb
        self._noun = noun
        self._on_a_terminal = sys.stderr.isatty()
        self._due_at: float | None = None
        self._has_printed = False
        # Quick work stays silent, and a log gets few lines.
        if self._on_a_terminal:
            self._silent_seconds = 0.3
            self._seconds_between = 0.1
        else:
            self._silent_seconds = 1.0
            self._seconds_between = 5.0

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if done == total:
            self._finish()
        elif self._due_at is None:
            self._due_at = now + self._silent_seconds
        elif now >= self._due_at:
            self._due_at = now + self._seconds_between
            self._print(f"{self._verb} {done:,} of {total:,} {self._noun}…")

    def _print(self, line: str) -> None:
        self._has_printed = True
        if self._on_a_terminal:
            click.echo(f"\r{line}", nl=False, err=True)
        else:
            click.echo(line, err=True)

    def _finish(self) -> None:
        if self._has_printed and self._on_a_terminal:
            click.echo(_ERASE_LINE, nl=False, err=True)
        self._due_at = None
        self._has_printed = False
