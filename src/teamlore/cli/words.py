"""Text for a person, in their language. Output for a program stays English, and so do its notices."""

import unicodedata

import click

from teamlore.cli.styles import Styled, styled
from teamlore.system import language
from teamlore.system.project import Project

# The command's project. It outlasts click's context, which is gone by the time that an error is printed.
_projects: list[Project] = []


def follow(project: Project) -> None:
    _projects[:] = [project]


def _catalogue() -> language.Catalogue:
    context = click.get_current_context(silent=True)
    if context and context.meta.get("format", "text") != "text":
        return language.Catalogue()
    return language.chosen(_projects[0] if _projects else None)


def _(template: str, /, **values: object) -> str:
    """Translate a template of the command line's own, and fill it in."""
    text = _catalogue().gettext(template)
    if any(isinstance(value, Styled) for value in values.values()):
        return Styled(
            text.format(
                **{key: styled(v) if isinstance(v, str) else v for key, v in values.items()}
            )
        )
    return text.format(**values)


def counted(number: int, one: str, many: str, /, **values: object) -> str:
    """A sentence whose form depends on its `{n}`."""
    return _catalogue().ngettext(one, many, number).format(n=f"{number:,}", **values)


def translated(message: str) -> str:
    """One that an operation made, such as an error's or a finding's."""
    return _catalogue().translated(message)


def padded(text: str, width: int) -> str:
    """To that many columns, and at least one space. Korean and Chinese characters take two each."""
    taken = sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
    return text + " " * max(1, width - taken)
