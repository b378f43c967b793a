"""Which files git's own output is about, for a program that goes on to change them.

Where only git knows, it is asked when a guarded file is tested, and no earlier.
"""

import functools
import os

from teamlore.hosts.shell import listings
from teamlore.hosts.shell.changes import Invocation, Selection, Stream, joined, select
from teamlore.hosts.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.hosts.shell.changes import Test

_BY_STATE = "-o --others -d --deleted -m --modified"
_LS_FILES_FLAGS = f"{_BY_STATE} -c --cached -i --ignored --exclude-standard --directory"
# With one of these, a diff is of other files than its revisions and paths say.
_OTHER_DIFFS = "-S -G --no-index --merge-base"
# A plain `git diff` may rewrite the index. Without that, only `--numstat` skips unchanged files.
_LEAVE_THE_INDEX = ("-c", "diff.autoRefreshIndex=false")
_DIFF_FLAGS = ("--numstat", "-z", "--no-renames", "--no-relative", "--no-ext-diff", "--no-textconv")


def ls_files(call: Invocation) -> Stream:
    options = Options(call.arguments, "-x --exclude -X --exclude-from")
    tests = []
    if options.has(_BY_STATE):
        flags = [flag for flag in _LS_FILES_FLAGS.split() if options.has(flag)]
        flags += [f"--exclude={pattern}" for pattern in options.values("-x --exclude")]
        flags += [f"--exclude-from={file}" for file in options.values("-X --exclude-from")]
        question = ["ls-files", "-z", "--full-name", *flags, "--", *options.operands]
        tests.append(_listed_by_git(call.folder, question))
    return Stream(names=_selections(call.folder, options.operands, tests))


def grep(call: Invocation) -> Stream:
    options = Options(call.arguments, "-e")
    if not options.has("-l --files-with-matches --name-only"):
        return Stream()
    patterns = options.values("-e")
    pathspecs = options.operands
    if not patterns:
        patterns = pathspecs[:1]
        pathspecs = pathspecs[1:]
    tests = [listings.containing("grep", options, patterns)]
    return Stream(names=_selections(call.folder, pathspecs, tests))


def differing(call: Invocation) -> list[Selection]:
    """Return the files that a `git diff` or a `git show` is about."""
    options = Options(call.arguments, "--output --diff-filter -S -G")
    revisions, pathspecs = _revisions_and_paths(call.folder, options)
    # `REVISION:PATH` is a file's text.
    if options.has(_OTHER_DIFFS) or any(":" in revision for revision in revisions):
        return []
    flags = [f"--diff-filter={kinds}" for kinds in options.values("--diff-filter")]
    if call.program == "show":
        flags.append("--format=")
    elif options.has("--cached --staged"):
        flags.append("--cached")
    question = [*_LEAVE_THE_INDEX, call.program, *_DIFF_FLAGS, *flags, *revisions, "--", *pathspecs]
    return _selections(call.folder, pathspecs, [_listed_by_git(call.folder, question)])


def _revisions_and_paths(folder: str, options: Options) -> tuple[list[str], list[str]]:
    operands = options.operands
    if options.dashes_at is not None:
        return operands[: options.dashes_at], operands[options.dashes_at :]
    for index, word in enumerate(operands):
        if "*" in word or word.startswith(":") or os.path.lexists(joined(folder, word)):
            return operands[:index], operands[index:]
    return operands, []


def _listed_by_git(folder: str, question: list[str]) -> "Test":
    """Return a test that git names a file in its answer to these arguments."""

    @functools.cache
    def locations() -> set[str]:
        from teamlore.system import git
        from teamlore.system.project import Project

        if not os.path.isabs(folder) or not os.path.isdir(folder):
            return set()
        project = Project(folder)
        entries = git.fields(git.run(project, "-C", project.directory, *question))
        # `--numstat` puts two counts before each path.
        paths = [entry.split("\t")[-1] for entry in entries if not entry.startswith("0\t0\t")]
        return {os.path.normpath(project.at(path)) for path in paths}

    return lambda printed, location: location in locations()


def _selections(folder: str, pathspecs: list[str], wanted: "list[Test]") -> list[Selection]:
    excluded = []
    included = []
    for pathspec in pathspecs:
        if pathspec.startswith((":!", ":^", ":(exclude)")):
            excluded.append(pathspec[2:].removeprefix("exclude)"))
        else:
            included.append(pathspec)
    tests = [listings.outside(folder, excluded), _is_a_working_file]
    selections = []
    for pathspec in included or [""]:
        if "*" not in pathspec:
            selections.append(select(folder, pathspec, [*tests, *wanted]))
            continue
        # In a pathspec, `*` crosses folders.
        root = pathspec.partition("*")[0].rpartition("/")[0]
        names = [pathspec.rpartition("/")[2]]
        selections.append(select(folder, root, [*tests, listings.named(names), *wanted], names))
    return selections


def _is_a_working_file(printed: str, location: str) -> bool:
    return ".git" not in printed.split("/")
