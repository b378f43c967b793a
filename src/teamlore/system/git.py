"""The one way to call git. In the project it never takes git's index lock and never fetches."""

import os
import subprocess
from collections.abc import Sequence

from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

_TIMEOUT_SECONDS = 60
# Inside a git hook these point at whichever repository started it.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_FETCH_SECONDS = 300
_IN_A_COPY = (
    "core.hooksPath=" + os.devnull,
    "core.symlinks=false",
    "core.autocrlf=false",
    "core.fsmonitor=false",
)
# Not `ext`, which runs a command.
_PROTOCOLS = "https:http:ssh:git:file"
_FORCED = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    # Releases of git before 2.45 ignore the line above; with no protocol allowed they cannot fetch either.
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}


def run(
    project: Project, *arguments: str, feed: bytes = b"", ok: Sequence[int] = (0,)
) -> bytes | None:
    """git's output, or None where there is no git, no repository or no answer."""
    if not project.git_dir and arguments[0] != "config":
        return None
    try:
        result = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", *arguments],
            cwd=project.root,
            env=_environment() | _FORCED,
            input=feed,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return result.stdout if result.returncode in ok else None


def in_copy(folder: str, *arguments: str, feed: bytes = b"") -> bytes:
    """In our own clone of a mounted repository, where it may fetch. Raises with git's own words."""
    ours = {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1", "LC_ALL": "C"}
    # Named outright, or git would climb from a damaged copy to the project's own repository.
    ours |= (
        {"GIT_DIR": os.path.join(folder, ".git"), "GIT_WORK_TREE": folder}
        if arguments[0] != "init"
        else {}
    )
    try:
        result = subprocess.run(
            ["git", *(part for setting in _IN_A_COPY for part in ("-c", setting)), *arguments],
            cwd=folder,
            env={"GIT_ALLOW_PROTOCOL": _PROTOCOLS} | _environment() | ours,
            input=feed,
            capture_output=True,
            timeout=_FETCH_SECONDS,
        )
    except OSError as error:
        raise TeamloreError("git-failed", f"git could not be run: {error.strerror}.") from None
    except subprocess.TimeoutExpired:
        raise TeamloreError(
            "git-failed", f"git gave no answer in {_FETCH_SECONDS} seconds."
        ) from None
    if result.returncode:
        said = [line.strip() for line in result.stderr.decode(errors="replace").splitlines()]
        first = next(
            (line for line in said if line and not line.startswith(("warning:", "hint:"))),
            "it failed",
        )
        raise TeamloreError("git-failed", f"git says: {first.removeprefix('fatal: ').rstrip('.')}.")
    return result.stdout


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _INHERITED}


def line(project: Project, *arguments: str) -> str | None:
    return (run(project, *arguments) or b"").decode(errors="replace").strip() or None


def fields(output: bytes | None) -> list[str]:
    """The parts of `-z` output."""
    return [part.decode(errors="replace") for part in (output or b"").split(b"\0") if part]


def working_files(project: Project) -> list[str]:
    """Tracked or not, but none that git ignores."""
    return list(dict.fromkeys(fields(run(project, "ls-files", "-z", "-co", "--exclude-standard"))))


def literal(path: str) -> str:
    return f":(literal){path}"


def commit_of(project: Project, revision: str = "HEAD") -> str | None:
    return line(
        project, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
    )


def blobs(project: Project, names: Sequence[str]) -> list[bytes | None]:
    """The content of each `REVISION:PATH`, or None where git does not have it."""
    feed = "".join(name.replace("\n", " ") + "\n" for name in names).encode(errors="replace")
    output = (run(project, "cat-file", "--batch", feed=feed, ok=(0, 128)) if names else None) or b""
    found: list[bytes | None] = []
    position = 0
    while (end := output.find(b"\n", position)) >= 0:
        header, position = output[position:end].split(), end + 1
        if header and header[-1].isdigit():
            size = int(header[-1])
            found.append(output[position : position + size] if header[1] == b"blob" else None)
            position += size + 1
        else:
            found.append(None)
    return found + [None] * (len(names) - len(found))


def ignored(project: Project, paths: Sequence[str]) -> list[str]:
    feed = "".join(f"./{path}\0" for path in paths).encode(errors="replace")
    return [path[2:] for path in fields(run(project, "check-ignore", "-z", "--stdin", feed=feed))]
