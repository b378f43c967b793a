"""The effects of a command. Some are plain paths, and others depend on what is on the disk."""

import os
import re

from teamlore.hosts.contract import native_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    # Takes a path as the listing would print it, and its location.
    Test = Callable[[str, str], bool]

# No file has a longer path, and the work on one grows with the square of its length.
PATH_CHARACTERS = 4096
# Each `| grep` adds a test. A longer pipeline than any honest one adds no more.
_MOST_TESTS = 20


class Selection(str):
    """The files under a root that pass some tests, as `find` or `grep -rl` would list them.

    It travels through pipes and variables as one word, which is the root.
    `typed` is how the listing spells the root. `names` are patterns for the files' own names.
    """

    typed: str
    tests: "Sequence[Test]"
    names: "Sequence[str]"


def select(
    folder: str,
    typed: str,
    tests: "Sequence[Test]" = (),
    names: "Sequence[str]" = (),
) -> Selection:
    """Return the files under a typed root. A root that is a selection itself keeps its tests."""
    selection = Selection(joined(folder, typed or "."))
    if isinstance(typed, Selection):
        tests = [*typed.tests, *tests][:_MOST_TESTS]
        names = typed.names or names
        typed = typed.typed
    selection.typed = typed
    selection.tests = tests
    selection.names = names
    return selection


class Sweep:
    """A change to selected files. With `takes_folders`, a selected folder goes with its content."""

    def __init__(self, selection: Selection, takes_folders: bool) -> None:
        self.selection = selection
        self.takes_folders = takes_folders


class Copy:
    """A folder that is copied onto another. With `deletes`, what the source lacks is removed."""

    def __init__(
        self,
        source: str,
        destination: str,
        deletes: bool = False,
        excluded: "Sequence[str]" = (),
    ) -> None:
        self.source = source
        self.destination = destination
        self.deletes = deletes
        self.excluded = excluded


class Unpacking:
    """A `patch` or an `archive` that is applied in a folder. It is in `files`, or given as `text`.

    `strip` folders are cut from the front of each path in it. Only the paths that one of
    `included` covers count, if there are any, and none that one of `excluded` does.
    `differing` has the files of a patch that git prints on the spot.
    """

    def __init__(self, kind: str, folder: str, files: "Sequence[str]", strip: int) -> None:
        self.kind = kind
        self.folder = folder
        self.files = files
        self.strip = strip
        self.text = ""
        self.differing: Sequence[Selection] = ()
        self.included: Sequence[str] = ()
        self.excluded: Sequence[str] = ()


class GitChange:
    """Files that git would `restore`, `check-out`, `remove` or `clean`, as `action` says.

    `source` is the revision that they come from, if it is not the index. With `may_be_a_path`,
    only git can tell whether that word is a revision. `flags` make `git ls-files` list what
    a clean would take. To `drop` the commits after `source`, or to `revert` it, changes files too.
    """

    def __init__(self, action: str, folder: str, pathspecs: "Sequence[str]", source: str) -> None:
        self.action = action
        self.folder = folder
        self.pathspecs = pathspecs
        self.source = source
        self.may_be_a_path = False
        self.flags: Sequence[str] = ()


class Stream:
    """What is known of a command's input or output: its text, its files, or the paths it lists.

    `differing` has the files that it changes, if it is a patch from git.
    `records` has the files that it describes, if it is teamlore's JSON.
    """

    def __init__(
        self,
        text: str = "",
        files: "Sequence[str]" = (),
        names: "Sequence[str]" = (),
    ) -> None:
        self.text = text
        self.files = files
        self.names = names
        self.differing: Sequence[Selection] = ()
        self.records: Sequence[Selection] = ()


class Invocation:
    """One program with its arguments, the folder that it runs in, and its input."""

    def __init__(self, program: str, arguments: list[str], folder: str, stdin: Stream) -> None:
        self.program = program
        self.arguments = arguments
        self.folder = folder
        self.stdin = stdin
        # It runs in a project's environment, as behind `uv run` or `bundle exec`.
        self.is_behind_a_runner = False

    def paths(self, words: "Iterable[str]") -> list[str]:
        return [joined(self.folder, word) for word in words if word not in ("", "-")]


class Effects:
    """Paths are as written, joined to any `cd` before them.

    `indirect` holds the changes whose files are not named. `calls` holds the arguments of each
    teamlore command. `only_quotes` is set where all the output is text from files or history,
    not something that just happened. `moves_branches` is set once git has committed, switched
    or the like, after which the history on the disk is not the one that later commands meet.
    `known_edits` has a path and the steps of `hosts.edits`, for each write whose result is plain.
    `programs` has all that is run, wrappers too. In `git_calls`, the subcommand is the program.
    """

    def __init__(self) -> None:
        self.reads: list[str] = []
        self.whole_reads: list[str] = []
        self.writes: list[str] = []
        self.known_edits: list[tuple[str, list[list[str]]]] = []
        self.indirect: list[Sweep | Copy | Unpacking | GitChange] = []
        self.calls: list[list[str]] = []
        self.programs: list[Invocation] = []
        self.git_calls: list[Invocation] = []
        self.sets_teamlore_variable = False
        self.only_quotes = True
        self.moves_branches = False

    def write(self, paths: "Iterable[str]", takes_folders: bool = False) -> None:
        """Note that these are changed. With `takes_folders`, so is all that is inside them."""
        for path in paths:
            if isinstance(path, Selection):
                self.writes += [f"{path}/{name}" for name in path.names] or [str(path)]
                self.indirect.append(Sweep(path, takes_folders))
                continue
            self.writes.append(path)
            if takes_folders:
                self.indirect.append(Sweep(select("", path), takes_folders))
            elif is_a_pattern(path):
                self.indirect.append(Sweep(select("", path, [_is_the_root(path)]), False))

    def note_patch(self, folder: str, patch: str) -> None:
        """Note what a patch in Codex's format does to each file."""
        from teamlore.hosts import edits

        for path, steps in edits.of_patch(patch).items():
            if steps and steps[0][0] == "copy":
                steps[0][1] = joined(folder, steps[0][1])
            self.known_edits.append((joined(folder, path), steps))

    def steps_of(self, location: str) -> list[list[str]]:
        """Return what is done to a file, or no steps unless each of its writes is understood."""
        steps = []
        understood_writes = 0
        for path, steps_of_one_write in self.known_edits:
            if "\0" in path or os.path.realpath(path) != location:
                continue
            if not steps_of_one_write:
                return []
            steps += steps_of_one_write
            understood_writes += 1
        if understood_writes < self.writes.count(location):
            return []
        return steps


def _is_the_root(pattern: str) -> "Test":
    return lambda printed, location: printed == pattern


def is_a_pattern(path: str) -> bool:
    return "*" in path or "?" in path or "[" in path


def joined(folder: str, path: str) -> str:
    """Return a path as seen from a folder. One under an unknown variable stays as it is."""
    if isinstance(path, Selection) or (path.startswith("$") and "/" in path):
        return path
    return os.path.join(folder, native_path(os.path.expanduser(path)))


def patched(text: str) -> list[str]:
    """Return the files that a patch in Codex's format changes."""
    heading = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"
    return [path.strip() for path in re.findall(heading, text)]
