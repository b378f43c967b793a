"""What each cmdlet does, in terms of the POSIX program that does the same."""

import os
from fnmatch import fnmatchcase

from teamlore.hosts.shell.changes import Invocation, Selection, Stream, is_a_pattern, select
from teamlore.hosts.shell.syntax import COMMA
from teamlore.hosts.shell.windows import parameters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.hosts.shell.changes import Test

Given = dict[str, list[str]]

_WRITERS = ("set-content", "add-content", "clear-content", "out-file", "tee-object", "export-csv")
_FOLDER_CHANGERS = {"set-location": "cd", "push-location": "pushd", "pop-location": "popd"}
# With no path of their own, these take the files that are piped in.
_TAKE_PIPED_FILES = ("remove-item", "move-item", "copy-item", "rename-item", "clear-content")
# `Env:\NAME` and the like are no files.
_OTHER_DRIVES = ("env:", "variable:", "alias:", "function:", "hkcu:", "hklm:", "cert:")
# Each file is tried against every pattern, so there are no more than in any honest command.
_MOST_PATTERNS = 20
# A long list through a long pipeline would take quadratic time.
_MOST_FILTERED = 100


def as_posix(name: str, call: Invocation) -> Invocation | Stream:
    """Return the program that has the cmdlet's effects, or the output of one that has none."""
    words = [word for word in call.arguments if word != COMMA]
    given = parameters.bound(name, call.arguments)
    if "::" in name:
        command = _of_method(name, _slashed(words))
    elif "whatif" in given:
        return Stream()
    else:
        command = _of_cmdlet(name, given, call)
    if not command:
        return _output(name, given, words, call)
    return Invocation(command[0], command[1:], call.folder, call.stdin)


def _of_cmdlet(name: str, given: Given, call: Invocation) -> list[str]:
    paths = _paths(given, "path")
    if "path" not in given and name in _TAKE_PIPED_FILES:
        paths = _slashed(list(call.stdin.names))
    if name in _TAKE_PIPED_FILES and given.keys() & {"filter", "include", "exclude"}:
        paths = [_selected(call.folder, path, given, tests=[]) for path in paths]
    if name in _WRITERS:
        return ["tee", "--", *paths]
    if name in ("invoke-webrequest", "invoke-restmethod"):
        return ["touch", "--", *_paths(given, "outfile")]
    if name == "new-item":
        return _new_item(given, paths)
    if name == "remove-item":
        # `-rf` is a POSIX habit, which works where the shell was only taken for PowerShell.
        if given.keys() & {"recurse", "rf", "fr"}:
            return ["rm", "-rf", "--", *paths]
        return ["rm", "--", *paths]
    if name in ("move-item", "copy-item"):
        return _transfer(name, given, paths)
    if name == "rename-item" and paths:
        new_name = "".join(_paths(given, "newname")[:1])
        return ["mv", "--", *paths, os.path.join(os.path.dirname(paths[0]), new_name)]
    if name == "expand-archive" and paths:
        folders = _paths(given, "destinationpath")
        folders.append(os.path.splitext(os.path.basename(paths[0]))[0])
        return ["unzip", paths[0], "-d", folders[0]]
    if name == "get-content":
        if given.keys() & {"totalcount", "tail"}:
            return ["head", *paths]
        return ["cat", *paths]
    if name == "select-string":
        return ["grep", "--", "".join(given.get("pattern", [])[:1]), *paths]
    if name in _FOLDER_CHANGERS:
        return [_FOLDER_CHANGERS[name], *paths]
    if name == "get-location":
        return ["pwd"]
    if name == "invoke-expression":
        return ["eval", *given.get("command", [call.stdin.text])]
    if name == "start-process":
        # It joins its arguments into one line, which the program splits again.
        arguments = " ".join(given.get("argumentlist", [])).split()
        folder = "".join(_paths(given, "workingdirectory")[:1])
        return ["env", f"--chdir={folder}", *paths, *arguments]
    return []


def _new_item(given: Given, paths: list[str]) -> list[str]:
    kind = "".join(given.get("itemtype", [])).lower()
    if kind and "directory".startswith(kind):
        return ["mkdir", *paths]
    if names := _paths(given, "name"):
        paths = [os.path.join(folder, names[0]) for folder in paths or [""]]
    return ["touch", "--", *paths]


