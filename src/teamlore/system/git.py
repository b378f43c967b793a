"""The one way to call git. In the project it never takes git's index lock and never fetches."""

import os
import subprocess
from collections.abc import Sequence

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project

# The status with which git dies, as when a partial clone lacks an object.
FATAL = 128

# How long git may take in the project, and in a copy, where it may have to fetch.
_TIMEOUT_SECONDS = 60
_FETCH_SECONDS = 300
# Inside a git hook these point at whichever repository started it.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")

_PROJECT_SETTINGS = ("core.fsmonitor=false", "log.showSignature=false")
_PROJECT_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    # git before 2.45 ignores the line above, but cannot fetch with no protocol allowed.
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}

_COPY_SETTINGS = (
    "core.hooksPath=" + os.devnull,
    "core.symlinks=false",
    "core.autocrlf=false",
    "core.fsmonitor=false",
)
_COPY_VARIABLES = {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1", "LC_ALL": "C"}
# Not `ext`, which runs a command.
_COPY_PROTOCOLS = "https:http:ssh:git:file"


def run(
    project: Project, *arguments: str, feed: bytes = b"", ok: Sequence[int] = (0,)
) -> bytes | None:
    """Return git's output, or None if there is no git, no repository or no answer.

    `feed` is git's input, and `ok` lists the exit statuses that count as an answer.
    """
    if not project.git_dir and arguments[0] != "config":
        return None
    try:
        result = subprocess.run(
            _command(_PROJECT_SETTINGS, arguments),
            cwd=project.root,
            env=_environment() | _PROJECT_VARIABLES,
            input=feed,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    if result.returncode not in ok:
        return None
    return result.stdout


def in_copy(folder: str, *arguments: str, feed: bytes = b"") -> bytes:
    """Run git in teamlore's own clone of a mounted repository, where it may fetch.

    A failure is raised with git's own words.
    """
    environment = _environment() | _COPY_VARIABLES
    environment.setdefault("GIT_ALLOW_PROTOCOL", _COPY_PROTOCOLS)
    if arguments[0] != "init":
        # Without these, git would climb from a damaged copy to the project's own repository.
        environment["GIT_DIR"] = os.path.join(folder, ".git")
        environment["GIT_WORK_TREE"] = folder
    try:
        result = subprocess.run(
            _command(_COPY_SETTINGS, arguments),
            cwd=folder,
            env=environment,
            input=feed,
            capture_output=True,
            timeout=_FETCH_SECONDS,
        )
    except OSError as error:
        message = Message("git could not be run: {reason}.", reason=error.strerror)
        raise TeamloreError("git-failed", message) from None
    except subprocess.TimeoutExpired:
        message = Message("git gave no answer in {seconds} seconds.", seconds=_FETCH_SECONDS)
        raise TeamloreError("git-failed", message) from None
    if result.returncode:
        message = Message("git says: {reason}.", reason=_first_complaint(result.stderr))
        raise TeamloreError("git-failed", message)
    return result.stdout


def _command(settings: Sequence[str], arguments: Sequence[str]) -> list[str]:
    command = ["git"]
    for setting in settings:
        command += ["-c", setting]
    return [*command, *arguments]


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _INHERITED}


def _first_complaint(stderr: bytes) -> str:
    for text in stderr.decode(errors="replace").splitlines():
        complaint = text.strip()
        if complaint and not complaint.startswith(("warning:", "hint:")):
            return complaint.removeprefix("fatal: ").rstrip(".")
    return Message("it failed")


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
    output = run(project, "ls-files", "-z", "-co", "--exclude-standard")
    return list(dict.fromkeys(fields(output)))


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
