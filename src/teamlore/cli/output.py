"""Results to stdout, everything else to stderr."""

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

_PROGRESS_AFTER_SECONDS = 1.0


def is_text() -> bool:
    return chosen_format() == "text"


def result(data: object, lines: Iterable[str]) -> None:
    """Prints the lines for a person, or the data for a program."""
    if is_text():
        say(lines)
    else:
        click.echo(encoded(data, chosen_format()))


def say(lines: Iterable[str]) -> None:
    """Text for a person. Where stdout carries data, it goes to stderr."""
    if text := "".join(f"{styled(line)}\n" for line in lines):
        click.echo(text, nl=False, err=not is_text())


def note(message: str, look: str = "warning") -> None:
    click.echo(styled(message, look), err=True)


def notices() -> Callable[[str], None]:
    """A listener that prints each notice once."""
    seen = set()

    def notice(message: str) -> None:
        if message not in seen:
            seen.add(message)
            note(translated(message))

    return notice


def error(failure: TeamloreError, form: str = "text") -> None:
    from teamlore.model.secrets import redacted  # A usage error quotes the arguments.

    message, hint = redacted(failure.message), redacted(failure.hint)
    if form != "text":
        click.echo(
            encoded({"error": {"code": failure.code, "message": message, "hint": hint}}, form)
        )
        return
    note(joined(styled(_("error: "), "bad"), redacted(translated(failure.message))), "plain")
    if hint:
        note(redacted(translated(failure.hint)), "plain")


def chosen_format() -> str:
    return str(click.get_current_context().meta.get("format", "text"))


def encoded(data: object, form: str) -> str:
    text = json.dumps(data, default=_fields, ensure_ascii=False, indent=2)
    if form == "toon":
        import toon_format

        text = toon_format.dumps(json.loads(text.encode(errors="replace")))
    # JSON leaves these as they are, and a terminal would act on them.
    return re.sub(
        "[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", text
    )


def _fields(value: Any) -> dict[str, object]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


class Progress:
    """Silent unless the work takes a while. On a terminal it rewrites one line; in a log it adds a few."""

    def __init__(self, verb: str = "Indexing", noun: str = "files") -> None:
        self.verb, self.noun = verb, noun
        self.next_at = 0.0
        self.shown = False

    def __call__(self, done: int, total: int) -> None:
        live = sys.stderr.isatty()
        if not self.next_at:
            self.next_at, self.shown = (
                time.monotonic() + _PROGRESS_AFTER_SECONDS / (3 if live else 1),
                False,
            )
        if done == total:
            self.next_at = 0.0
            if self.shown and live:
                click.echo("\r\x1b[K", nl=False, err=True)
        elif time.monotonic() >= self.next_at:
            self.next_at, self.shown = time.monotonic() + (0.1 if live else 5), True
            click.echo(
                ("\r" if live else "") + f"{self.verb} {done:,} of {total:,} {self.noun}…",
                nl=not live,
                err=True,
            )
