"""`find` and `fd`: which files reach which of their actions."""

import os
from fnmatch import fnmatchcase

from teamlore.hosts.shell import listings
from teamlore.hosts.shell.changes import Invocation, select
from teamlore.hosts.shell.options import MOST_DIGITS, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.hosts.shell.changes import Test

_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTS = ("-print", "-print0", "-printf")
_WRITES = ("-fprint", "-fprint0", "-fprintf", "-fls")
_NAMES = ("-name", "-iname")
_PATHS = ("-path", "-ipath", "-wholename")
# A record may be of any age or owner.
_MAY_HOLD = ("-mtime", "-mmin", "-ctime", "-cmin", "-atime", "-amin", "-newer", "-newermt", "-user")
# A record is not what these look for.
_DO_NOT_HOLD = ("-empty", "-executable", "-false", "-size", "-perm", "-lname", "-xtype", "-inum")
_VALUED = (
    *_NAMES,
    *_PATHS,
    *_MAY_HOLD,
    *_WRITES,
    "-regex",
    "-iregex",
    "-regextype",
    "-printf",
    "-type",
    "-xtype",
    "-maxdepth",
    "-mindepth",
    "-size",
    "-perm",
    "-lname",
    "-inum",
    "-group",
)
# Every file is tried against every term, for each action, so a longer one is not evaluated.
_MOST_TERMS = 200

# An operator or a test, and the words that belong to it.
Term = tuple[str, list[str]]


class Search:
    """`actions` has each command with the files that it gets. `outputs` are files of results."""

    def __init__(self) -> None:
        self.actions: list[tuple[list[str], list[str]]] = []
        self.printed: list[str] = []
        self.outputs: list[str] = []


def find(call: Invocation) -> Search:
    roots, terms = _parsed(call.arguments)
    search = Search()
    if len(terms) > _MOST_TERMS:
        return search
    if not any(name in (*_RUNS, *_PRINTS, *_WRITES, "-delete") for name, _ in terms):
        terms = [("(", []), *terms, (")", []), ("-print", [])]
    names = _names(terms)
    for index, (name, words) in enumerate(terms):
        if name in _WRITES:
            search.outputs += call.paths(words)
        if name not in (*_RUNS, *_PRINTS, "-delete"):
            continue
        files: list[str] = []
        for root in roots:
            files.append(select(call.folder, root, [_reaches(terms, index, root)], names))
        if name in _PRINTS:
            search.printed += files
        elif name in _RUNS:
            search.actions.append((words, files))
        elif not any(term in (("-type", ["d"]), ("-empty", [])) for term in terms):
            search.actions.append((["rm", "{}"], files))
    return search


def fd(call: Invocation) -> Search:
    arguments, words = _split_at_exec(call.arguments)
    options = Options(arguments, "-e --extension -t --type -E --exclude -d --max-depth")
    pattern = options.operand(0)
    names = [f"*.{ending}" for ending in options.values("-e --extension")]
    tests = [listings.outside(call.folder, options.values("-E --exclude"))]
    if options.has("-g --glob"):
        tests.append(listings.named([pattern]))
    else:
        tests.append(lambda printed, location: listings.finds(pattern, os.path.basename(location)))
    if names:
        tests.append(listings.named(names))
    search = Search()
    roots = options.operands[1:] or [""]
    search.printed = [select(call.folder, root, tests, names) for root in roots]
    if words:
        if not any("{" in word for word in words):
            words.append("{}")
        search.actions.append((words, search.printed))
    return search


def _split_at_exec(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Return fd's own arguments, and the command that it runs."""
    for index, word in enumerate(arguments):
        if word in ("-x", "--exec", "-X", "--exec-batch"):
            return arguments[:index], arguments[index + 1 :]
    return arguments, []


def _parsed(arguments: list[str]) -> tuple[list[str], list[Term]]:
    """Return the folders in which `find` starts, and its expression."""
    roots = []
    terms: list[Term] = []
    words = iter(arguments)
    for word in words:
        if not terms and word in ("-H", "-L", "-P", "-E"):
            continue
        if not terms and not word.startswith(("-", "(", "!")):
            roots.append(word)
        elif word in _RUNS:
            command = []
            while (part := next(words, ";")) not in (";", "+"):
                command.append(part)
            terms.append((word, command))
        elif word in _VALUED:
            terms.append((word, [next(words, "")]))
        else:
            terms.append((word, []))
    return roots or ["."], terms


def _names(terms: list[Term]) -> list[str]:
    """Return the patterns of which a file's name must match one, where that is plain."""
    if any(name in ("!", "-not", "-prune") for name, _ in terms):
        return []
    return [words[0] for name, words in terms if name in _NAMES]


def _reaches(terms: list[Term], action: int, root: str) -> "Test":
    """Return a test of whether `find` comes to this term for a file."""
    limits = {name: int(words[0]) for name, words in terms if _is_a_depth(name, words)}

    def test(printed: str, location: str) -> bool:
        below = [part for part in printed[len(root) :].split("/") if part]
        depth = len(below)
        if depth < limits.get("-mindepth", 0) or depth > limits.get("-maxdepth", depth):
            return False
        if action not in _reached(terms, printed, os.path.isdir(location)):
            return False
        folder = printed
        for _ in below:
            folder = folder.rpartition("/")[0]
            if any(
                terms[index][0] == "-prune" for index in _reached(terms, folder, is_folder=True)
            ):
                return False
        return True

    return test


def _is_a_depth(name: str, words: list[str]) -> bool:
    return (
        name in ("-mindepth", "-maxdepth") and words[0].isdecimal() and len(words[0]) <= MOST_DIGITS
    )


def _reached(terms: list[Term], path: str, is_folder: bool) -> list[int]:
    """Return the terms that `find` evaluates for a path, given that `-a` and `-o` stop early."""
    reached = []
    # The state outside each open bracket.
    outer: list[tuple[bool, bool, bool]] = []
    is_settled = False  # An earlier alternative held, or the whole bracket is skipped.
    holds = True  # Every term of this alternative has held so far.
    negates = False
    for index, (name, words) in enumerate(terms):
        if name in ("!", "-not"):
            negates = not negates
        elif name in ("-o", "-or"):
            is_settled = is_settled or holds
            holds = True
        elif name == "(":
            outer.append((is_settled, holds, negates))
            is_settled = is_settled or not holds
            holds = True
            negates = False
        elif name == ")" and outer:
            inside = is_settled or holds
            is_settled, holds, negates = outer.pop()
            holds = holds and inside != negates
            negates = False
        elif name not in ("-a", "-and"):
            if holds and not is_settled:
                reached.append(index)
                holds = _holds(name, words, path, is_folder, negates)
            negates = False
    return reached


def _holds(name: str, words: list[str], path: str, is_folder: bool, negates: bool) -> bool:
    if name in _MAY_HOLD:
        return True
    if name.startswith("-i") and words:
        path = path.lower()
        words = [words[0].lower()]
    if name in _NAMES:
        result = fnmatchcase(path.rpartition("/")[2], words[0])
    elif name in _PATHS:
        result = fnmatchcase(path, words[0])
    elif name in ("-regex", "-iregex"):
        result = listings.finds(f"^(?:{listings.from_basic(words[0])})$", path)
    elif name == "-type":
        kind = "d" if is_folder else "f"
        result = kind in words[0]
    else:
        result = name not in _DO_NOT_HOLD
    return result != negates
