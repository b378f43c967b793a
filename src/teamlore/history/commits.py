"""Reads commits and their messages from git."""

from typing import NamedTuple

from teamlore.system import git
from teamlore.system.project import Project

_FIELDS = ("%H", "%P", "%at", "%as", "%an", "%s", "%b")
# These keep a person's settings from changing what git prints.
_PLAIN = ("-z", "--encoding=UTF-8", "--no-notes", "--no-patch", "--no-color")
_SHORT_ID_DIGITS = 10


class Commit(NamedTuple):
    """`time` and `date` are when it was first written, which a rebase leaves as it is."""

    id: str
    parents: tuple[str, ...]
    time: int
    date: str
    author: str
    subject: str
    body: str

    @property
    def short_id(self) -> str:
        return self.id[:_SHORT_ID_DIGITS]


def log(project: Project, *arguments: str, feed: bytes = b"") -> list[Commit]:
    """Return the commits that `git log` lists with these arguments, or none if it fails."""
    layout = "--format=" + "%x00".join(_FIELDS)
    output = git.run(project, "log", *_PLAIN, layout, *arguments, feed=feed) or b""
    values = output.decode(errors="replace").split("\0")
    commits = []
    for start in range(0, len(values) - len(_FIELDS) + 1, len(_FIELDS)):
        commit, parents, time, date, author, subject, body = values[start : start + len(_FIELDS)]
        written = int(time or 0)
        commits.append(Commit(commit, tuple(parents.split()), written, date, author, subject, body))
    return commits


def by_ids(project: Project, ids: list[str]) -> list[Commit]:
    """Return these commits, in this order."""
    if not ids:
        return []
    return log(project, "--no-walk=unsorted", "--stdin", feed="\n".join(ids).encode())
