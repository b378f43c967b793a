"""A person's language. The catalogues are in `locale/`; docs/architecture.md says how to keep them up."""

import contextlib
import functools
import gettext
import itertools
import os
import re
from collections.abc import Iterator

from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

LANGUAGES = ("es", "ko", "zh")
FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "locale")
# The gettext context of the messages that are made in English, for JSON and for storing, and translated when shown.
REPORTED = "reported"
_SENTENCE = re.compile(r"(?<=[.?]) ")
_QUOTATION = re.compile(r"(?<=“)[^”]+(?=”)")
_MOST_SENTENCES = 12
_FEW_CHARACTERS = 16
_LONGEST = 2000


class Catalogue(gettext.GNUTranslations):
    """Without a file it is English."""

    def __init__(self, language: str = "") -> None:
        self._catalog: dict[object, str] = {}
        self.plural = lambda number: int(number != 1)
        self.language = language
        if language:
            with open(os.path.join(FOLDER, language, "LC_MESSAGES", "teamlore.mo"), "rb") as file:
                super().__init__(file)
        else:
            super().__init__()

    def translated(self, text: str) -> str:
        """A finished English message, or several in a row. What no entry fits, or is quoted, stays as it is."""
        if not self.language or len(text) > _LONGEST or "\0" in text:
            return text
        quotations = _QUOTATION.findall(text)
        numbers = itertools.count()
        translation = self._sentences(_QUOTATION.sub(lambda _: f"\0{next(numbers)}\0", text))
        return re.sub("\0([0-9]+)\0", lambda number: quotations[int(number[1])], translation)

    def _sentences(self, text: str) -> str:
        sentences, done = _SENTENCE.split(text, _MOST_SENTENCES), []
        while sentences:
            # A value may hold a full stop too, so as a last resort an entry spans more sentences than its own.
            fits = [
                (own >= count, size, -count, translation)
                for count in range(1, len(sentences) + 1)
                for own, size, translation in self._fitting(" ".join(sentences[:count]))
            ]
            *_, fewer, best = max(fits, default=(False, 0, -1, sentences[0]))
            done.append(best)
            del sentences[:-fewer]
        return " ".join(done)

    def _fitting(self, text: str) -> Iterator[tuple[int, int, str]]:
        """For each entry: its number of sentences, the length of its own words, and the text translated."""
        for parts, translation in self._templates:
            if text.startswith(parts[0]) and text.endswith(parts[-1]) and (values := _values(parts, text)) is not None:
                words = "_".join(parts)
                # `A new {0}.` must not swallow a reason that a person wrote.
                is_short = len(words) < _FEW_CHARACTERS and words.endswith(".")
                if is_short and any(" " in value.replace(", ", ",") for value in values):
                    continue
                yield len(_SENTENCE.split(words)), len(words), translation.format(*map(self._value, parts, values))

    def _value(self, before: str, value: str) -> str:
        """A user's text, unless it is a further sentence, or one of our own phrases, such as `the file is gone`."""
        if before.endswith(". "):
            return self._sentences(value)
        return self.pgettext(REPORTED, value) if value[:1].islower() and " " in value else value

    @functools.cached_property
    def _templates(self) -> list[tuple[list[str], str]]:
        """The words between each entry's `{0}`, `{1}` and so on."""
        start = f"{REPORTED}\x04"
        ours = ((key, text) for key, text in self._catalog.items() if isinstance(key, str) and key.startswith(start))
        return [(re.split(r"\{\d+\}", key.removeprefix(start)), text) for key, text in ours]


def _values(parts: list[str], text: str) -> list[str] | None:
    """What stands between the parts."""
    if len(parts) == 1:
        return [] if text == parts[0] else None
    rest, values = text[len(parts[0]) : len(text) - len(parts[-1])], []
    for part in parts[1:-1]:
        value, found, rest = rest.partition(part) if part else ("", " ", rest)
        if not found:
            return None
        values.append(value)
    return [*values, rest]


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
