"""Asks git which commit wrote some lines, through renames, moves and changes of white space."""

import os
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from teamlore.system import files, git
from teamlore.system.project import Project

_IGNORED_REVISIONS = ".git-blame-ignore-revs"
_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# `--no-ignore-revs-file` keeps a setting that names a missing file from stopping git.
_OPTIONS = ("--porcelain", "-w", "-C", "--no-textconv", "--no-ignore-revs-file")
# git needs some text around a line to see that it came from another file.
_LINES_AROUND = 2
# Each range is an argument. Beyond this many, the last one takes in all the rest.
_MOST_RANGES = 200


class Origin(NamedTuple):
    """A line as its commit wrote it. `earlier` is `COMMIT:PATH` of the file before, if any."""

    commit: str
    path: str
    number: int
    earlier: str

    @property
    def version(self) -> str:
        return f"{self.commit}:{self.path}"


def origins(
    project: Project, path: str, text: str, numbers: Collection[int], passed: Collection[str] = ()
) -> dict[int, Origin] | None:
    """Return where these lines of a file's present text come from, or None if git cannot tell.

    What the `passed` commits changed goes to the line that they changed. Uncommitted lines are
    left out.
    """
    last = text.removesuffix("\n").count("\n") + 1
    asked: set[int] = set()
    for number in numbers:
        asked.update(range(max(1, number - _LINES_AROUND), min(last, number + _LINES_AROUND) + 1))
    arguments = ["blame", *_OPTIONS, *_ignoring(project), *_ranges(asked)]
    arguments += [f"--ignore-rev={commit}" for commit in passed]
    feed = text.encode(errors="replace")
    output = git.run(project, *arguments, "--contents", "-", "--", path, feed=feed)
    if output is None:
        return None
    return {number: origin for number, origin in _parse(output).items() if number in numbers}


def inputs(project: Project, path: str, text: str) -> list[str]:
    """Return all that `origins` depends on, besides the lines and the commits up to HEAD."""
    # git reads the text through the file's filters, and looks for its lines in what is staged.
    feed = text.encode(errors="replace")
    filtered = git.run(project, "hash-object", "--stdin", f"--path={path}", feed=feed) or b""
    staged = git.line(project, "diff-index", "--cached", "HEAD", "--")
    being_merged = _commits_in(os.path.join(project.git_dir or "", "MERGE_HEAD"))
    ignoring = _listed_as_ignored(project)
    return [path, text, filtered.decode(), staged or "", " ".join(being_merged), *ignoring]


def boundaries(project: Project) -> set[str]:
    """Return the commits at which a shallow clone ends. git blames them for all that is older."""
    return set(_commits_in(os.path.join(project.common_dir or "", "shallow")))


def _commits_in(location: str) -> list[str]:
    try:
        with open(location, encoding="ascii") as file:
            return file.read().split()
    except (OSError, ValueError):
        return []


def ignored(project: Project) -> set[str]:
    """Return the commits that the project has listed as mere reformatting."""
    return {entry for entry in _listed_as_ignored(project) if _COMMIT_ID.fullmatch(entry)}


def _listed_as_ignored(project: Project) -> list[str]:
    content = files.read_code(project, _IGNORED_REVISIONS) or b""
    lines = content.decode(errors="replace").split("\n")
    return [entry for line in lines if (entry := line.partition("#")[0].strip())]


def _ignoring(project: Project) -> list[str]:
    entries = _listed_as_ignored(project)
    # git stops at a malformed line. The callers then pass the listed commits one by one.
    if not entries or not all(_COMMIT_ID.fullmatch(entry) for entry in entries):
        return []
    # So it does at an id from before the repository changed its hash function.
    digits = len(git.commit_of(project) or "")
    if any(len(entry) != digits for entry in entries):
        return []
    return ["--ignore-revs-file", _IGNORED_REVISIONS]


def _ranges(numbers: Iterable[int]) -> list[str]:
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and (number == runs[-1][1] + 1 or len(runs) == _MOST_RANGES):
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return [f"-L{first},{last}" for first, last in runs]


def _parse(output: bytes) -> dict[int, Origin]:
    """Read a header, some fields and the text of each line. Fields are not repeated."""
    found = {}
    files_by_commit: dict[str, tuple[str, str]] = {}
    header: list[str] = []
    earlier = ""
    for line in output.split(b"\n"):
        if line.startswith(b"\t"):
            commit, number_then, number_now = header[:3]
            if commit.strip("0"):
                path, before = files_by_commit[commit]
                found[int(number_now)] = Origin(commit, path, int(number_then), before)
            header = []
        elif not header:
            header = line.decode().split()
            earlier = ""
        elif line.startswith(b"previous "):
            _, parent, name = line.split(b" ", 2)
            earlier = f"{parent.decode()}:{_unquoted(name)}"
        elif line.startswith(b"filename "):
            files_by_commit[header[0]] = (_unquoted(line.partition(b" ")[2]), earlier)
    return found


def _unquoted(name: bytes) -> str:
    """Read a path that git may have written as a string of C."""
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    return name.decode(errors="replace")
