"""Programs that put files somewhere: copiers, archivers and `patch`."""

import os

from teamlore.hosts.shell.changes import Copy, Effects, Invocation, Selection, Unpacking, joined
from teamlore.hosts.shell.options import Options

# The options of each that take a value.
_COPIERS = {
    **dict.fromkeys(("cp", "mv", "ln"), "-t --target-directory -S --suffix"),
    "install": "-t --target-directory -m --mode -o --owner -g --group",
    "rsync": "-e --rsh --exclude --include --filter -f --exclude-from --files-from --chmod",
    "scp": "-i -P -o -F -J",
    "ditto": "",
    "rclone": "--exclude --config",
}
# These always copy whole folders.
_MIRRORS = ("rsync", "rclone", "ditto")
_RSYNC_DELETES = "--delete --del --delete-before --delete-during --delete-after --delete-delay"
_TAR_VALUED = "-f --file -C --directory --strip-components --exclude -X -T -I"
_PATCH_VALUED = "-p --strip -i --input -o --output -d --directory -r -F -B -z -D"


def note(call: Invocation, effects: Effects, written: dict[str, str]) -> None:
    """Add what the program writes to the effects."""
    if call.program in _COPIERS:
        _copy(call, effects)
    elif call.program in ("tar", "bsdtar"):
        _tar(call, effects)
    elif call.program == "unzip":
        _unzip(call, effects)
    elif call.program == "patch":
        _patch(call, effects, written)
    elif call.program in ("7z", "7za"):
        if call.arguments[:1] in (["x"], ["e"]):
            effects.write(call.paths(word[2:] for word in call.arguments if word.startswith("-o")))
    elif call.program == "zip":
        options = Options(call.arguments)
        if options.has("-m --move"):
            effects.write(call.paths(options.operands[1:]), takes_folders=True)
    else:
        _compress(call, effects)


def _copy(call: Invocation, effects: Effects) -> None:
    program = call.program
    options = Options(call.arguments, _COPIERS[program])
    sources = options.operands
    deletes = options.has(_RSYNC_DELETES)
    moves = program == "mv" or options.has("--remove-source-files")
    if program == "rclone":
        action = options.operand(0)
        if action not in ("copy", "sync", "move"):
            return
        sources = sources[1:]
        deletes = action == "sync"
        moves = action == "move"
    is_a_mirror = program in _MIRRORS
    if is_a_mirror and options.has("-n --dry-run --list-only"):
        return
    if program == "install" and options.has("-d --directory"):
        return

    destination = ""
    if not is_a_mirror:
        destination = options.value("-t --target-directory")
    is_a_folder = bool(destination) or len(sources) > 2
    if not destination:
        if len(sources) < 2:
            return
        *sources, destination = sources
    is_a_folder |= destination.endswith("/") or os.path.basename(destination) in (".", "..")
    if moves:
        effects.write(call.paths(sources), takes_folders=True)
    # A single letter before the colon is a Windows drive.
    if destination.partition("/")[0].find(":") > 1 and program in ("rsync", "scp", "rclone"):
        return  # It is on another machine.

    takes_folders = moves or is_a_mirror or options.has("-r -R -a --recursive --archive")
    destination = joined(call.folder, destination)
    if not is_a_folder:
        effects.write([destination])
    for source in sources:
        is_content = _copies_only_the_content(program, options, source)
        if is_a_folder:
            effects.writes.append(os.path.join(destination, _name_on_arrival(source, is_content)))
        if takes_folders and not isinstance(source, Selection):
            folder = source.rstrip("/")
            if is_content:
                folder = f"{source}/."
            excluded = options.values("--exclude")
            effects.indirect.append(
                Copy(joined(call.folder, folder), destination, deletes, excluded)
            )


def _copies_only_the_content(program: str, options: Options, source: str) -> bool:
    """Say whether what is inside a source folder is copied, rather than the folder itself."""
    if program in ("ditto", "rclone"):
        return True
    if program == "rsync":
        return source.endswith("/")
    return options.has("-T")