def _transfer(name: str, given: Given, sources: list[str]) -> list[str]:
    destination = _paths(given, "destination")[:1] or ["."]
    if name == "move-item":
        return ["mv", "--", *sources, *destination]
    if "recurse" in given:
        return ["cp", "-r", "--", *sources, *destination]
    return ["cp", "--", *sources, *destination]


def _of_method(name: str, arguments: list[str]) -> list[str]:
    """Return the program for a method of .NET's `File` or `Directory`."""
    method = name.partition("::")[2]
    if method == "delete":
        return ["rm", "-r", "--", *arguments[:1]]
    if method in ("move", "replace"):
        return ["mv", "--", *arguments[:2]]
    if method == "copy":
        return ["cp", "--", *arguments[:2]]
    if name.startswith(("file::write", "file::append", "file::create", "file::openwrite")):
        return ["touch", "--", *arguments[:1]]
    if method.startswith("read"):
        return ["cat", *arguments[:1]]
    return []


def _output(name: str, given: Given, words: list[str], call: Invocation) -> Stream:
    if name == "write-output":
        # Of several words, some may be operators, whose result is not known.
        if len(words) == 1 and not words[0].startswith("$"):
            return Stream(words[0], names=words)
        return Stream(names=words)
    if name == "get-childitem":
        roots = _paths(given, "path") if "path" in given else ["."]
        return Stream(names=[_children(call.folder, root, given) for root in roots])
    if name in ("get-item", "resolve-path"):
        return Stream(names=call.paths(_paths(given, "path")))
    if name == "get-command":
        return Stream(names=given.get("name", []))
    if name == "join-path":
        return Stream(names=["/".join([*_paths(given, "path"), *_paths(given, "childpath")])])
    if name == "where-object":
        return Stream(names=[_filtered(file) for file in call.stdin.names[:_MOST_FILTERED]])
    if name == "foreach-object" and [word.lower() for word in words] != ["fullname"]:
        return Stream(names=words)
    if name in ("foreach-object", "select-object", "sort-object"):
        return call.stdin
    return Stream()


def _filtered(file: str) -> str:
    """The condition is not worked out, so a listing counts only if its root is guarded itself."""
    if isinstance(file, Selection):
        return select("", file, [lambda printed, location: False])
    return file


def _children(folder: str, root: str, given: Given) -> Selection:
    """Return what `Get-ChildItem` lists under one root."""
    recurses = "recurse" in given or "depth" in given
    parent, _, leaf = root.rpartition("/")
    if recurses and is_a_pattern(leaf):
        # It then looks for that name at every depth.
        given = {"filter": [leaf]} | given
        root = parent or "."

    def is_listed(printed: str, location: str) -> bool:
        below = printed[len(root) :].strip("/")
        if not below:
            return is_a_pattern(root) or os.path.isfile(location)
        return recurses or ("/" not in below and not is_a_pattern(root))

    tests: list[Test] = [is_listed]
    if "file" in given:
        tests.append(lambda printed, location: os.path.isfile(location))
    if "directory" in given:
        tests.append(lambda printed, location: os.path.isdir(location))
    return _selected(folder, root, given, tests)


def _selected(folder: str, root: str, given: Given, tests: "list[Test]") -> Selection:
    """Return the files under a root that `-Filter`, `-Include` and `-Exclude` leave."""
    wanted = (given.get("include") or given.get("filter") or [])[:_MOST_PATTERNS]
    unwanted = given.get("exclude", [])[:_MOST_PATTERNS]

    def has_a_wanted_name(printed: str, location: str) -> bool:
        name = os.path.basename(location).lower()
        if any(fnmatchcase(name, pattern.lower()) for pattern in unwanted):
            return False
        return not wanted or any(fnmatchcase(name, pattern.lower()) for pattern in wanted)

    return select(folder, root, [*tests, has_a_wanted_name], wanted)


def _paths(given: Given, name: str) -> list[str]:
    paths = _slashed(given.get(name, []))
    return [path for path in paths if not path.lower().startswith(_OTHER_DRIVES)]


def _slashed(words: list[str]) -> list[str]:
    return [word if isinstance(word, Selection) else word.replace("\\", "/") for word in words]
