"""What a check looks at: everything, or what has changed since a revision."""

import sqlite3
from dataclasses import dataclass

from teamlore.citations.verify import Verifier
from teamlore.model.errors import TeamloreError
from teamlore.system import files, git, text
from teamlore.system.project import Project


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
    paths = git.fields(git.run(project, "diff-index", "-z", "--name-only", "--no-renames", base, "--"))
    paths += git.fields(git.run(project, "ls-files", "-z", "--others", "--exclude-standard"))
    old = git.blobs(project, [f"{base}:{path}" for path in paths])
    # Without refreshing git's index, a file that was only touched is listed too.
    return {
        path: data
        for path, data in zip(paths, old, strict=True)
        if data is None or not text.same(data, files.read_code(project, path))
    }
