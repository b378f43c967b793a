"""Asks git which files a `restore`, `checkout`, `reset`, `revert`, `rm` or `clean` would change.

It starts git, so it is loaded only for such a command, and only if that is near a shelf.
"""

import os
from collections.abc import Iterator

from teamlore.hosts.shell.changes import GitChange, is_a_pattern
from teamlore.system import git
from teamlore.system.project import Project

_NAMES = ("-z", "--name-only", "--no-renames")


def changed(change: GitChange, pathspecs: list[str]) -> Iterator[str]:
    """Yield these of its paths, and then the files under them that would change."""
    project = None
    if os.path.isdir(change.folder):
        project = Project(change.folder)
    pathspecs = list(pathspecs)
    source = change.source
    if change.may_be_a_path and _is_a_path(project, change):
        pathspecs.append(source)
        source = ""
    # Cleaning only what git ignores is harmless in a shelf, unless git lists a record for it.
    if "--ignored" not in change.flags:
        yield from _named(project, change.folder, pathspecs)
    if project and pathspecs:
        for path in _listed(project, change, pathspecs, source):
            yield project.at(path)


def _is_a_path(project: Project | None, change: GitChange) -> bool:
    """Tell `git checkout lore/a.md` from a switch to a branch called `lore/tidy`."""
    word = change.source
    if project and git.commit_of(project, word):
        return False
    exists = os.path.lexists(os.path.join(change.folder, word))
    return exists or is_a_pattern(word) or word.endswith((".md", "/")) or word.startswith(":")


def _named(project: Project | None, folder: str, pathspecs: list[str]) -> Iterator[str]:
    """Yield the location of each pathspec that is a plain path, from the folder or the root."""
    for pathspec in pathspecs:
        if not pathspec.startswith(":"):
            yield os.path.realpath(os.path.join(folder, pathspec))
        elif project and pathspec.startswith((":/", ":(top)")):
            yield project.at(pathspec.removeprefix(":/").removeprefix(":(top)"))


def _listed(project: Project, change: GitChange, pathspecs: list[str], source: str) -> list[str]:
    """Return the files that git says the command would change, by their paths from the root."""
    if change.action == "drop":
        return _dropped(project, source)
    if change.action == "revert":
        return _in_commits(project, "--no-walk", "-m", "--first-parent", source)
    if change.action == "remove":
        return _ask(project, ["ls-files", "-z", "--full-name"], pathspecs)
    if change.action == "clean":
        command = ["ls-files", "-z", "--full-name", "--others", *change.flags]
        return [path for path in _ask(project, command, pathspecs) if not path.endswith("/")]
    return _restored(project, pathspecs, source, is_checkout=change.action == "check-out")


def _restored(project: Project, pathspecs: list[str], source: str, is_checkout: bool) -> list[str]:
    """Return the files that would be set back to `source`, or without one to git's index."""
    # A checkout leaves a file that its source lacks, and a restore removes it.
    paths = []
    status = ["status", "--porcelain", "-z", "--untracked-files=no", "--no-renames"]
    for entry in _ask(project, status, pathspecs):
        is_added = entry[0] == "A"
        is_only_staged = entry[1] == " "
        if not source and is_only_staged:
            continue
        if source and is_checkout and is_added:
            continue
        paths.append(entry[3:])
    if source and (commit := git.commit_of(project, source)):
        kinds = "AMT" if is_checkout else "ADMT"
        difference = ["diff-tree", "-r", *_NAMES, f"--diff-filter={kinds}", "HEAD", commit]
        paths += _ask(project, difference, pathspecs)
    return paths


def _ask(project: Project, command: list[str], pathspecs: list[str]) -> list[str]:
    """Run git where the agent's command would run, so that the pathspecs mean the same."""
    return git.fields(git.run(project, "-C", project.directory, *command, "--", *pathspecs))


def _dropped(project: Project, revision: str) -> list[str]:
    """Return the files whose committed text no branch or tag would hold after a reset."""
    commit = git.commit_of(project, revision)
    if not commit:
        return []
    others = ["--branches", "--remotes", "--tags"]
    if branch := git.line(project, "symbolic-ref", "--quiet", "HEAD"):
        others.insert(0, f"--exclude={branch.removeprefix('refs/heads/')}")
    dropped = set(_in_commits(project, "HEAD", "--not", commit, *others))
    # After a squash or a rebase, other commits hold the same text.
    differing = git.fields(git.run(project, "diff-tree", "-r", *_NAMES, "HEAD", commit))
    return [path for path in differing if path in dropped]


def _in_commits(project: Project, *commits: str) -> list[str]:
    """Return the files that the commits changed, which `git log` chooses by these arguments."""
    return git.fields(git.run(project, "log", "--format=", *_NAMES, *commits, "--"))
