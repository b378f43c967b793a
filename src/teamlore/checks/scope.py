"""What a check looks at: everything, or what has changed since a revision."""

import sqlite3
from dataclasses import dataclass

from teamlore.citations.verify import Verifier
from teamlore.model.errors import TeamloreError
from teamlore.system import files, git, text
from teamlore.system.project import Project

# Stands for old content that a partial clone does not have.
UNFETCHED = b"\0"


@dataclass(frozen=True)
class Scope:
    """With `--since`, `before` maps each changed path to its old content, or to None for a new file."""

    project: Project
    db: sqlite3.Connection
    code: Verifier
    before: dict[str, bytes | None] | None

    def includes(self, path: str) -> bool:
        """For a file, or a folder with any such file in it."""
        return self.before is None or path in self.before or any(p.startswith(path + "/") for p in self.before)


def changed_since(project: Project, revision: str) -> dict[str, bytes | None]:
    """From where this branch left the revision, as in a pull request, up to the working tree."""
    commit = git.commit_of(project, revision)
    if commit is None:
        hint = "Name a commit that this clone has. In CI, fetch the history first (fetch-depth: 0)."
        raise TeamloreError("unknown-revision", f"git does not know the revision `{revision}` here.", hint)
    base = git.line(project, "merge-base", commit, "HEAD") or commit
    listed = git.fields(git.run(project, "diff-index", "-z", "--name-status", "--no-renames", base, "--"))
    untracked = git.fields(git.run(project, "ls-files", "-z", "--others", "--exclude-standard"))
    statuses = dict.fromkeys(untracked, "A") | dict(zip(listed[1::2], listed[::2], strict=True))
    before: dict[str, bytes | None] = {path: None for path, status in statuses.items() if status == "A"}
    existed = [path for path in statuses if path not in before]
    for path, data in zip(existed, git.blobs(project, [f"{base}:{path}" for path in existed]), strict=True):
        # Without refreshing git's index, a file that was only touched is listed too.
        if data is None or not text.same(data, files.read_code(project, path)):
            before[path] = UNFETCHED if data is None else data
    return before
