"""Asks GitHub through the person's own `gh`, which holds the login. It never prompts."""

import json
import os
import re
import shutil
import subprocess
from typing import Any, NamedTuple

from teamlore.model import secrets, visible
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project

# GitHub itself gives up on a query after ten seconds.
TIMEOUT_SECONDS = 45
_EXIT_NEEDS_LOGIN = 4
_LONGEST_COMPLAINT = 300

_VARIABLES = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1"}
# These would colour the JSON, add a log to the errors, or name another repository.
_DROPPED_VARIABLES = (
    "GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG", "GH_REPO", "GIT_DIR", "GIT_WORK_TREE",
)  # fmt: skip
_URL = re.compile(r"https?://(\w[\w.:-]*)/([\w.-]+)/([\w.-]+)")


class Repository(NamedTuple):
    host: str
    owner: str
    name: str

    def __str__(self) -> str:
        return "/".join(self)


def repository(project: Project) -> Repository:
    """Return the repository that `gh` takes this clone for.

    `gh api` would not take the host from the remotes, so it has to be told.
    """
    if not project.git_dir:
        raise _no_remote()
    answer = _run(project, "repo", "view", "--json", "url")
    url = _URL.fullmatch(str(answer.get("url")))
    if not url:
        raise odd_answer()
    return Repository(*url.groups())


def query(project: Project, of: Repository, text: str, size: int, after: str) -> dict[str, Any]:
    """Return the answer to a GraphQL query for one page."""
    # Only `-f` leaves a value as it is. `-F` would make a number of a name, or read a file.
    arguments = ["-f", f"query={text}", "-f", f"owner={of.owner}", "-f", f"name={of.name}"]
    arguments += ["-F", f"size={size}"]
    if after:
        arguments += ["-f", f"after={after}"]
    return _run(project, "api", "graphql", "--hostname", of.host, *arguments)


def odd_answer() -> TeamloreError:
    return TeamloreError(
        "github-failed",
        Message("`gh` gave an answer that is not GitHub's."),
        Message("Check that this works here: gh repo view"),
    )


def _run(project: Project, *arguments: str) -> dict[str, Any]:
    program = shutil.which("gh")
    if not program:
        raise TeamloreError(
            "no-gh",
            Message("Reviews are read through `gh`, the GitHub CLI, which is not installed."),
            Message("Install it from https://cli.github.com, then run: gh auth login"),
        )
    inherited = {key: value for key, value in os.environ.items() if key not in _DROPPED_VARIABLES}
    try:
        done = subprocess.run(
            [program, *arguments],
            cwd=project.root,
            env=inherited | _VARIABLES,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise _timeout() from None
    except OSError as error:
        raise _failed(str(error)) from None
    if done.returncode:
        raise _error(done.returncode, done.stderr.decode(errors="replace"))
    try:
        answer = json.loads(done.stdout)
    except (ValueError, RecursionError):
        raise odd_answer() from None
    if not isinstance(answer, dict):
        raise odd_answer()
    return answer


def _error(status: int, complaint: str) -> TeamloreError:
    """Tell the failures apart. All but a missing login have the same status."""

    def says(pattern: str) -> bool:
        return bool(re.search(pattern, complaint, re.IGNORECASE))

    if says(r"git remotes|not a git repository|set the GH_HOST"):
        return _no_remote()
    if status == _EXIT_NEEDS_LOGIN or says(r"HTTP 401|bad credentials|host configurations"):
        return TeamloreError(
            "github-login",
            Message("`gh` is not logged in to this repository's host, or its login has expired."),
            Message("Run: gh auth login"),
        )
    if says(r"rate limit|HTTP 429"):
        return TeamloreError(
            "github-rate-limit",
            Message("GitHub's rate limit for your account is reached."),
            Message("Try again later. To see when it resets, run: gh api rate_limit"),
        )
    if says(r"could not resolve to a repository|HTTP 404"):
        return TeamloreError(
            "github-not-found",
            Message("GitHub has no such repository, or your account may not see it."),
            Message("Check the remote with `git remote -v`, and the account with: gh auth status"),
        )
    if says(r"error connecting to|dial tcp|no such host|connection reset|handshake timeout"):
        return TeamloreError(
            "github-unreachable",
            Message("`gh` could not reach GitHub."),
            Message("Check the network, and try again."),
        )
    if says(r"HTTP 50[24]|timeout|request in time|resource limits"):
        return _timeout()
    return _failed(complaint)


def _no_remote() -> TeamloreError:
    return TeamloreError(
        "no-github-remote",
        Message("This project has no remote on a GitHub host that `gh` knows."),
        Message("Add one with `git remote add`. For GitHub Enterprise, run: gh auth login"),
    )


def _timeout() -> TeamloreError:
    return TeamloreError(
        "github-timeout", Message("GitHub did not answer in time."), Message("Try again later.")
    )


def _failed(complaint: str) -> TeamloreError:
    line = " ".join(secrets.scrubbed(visible.without_hidden(complaint)).split())
    return TeamloreError(
        "github-failed",
        Message("`gh` failed: {complaint}", complaint=line[:_LONGEST_COMPLAINT]),
        Message("Check that this works here: gh repo view"),
    )
