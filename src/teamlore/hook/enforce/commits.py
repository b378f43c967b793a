"""What a `git commit` would hold, with what the same command line stages before it."""

import os

from teamlore.hook.enforce.stated import Versions
from teamlore.hosts.shell.changes import Invocation
from teamlore.hosts.shell.options import Options
from teamlore.system import files, git
from teamlore.system.project import Project

_COMMIT_VALUED = (
    "-m --message -F --file -C --reuse-message -c --reedit-message -t --template --author --date"
    " --fixup --squash --cleanup --trailer"
)
_WHOLE_TREE = [":/"]
_MOST_FILES = 2000


def changes(project: Project, calls: list[Invocation]) -> dict[str, Versions]:
    """Return each file as HEAD has it and as it would be committed. `calls` are git's commands."""
    staged = git.fields(git.run(project, "diff", "--cached", "-z", "--name-only", "--no-renames"))
    added: list[str] = []
    # Whether each file would come from the working tree, and not from git's index.
    is_from_the_tree: dict[str, bool] = {}
    for call in calls:
        if call.program in ("add", "stage"):
            added += _added(project, call)
        elif call.program == "commit":
            is_from_the_tree |= _committed(project, call, staged, added)
    paths = list(is_from_the_tree)[:_MOST_FILES]
    in_head = git.blobs(project, [f"HEAD:{path}" for path in paths])
    in_the_index = git.blobs(project, [f":0:{path}" for path in paths])
    found = {}
    for path, old, new in zip(paths, in_head, in_the_index, strict=True):
        if is_from_the_tree[path]:
            new = files.read_code(project, path)
            if new is None and os.path.lexists(project.at(path)):
                continue
        if old != new:
            found[path] = (old, new)
    return found


def _committed(
    project: Project, call: Invocation, staged: list[str], added: list[str]
) -> dict[str, bool]:
    options = Options(call.arguments, _COMMIT_VALUED, attached="-S -u")
    if options.has("--dry-run --help -h"):
        return {}
    named = []
    if options.operands:
        named = _listed(project, call.folder, options.operands, "--cached", "--others")
        changed = {*staged, *added, *_listed(project, call.folder, options.operands, "--modified")}
        named = [path for path in named if path in changed]
    elif options.has("-a --all"):
        named = _listed(project, project.root, _WHOLE_TREE, "--modified")
    if options.operands and not options.has("-i --include"):
        return dict.fromkeys(named, True)
    return dict.fromkeys(staged, False) | dict.fromkeys([*added, *named], True)


def _added(project: Project, call: Invocation) -> list[str]:
    options = Options(call.arguments)
    if options.has("-n --dry-run"):
        return []
    pathspecs = options.operands
    # Files that a variable or a listing names may be any.
    if not pathspecs or any(word.startswith("$") or word == "{}" for word in pathspecs):
        pathspecs = _WHOLE_TREE
    if options.has("-u --update"):
        return _listed(project, call.folder, pathspecs, "--modified")
    return _listed(project, call.folder, pathspecs, "--modified", "--others")


def _listed(project: Project, folder: str, pathspecs: list[str], *flags: str) -> list[str]:
    listing = ("ls-files", "-z", "--full-name", "--exclude-standard", *flags)
    return git.fields(git.run(project, "-C", folder, *listing, "--", *pathspecs))
