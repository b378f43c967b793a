"""git's commands that overwrite or remove working files.

Those that move between commits, such as `switch`, `pull`, `merge`, `rebase` and `stash`, bring
only what git already has and lose nothing. They are ordinary work. A `reset` may lose commits,
and a `revert` makes a change that nobody has reviewed.
"""

from teamlore.hosts.shell.changes import Effects, GitChange, Invocation, Selection, Stream, joined
from teamlore.hosts.shell.options import Options

_GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env"
_WHOLE_TREE = [":/"]
_MOVE_BRANCHES = (
    "switch",
    "checkout",
    "branch",
    "tag",
    "push",
    "pull",
    "commit",
    "merge",
    "rebase",
    "cherry-pick",
    "revert",
    "reset",
    "am",
)


def note(call: Invocation, effects: Effects, written: dict[str, str]) -> Stream:
    """Add a git command's changes to the effects, and return what is known of its output."""
    common = Options(call.arguments, _GLOBAL_VALUED, in_order=True)
    if not common.operands or "--help" in common.operands or "-h" in common.operands:
        return Stream()
    folder = call.folder
    for step in common.values("-C --work-tree"):
        folder = joined(folder, step)
    name, *arguments = common.operands
    call = Invocation(name, arguments, folder, call.stdin)
    effects.git_calls.append(call)

    if name == "reset":
        _drop(call, effects)
    elif name == "revert":
        _revert(call, effects)
    effects.moves_branches |= name in _MOVE_BRANCHES

    if name in ("rm", "mv"):
        _remove_or_move(call, effects)
    elif name in ("apply", "am"):
        _apply(call, effects, written)
    elif name == "merge-file":
        options = Options(arguments, "-L")
        if not options.has("-p --stdout"):
            effects.write(call.paths(options.operands[:1]))
    elif name in ("diff", "show", "log", "archive", "format-patch"):
        return _printed_change(call, effects)
    elif name in ("ls-files", "grep"):
        return _listing(call)
    elif change := _overwriting(call):
        effects.indirect.append(change)
    return Stream()


def _drop(call: Invocation, effects: Effects) -> None:
    """Note a reset that takes the branch and its files to another commit."""
    options = Options(call.arguments)
    if not options.has("--hard --keep --merge") or effects.moves_branches:
        return
    if options.operands and options.operands[0] != "HEAD":
        effects.indirect.append(GitChange("drop", call.folder, _WHOLE_TREE, options.operands[0]))


def _revert(call: Invocation, effects: Effects) -> None:
    options = Options(call.arguments, "-m --mainline -X --strategy-option --strategy --cleanup")
    for revision in options.operands:
        is_relative = "HEAD" in revision or "@" in revision
        if not (is_relative and effects.moves_branches):
            effects.indirect.append(GitChange("revert", call.folder, _WHOLE_TREE, revision))


def _remove_or_move(call: Invocation, effects: Effects) -> None:
    options = Options(call.arguments)
    paths = options.operands
    if options.has("-n --dry-run"):
        return
    if call.program == "mv":
        effects.write(call.paths(paths[:-1]), takes_folders=True)
        effects.write(call.paths(paths[-1:]))
        return
    # A record that is taken out of the index alone is gone for teammates all the same.
    effects.writes += call.paths(path for path in paths if not path.startswith(":"))
    if not options.has("--cached"):
        effects.indirect.append(GitChange("remove", call.folder, paths, ""))


def _apply(call: Invocation, effects: Effects, written: dict[str, str]) -> None:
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
    effects.indirect.append(unpacking)
    if not call.stdin.text:
        effects.write(call.paths(call.stdin.names))


def _printed_change(call: Invocation, effects: Effects) -> Stream:
    """Return the paths that a diff or an archive is about, for a program that applies it."""
    options = Options(call.arguments, "--output --format --prefix")
    effects.write(call.paths(options.values("--output")))
    output = Stream()
    if options.dashes_at is not None:
        output.names = options.operands[options.dashes_at :]
    elif call.program == "archive":
        output.names = options.operands[1:]
    if call.program in ("diff", "show"):
        from teamlore.hosts.shell import git_listings

        if options.has("--name-only"):
            return Stream(names=git_listings.differing(call))
        output.differing = git_listings.differing(call)
    return output


def _listing(call: Invocation) -> Stream:
    from teamlore.hosts.shell import git_listings

    if call.program == "grep":
        return git_listings.grep(call)
    return git_listings.ls_files(call)


def _overwriting(call: Invocation) -> GitChange | None:
    name = call.program
    if name == "checkout":
        return _checkout(call)
    if name == "clean":
        return _clean(call)
    if name == "restore":
        return _restore(call)
    options = Options(call.arguments, "-c -C --prefix")
    if name == "checkout-index" and not options.has("--prefix"):
        if options.has("-a --all"):
            return GitChange("check-out", call.folder, ["."], "")
        return GitChange("check-out", call.folder, options.operands, "")
    if name == "reset" and options.has("--hard"):
        return _discarding(call)
    if name == "switch" and options.has("-f --force --discard-changes"):
        return _discarding(call)
    return None


def _restore(call: Invocation) -> GitChange | None:
    options = Options(call.arguments, "-s --source")
    source = options.value("-s --source")
    if options.has("-S --staged"):
        if not options.has("-W --worktree"):
            return None
        source = source or "HEAD"
    return GitChange("restore", call.folder, options.operands, source)


def _discarding(call: Invocation) -> GitChange:
    """Describe the loss of all uncommitted work. Which commit comes next does not matter."""
    return GitChange("restore", call.folder, _WHOLE_TREE, "HEAD")


def _checkout(call: Invocation) -> GitChange | None:
    options = Options(call.arguments, "-b -B --orphan")
    operands = options.operands
    if options.dashes_at is not None and operands[options.dashes_at :]:
        source = ""
        if options.dashes_at > 0:
            source = operands[0]
        return GitChange("check-out", call.folder, operands[options.dashes_at :], source)
    if operands and isinstance(operands[0], Selection):
        return GitChange("check-out", call.folder, operands, "")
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
