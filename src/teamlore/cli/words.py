"""Puts text for a person into their language. Output for a program stays English."""

import unicodedata

import click

from teamlore.cli.styles import Styled, styled
from teamlore.system import language
from teamlore.system.project import Project

# The command's project. It must outlast click's context, which is gone when an error is printed.
_project: Project | None = None


def follow(project: Project) -> None:
    """Take the language from this project's settings from now on."""
    global _project
    _project = project


def _catalogue() -> language.Catalogue:
    context = click.get_current_context(silent=True)
    if context and context.meta.get("format", "text") not in ("text", "markdown"):
        return language.Catalogue()
    return language.chosen(_project)


def _(template: str, /, **values: object) -> str:
    """Translate a template of the command line's own, and fill it in."""
    text = _catalogue().gettext(template)
    if not any(isinstance(value, Styled) for value in values.values()):
        return text.format(**values)
    # The colours must get through unescaped, so the other values are made safe here.
    for name, value in values.items():
        if isinstance(value, str):
            values[name] = styled(value)
    return Styled(text.format(**values))


def counted(number: int, one: str, many: str, /, **values: object) -> str:
    """Translate a template whose wording depends on a number, which it has as `{n}`."""
    template = _catalogue().ngettext(one, many, number)
    return template.format(n=f"{number:,}", **values)


def translated(message: str) -> str:
    """Translate a message that an operation made, such as an error or a finding."""
    return _catalogue().translated(message)


def padded(text: str, width: int) -> str:
    """Pad the text to that many columns, with at least one space."""
    # Korean and Chinese characters take two columns each.
    wide = [character for character in text if unicodedata.east_asian_width(character) in "WF"]
    columns = len(text) + len(wide)
    return text.ljust(len(text) + max(1, width - columns))
