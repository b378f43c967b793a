"""Chooses a person's language, and translates messages into it.

The catalogues are in `locale/`. docs/architecture.md says how to keep them up.
"""

import contextlib
import functools
import gettext
import os
import re

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project

LANGUAGES = ("es", "ko", "zh")
FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "locale")


class Catalogue:
    """The translations into one language. Without a language it is English."""

    def __init__(self, language: str = "") -> None:
        self.language = language
        translations = gettext.NullTranslations()
        if language:
            translations = gettext.translation("teamlore", FOLDER, [language])
        self.gettext = translations.gettext
        self.ngettext = translations.ngettext

    def translated(self, text: str) -> str:
        """Translate a `Message`, and the messages among its values. Other text stays as it is."""
        if not self.language or not isinstance(text, Message):
            return text
        values = dict(text.values)
        for name, value in values.items():
            if isinstance(value, Message):
                values[name] = self.translated(value)
        if text.forms:
            template = self.ngettext(*text.forms, int(values["n"]))
        elif text.template:
            template = self.gettext(text.template)
        else:
            return ""  # The empty entry is the catalogue's header.
        return template.format(**values)


def chosen(project: Project | None) -> Catalogue:
    """Return the catalogue for the `language` setting, or else for the locale."""
    wanted = os.environ.get("TEAMLORE_LANGUAGE", "")
    if project:
        with contextlib.suppress(TeamloreError):  # That very error may be what is to be shown.
            wanted = project.settings.language
    if wanted in ("", "auto"):
        wanted = _languages_of_the_locale()
    for name in wanted.lower().split(":"):
        language = re.split(r"[-_.@]", name)[0]  # `es_MX.UTF-8` gives `es`.
        if language == "en":
            break
        if language in LANGUAGES:
            return _catalogue(language)
    return _catalogue("")


def _languages_of_the_locale() -> str:
    """Return the languages that gettext would try, with colons between them."""
    variables = os.environ
    locale = variables.get("LC_ALL") or variables.get("LC_MESSAGES") or variables.get("LANG", "")
    if locale in ("C", "POSIX"):
        return locale
    return variables.get("LANGUAGE") or locale


@functools.cache
def _catalogue(language: str) -> Catalogue:
    return Catalogue(language)
