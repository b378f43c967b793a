"""Runs git in the shallow, sparse clone that holds a mounted repository's copy."""

import contextlib
import glob
import os
import re
import shlex

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.store import branches
from teamlore.system import git, patient
from teamlore.system.project import Project

# One commit, and of its files only those that are checked out later.
_FETCH_FLAGS = (
    "--quiet",
    "--depth=1",
    "--filter=blob:none",
    "--no-tags",
    "--no-recurse-submodules",
)
# A line of `git status --porcelain=v2` for a new or changed file. A deleted one (`.D`) is no work.
_EDITED_FILE = re.compile(r"\? |[12] (?!\.D)")
# What git says, in protocol 2 and before it, if only one of the two sides uses SHA-256.
_OTHER_HASH_FUNCTION = re.compile(r"mismatched algorithms|this repository's object format")
# The characters that have a meaning in a sparse-checkout pattern.
_PATTERN_CHARACTER = re.compile(r"[\\*?\[!# ]")


def prepare(project: Project, folder: str, url: str, last_commit: str | None) -> bool:
    """Make the folder ready for a fetch, and tell whether it still has just the last commit.

    A clone that git cannot read is set up anew.
    """
    os.makedirs(folder, exist_ok=True)
    # The caller holds the lock on all copies, so any lock file of git's is left over.
    for pattern in (".git/*.lock", ".git/reftable/*.lock"):
        for lock_file in glob.glob(pattern, root_dir=folder):
            os.unlink(os.path.join(folder, lock_file))
    if last_commit is not None:
        with contextlib.suppress(TeamloreError):
            status = _stash_edits(project, folder)
            return status == [f"# branch.oid {last_commit}", "# branch.head (detached)"]
    _initialise(folder, url)
    return False


def _initialise(folder: str, url: str, *flags: str) -> None:
    git.in_copy(folder, "init", "--quiet", "--template=", *flags)
    configuration = {
        "remote.origin.url": url,
        "remote.origin.fetch": "+refs/heads/*:refs/remotes/origin/*",
        "core.sparseCheckout": "true",
        "core.sparseCheckoutCone": "false",
    }
    for key, value in configuration.items():
        git.in_copy(folder, "config", "--", key, value)


def _stash_edits(project: Project, folder: str) -> list[str]:
    """Stash what somebody has edited in the copy, and return git's status from before."""
    printed = git.in_copy(folder, "status", "--porcelain=v2", "--branch")
    status = printed.decode(errors="replace").splitlines()
    has_edits = any(_EDITED_FILE.match(line) for line in status)
    has_a_commit = "# branch.oid (initial)" not in status
    if has_edits and has_a_commit:
        git.in_copy(folder, "stash", "push", "--quiet", "--include-untracked")
        notice = Message(
            "Edits in a mounted copy were put aside. See them with: git -C {folder} stash list",
            folder=shlex.quote(folder),
        )
        project.notify(notice)
    return status


def remote_commit(folder: str, branch: str) -> str | None:
    """Ask the server for the commit of a branch or tag, or of its HEAD if the name is empty."""
    if branch:
        # An annotated tag has an id of its own, and `^{}` names the commit behind it.
        refs = [f"refs/tags/{branch}^{{}}", f"refs/tags/{branch}", f"refs/heads/{branch}"]
    else:
        refs = ["HEAD"]
    listing = git.in_copy(folder, "ls-remote", "origin", *refs).decode(errors="replace")
    commit_by_ref = {}
    for line in listing.splitlines():
        commit, _, ref = line.partition("\t")
        commit_by_ref[ref] = commit
    for ref in refs:
        if ref in commit_by_ref:
            return commit_by_ref[ref]
    return None


def remote_branches(folder: str) -> tuple[str | None, list[str]]:
    """Ask the server for the branch that its HEAD names, if any, and for all of its branches."""
    printed = git.in_copy(folder, "ls-remote", "--symref", "origin", "HEAD", "refs/heads/*")
    listing = printed.decode(errors="replace")
    names = re.findall(r"(?m)\trefs/heads/(\S+)$", listing)
    head = re.match(r"ref: refs/heads/(\S+)", listing)
    if not head:
        return None, names
    return head[1], names


def fetch_commit(folder: str, url: str, branch: str) -> str:
    """Fetch the newest commit of a branch or tag, or else of HEAD, and return its id."""
    fetch = ("fetch", *_FETCH_FLAGS, "origin", branch or "HEAD")
    try:
        git.in_copy(folder, *fetch)
    except TeamloreError as error:
        # Asking the server first would cost every mount one more login.
        if not _OTHER_HASH_FUNCTION.search(error.message):
            raise
        _change_hash_function(folder, url)
        git.in_copy(folder, *fetch)
    return git.in_copy(folder, "rev-parse", "FETCH_HEAD^{commit}").decode().strip()


def _change_hash_function(folder: str, url: str) -> None:
    """Set the clone up anew with the other hash function. git cannot convert one."""
    if work := _work_in(folder):
        message = Message(
            "It now has another hash function, and the old copy holds work: {work}.",
            work=", ".join(work),
        )
        hint = Message("Move {folder} away to keep that, and sync again.", folder=folder)
        raise TeamloreError("git-failed", message, hint)
    present = git.in_copy(folder, "rev-parse", "--show-object-format").strip()
    other = "sha256" if present == b"sha1" else "sha1"
    patient.remove_tree(os.path.join(folder, ".git"))
    _initialise(folder, url, f"--object-format={other}")


def _work_in(folder: str) -> list[str]:
    """Return the branches that were never pushed, and `stash` if there is one."""
    work = branches.unpushed(folder)
    if git.in_copy(folder, "stash", "list"):
        work.append("stash")
    return work


def paths_in(folder: str, commit: str) -> list[str]:
    return git.fields(git.in_copy(folder, "ls-tree", "-r", "-z", "--name-only", commit))


def read(folder: str, commit: str, path: str) -> bytes:
    return git.in_copy(folder, "cat-file", "blob", f"{commit}:{path}")


def check_out(folder: str, commit: str, place: str) -> None:
    """Check out one folder or file of a commit. The place `.` means its documents and JSON."""
    if place == ".":
        patterns = "*.md\n*.adoc\n*.asciidoc\n*.rst\n*.json\n"
    else:
        escaped = _PATTERN_CHARACTER.sub(r"\\\g<0>", place)
        patterns = f"/{escaped}\n"
    _write_info_file(folder, "sparse-checkout", patterns)
    # The repository's own attributes must not start this person's filters.
    _write_info_file(folder, "attributes", "* -filter -text -ident\n")
    flags = ("--quiet", "--force", "--detach", "--no-recurse-submodules")
    git.in_copy(folder, "checkout", *flags, commit)
    git.in_copy(folder, "clean", "--quiet", "-fdx")


def _write_info_file(folder: str, name: str, text: str) -> None:
    info = os.path.join(folder, ".git", "info")
    os.makedirs(info, exist_ok=True)
    with open(os.path.join(info, name), "w", encoding="utf-8", newline="") as file:
        file.write(text)


def discard(project: Project, clone: str) -> list[str]:
    """Delete the clone of this name, unless somebody's work would be lost.

    Return that work: the branches that were never pushed, and `stash` if there is one.
    """
    folder = project.at(f"{project.mounts}/{clone}")
    with contextlib.suppress(TeamloreError):
        _stash_edits(project, folder)
        if work := _work_in(folder):
            return work
    patient.remove_tree(folder)
    return []
