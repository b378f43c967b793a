"""Finds the root and the local state, without starting git."""

import os
from collections.abc import Callable
from functools import cached_property

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.settings import Settings, read_settings

# The name of a clone's first worktree. That of any other is this prefix and git's name for it.
MAIN_CHECKOUT = "main"
_LINKED = "worktree-"
# The folder of the local state for changes that were begun and have not ended.
UNFINISHED = "unfinished"
# Where git keeps its refs in a reftable, the file `HEAD` says this on every branch.
_HEAD_OF_A_REFTABLE = "ref: refs/heads/.invalid"
# Outside git, the nearest folder that has one of these is the root.
_SIGNS_OF_A_ROOT = (
    ".teamlore",
    ".teamlore.toml",
    "lore",
    ".serena/memories",
    "docs/harness/memory",
)


class Project:
    """One checkout.

    A *path* starts at the root and is written with `/`. A *location* is absolute.
    `notify` and `progress` let a surface hear what an operation does on the way.
    """

    # This is for the hook, which has no listener, and may look at several projects in its one call.
    git_has_failed_in_this_process = False

    def __init__(
        self,
        directory: str,
        notify: Callable[[str], None] = lambda message: None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        if not os.path.isdir(directory):
            message = Message("{directory} is not a folder.", directory=directory)
            raise TeamloreError("no-directory", message, Message("Name a folder in the project."))
        self.directory = os.path.realpath(directory)
        self.root, self.git_dir = _find_root(self.directory)
        # This is the git folder that all worktrees of the clone share.
        self.common_dir: str | None = None
        self.state = self.at(".teamlore")
        self.checkout = MAIN_CHECKOUT
        if self.git_dir:
            self.common_dir = _common_dir(self.git_dir)
            self.state = os.path.join(self.common_dir, "teamlore")
            if self.git_dir != self.common_dir:
                # git's name for a worktree, unlike its path, survives a move or copy of the clone.
                self.checkout = _LINKED + os.path.basename(self.git_dir)
        self.notify = notify
        self.progress = progress
        # Once this is true, what was worked out from git's answers must not be cached.
        self.git_has_failed = False
        # The location of each folder that `files` has found to lie behind no link.
        self.safe_folders: dict[str, str] = {}
        # What `sparse` has found out, for each version of git's index.
        self.index_has_marks: dict[object, bool] = {}
        self.marked_files: dict[object, dict[str, bool] | None] = {}

    @cached_property
    def settings(self) -> Settings:
        """The settings are read on first use, so that a hook can still log that they are broken."""
        return read_settings(self.root, self.state)

    def forget_settings(self) -> None:
        """Have the settings read again when they are next used."""
        vars(self).pop("settings", None)

    @property
    def keeps_state(self) -> bool:
        """This is false in a plain folder that never used teamlore. A hook writes nothing there."""
        return bool(self.git_dir) or os.path.isdir(self.state)

    def refuse_newer_format(self) -> None:
        """Raise if the settings are a later release's, but not for any other mistake in them."""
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
        """Say whether a path lies on the personal shelf or on a mounted one."""
        return f"{path}/".startswith((f"{self.mounts}/", f"{self.personal}/"))

    def owns(self, path: str) -> bool:
        """Say whether a shelf's file is one of this repository's."""
        return not path.startswith("../") and not self.is_separate(path)

    def path_to(self, location: str) -> str:
        """Return the path of a location, which starts with `..` if it is outside the root."""
        try:
            return os.path.relpath(location, self.root).replace(os.sep, "/")
        except ValueError:
            return location.replace(os.sep, "/")  # On another Windows drive.

    def at(self, path: str) -> str:
        """Return the location of a path."""
        if not path:
            return self.root
        has_drive = bool(os.path.splitdrive(path)[0])
        if has_drive and self.is_separate(path):
            return os.path.normpath(path)
        location = os.path.join(self.root, *path.split("/"))
        if path.startswith(".."):
            return os.path.normpath(location)
        return location

    def relative(self, location: str) -> str | None:
        """Return the path of a location, or None if it is outside the root or inside `.git`."""
        prefix = os.path.join(self.root, "")
        if not os.path.join(location, "").startswith(prefix):
            return None
        path = location[len(prefix) :].replace(os.sep, "/")
        if ".git" in path.lower().split("/"):
            return None
        return path

    def resolved(self, typed: str, base: str = "") -> str:
        """Return where a typed path leads, even outside the project.

        It starts at `base`, or else at the working directory.
        """
        expanded = os.path.expanduser(typed.replace("\0", ""))
        return os.path.realpath(os.path.join(base or self.directory, expanded))

    def possible_paths(self, typed: str) -> list[str]:
        """Return what a typed path may mean: from the working directory, or from the root."""
        typed = typed.replace("\\", "/").replace("\0", "")
        locations = [
            os.path.normpath(os.path.join(self.directory, typed)),
            os.path.normpath(os.path.join(self.root, typed)),
        ]
        if os.path.isabs(typed):
            # The root may have been reached through a link, as /tmp is on macOS.
            locations.append(os.path.realpath(typed))
        paths = []
        for location in locations:
            path = self.relative(location)
            if path is not None and path not in paths:
                paths.append(path)
        return paths

    def branch(self) -> str | None:
        """Return the current branch, or None outside git and on a detached HEAD."""
        if not self.git_dir:
            return None
        head = _first_line(os.path.join(self.git_dir, "HEAD"))
        if head == _HEAD_OF_A_REFTABLE:
            from teamlore.system import git

            target = git.line(self, "symbolic-ref", "--quiet", "HEAD")
            return target and target.removeprefix("refs/heads/")
        if not head.startswith("ref: "):
            return None
        return head.removeprefix("ref: refs/heads/")

    def head_files(self) -> list[str]:
        """Return the locations of the files of which one is written whenever HEAD moves."""
        if not self.git_dir or not self.common_dir:
            return []
        head = os.path.join(self.git_dir, "HEAD")
        pointer = _first_line(head)
        if pointer == _HEAD_OF_A_REFTABLE:
            # A linked worktree has its HEAD in tables of its own, and its branch in the clone's.
            folders = (self.git_dir, self.common_dir)
            return [os.path.join(folder, "reftable", "tables.list") for folder in folders]
        branch = os.path.join(self.common_dir, pointer.removeprefix("ref: "))
        return [head, branch, os.path.join(self.common_dir, "packed-refs")]

    def has_checkout(self, checkout: str) -> bool:
        """Say whether the worktree of this name still exists."""
        if checkout == MAIN_CHECKOUT:
            return True
        if not self.common_dir:
            return False
        git_file = _git_file_of_worktree(self.common_dir, checkout.removeprefix(_LINKED))
        return git_file is not None and os.path.exists(git_file)

    def checkouts(self) -> list[str]:
        """Return the root of each worktree of this clone, this one first."""
        roots = [self.root]
        if not self.common_dir:
            return roots
        worktrees = os.path.join(self.common_dir, "worktrees")
        if os.path.isdir(worktrees):
            for name in os.listdir(worktrees):
                if git_file := _git_file_of_worktree(self.common_dir, name):
                    roots.append(os.path.realpath(os.path.dirname(git_file)))
        # A bare repository has no main worktree.
        if os.path.basename(self.common_dir) == ".git":
            roots.append(os.path.realpath(os.path.dirname(self.common_dir)))
        return list(dict.fromkeys(roots))

    def state_files(self, folder: str, ending: str = ".json") -> list[str]:
        """Return the sorted names in a folder of the local state."""
        try:
            names = os.listdir(os.path.join(self.state, folder))
        except OSError:
            return []
        return sorted(name for name in names if name.endswith(ending))

    def make_state(self, folder: str = "") -> str:
        """Create a folder of the local state, and return its location."""
        location = os.path.join(self.state, folder)
        os.makedirs(location, exist_ok=True)
        # Outside git the state lies in the project, which may become a repository later.
        ignore_file = os.path.join(self.state, ".gitignore")
        if not self.git_dir and not os.path.exists(ignore_file):
            with open(ignore_file, "w", encoding="utf-8") as file:
                file.write("*\n")
        return location


def data_home() -> str:
    """Return the folder for what serves all of a person's repositories."""
    home = (
        os.environ.get("XDG_DATA_HOME")
        or os.environ.get("LOCALAPPDATA")
        or os.path.expanduser("~/.local/share")
    )
    return os.path.join(home, "teamlore")


def _find_root(start: str) -> tuple[str, str | None]:
    """Return the project's root, and its git folder if it has one."""
    folders = _with_ancestors(start)
    for folder in folders:
        dot_git = os.path.join(folder, ".git")
        if os.path.isfile(dot_git):
            return folder, _git_dir_named_in(dot_git)
        if os.path.isfile(os.path.join(dot_git, "HEAD")):
            return folder, dot_git
    # Outside git, stop below the home folder: Serena keeps a person's global memories there.
    home = os.path.realpath(os.path.expanduser("~"))
    for folder in folders[:-1]:
        if folder == home:
            break
        if any(os.path.exists(os.path.join(folder, sign)) for sign in _SIGNS_OF_A_ROOT):
            return folder, None
    return start, None


def _with_ancestors(folder: str) -> list[str]:
    folders = [folder]
    while os.path.dirname(folder) != folder:
        folder = os.path.dirname(folder)
        folders.append(folder)
    return folders


def _git_dir_named_in(git_file: str) -> str | None:
    """Follow the `.git` file of a linked worktree or a submodule. Return None if it is stale."""
    pointer = _first_line(git_file).removeprefix("gitdir: ")
    git_dir = os.path.realpath(os.path.join(os.path.dirname(git_file), pointer))
    if not os.path.isdir(git_dir):
        return None
    return git_dir


def _git_file_of_worktree(common_dir: str, name: str) -> str | None:
    """Return where git last saw the `.git` file of a linked worktree."""
    folder = os.path.join(common_dir, "worktrees", name)
    pointer = _first_line(os.path.join(folder, "gitdir"))
    if not pointer:
        return None
    return os.path.join(folder, pointer)


def _common_dir(git_dir: str) -> str:
    pointer = _first_line(os.path.join(git_dir, "commondir"))
    if not pointer:
        return git_dir
    return os.path.realpath(os.path.join(git_dir, pointer))


def _first_line(location: str) -> str:
    try:
        with open(location, "rb") as file:
            return os.fsdecode(file.readline()).strip()
    except OSError:
        return ""
