"""git's commands that overwrite or remove working files.

Those that move between commits, such as `switch`, `pull`, `merge`, `rebase` and `stash`, bring
only what git already has and lose nothing. They are ordinary work.
"""

from teamlore.hosts.shell.changes import Effects, GitChange, Invocation, Stream, joined, select
from teamlore.hosts.shell.options import Options

_GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env"
_WHOLE_TREE = [":/"]


def note(call: Invocation, found: Effects, written: dict[str, str]) -> Stream:
    common = Options(call.arguments, _GLOBAL_VALUED, in_order=True)
    if not common.operands or "--help" in common.operands or "-h" in common.operands:
        return Stream()
    folder = call.folder
    for step in common.values("-C --work-tree"):
        folder = joined(folder, step)
    name, *arguments = common.operands
    call = Invocation(name, arguments, folder, call.stdin)

    if name in ("rm", "mv"):
        _remove_or_move(call, found)
    elif name in ("apply", "am"):
        _apply(call, found, written)
    elif name == "merge-file":
        options = Options(arguments, "-L")
        if not options.has("-p --stdout"):
            found.write(call.paths(options.operands[:1]))
    elif name in ("diff", "show", "log", "archive", "format-patch"):
        return _printed_change(call, found)
    elif name in ("ls-files", "grep"):
        return _listing(call)
    elif change := _overwriting(call):
        found.indirect.append(change)
    return Stream()


def _remove_or_move(call: Invocation, found: Effects) -> None:
    options = Options(call.arguments)
    paths = options.operands
    if options.has("-n --dry-run"):
        return
    if call.program == "mv":
        found.write(call.paths(paths[:-1]), takes_folders=True)
        found.write(call.paths(paths[-1:]))
        return
    # A record that is taken out of the index alone is gone for teammates all the same.
    found.writes += call.paths(path for path in paths if not path.startswith(":"))
    if not options.has("--cached"):
        found.indirect.append(GitChange("remove", call.folder, paths, ""))


def _apply(call: Invocation, found: Effects, written: dict[str, str]) -> None:
    from teamlore.hosts.shell import copiers

    options = Options(call.arguments, "-p -C --directory --include --exclude")
    only_looks = options.has("--check --stat --numstat --summary") and not options.has("--apply")
    if only_looks or options.has("--cached"):
        return
    folder = joined(call.folder, options.value("--directory"))
    files = call.paths(options.operands)
    unpacking = copiers.patching(call, folder, files, options.number("-p", 1), written)
    unpacking.included = options.values("--include")
    unpacking.excluded = options.values("--exclude")
    found.indirect.append(unpacking)
    if not call.stdin.text:
        found.write(call.paths(call.stdin.names))


def _printed_change(call: Invocation, found: Effects) -> Stream:
    """Return the paths that a diff or an archive is limited to, for a program that applies it."""
    options = Options(call.arguments, "--output --format --prefix")
    found.write(call.paths(options.values("--output")))
    if options.dashes_at is not None:
        return Stream(names=options.operands[options.dashes_at :])
    if call.program == "archive":
        return Stream(names=options.operands[1:])
    return Stream()


def _listing(call: Invocation) -> Stream:
    from teamlore.hosts.shell import listings

    options = Options(call.arguments, "-e -x --exclude")
    pathspecs = options.operands
    tests = []
    if call.program == "grep":
        if not options.has("-l --files-with-matches --name-only"):
            return Stream()
        patterns = options.values("-e")
        if not patterns:
            patterns, pathspecs = pathspecs[:1], pathspecs[1:]
        tests.append(listings.containing("grep", options, patterns))
    elif options.has("-o --others -d --deleted -m --modified"):
        # Only git knows which these are, so only a path that is named counts.
        return Stream(names=[path for path in pathspecs if path != "."])

    excluded = []
    included = []
    for pathspec in pathspecs:
        if pathspec.startswith((":!", ":^", ":(exclude)")):
            excluded.append(pathspec[2:].removeprefix("exclude)"))
        else:
            included.append(pathspec)
    tests.append(listings.outside(call.folder, excluded))
    tests.append(lambda shown, location: ".git" not in shown.split("/"))
    selections = []
    for pathspec in included or [""]:
        if "*" not in pathspec:
            selections.append(select(call.folder, pathspec, tests))
            continue
        # In a pathspec, `*` crosses folders.
        root = pathspec.partition("*")[0].rpartition("/")[0]
        names = [pathspec.rpartition("/")[2]]
        selections.append(select(call.folder, root, [*tests, listings.named(names)], names))
    return Stream(names=selections)


def _overwriting(call: Invocation) -> GitChange | None:
    name = call.program
    if name == "checkout":
        return _checkout(call)
    if name == "clean":
        return _clean(call)
    if name == "restore":
        options = Options(call.arguments, "-s --source")
        is_staged = options.has("-S --staged")
        if is_staged and not options.has("-W --worktree"):
            return None
        source = options.value("-s --source") or ("HEAD" if is_staged else "")
        return GitChange("restore", call.folder, options.operands, source)
    options = Options(call.arguments, "-c -C --prefix")
    if name == "checkout-index" and not options.has("--prefix"):
        pathspecs = ["."] if options.has("-a --all") else options.operands
        return GitChange("check-out", call.folder, pathspecs, "")
    if name == "reset" and options.has("--hard"):
        return _discarding(call)
    if name == "switch" and options.has("-f --force --discard-changes"):
        return _discarding(call)
    return None


def _discarding(call: Invocation) -> GitChange:
    """Describe the loss of all uncommitted work. Which commit comes next does not matter."""
    return GitChange("restore", call.folder, _WHOLE_TREE, "HEAD")


def _checkout(call: Invocation) -> GitChange | None:
    options = Options(call.arguments, "-b -B --orphan")
    operands = options.operands
    if options.dashes_at is not None and operands[options.dashes_at :]:
        source = operands[0] if options.dashes_at else ""
        return GitChange("check-out", call.folder, operands[options.dashes_at :], source)
    is_a_switch = options.has("-b -B --orphan --detach -t --track") or options.dashes_at is not None
    if options.has("-f --force") and (is_a_switch or len(operands) < 2):
        return _discarding(call)
    if is_a_switch or not operands:
        return None
    change = GitChange("check-out", call.folder, operands[1:], operands[0])
    change.may_be_a_path = True
    return change


def _clean(call: Invocation) -> GitChange | None:
    options = Options(call.arguments, "-e --exclude")
    if options.has("-n --dry-run"):
        return None
    flags = [f"--exclude={pattern}" for pattern in options.values("-e --exclude")]
    if options.has("-X"):
        flags.append("--ignored")
    if not options.has("-x"):
        flags.append("--exclude-standard")
    if not options.has("-d") and not options.operands:
        flags.append("--directory")
    change = GitChange("clean", call.folder, options.operands or ["."], "")
    change.flags = flags
    return change
