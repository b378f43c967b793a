"""A person's language. The catalogues are in `locale/`; docs/architecture.md says how to keep them up."""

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
    """By the setting, or else the locale."""
    wanted = os.environ.get("TEAMLORE_LANGUAGE", "")
    with contextlib.suppress(TeamloreError):  # That very error may be what is to be shown.
        wanted = project.settings.language if project else wanted
    if wanted in ("", "auto"):
        locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
        wanted = locale if locale in ("C", "POSIX") else os.environ.get("LANGUAGE") or locale
    names = (re.split(r"[-_.@]", name.lower())[0] for name in wanted.split(":"))
    first = next((name for name in names if name in ("en", *LANGUAGES)), "en")
    return _loaded("" if first == "en" else first)


_loaded = functools.cache(Catalogue)
