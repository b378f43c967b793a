"""Settings: the committed file, then the local one, then `TEAMLORE_*` variables."""

import os

from teamlore.model import limits
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.system.text import decode

COMMITTED = ".teamlore.toml"
# The first choice is the default.
_CHOICES = {"review": ("local", "pull-request")}


class Settings:
    """`unknown` lists (file, key) pairs. They are tolerated, because a teammate may run a later release."""

    def __init__(self, values: dict[str, str], unknown: list[tuple[str, str]]) -> None:
        self.review = values["review"]
        self.unknown = unknown


def read_settings(root: str, state: str) -> Settings:
    values = {key: choices[0] for key, choices in _CHOICES.items()}
    unknown = []
    for location in (os.path.join(root, COMMITTED), os.path.join(state, "settings.toml")):
        if not os.path.isfile(location):
            continue
        shown = os.path.relpath(location, root).replace(os.sep, "/")
        if shown == COMMITTED and os.path.islink(location):
            raise TeamloreError("symlink", f"{shown} is a symbolic link.", "Replace it with the file itself.")
        for key, value in _table(location, shown).items():
            if key.lower() in _CHOICES:
                values[key.lower()] = _choice(key.lower(), value, f"`{key}` in {shown}")
            elif key.lower() == "format":
                require_format(value, shown)
            else:
                unknown.append((shown, key))
    for key in _CHOICES:
        if value := os.environ.get(variable := f"TEAMLORE_{key.upper()}"):
            values[key] = _choice(key, value, variable)
    return Settings(values, unknown)


def require_format(version: object, where: str) -> None:
    if str(version) != str(limits.FORMAT):
        message = f"{where} is in format {version}; this release reads format {limits.FORMAT}."
        raise TeamloreError("newer-format", message, "Upgrade teamlore.")


def _table(location: str, shown: str) -> dict[str, object]:
    import tomllib  # A third of a bare start-up, and most projects have no settings.

    try:
        with open(location, "rb") as file:
            return tomllib.loads(decode(file.read(limits.RECORD_BYTES)))
    except Unreadable as error:
        raise error.inside(shown) from None
    except (tomllib.TOMLDecodeError, RecursionError, OSError) as error:
        hint = 'Mend the file. A setting looks like: review = "local"'
        raise TeamloreError("bad-settings", f"{shown} cannot be read as TOML: {error}.", hint) from None


def _choice(key: str, value: object, where: str) -> str:
    choice = str(value).strip().lower().replace("_", "-").replace(" ", "-")
    if choice not in _CHOICES[key]:
        hint = f"Use one of: {', '.join(_CHOICES[key])}."
        raise TeamloreError("bad-settings", f"{where} has a value that teamlore does not know.", hint)
    return choice
