"""The one way to call git. In the project it never takes git's index lock and never fetches."""

import functools
import os
import subprocess
from collections.abc import Sequence

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system import git_complaints, plain_git, requirements
from teamlore.system.project import Project

# The status with which git answers "no", as when a search has no match.
NO = 1
# The status with which git dies, as when a partial clone lacks an object.
FATAL = 128
# The command that lists the project's files, tracked or not, except those that git ignores.
WORKING_FILES = ("ls-files", "-z", "-co", "--exclude-standard")

# How long git may take in the project, and in a copy, where it may have to fetch.
_TIMEOUT_SECONDS = 60
_FETCH_SECONDS = 300

_COPY_SETTINGS = ("core.hooksPath=" + os.devnull, "core.symlinks=false", "core.autocrlf=false")
# Not `ext`, which runs a command.
_COPY_PROTOCOLS = "https:http:ssh:git:file"


def run(
    project: Project, *arguments: str, feed: bytes = b"", ok: Sequence[int] = (0,)
) -> bytes | None:
    """Return git's output, or None if there is no git, no repository or no answer.

    `feed` is git's input, and `ok` lists the exit statuses that count as an answer. If git has
    failed, and not merely said no, the person gets a notice and `project.git_has_failed` is set.
    """
    if not project.git_dir and arguments[0] != "config":
        return None
    try:
        result = _in_project(project, arguments, feed)
    except TeamloreError as error:
        _report(project, error.message)
        return None
    is_absence = result.returncode == FATAL and git_complaints.is_absence(project, result.stderr)
    if result.returncode not in (0, NO) and not is_absence:
        _report(project, git_complaints.quoted(result.stderr))
    if result.returncode not in ok:
        return None
    return result.stdout


def required(project: Project, *arguments: str, ok: Sequence[int] = (0,)) -> bytes:
    """Return git's output where nothing right can be done without it, and else raise.

    Outside a repository the output is empty.
    """
    if not project.git_dir:
        return b""
    result = _in_project(project, arguments, b"")
    if result.returncode not in ok:
        hint = Message("Try again when `git status` works here.")
        raise TeamloreError("git-failed", git_complaints.quoted(result.stderr), hint)
    return result.stdout


def _in_project(
    project: Project, arguments: Sequence[str], feed: bytes
) -> subprocess.CompletedProcess[bytes]:
    if notice := shortfall():
        _tell_once(project, notice)
    environment = plain_git.environment() | plain_git.PROJECT_VARIABLES
    command = [*plain_git.command(), *arguments]
    return _start(command, project.root, environment, feed, _TIMEOUT_SECONDS)


def _report(project: Project, reason: str) -> None:
    _tell_once(project, reason + " " + Message("What git would have told is missing here."))


def _tell_once(project: Project, notice: str) -> None:
    # A plain folder needs no git.
    if project.git_dir and not project.git_has_failed:
        project.git_has_failed = True
        Project.git_has_failed_in_this_process = True
        project.notify(notice)


@functools.cache
def shortfall() -> str | None:
    """Return a notice if git is too old. One that cannot be run is reported when it is needed."""
    try:
        result = _start(["git", "--version"], None, plain_git.environment(), b"", _TIMEOUT_SECONDS)
    except TeamloreError:
        return None
    return requirements.git_shortfall(result.stdout.decode(errors="replace"))


def in_copy(folder: str, *arguments: str, feed: bytes = b"") -> bytes:
    """Run git in teamlore's own clone of a mounted repository, where it may fetch.

    A failure is raised with git's own words.
    """
    environment = plain_git.environment() | {"GIT_LFS_SKIP_SMUDGE": "1"}
    environment.setdefault("GIT_ALLOW_PROTOCOL", _COPY_PROTOCOLS)
    # A copy's hash function is that of its server, whatever this person prefers.
    environment.pop("GIT_DEFAULT_HASH", None)
    if arguments[0] != "init":
        # Without these, git would climb from a damaged copy to the project's own repository.
        environment["GIT_DIR"] = os.path.join(folder, ".git")
        environment["GIT_WORK_TREE"] = folder
    command = [*plain_git.command(*_COPY_SETTINGS), *arguments]
    result = _start(command, folder, environment, feed, _FETCH_SECONDS)
    if result.returncode:
        raise TeamloreError("git-failed", git_complaints.quoted(result.stderr), shortfall() or "")
    return result.stdout


def _start(
    command: list[str], folder: str | None, environment: dict[str, str], feed: bytes, seconds: int
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command, cwd=folder, env=environment, input=feed, capture_output=True, timeout=seconds
        )
    except OSError as error:
        message = Message("git could not be run: {reason}.", reason=error.strerror)
    except subprocess.TimeoutExpired:
        message = Message("git gave no answer in {seconds} seconds.", seconds=seconds)
    raise TeamloreError("git-failed", message)


def line(project: Project, *arguments: str) -> str | None:
    """Return git's output as stripped text, or None if there is none."""
    output = run(project, *arguments) or b""
    return output.decode(errors="replace").strip() or None


def fields(output: bytes | None) -> list[str]:
    """Split the output of a command that was given `-z`."""
    if not output:
        return []
    return [part.decode(errors="replace") for part in output.split(b"\0") if part]


def working_files(project: Project) -> list[str]:
    """Return the project's files, tracked or not, except those that git ignores."""
    return list(dict.fromkeys(fields(run(project, *WORKING_FILES))))


def literal(path: str) -> str:
    """Return a pathspec in which no character of the path is a wildcard."""
    return f":(literal){path}"


def commit_of(project: Project, revision: str = "HEAD") -> str | None:
    """Return the id of the commit that a revision names, or None if it names none."""
    commit = revision + "^{commit}"
    return line(project, "rev-parse", "--verify", "--quiet", "--end-of-options", commit)


def blobs(project: Project, names: Sequence[str]) -> list[bytes | None]:
    """Return the content of each `REVISION:PATH`, or None where git does not have it."""
    if not names:
        return []
    feed = "".join(name.replace("\n", " ") + "\n" for name in names).encode(errors="replace")
    output = run(project, "cat-file", "--batch", feed=feed, ok=(0, FATAL))
    contents = _read_batch(output or b"")
    unanswered = len(names) - len(contents)
    contents.extend(None for _ in range(unanswered))
    return contents


def _read_batch(output: bytes) -> list[bytes | None]:
    """Read `cat-file --batch`, which prints `ID TYPE SIZE` and the content, or `NAME missing`."""
    contents: list[bytes | None] = []
    position = 0
    while (header_end := output.find(b"\n", position)) >= 0:
        header = output[position:header_end].split()
        position = header_end + 1
        content = None
        if header and header[-1].isdigit():
            size = int(header[-1])
            if header[1] == b"blob":
                content = output[position : position + size]
            position += size + 1
        contents.append(content)
    return contents


def ignored(project: Project, paths: Sequence[str]) -> list[str]:
    """Return those of the paths that git ignores."""
    if not paths:
        return []
    feed = "".join(f"./{path}\0" for path in paths).encode(errors="replace")
    output = run(project, "check-ignore", "-z", "--stdin", feed=feed)
    return [path.removeprefix("./") for path in fields(output)]
