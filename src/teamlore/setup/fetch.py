"""Brings one mounted repository's copy up to date: its newest commit, and of that only the shelf."""

import contextlib
import glob
import itertools
import os
import re
import shlex
import shutil
import time
from collections.abc import Callable

from teamlore.layouts import guess, shelves
from teamlore.model import dates, names, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.store import branches, copies
from teamlore.store.copies import Copy
from teamlore.system import default_branch, git
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED, read_file

_URL = re.compile(
    r"(?:https?|ssh|git|file)://(?!-)\S.*|(?:\w[\w.-]*@\w[\w.-]*|\w[\w-]*(?:\.[\w-]+)+):(?!:)\S+"
)


def is_url(text: str) -> bool:
    return bool(_URL.fullmatch(text)) and text.isprintable()


def name_in(url: str) -> str:
    return re.split("[/:]", url.rstrip("/").removesuffix(".git").rstrip("/"))[-1]


def clone_for(name: str, mount: dict[str, str], known: dict[str, Copy]) -> str:
    """Its folder. Another setting gets another, so that neither branches nor files are mixed up."""
    used = (clone for clone, copy in known.items() if copy["setting"] == copies.setting(mount))
    fresh = (
        f"{name}-{names.short_hash(copies.setting(mount), str(number))[:6]}"
        for number in itertools.count()
    )
    return next(used, None) or next(clone for clone in fresh if clone not in known)


def refuse_unsound(mount: dict[str, str]) -> None:
    url, branch, path = mount["url"], mount["branch"], mount["path"]
    if re.match(r"\w+://[^/@]*:[^/@]*@", url) or secrets.redacted(url) != url:
        hint = Message("Leave it out. git gets it from your credential helper or SSH agent.")
        raise TeamloreError("secret", Message("The URL holds a password or a token."), hint)
    if not is_url(url):
        hint = Message("Use https://, ssh://, git://, file:// or USER@HOST:PATH.")
        raise TeamloreError(
            "bad-url", Message("`{url}` is not a git URL that teamlore fetches.", url=url), hint
        )
    if branch and not re.fullmatch(r"\w[\w./+@-]*", branch):
        raise TeamloreError(
            "bad-name",
            Message("`{branch}` cannot name a branch.", branch=branch),
            Message("Name a branch or a tag."),
        )
    if path not in ("", ".") and (names.unportable(path) or ".git" in path.lower().split("/")):
        raise TeamloreError(
            "bad-name",
            Message("`{path}` is not a path in a repository.", path=path),
            Message("Name one such as docs/adr."),
        )
    if mount["layout"] not in ("", *shelves.LAYOUTS):
        raise TeamloreError(
            "bad-settings",
            Message("`{layout}` is not a layout.", layout=mount["layout"]),
            Message("Upgrade teamlore, or mend it."),
        )


def fetched(
    project: Project,
    clone: str,
    mount: dict[str, str],
    last: Copy | None,
    admit: Callable[[int], None],
) -> Copy:
    """`admit` is told the number of files, and may refuse them while the last copy is still whole."""
    refuse_unsound(mount)
    folder = os.path.join(project.make_state("mounts"), clone)
    is_new = not os.path.isdir(folder)
    try:
        if (
            _prepare(project, folder, mount["url"], last)
            and last
            and _tip(folder, mount["branch"]) == last["commit"]
        ):
            return last | {"synced": dates.now()}
        flags = (
            "--quiet",
            "--depth=1",
            "--filter=blob:none",
            "--no-tags",
            "--no-recurse-submodules",
        )
        git.in_copy(folder, "fetch", *flags, "origin", mount["branch"] or "HEAD")
        commit = git.in_copy(folder, "rev-parse", "FETCH_HEAD^{commit}").decode().strip()
        paths = git.fields(git.in_copy(folder, "ls-tree", "-r", "-z", "--name-only", commit))
        theirs = _their_settings(folder, commit, paths)
        place, layout = (
            (mount["path"], mount["layout"]) if mount["path"] else _usual_place(paths, theirs)
        )
        inner = [path for path in paths if place == "." or f"{path}/".startswith(f"{place}/")]
        if not inner:
            raise TeamloreError(
                "not-found",
                Message("It has no {place}.", place=place),
                Message("Name its folder of records with --path."),
            )
        admit(files := sum(path.lower().endswith((".md", ".json", ".jsonl")) for path in inner))
        review = _review(folder, mount["branch"], theirs)
        _check_out(folder, commit, place)
    except TeamloreError:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    is_file = place in inner
    layout = (
        mount["layout"] or layout or guess.layout_at(os.path.normpath(os.path.join(folder, place)))
    )
    where, _, file = place.rpartition("/") if is_file else (place * (place != "."), "", "")
    return {
        "setting": copies.setting(mount),
        "url": mount["url"],
        "folder": where,
        "file": file,
        "layout": "markdown" if is_file and file.endswith(".md") else layout,
        "commit": commit,
        "written": str(time.time_ns()),
        "synced": dates.now(),
        "files": str(files),
        "review": review,
    }


