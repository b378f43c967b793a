"""Settings: the committed file, then the local one, then `TEAMLORE_*` variables."""

import os

from teamlore.model import limits
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message
from teamlore.system import quick_toml
from teamlore.system.text import decode

COMMITTED = ".teamlore.toml"
LOCAL = "settings.toml"
# The first choice is the default.
_CHOICES = {
    "review": ("local", "pull-request"),
    "deliver": ("all", "approved"),
    "gate": ("critical", "all", "off"),
    "ask_at_stop": ("true", "false"),
    "episodes": ("true", "false"),
    "trust_typed": ("false", "true"),
}
_NUMBERS = {
    "start_budget": "1000",
    "brief_budget": "400",
    "snapshot_days": "5",
    "monthly_tokens": "0",
}
_NAMES = {"shelf": "lore", "language": "auto", "default_branch": ""}
# A repository must not be able to say yes for whoever clones it.
_LOCAL_ONLY = ("trust_typed",)
_SPELLINGS = {
    "1": "true",
    "yes": "true",
    "on": "true",
    "0": "false",
    "no": "false",
    "off": "false",
    "false": "off",
}


# A named shelf's layout, path, and whether it is `shared` or `local`. None hides one that would be found.
Named = dict[str, tuple[str, str, str] | None]
# A mounted shelf's `MOUNT_KEYS` and its `origin`. None hides the team's.
Mounted = dict[str, dict[str, str] | None]
MOUNT_KEYS = ("url", "branch", "layout", "path")


class Settings:
    """`ignored` lists (file, message) pairs. An unknown key is no error, because a teammate may run a later release."""

    def __init__(
        self,
        values: dict[str, str],
        shelves: Named,
        mounts: Mounted,
        muted: dict[str, str],
        ignored: list[tuple[str, str]],
    ) -> None:
        self.shelf = values["shelf"]
        self.language = values["language"]
        self.default_branch = values["default_branch"]
        self.shelves = shelves
        self.mounts = {name: mount for name, mount in mounts.items() if mount}
        self.only_approved = values["deliver"] == "approved"
        self.muted = muted
        self.snapshot_days = int(values["snapshot_days"])
        self.monthly_tokens = int(values["monthly_tokens"])
        self.episodes = values["episodes"] == "true"
        self.review = values["review"]
        self.gate = values["gate"]
        self.ask_at_stop = values["ask_at_stop"] == "true"
        self.trust_typed = values["trust_typed"] == "true"
        self.start_budget = int(values["start_budget"])
        self.brief_budget = int(values["brief_budget"])
        self.ignored = ignored


def read_settings(root: str, state: str) -> Settings:
    values = {key: choices[0] for key, choices in _CHOICES.items()} | _NUMBERS | _NAMES
    shelves: Named = {}
    mounts: Mounted = {}
    muted: dict[str, str] = {}
    ignored: list[tuple[str, str]] = []
    for location in (os.path.join(root, COMMITTED), os.path.join(state, LOCAL)):
        if not os.path.isfile(location):
            continue
        shown = os.path.relpath(location, root).replace(os.sep, "/")
        if shown == COMMITTED and os.path.islink(location):
            raise TeamloreError(
                "symlink",
                Message("{shown} is a symbolic link.", shown=shown),
                Message("Replace it with the file itself."),
            )
        for key, value in _table(location, shown).items():
            if key == "shelves":
                shelves |= _shelves(value, shown)
            elif key == "mounts":
                mounts |= _mounts(value, shown)
            elif key == "mute" and isinstance(value, dict):
                muted |= dict.fromkeys(
                    (name for name in value if value[name] is not False), _origin(shown)
                )
            elif key not in values:
                ignored.append(
                    (
                        shown,
                        Message(
                            "`{key}` is not a setting of this release. Check its spelling.", key=key
                        ),
                    )
                )
            elif key in _LOCAL_ONLY and shown == COMMITTED:
                ignored.append(
                    (shown, Message("`{key}` counts only in a person's local settings.", key=key))
                )
            else:
                values[key] = _checked(key, value, f"`{key}` in {shown}")
    for key in values:
        if value := os.environ.get(variable := f"TEAMLORE_{key.upper()}"):
            values[key] = _checked(key, value, variable)
    return Settings(values, shelves, mounts, muted, ignored)


