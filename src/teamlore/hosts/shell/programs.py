"""What each ordinary program reads, prints and writes. One that is not known does nothing.

The hook runs on every tool call, so each family's module is loaded only when it is needed.
"""

import re

from teamlore.hosts.shell.changes import Effects, Invocation, Selection, Stream, select
from teamlore.hosts.shell.options import Options
from teamlore.model.shelf import OWN

_GREPS = ("grep", "egrep", "fgrep", "rg", "ag")
_READERS = ("cat", "head", "tail", "less", "more", "nl", "bat", "sed", "awk")
# Claude Code keeps what a background command prints in a file that ends in `.output`.
LOG_ENDINGS = (".log", ".out", ".output")
_HISTORY = ("log", "diff", "show", "blame", "grep", "status")
# These print only names, or what they are given.
_PASSING_ON = ("sort", "uniq", "cut", "tr", "wc", "ls", "true", "jq", "diff", "pwd")
# A list of files goes through these, though not always all of it.
_FILTERS = ("sort", "uniq", "head", "tail", "tr", "tee", "tac", "shuf")
# These change their operands. Each has the options that take a value.
_CHANGE_OPERANDS = {
    "tee": "",
    "sponge": "",
    "unlink": "",
    "rmdir": "",
    "touch": "-r --reference -d --date -t",
    "truncate": "-r --reference -s --size",
    "shred": "-n --iterations -s --size",
}
_REMOVERS = ("rm", "trash", "trash-put", "rimraf")
# These write to the value of an option. Any program's `--output` is taken to do so too.
_WRITE_TO = {
    "curl": ("-o", "-o -H -d -X -u -A -e -w -F -T -b -c -m -D --output-dir"),
    "wget": ("-O --output-document -P --directory-prefix", "-o -U"),
    "sort": ("-o", "-k -t -S -T"),
    **dict.fromkeys(("iconv", "pandoc", "shuf", "base64", "markitdown", "gpg"), ("-o", "-f -t")),
}
_COPIERS = (
    "cp",
    "mv",
    "install",
    "ln",
    "rsync",
    "scp",
    "ditto",
    "rclone",
    "tar",
    "bsdtar",
    "unzip",
    "zip",
    "7z",
    "7za",
    "gzip",
    "gunzip",
    "bzip2",
    "xz",
    "zstd",
    "patch",
)


def quotes(call: Invocation) -> bool:
    """Say whether all that the program prints is text from files or from git's history."""
    if call.program == "git":
        return Options(call.arguments, "-C -c", in_order=True).operand(0) in _HISTORY
    if call.program == "gh":
        return call.arguments[:1] in (["issue"], ["pr"]) and call.arguments[1:2] != ["checks"]
    is_a_log = any(word.endswith(LOG_ENDINGS) for word in call.arguments)
    return call.program in (*_READERS, *_GREPS, *_PASSING_ON) and not is_a_log


def note(call: Invocation, effects: Effects, written: dict[str, str]) -> Stream:
    """Add the program's changes to the effects, and return what is known of its output.

    `written` has the text of the files that the same command line has made.
    """
    if call.program == "git":
        from teamlore.hosts.shell import git

        return git.note(call, effects, written)
    before = len(effects.writes)
    _note_writes(call, effects, written)
    if call.program in (*_READERS, *_GREPS) and len(effects.writes) == before:
        named = (word for word in call.arguments if not word.startswith("-"))
        paths = [path for path in call.paths(named) if not isinstance(path, Selection)]
        effects.reads += paths
        if call.program in ("cat", "bat"):
            effects.whole_reads += paths
    return _output(call)


def printed_by_teamlore(call: Invocation) -> Stream:
    """Return the output of a teamlore command. Any record may be in a list of them."""
    options = Options(call.arguments, "-C --format --shelf")
    output = Stream()
    lists_records = options.operand(0) in ("list", "search", "show")
    # Another system's shelf may be the agent's to change.
    if lists_records and options.value("--shelf") in ("", OWN):
        output.records = [select(call.folder, "", [_is_a_markdown_file])]
    return output


def _is_a_markdown_file(printed: str, location: str) -> bool:
    return location.endswith(".md")


def _picked_by_jq(call: Invocation) -> Stream:
    """Return the records whose paths it prints. The files that they cite have paths too."""
    query = " ".join(call.arguments)
    if re.search(r"\.path\b|\.md\b", query) and not re.search("citations|sources", query):
        return Stream(names=call.stdin.records)
    return Stream()


def _note_writes(call: Invocation, effects: Effects, written: dict[str, str]) -> None:
    program = call.program
    if program in _CHANGE_OPERANDS:
        effects.write(call.paths(Options(call.arguments, _CHANGE_OPERANDS[program]).operands))
    elif program in _REMOVERS:
        options = Options(call.arguments)
        takes_folders = program != "rm" or options.has("-r -R --recursive")
        effects.write(call.paths(options.operands), takes_folders)
        if not takes_folders:
            effects.known_edits += [(path, [["delete"]]) for path in call.paths(options.operands)]
    elif program in _WRITE_TO:
        _note_output_file(call, effects)
    elif program == "dd":
        effects.write(call.paths(word[3:] for word in call.arguments if word.startswith("of=")))
    elif program == "uniq":
        effects.write(call.paths(Options(call.arguments, "-f -s -w").operands[1:]))
    elif program in _COPIERS:
        from teamlore.hosts.shell import copiers

        copiers.note(call, effects, written)
    elif program not in (*_GREPS, "cat", "echo", "printf", "ls", "head", "tail"):
        from teamlore.hosts.shell import editors

        editors.note(call, effects)


def _note_output_file(call: Invocation, effects: Effects) -> None:
    names, others = _WRITE_TO[call.program]
    options = Options(call.arguments, f"{names} {others} --output")
    files = options.values(f"{names} --output")
    if call.program == "curl":
        is_named_by_its_url = options.has("-O --remote-name")
    else:
        is_named_by_its_url = call.program == "wget" and not files
    if is_named_by_its_url:
        files += [url.rpartition("/")[2] for url in options.operands if "://" in url]
    if folder := options.value("--output-dir"):
        files = [f"{folder}/{file}" for file in files]
    effects.write(call.paths(files))


def _output(call: Invocation) -> Stream:
    program = call.program
    if program in ("echo", "printf"):
        words = [word for word in call.arguments if word not in ("-n", "-e", "-E", "--")]
        if program == "printf" and len(words) > 1:
            return Stream("\n".join(words[1:]), names=words[1:])
        return Stream(" ".join(words).replace("\\n", "\n"), names=words)
    if program == "cat":
        files = call.paths(Options(call.arguments).operands)
        if files:
            return Stream(files=files)
        return call.stdin
    if program in _FILTERS:
        return call.stdin
    if program == "jq":
        return _picked_by_jq(call)
    if program == "pwd":
        return Stream(names=[call.folder or "."])
    if program == "mktemp":
        return Stream(names=["$TMPDIR/temporary"])
    if program in ("realpath", "readlink"):
        return Stream(names=call.paths(Options(call.arguments).operands))
    if program in (*_GREPS, "ls"):
        from teamlore.hosts.shell import listings

        if program == "ls":
            return Stream(names=listings.ls(call))
        return Stream(names=listings.grep(call))
    return Stream()
