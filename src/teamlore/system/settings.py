"""Reads the settings: the committed file, then the local one, then `TEAMLORE_*` variables."""

import os

from teamlore.model import limits
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message
from teamlore.system import quick_toml
from teamlore.system.text import decode

COMMITTED = ".teamlore.toml"
LOCAL = "settings.toml"
MOUNT_KEYS = ("url", "branch", "layout", "path")

# The first choice is the default.
_CHOICES = {
    "review": ("local", "pull-request"),
    "deliver": ("all", "approved"),
    "gate": ("critical", "all", "off"),
    "ask_at_stop": ("true", "false"),
    "episodes": ("true", "false"),
    "trust_typed": ("false", "true"),
}
_DEFAULT_NUMBERS = {
    "start_budget": "1000",
    "brief_budget": "",
    "snapshot_days": "5",
    "monthly_tokens": "0",
}
_USUAL_BRIEF_BUDGET = 400
_DEFAULT_NAMES = {"shelf": "lore", "language": "auto", "default_branch": ""}
# A repository must not be able to say yes for whoever clones it.
_LOCAL_ONLY = ("trust_typed",)
# Each word is tried as it is, and then as this choice.
_OTHER_SPELLINGS = {
    "1": "true",
    "yes": "true",
    "on": "true",
    "0": "false",
    "no": "false",
    "off": "false",
    "false": "off",
}
# The longest number that a setting may have.
_MOST_DIGITS = 15
_SHELF_NAME_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789-")

# A shelf's layout, path and origin. The origin is `shared` or `local`, after the file that has it.
NamedShelf = tuple[str, str, str]
# A mounted shelf's `MOUNT_KEYS` and its `origin`.
Mount = dict[str, str]


class Settings:
    """The settings that are in force.

    In `shelves`, None hides a shelf that would be found. `muted` maps each key to its origin.
    `ignored` has a file and a message for each key that does not count. An unknown key is no
    error, because a teammate may run a later release.
    """

    def __init__(
        self,
        values: dict[str, str],
        shelves: dict[str, NamedShelf | None],
        mounts: dict[str, Mount],
        muted: dict[str, str],
        ignored: list[tuple[str, str]],
    ) -> None:
        self.shelf = values["shelf"]
        self.language = values["language"]
        self.default_branch = values["default_branch"]
        self.review = values["review"]
        self.gate = values["gate"]
        self.only_approved = values["deliver"] == "approved"
        self.episodes = values["episodes"] == "true"
        self.ask_at_stop = values["ask_at_stop"] == "true"
        self.trust_typed = values["trust_typed"] == "true"
        self.snapshot_days = int(values["snapshot_days"])
        self.monthly_tokens = int(values["monthly_tokens"])
        self.start_budget = int(values["start_budget"])
        self.is_brief_budget_set = bool(values["brief_budget"])
        self.brief_budget = int(values["brief_budget"] or _USUAL_BRIEF_BUDGET)
        self.shelves = shelves
        self.mounts = mounts
        self.muted = muted
        self.ignored = ignored


def read_settings(root: str, state: str) -> Settings:
    """Return the settings of the checkout at `root`, whose local state is in `state`."""
    layers = _Layers()
    for location in (os.path.join(root, COMMITTED), os.path.join(state, LOCAL)):
        if os.path.isfile(location):
            try:
                path = os.path.relpath(location, root).replace(os.sep, "/")
            except ValueError:
                path = location  # A worktree may be on another Windows drive than its clone.
            layers.add_file(_load(location, path), path)
    layers.add_variables()
    return _settings_of(layers)


def of_committed_file(data: bytes) -> Settings:
    """Return what one version of the team's file says, without local settings or variables."""
    layers = _Layers()
    layers.add_file(read_file(data, COMMITTED), COMMITTED)
    return _settings_of(layers)


def _settings_of(layers: "_Layers") -> Settings:
    return Settings(
        values=layers.values,
        shelves=layers.shelves,
        mounts={name: mount for name, mount in layers.mounts.items() if mount},
        muted=layers.muted,
        ignored=layers.ignored,
    )


class _Layers:
    """The defaults, and what has been laid over them so far. A later layer wins."""

    def __init__(self) -> None:
        default_choices = {key: choices[0] for key, choices in _CHOICES.items()}
        self.values = default_choices | _DEFAULT_NUMBERS | _DEFAULT_NAMES
        self.shelves: dict[str, NamedShelf | None] = {}
        # None hides a mount of the team's.
        self.mounts: dict[str, Mount | None] = {}
        self.muted: dict[str, str] = {}
        self.ignored: list[tuple[str, str]] = []

    def add_file(self, table: dict[str, object], path: str) -> None:
        for key, value in table.items():
            if key == "shelves":
                for name, description in _named_entries(value).items():
                    self.shelves[name] = _read_shelf(name, description, path)
            elif key == "mounts":
                for name, description in _named_entries(value).items():
                    self.mounts[name] = _read_mount(name, description, path)
            elif key == "mute" and isinstance(value, dict):
                for name, is_muted in value.items():
                    if is_muted is not False:
                        self.muted[name] = _origin(path)
            else:
                self._add_value(key, value, path)

    def _add_value(self, key: str, value: object, path: str) -> None:
        if key not in self.values:
            reason = Message(
                "`{key}` is not a setting of this release. Check its spelling.", key=key
            )
            self.ignored.append((path, reason))
        elif key in _LOCAL_ONLY and path == COMMITTED:
            reason = Message("`{key}` counts only in a person's local settings.", key=key)
            self.ignored.append((path, reason))
        else:
            where = Message("`{key}` in {path}", key=key, path=path)
            self.values[key] = _check_value(key, value, where)

    def add_variables(self) -> None:
        for key in self.values:
            variable = f"TEAMLORE_{key.upper()}"
            if value := os.environ.get(variable):
                self.values[key] = _check_value(key, value, variable)