def require_format(version: object, where: str) -> None:
    if str(version) != str(limits.FORMAT):
        message = Message(
            "{where} is in format {version}; this release reads format {format}.",
            where=where,
            version=version,
            format=limits.FORMAT,
        )
        raise TeamloreError("newer-format", message, Message("Upgrade teamlore."))


def _table(location: str, shown: str) -> dict[str, object]:
    try:
        with open(location, "rb") as file:
            return read_file(file.read(limits.RECORD_BYTES), shown)
    except OSError as error:
        raise TeamloreError(
            "bad-settings", f"{shown}: {error.strerror}.", Message("Check its permissions.")
        ) from None


def read_file(data: bytes, shown: str) -> dict[str, object]:
    """One file's keys, unchecked but for its format."""
    try:
        table = quick_toml.parsed(decode(data), shown)
    except Unreadable as error:
        raise error.inside(shown) from None
    table = {key.lower().replace("-", "_"): value for key, value in table.items()}
    require_format(table.pop("format", limits.FORMAT), shown)
    return table


def _shelves(table: object, shown: str) -> Named:
    named: Named = {}
    for name, value in table.items() if isinstance(table, dict) else [("", None)]:
        given = value if isinstance(value, dict) else {}
        layout, path = given.get("layout", "markdown"), given.get("path")
        if not is_shelf_name(name) or not (
            value is False or (isinstance(layout, str) and isinstance(path, str))
        ):
            hint = 'Write it as: shelves.notes = { layout = "markdown", path = "docs/notes" }'
            raise TeamloreError(
                "bad-settings",
                Message(
                    "`shelves.{name}` in {shown} does not describe a shelf.", name=name, shown=shown
                ),
                hint,
            )
        named[name] = None if value is False else (layout, str(path), _origin(shown))
    return named


def _mounts(table: object, shown: str) -> Mounted:
    mounted: Mounted = {}
    for name, value in table.items() if isinstance(table, dict) else [("", None)]:
        given = value if isinstance(value, dict) else {"url": value}
        mount = {key: part for key in MOUNT_KEYS if isinstance(part := given.get(key, ""), str)}
        is_whole = len(mount) == len(MOUNT_KEYS) and mount["url"]
        if not is_shelf_name(name) or not (value is False or is_whole):
            hint = (
                'Write it as: mounts.company = { url = "git@example.com:company/conventions.git" }'
            )
            raise TeamloreError(
                "bad-settings",
                Message(
                    "`mounts.{name}` in {shown} does not describe a repository.",
                    name=name,
                    shown=shown,
                ),
                hint,
            )
        mounted[name] = None if value is False else mount | {"origin": _origin(shown)}
    return mounted


def _origin(shown: str) -> str:
    return "shared" if shown == COMMITTED else "local"


def is_shelf_name(name: str) -> bool:
    return (
        0 < len(name) <= limits.SLUG_CHARACTERS
        and name[0] != "-"
        and all(c == "-" or (c.isascii() and (c.islower() or c.isdigit())) for c in name)
    )


def _checked(key: str, value: object, where: str) -> str:
    if key in _NAMES:
        return str(value).strip() or _NAMES[key]
    word = str(value).strip().lower().replace("_", "-").replace(" ", "-")
    if key in _NUMBERS:
        if word.isdecimal() and len(word) < 16 and (int(word) > 0 or key == "monthly_tokens"):
            return word
        unit = "days" if key.endswith("days") else "tokens"
        raise TeamloreError(
            "bad-settings",
            Message("{where} is not a number of {unit}.", where=where, unit=unit),
            Message("The default is {numbers}.", numbers=_NUMBERS[key]),
        )
    for choice in (word, _SPELLINGS.get(word, "")):
        if choice in _CHOICES[key]:
            return choice
    hint = Message("Use one of: {choices}.", choices=", ".join(_CHOICES[key]))
    raise TeamloreError(
        "bad-settings",
        Message("{where} has a value that teamlore does not know.", where=where),
        hint,
    )
