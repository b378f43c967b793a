"""Reads and checks the setting that describes a mount, before any of it reaches git."""

import re

from teamlore.layouts import shelves
from teamlore.model import names, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

# Its keys are `url`, `branch`, `layout` and `path`. All but the first may be empty.
# One that was read from the settings also has `origin`, which is `shared` or `local`.
MountSetting = dict[str, str]

_GIT_URL = re.compile(
    r"""
    (?:https?|ssh|git|file)://(?!-)\S.*   # a host that starts with a dash would be an option
    |
    (?:
        \w[\w.-]*@\w[\w.-]*               # git@host:path
        | \w[\w-]*(?:\.[\w-]+)+           # example.com:path
    )
    :(?!:)\S+                             # two colons would name a program for git to run
    """,
    re.VERBOSE,
)
# As in https://user:password@host.
_URL_WITH_PASSWORD = re.compile(r"\w+://[^/@]*:[^/@]*@")
# It cannot start with a dash, which git would take for an option.
_BRANCH_NAME = re.compile(r"\w[\w./+@-]*")


def is_url(text: str) -> bool:
    """Tell whether the text is a git URL of a kind that teamlore fetches."""
    return bool(_GIT_URL.fullmatch(text)) and text.isprintable()


def repository_name(url: str) -> str:
    """Return a URL's last part, such as `rules` for `git@example.com:company/rules.git`."""
    trimmed = url.rstrip("/").removesuffix(".git").rstrip("/")
    return re.split("[/:]", trimmed)[-1]


def check(mount: MountSetting) -> None:
    """Refuse a setting that holds a secret, or a value that is not safe to hand to git."""
    _check_url(mount["url"])
    _check_branch(mount["branch"])
    _check_path(mount["path"])
    _check_layout(mount["layout"])


def _check_url(url: str) -> None:
    if _URL_WITH_PASSWORD.match(url) or secrets.redacted(url) != url:
        raise TeamloreError(
            "secret",
            Message("The URL holds a password or a token."),
            Message("Leave it out. git gets it from your credential helper or SSH agent."),
        )
    if not is_url(url):
        raise TeamloreError(
            "bad-url",
            Message("`{url}` is not a git URL that teamlore fetches.", url=url),
            Message("Use https://, ssh://, git://, file:// or USER@HOST:PATH."),
        )


def _check_branch(branch: str) -> None:
    if branch and not _BRANCH_NAME.fullmatch(branch):
        raise TeamloreError(
            "bad-name",
            Message("`{branch}` cannot name a branch.", branch=branch),
            Message("Name a branch or a tag."),
        )


def _check_path(path: str) -> None:
    if path in ("", "."):
        return
    if names.unportable(path) or ".git" in path.lower().split("/"):
        raise TeamloreError(
            "bad-name",
            Message("`{path}` is not a path in a repository.", path=path),
            Message("Name one such as docs/adr."),
        )


def _check_layout(layout: str) -> None:
    if layout and layout not in shelves.LAYOUTS:
        raise TeamloreError(
            "bad-settings",
            Message("`{layout}` is not a layout.", layout=layout),
            Message("Upgrade teamlore, or mend it."),
        )
