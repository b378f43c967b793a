"""Finds Claude Code's personal settings file, and keeps it out of git.

A clone has one such file that counts in every folder and worktree: that of its main checkout.
"""

import os
import sys

from teamlore.hosts.wiring import CLAUDE_PERSONAL_SETTINGS as PATH
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.store import ignoring
from teamlore.system import git
from teamlore.system.project import MAIN_CHECKOUT, Project


def main_checkout(project: Project) -> Project | None:
    """Return the checkout that holds the file, or None outside git and in a bare repository."""
    if not project.common_dir:
        return None
    if project.checkout == MAIN_CHECKOUT:
        return project
    folder, name = os.path.split(project.common_dir)
    if name != ".git":
        return None
    return Project(folder, notify=project.notify)


def is_read_from_sub_folders(checkout: Project) -> bool:
    """Return False in the cases where Claude Code looks only in the folder that it starts in."""
    if sys.platform == "win32":
        return False
    if checkout.root == os.path.realpath(os.path.expanduser("~")):
        return False
    for path in ("", ".git", ".claude"):
        location = checkout.at(path)
        if os.path.lexists(location) and os.lstat(location).st_uid != os.geteuid():
            return False
    return True


def why_git_would_see_it(checkout: Project) -> str | None:
    """Return why the file cannot be kept out of git and how to mend that, or None if it can."""
    if git.line(checkout, "ls-files", "--", PATH):
        return Message(
            "git tracks it, though it is personal. Run: git rm --cached {path}", path=PATH
        )
    output = git.run(checkout, "check-ignore", "-z", "--verbose", "--stdin", feed=PATH.encode())
    if not output:
        return None
    source, line, pattern, _path = git.fields(output)
    # A rule in a `.gitignore` outranks the clone's own `info/exclude`.
    if pattern.startswith("!") and source in (".gitignore", ".claude/.gitignore"):
        return Message(
            "{source}:{line} keeps git from ignoring it. Add a line for it below that.",
            source=source,
            line=line,
        )
    return None


def hide(checkout: Project) -> None:
    """Have git ignore the file, or raise. The caller holds the write lock."""
    if git.ignored(checkout, [PATH]) or ignoring.hide(checkout, checkout.at(PATH)):
        return
    raise TeamloreError(
        "write-failed",
        Message("git could not be made to ignore {path}, so nothing was changed.", path=PATH),
        Message("Add it to .gitignore, and try again."),
    )
