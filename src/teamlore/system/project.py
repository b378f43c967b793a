"""Finds the root and the local state, without starting git."""

import os
from collections.abc import Callable
from functools import cached_property

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.settings import Settings, read_settings

MAIN_CHECKOUT = "main"
UNFINISHED = "unfinished"
_LINKED = "worktree-"
_SIGNS_OF_A_ROOT = (
    ".teamlore",
    ".teamlore.toml",
    "lore",
    ".serena/memories",
    "docs/harness/memory",
)


class Project:
    """One checkout. `notify` and `progress` let a surface hear what an operation does on the way."""

    def __init__(
        self,
        directory: str,
        notify: Callable[[str], None] = lambda message: None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        if not os.path.isdir(directory):
            raise TeamloreError(
                "no-directory",
                Message("{directory} is not a folder.", directory=directory),
                Message("Name a folder in the project."),
            )
        self.directory = os.path.realpath(directory)
        self.root, self.git_dir = _find_root(self.directory)
        self.common_dir = self.git_dir and _common_dir(self.git_dir)
        self.state = (
            os.path.join(self.common_dir, "teamlore") if self.common_dir else self.at(".teamlore")
        )
        # git's name for a worktree, unlike its path, survives a move or a copy of the clone.
        linked = self.git_dir and self.git_dir != self.common_dir
        self.checkout = _LINKED + os.path.basename(self.git_dir or "") if linked else MAIN_CHECKOUT
        self.notify = notify
        self.progress = progress
        self.safe_folders: dict[str, str] = {}
        # What `sparse` has found out, for each version of git's index.
        self.index_has_marks: dict[object, bool] = {}
        self.marked_files: dict[object, dict[str, bool] | None] = {}

    @cached_property
    def settings(self) -> Settings:
        """Read when first needed, so that a hook can still log that they are broken."""
        return read_settings(self.root, self.state)

    def forget_settings(self) -> None:
        vars(self).pop("settings", None)

    @property
    def keeps_state(self) -> bool:
        """False in a plain folder where teamlore was never used, which a hook must leave as it is."""
        return bool(self.git_dir) or os.path.isdir(self.state)

    def refuse_newer_format(self) -> None:
        """For work that needs no setting, and that a mistake in them should not stop."""
        try:
            _ = self.settings
        except TeamloreError as error:
            if error.code == "newer-format":
                raise

    @cached_property
    def mounts(self) -> str:
        """The path of the folder that holds the copies of other repositories."""
        return self.path_to(os.path.join(self.state, "mounts"))

    @cached_property
    def personal(self) -> str:
        """The path of the personal shelf."""
        return self.path_to(os.path.realpath(os.path.join(data_home(), "personal")))

    def is_separate(self, path: str) -> bool:
        """Whether it lies on the personal shelf or on a mounted one."""
        return f"{path}/".startswith((f"{self.mounts}/", f"{self.personal}/"))

    def owns(self, path: str) -> bool:
        """Whether a shelf's file is one of this repository's."""
        return not path.startswith("../") and not self.is_separate(path)

    def path_to(self, location: str) -> str:
        """From the root, with `/`, wherever it is."""
        try:
            return os.path.relpath(location, self.root).replace(os.sep, "/")
        except ValueError:
            return location.replace(os.sep, "/")  # On another Windows drive.

    def at(self, path: str) -> str:
        if os.path.splitdrive(path)[0] and self.is_separate(path):
            return os.path.normpath(path)
        location = os.path.join(self.root, *path.split("/")) if path else self.root
        return os.path.normpath(location) if path.startswith("..") else location

    def relative(self, location: str) -> str | None:
        """The path from the root, with `/`, or None for a location outside it or inside `.git`."""
        prefix = os.path.join(self.root, "")
        if not os.path.join(location, "").startswith(prefix):
            return None
        path = location[len(prefix) :].replace(os.sep, "/")
        return None if ".git" in path.lower().split("/") else path

    def resolved(self, typed: str, base: str = "") -> str:
        """Where a typed path leads, also outside the project. It starts at `base`, or the working directory."""
        return os.path.realpath(
            os.path.join(base or self.directory, os.path.expanduser(typed.replace("\0", "")))
        )

    def possible_paths(self, typed: str) -> list[str]:
        """What a typed path may mean: from the working directory, or from the root."""
        typed = typed.replace("\\", "/").replace("\0", "")
        places = [
            os.path.normpath(os.path.join(base, typed)) for base in (self.directory, self.root)
        ]
        # The root may have been reached through a link, as /tmp is on macOS.
        places += [os.path.realpath(typed)] if os.path.isabs(typed) else []
        return [path for path in dict.fromkeys(map(self.relative, places)) if path is not None]

    def branch(self) -> str | None:
        head = self.git_dir and _first_line(os.path.join(self.git_dir, "HEAD"))
        return head.removeprefix("ref: refs/heads/") if head and head.startswith("ref: ") else None

    def has_checkout(self, checkout: str) -> bool:
        if checkout == MAIN_CHECKOUT or not self.common_dir:
            return checkout == MAIN_CHECKOUT
        folder = os.path.join(self.common_dir, "worktrees", checkout.removeprefix(_LINKED))
        pointer = _first_line(os.path.join(folder, "gitdir"))
        return bool(pointer) and os.path.exists(os.path.join(folder, pointer))

    def checkouts(self) -> list[str]:
        """The root of each worktree of this clone."""
        if not self.common_dir:
            return [self.root]
        folder = os.path.join(self.common_dir, "worktrees")
        linked = [
            os.path.join(folder, name)
            for name in (os.listdir(folder) if os.path.isdir(folder) else ())
        ]
        entries = [
            os.path.join(one, pointer)
            for one in linked
            if (pointer := _first_line(os.path.join(one, "gitdir")))
        ]
        entries += [self.common_dir] * (os.path.basename(self.common_dir) == ".git")
        return list(
            dict.fromkeys(
                (self.root, *(os.path.realpath(os.path.dirname(entry)) for entry in entries))
            )
        )

    def state_files(self, folder: str, ending: str = ".json") -> list[str]:
        """The sorted names in a folder of the local state."""
        try:
            return sorted(
                name
                for name in os.listdir(os.path.join(self.state, folder))
                if name.endswith(ending)
            )
        except OSError:
            return []

    def make_state(self, folder: str = "") -> str:
        """Creates a folder of the local state, and returns its location."""
        location = os.path.join(self.state, folder)
        os.makedirs(location, exist_ok=True)
        if not self.git_dir and not os.path.exists(
            ignore := os.path.join(self.state, ".gitignore")
        ):
            with open(ignore, "w", encoding="utf-8") as file:
                file.write("*\n")
        return location


def data_home() -> str:
    """For what serves all of a person's repositories."""
    home = (
        os.environ.get("XDG_DATA_HOME")
        or os.environ.get("LOCALAPPDATA")
        or os.path.expanduser("~/.local/share")
    )
    return os.path.join(home, "teamlore")


def _find_root(start: str) -> tuple[str, str | None]:
    folders = [start]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    for folder in folders:
        entry = os.path.join(folder, ".git")
        if os.path.isfile(entry):
            entry = os.path.realpath(
                os.path.join(folder, _first_line(entry).removeprefix("gitdir: "))
            )
            return folder, entry if os.path.isdir(entry) else None
        if os.path.isfile(os.path.join(entry, "HEAD")):
            return folder, entry
    # Outside git, stop below the home folder: Serena keeps a person's global memories there.
    home = os.path.realpath(os.path.expanduser("~"))
    for folder in folders[:-1]:
        if folder == home:
            break
        if any(os.path.exists(os.path.join(folder, sign)) for sign in _SIGNS_OF_A_ROOT):
            return folder, None
    return start, None


def _common_dir(git_dir: str) -> str:
    pointer = _first_line(os.path.join(git_dir, "commondir"))
    return os.path.realpath(os.path.join(git_dir, pointer)) if pointer else git_dir


def _first_line(location: str) -> str:
    try:
        with open(location, "rb") as file:
            return os.fsdecode(file.readline()).strip()
    except OSError:
        return ""
