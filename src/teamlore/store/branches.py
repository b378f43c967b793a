"""Commits an accepted change to a mounted shelf on a branch in its clone, for a person to push.

The files of the copy stay as they are.
"""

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

# The kind of the journal's entry for such a change.
KIND = "branch"
_PREFIX = "teamlore/"
_TITLE_WORDS_IN_A_NAME = 4


def name_for(title: str, proposal: str) -> str:
    """Return the name of a proposal's branch, such as `teamlore/tag-each-release-0a1b2c3d`."""
    words = re.findall(r"[a-z0-9]+", names.slug(title))[:_TITLE_WORDS_IN_A_NAME]
    return _PREFIX + "-".join([*words, proposal])


def commit(
    project: Project, mount: Mount, changes: Sequence[FileChange], title: str, proposal: str
) -> None:
    """Make the branch, as one commit on top of the copy's. It appears whole or not at all."""
    if not changes:
        message = Message("The shelf `{name}` has this already.", name=mount.name)
        raise TeamloreError("empty", message, Message("Reject the proposal."))
    if not os.path.isdir(project.at(f"{mount.clone}/.git")):
        message = Message(
            "The copy of `{name}` is gone. Fetch it again: teamlore shelf sync {name}",
            name=mount.name,
        )
        raise TeamloreError("not-fetched", message)
    # These are commands of `git fast-import`, which needs neither a work tree nor an index.
    commands = [
        f"commit refs/heads/{name_for(title, proposal)}\n".encode(),
        f"committer {_committer(project)}\n".encode(),
        _data_command(f"{title}\n".encode()),
        f"from {mount.commit}\n".encode(),
    ]
    commands += [_file_command(mount, change) for change in changes]
    stream = b"".join(commands)
    git.in_copy(project.at(mount.clone), "fast-import", "--quiet", "--force", feed=stream)


def _committer(project: Project) -> str:
    committer = git.line(project, "var", "GIT_COMMITTER_IDENT")
    if not committer:
        message = Message("git does not know who you are, so it cannot make the commit.")
        hint = Message("Set user.name and user.email with git config, then accept it again.")
        raise TeamloreError("no-identity", message, hint)
    return committer


def _file_command(mount: Mount, change: FileChange) -> bytes:
    path = change.path.removeprefix(f"{mount.clone}/")
    quoted_path = json.dumps(path, ensure_ascii=False)
    if change.new is None:
        return f"D {quoted_path}\n".encode()
    return f"M 100644 inline {quoted_path}\n".encode() + _data_command(change.new)


def _data_command(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def push_command(folder: str, branch: str) -> str:
    return f"git -C {shlex.quote(folder)} push origin {shlex.quote(branch)}"


def clones(project: Project) -> list[str]:
    """Return every folder with a copy, also one that the settings no longer name."""
    mounts = project.at(project.mounts)
    locations = [os.path.join(mounts, name) for name in project.state_files("mounts", "")]
    return [location for location in locations if os.path.isdir(location)]


def unpushed(folder: str) -> list[str]:
    """Return the branches of the clone in that folder that have not been pushed as they are now."""
    commits = _commits_by_ref(folder)
    branches = []
    for ref, commit_id in commits.items():
        if not ref.startswith("refs/heads/"):
            continue
        branch = ref.removeprefix("refs/heads/")
        if commits.get(f"refs/remotes/origin/{branch}") != commit_id:
            branches.append(branch)
    return branches


def drop(project: Project, branch: str) -> str:
    """Delete a branch that was never pushed, and return the folder of the clone that had it."""
    for folder in clones(project):
        if f"refs/heads/{branch}" not in _commits_by_ref(folder):
            continue
        if git.in_copy(folder, "for-each-ref", f"refs/remotes/origin/{branch}"):
            message = Message("The branch {branch} has been pushed.", branch=branch)
            hint = Message(
                "Close its pull request. If it is merged, sync,"
                " and propose an edit or a retirement."
            )
            raise TeamloreError("pushed", message, hint)
        git.in_copy(folder, "update-ref", "-d", f"refs/heads/{branch}")
        return folder
    message = Message("No mounted copy has the branch {branch} any more.", branch=branch)
    raise TeamloreError("not-found", message, Message("There is nothing to undo."))


def _commits_by_ref(folder: str) -> dict[str, str]:
    """Return the commit of each ref in the clone, or nothing if it plainly has no branch."""
    # A hundred mounts should not cost a hundred processes.
    if not _may_have_branches(folder):
        return {}
    listing = git.in_copy(folder, "for-each-ref", "--format=%(refname) %(objectname)")
    commits = {}
    for line in listing.splitlines():
        ref, _, commit_id = line.decode(errors="replace").partition(" ")
        commits[ref] = commit_id
    return commits


def _may_have_branches(folder: str) -> bool:
    git_folder = os.path.join(folder, ".git")
    for packed in ("packed-refs", "reftable"):
        if os.path.exists(os.path.join(git_folder, packed)):
            return True
    heads = os.path.join(git_folder, "refs", "heads")
    return os.path.isdir(heads) and bool(os.listdir(heads))