def _load(location: str, path: str) -> dict[str, object]:
    if path == COMMITTED and os.path.islink(location):
        message = Message("{path} is a symbolic link.", path=path)
        raise TeamloreError("symlink", message, Message("Replace it with the file itself."))
    try:
        with open(location, "rb") as file:
            data = file.read(limits.RECORD_BYTES)
    except OSError as error:
        hint = Message("Check its permissions.")
        raise TeamloreError("bad-settings", f"{path}: {error.strerror}.", hint) from None
    return read_file(data, path)


def read_file(data: bytes, path: str) -> dict[str, object]:
    """Return the keys of one settings file. Only its `format` is checked."""
    try:
        table = quick_toml.parse(decode(data), path)
    except Unreadable as error:
        raise error.inside(path) from None
    table = {key.lower().replace("-", "_"): value for key, value in table.items()}
    require_format(table.pop("format", limits.FORMAT), path)
    return table


def require_format(version: object, where: str) -> None:
    """Raise unless this release reads that version of the stored format."""
    if str(version) != str(limits.FORMAT):
        message = Message(
            "{where} is in format {version}; this release reads format {format}.",
            where=where,
            version=version,
            format=limits.FORMAT,
        )
        raise TeamloreError("newer-format", message, Message("Upgrade teamlore."))


def _named_entries(value: object) -> dict[str, object]:
    """Return a table's entries. Any other value becomes a nameless entry, which is refused."""
    if isinstance(value, dict):
        return value
    return {"": None}


def _read_shelf(name: str, description: object, path: str) -> NamedShelf | None:
    """Return what `shelves.NAME` describes, or None if it is `false`."""
    if is_shelf_name(name):
        if description is False:
            return None
        if isinstance(description, dict):
            layout = description.get("layout", "markdown")
            shelf_path = description.get("path")
            if isinstance(layout, str) and isinstance(shelf_path, str):
                return layout, shelf_path, _origin(path)
    message = Message("`shelves.{name}` in {path} does not describe a shelf.", name=name, path=path)
    example = 'shelves.notes = { layout = "markdown", path = "docs/notes" }'
    raise TeamloreError("bad-settings", message, Message("Write it as: {example}", example=example))


def _read_mount(name: str, description: object, path: str) -> Mount | None:
    """Return what `mounts.NAME` describes, or None if it is `false`. A text alone is the URL."""
    if is_shelf_name(name):
        if description is False:
            return None
        mount = dict.fromkeys(MOUNT_KEYS, "")
        if isinstance(description, dict):
            mount = {key: description.get(key, "") for key in MOUNT_KEYS}
        elif isinstance(description, str):
            mount["url"] = description
        if mount["url"] and all(isinstance(value, str) for value in mount.values()):
            return mount | {"origin": _origin(path)}
    message = Message(
        "`mounts.{name}` in {path} does not describe a repository.", name=name, path=path
    )
    example = 'mounts.company = { url = "git@example.com:company/conventions.git" }'
    raise TeamloreError("bad-settings", message, Message("Write it as: {example}", example=example))


def _origin(path: str) -> str:
    if path == COMMITTED:
        return "shared"
    return "local"


def is_shelf_name(name: str) -> bool:
    """Say whether it has only small letters, digits and dashes, and starts with no dash."""
    if not name or len(name) > limits.SLUG_CHARACTERS or name.startswith("-"):
        return False
    return _SHELF_NAME_CHARACTERS.issuperset(name)


def _check_value(key: str, value: object, where: str) -> str:
    """Return the value in its usual spelling, or raise if the setting cannot have it."""
    text = str(value).strip()
    if key in _DEFAULT_NAMES:
        return text or _DEFAULT_NAMES[key]
    word = text.lower().replace("_", "-").replace(" ", "-")
    if key in _DEFAULT_NUMBERS:
        return _check_number(key, word, where)
    return _check_choice(key, word, where)


def _check_number(key: str, word: str, where: str) -> str:
    if word.isdecimal() and len(word) <= _MOST_DIGITS:
        if int(word) > 0 or key == "monthly_tokens":
            return word
    unit = "days" if key.endswith("days") else "tokens"
    message = Message("{where} is not a number of {unit}.", where=where, unit=unit)
    hint = Message("The default is {default}.", default=_DEFAULT_NUMBERS[key])
    raise TeamloreError("bad-settings", message, hint)


def _check_choice(key: str, word: str, where: str) -> str:
    choices = _CHOICES[key]
    if word in choices:
        return word
    if _OTHER_SPELLINGS.get(word) in choices:
        return _OTHER_SPELLINGS[word]
    message = Message("{where} has a value that teamlore does not know.", where=where)
    hint = Message("Use one of: {choices}.", choices=", ".join(choices))
    raise TeamloreError("bad-settings", message, hint)