def _review(folder: str, branch: str, theirs: dict[str, object]) -> str:
    """Return `pull-request` only if the fetched branch is the one that the repository's merges land on."""
    if branch or theirs.get("review") != "pull-request":
        return "local"
    listed = git.in_copy(folder, "ls-remote", "--symref", "origin", "HEAD", "refs/heads/*").decode(
        errors="replace"
    )
    branches = re.findall(r"(?m)\trefs/heads/(\S+)$", listed)
    head = re.match(r"ref: refs/heads/(\S+)", listed)
    if not head:
        return "local"
    default = theirs.get("default_branch") or default_branch.chosen(
        head[1], branches, has_every_branch=True
    )
    return "pull-request" if default == head[1] else "local"


def _prepare(project: Project, folder: str, url: str, last: Copy | None) -> bool:
    """Whether the last copy is as it was left. The caller holds the lock, so git's lock files are left over."""
    os.makedirs(folder, exist_ok=True)
    for left in glob.glob(os.path.join(glob.escape(folder), ".git", "*.lock")):
        os.unlink(left)
    with contextlib.suppress(TeamloreError):
        if last:
            return _put_aside(project, folder) == [
                f"# branch.oid {last['commit']}",
                "# branch.head (detached)",
            ]
    git.in_copy(folder, "init", "--quiet", "--template=")
    settings = {
        "remote.origin.url": url,
        "remote.origin.fetch": "+refs/heads/*:refs/remotes/origin/*",
    }
    for key, value in (
        settings | {"core.sparseCheckout": "true", "core.sparseCheckoutCone": "false"}
    ).items():
        git.in_copy(folder, "config", "--", key, value)
    return False


def _tip(folder: str, branch: str) -> str | None:
    """Asked first, because a shallow fetch has the server pack the whole commit even when nothing has changed."""
    refs = (
        (f"refs/tags/{branch}^{{}}", f"refs/tags/{branch}", f"refs/heads/{branch}")
        if branch
        else ("HEAD",)
    )
    words = git.in_copy(folder, "ls-remote", "origin", *refs).decode(errors="replace").split()
    return next(filter(None, map(dict(zip(words[1::2], words[::2], strict=False)).get, refs)), None)


def _put_aside(project: Project, folder: str) -> list[str]:
    """Stashes what somebody has edited in the copy. Returns git's status from before."""
    status = (
        git.in_copy(folder, "status", "--porcelain=v2", "--branch")
        .decode(errors="replace")
        .splitlines()
    )
    if (
        any(re.match(r"\? |[12] (?!\.D)", line) for line in status)
        and "# branch.oid (initial)" not in status
    ):
        git.in_copy(folder, "stash", "push", "--quiet", "--include-untracked")
        project.notify(
            Message(
                "Edits in a mounted copy were put aside. See them with: git -C {folder} stash list",
                folder=shlex.quote(folder),
            )
        )
    return status


def _their_settings(folder: str, commit: str, paths: list[str]) -> dict[str, object]:
    """Read for where its records are and how they are approved. Its own mounts are not followed."""
    if COMMITTED not in paths:
        return {}
    return read_file(
        git.in_copy(folder, "cat-file", "blob", f"{commit}:{COMMITTED}"), f"its {COMMITTED}"
    )


def _usual_place(paths: list[str], theirs: dict[str, object]) -> tuple[str, str]:
    """Its default shelf, or else the first that it has, or else all of its Markdown."""
    named, default = theirs.get("shelves"), theirs.get("shelf")
    entry = named.get(str(default)) if isinstance(named, dict) else None
    if (
        isinstance(entry, dict)
        and entry.get("layout") in shelves.LAYOUTS
        and not names.unportable(str(entry.get("path")))
    ):
        return str(entry["path"]), entry["layout"]
    for _, layout, place in sorted(shelves.KNOWN, key=lambda known: known[0] != default):
        starts = tuple(f"{place}/{sign}/" for sign in shelves.SIGNS.get(layout, ())) or (
            f"{place}/",
        )
        if any(f"{path}/".startswith(starts) for path in paths):
            return place, layout
    return ".", ""


def _check_out(folder: str, commit: str, place: str) -> None:
    escaped = re.sub(r"[\\*?\[!# ]", r"\\\g<0>", place)
    os.makedirs(info := os.path.join(folder, ".git", "info"), exist_ok=True)
    with open(os.path.join(info, "sparse-checkout"), "w", encoding="utf-8", newline="") as file:
        file.write("*.md\n*.json\n" if place == "." else f"/{escaped}\n")
    # The repository's own attributes must not start this person's filters.
    with open(os.path.join(info, "attributes"), "w", encoding="utf-8", newline="") as file:
        file.write("* -filter -text -ident\n")
    git.in_copy(
        folder, "checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", commit
    )
    git.in_copy(folder, "clean", "--quiet", "-fdx")


def discard(project: Project, folder: str) -> list[str]:
    """Deletes a clone, unless it has branches that were never pushed, or a stash. Returns those."""
    with contextlib.suppress(TeamloreError):
        _put_aside(project, folder)
        if waiting := branches.unpushed(folder) + ["stash"] * bool(
            git.in_copy(folder, "stash", "list")
        ):
            return waiting
    shutil.rmtree(folder, ignore_errors=True)
    return []