def _name_on_arrival(source: str, is_content: bool) -> str:
    """Return the name that a source gets inside the folder to which it is copied."""
    if isinstance(source, Selection):
        if source.names:
            return source.names[0]
        return "$file"
    if is_content:
        return "."
    return os.path.basename(source.rstrip("/"))


def _tar(call: Invocation, effects: Effects) -> None:
    options = Options(_with_dashes(call.arguments), _TAR_VALUED)
    folder = joined(call.folder, options.value("-C --directory"))
    members = [joined(folder, member) for member in options.operands]
    if options.has("--remove-files"):
        effects.write(members, takes_folders=True)
    if not options.has("-x --extract --get") or options.has("-O --to-stdout"):
        return
    strip = options.number("--strip-components", 0)
    if not strip:
        effects.write(members)
        # The paths that `git archive` was given.
        effects.write(joined(folder, name) for name in call.stdin.names)
    archives = call.paths(options.values("-f --file")) or call.stdin.files
    unpacking = Unpacking("archive", folder, archives, strip)
    unpacking.included = options.operands
    unpacking.excluded = options.values("--exclude")
    effects.indirect.append(unpacking)


def _with_dashes(arguments: list[str]) -> list[str]:
    """Rewrite tar's old form, `xzf FILE`, whose values follow in the order of their letters."""
    if not arguments or arguments[0].startswith("-"):
        return arguments
    rest = iter(arguments[1:])
    rewritten = []
    for letter in arguments[0]:
        rewritten.append(f"-{letter}")
        if letter in "fCXTI":
            rewritten.append(next(rest, ""))
    return [*rewritten, *rest]


def _unzip(call: Invocation, effects: Effects) -> None:
    options = Options(call.arguments, "-d -P -x")
    if options.has("-l -p -t -c -v -z -Z") or not options.operands:
        return
    archive, *members = options.operands
    folder = joined(call.folder, options.value("-d"))
    unpacking = Unpacking("archive", folder, call.paths([archive]), 0)
    unpacking.excluded = options.values("-x")
    if unpacking.excluded:
        unpacking.excluded += members
    else:
        unpacking.included = members
        effects.write(joined(folder, member) for member in members)
    effects.indirect.append(unpacking)


def _compress(call: Invocation, effects: Effects) -> None:
    """Note that gzip and its like replace a file, unless they are told to keep it."""
    options = Options(call.arguments, "-S --suffix")
    if options.has("-c --stdout -l --list -t --test"):
        return
    if call.program == "gunzip" or options.has("-d --decompress"):
        effects.write(call.paths(os.path.splitext(file)[0] for file in options.operands))
    elif not options.has("-k --keep") and (call.program != "zstd" or options.has("--rm")):
        effects.write(call.paths(options.operands), options.has("-r --recursive"))


def _patch(call: Invocation, effects: Effects, written: dict[str, str]) -> None:
    options = Options(call.arguments, _PATCH_VALUED)
    if options.has("--dry-run -C --check"):
        return
    folder = joined(call.folder, options.value("-d --directory"))
    if named := options.values("-o --output") or options.operands[:1]:
        effects.write(joined(folder, file) for file in named if file != "-")
        return
    files = [joined(folder, file) for file in options.values("-i --input")]
    effects.indirect.append(patching(call, folder, files, options.number("-p --strip", 0), written))
    if not call.stdin.text:
        effects.write(joined(folder, name) for name in call.stdin.names)


def patching(
    call: Invocation,
    folder: str,
    files: list[str],
    strip: int,
    written: dict[str, str],
) -> Unpacking:
    """Describe a patch that comes from these files, or else from the program's input."""
    files = files or list(call.stdin.files)
    unpacking = Unpacking("patch", folder, [file for file in files if file not in written], strip)
    texts = [call.stdin.text]
    for file in files:
        texts.append(written.pop(file, ""))
    unpacking.text = "\n".join(texts)
    unpacking.differing = call.stdin.differing
    return unpacking
