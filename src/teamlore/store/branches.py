"""An accepted change to a mounted shelf: a branch in its clone, for a person to push. The copy stays as it is."""

import json
import os
import re
import shlex
from collections.abc import Sequence

from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange
from teamlore.model.shelf import Mount
from teamlore.system import git
from teamlore.system.project import Project

# Of the journal's entry for one.
KIND = "branch"
_FOLDER = "teamlore/"


def name_for(title: str, proposal: str) -> str:
    return _FOLDER + "-".join((*re.findall(r"[a-z0-9]+", names.slug(title))[:4], proposal))


def commit(
    project: Project, mount: Mount, changes: Sequence[FileChange], title: str, proposal: str
) -> None:
    """One commit on top of the copy's, which appears whole or not at all."""
    if not changes:
        raise TeamloreError(
            "empty",
            Message("The shelf `{name}` has this already.", name=mount.name),
            Message("Reject the proposal."),
        )
    if not os.path.isdir(project.at(f"{mount.clone}/.git")):
        message = Message(
            "The copy of `{name}` is gone. Fetch it again: teamlore shelf sync {name}",
            name=mount.name,
        )
        raise TeamloreError("not-fetched", message)
    if not (author := git.line(project, "var", "GIT_COMMITTER_IDENT")):
        hint = Message("Set user.name and user.email with git config, then accept it again.")
        raise TeamloreError(
            "no-identity",
            Message("git does not know who you are, so it cannot make the commit."),
            hint,
        )
    stream = [f"commit refs/heads/{name_for(title, proposal)}\ncommitter {author}\n".encode()]
    stream += [_data(f"{title}\n".encode()), f"from {mount.commit}\n".encode()]
    for change in changes:
        path = json.dumps(change.path.removeprefix(f"{mount.clone}/"), ensure_ascii=False).encode()
        stream.append(
            b"D %s\n" % path
            if change.new is None
            else b"M 100644 inline %s\n%s" % (path, _data(change.new))
        )
    git.in_copy(project.at(mount.clone), "fast-import", "--quiet", "--force", feed=b"".join(stream))


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def push_command(folder: str, branch: str) -> str:
    return f"git -C {shlex.quote(folder)} push origin {shlex.quote(branch)}"


def clones(project: Project) -> list[str]:
    """Every folder with a copy, also one that the settings no longer name."""
    found = (
        os.path.join(project.at(project.mounts), name) for name in project.state_files("mounts", "")
    )
    return list(filter(os.path.isdir, found))


def every(folder: str) -> dict[str, bool]:
    """The branches of the clone in that folder, and whether each has been pushed as it is now."""
    heads = os.path.join(folder, ".git", "refs", "heads")
    is_packed = any(
        os.path.exists(os.path.join(folder, ".git", sign)) for sign in ("packed-refs", "reftable")
    )
    # A hundred mounts should not cost a hundred processes.
    if not is_packed and not (os.path.isdir(heads) and os.listdir(heads)):
        return {}
    words = (
        git.in_copy(folder, "for-each-ref", "--format=%(refname) %(objectname)")
        .decode(errors="replace")
        .split()
    )
    refs = dict(zip(words[::2], words[1::2], strict=True))
    ours = [ref.removeprefix("refs/heads/") for ref in refs if ref.startswith("refs/heads/")]
    return {
        name: refs.get(f"refs/remotes/origin/{name}") == refs[f"refs/heads/{name}"] for name in ours
    }


def unpushed(folder: str) -> list[str]:
    return [branch for branch, is_pushed in every(folder).items() if not is_pushed]


def drop(project: Project, branch: str) -> str:
    """Returns the folder of the clone that had it."""
    for folder in clones(project):
        if branch not in every(folder):
            continue
        if git.in_copy(folder, "for-each-ref", f"refs/remotes/origin/{branch}"):
            hint = Message(
                "Close its pull request. If it is merged, sync, and propose an edit or a retirement."
            )
            raise TeamloreError(
                "pushed", Message("The branch {branch} has been pushed.", branch=branch), hint
            )
        git.in_copy(folder, "update-ref", "-d", f"refs/heads/{branch}")
        return folder
    raise TeamloreError(
        "not-found",
        Message("No mounted copy has the branch {branch} any more.", branch=branch),
        Message("There is nothing to undo."),
    )
