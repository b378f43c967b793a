"""Which branch pull requests land on. In pull-request mode, being there is the approval."""

from collections.abc import Collection

from teamlore.system import git
from teamlore.system.project import Project

_USUAL = ("main", "master", "trunk")


def chosen(head: str, branches: Collection[str], has_every_branch: bool) -> str | None:
    """Return the default among a repository's branches, of which its `HEAD` names `head`.

    A clone's remote `HEAD` is only the branch that its source had checked out, which may be
    anybody's unmerged work. So it counts where its name is a default's, or where nothing else
    could be.
    """
    if head in (*_USUAL, "develop") and head in branches:
        return head
    for name in _USUAL:
        if name in branches:
            return name
    if has_every_branch and head in branches:
        return head
    return None


def commit(project: Project) -> str | None:
    """Return the default branch's tip.

    With a remote, only its copy counts, because a local commit is no merge.
    """
    remote = _remote(project)
    head, tips = _branches(project, remote)
    name = project.settings.default_branch or chosen(head, tips, has_every_branch=False)
    if not name and remote:
        name = chosen(head, tips, _fetches_every_branch(project, remote))
    if not name:
        return None
    return tips.get(name)


def _branches(project: Project, remote: str | None) -> tuple[str, dict[str, str]]:
    """Return the branch that the remote's `HEAD` names, and the tip of each branch."""
    prefix = "refs/heads/"
    if remote:
        prefix = f"refs/remotes/{remote}/"
    columns = "--format=%(refname) %(objectname) %(symref)"
    listing = git.line(project, "for-each-ref", columns, prefix) or ""
    head = ""
    tips = {}
    for line in listing.splitlines():
        ref, tip, *target = line.split()
        if ref == f"{prefix}HEAD" and target:
            head = target[0].removeprefix(prefix)
        else:
            tips[ref.removeprefix(prefix)] = tip
    return head, tips


def _remote(project: Project) -> str | None:
    remotes = (git.line(project, "remote") or "").split()
    if "origin" in remotes:
        return "origin"
    return next(iter(remotes), None)


def _fetches_every_branch(project: Project, remote: str) -> bool:
    refspecs = git.line(project, "config", "--get-all", f"remote.{remote}.fetch") or ""
    return "refs/heads/*:" in refspecs
