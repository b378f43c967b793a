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
    project = Project(change.folder) if os.path.isdir(change.folder) else None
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
    for pathspec in pathspecs:
        if not pathspec.startswith(":"):
            yield os.path.realpath(os.path.join(folder, pathspec))
        elif project and pathspec.startswith((":/", ":(top)")):
            yield project.at(pathspec.removeprefix(":/").removeprefix(":(top)"))


def _listed(project: Project, change: GitChange, pathspecs: list[str], source: str) -> list[str]:
    def ask(*arguments: str) -> list[str]:
        return git.fields(git.run(project, "-C", project.directory, *arguments, "--", *pathspecs))

    if change.action == "drop":
        return _dropped(project, source)
    if change.action == "revert":
        return _in_commits(project, "--no-walk", "-m", "--first-parent", source)
    if change.action == "remove":
        return ask("ls-files", "-z", "--full-name")
    if change.action == "clean":
        untracked = ask("ls-files", "-z", "--full-name", "--others", *change.flags)
        return [path for path in untracked if not path.endswith("/")]

    paths = []
    for entry in ask("status", "--porcelain", "-z", "--untracked-files=no", "--no-renames"):
        is_only_staged = entry[1] == " "
        # A checkout leaves a file that its source lacks, and a restore removes it.
        is_left = change.action == "check-out" and entry[0] == "A" and bool(source)
        if (source or not is_only_staged) and not is_left:
            paths.append(entry[3:])
    if source and (commit := git.commit_of(project, source)):
        kinds = "AMT" if change.action == "check-out" else "ADMT"
        flags = ("-r", *_NAMES, f"--diff-filter={kinds}")
        paths += ask("diff-tree", *flags, "HEAD", commit)
    return paths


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
