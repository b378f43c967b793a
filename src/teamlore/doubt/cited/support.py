"""Finds what cited code rests on: the constants, imports and small helpers that it names.

Names are matched without type inference, so one that could mean several things is not followed.
"""

import functools
import posixpath
import re
from collections.abc import Callable

from teamlore.citations import kinds
from teamlore.citations.source import Source
from teamlore.citations.tokens import Symbol
from teamlore.citations.worktree import Worktree
from teamlore.doubt.cited import outline, pieces
from teamlore.doubt.cited.pieces import Key, Piece

# Returns those of the files that existed at some time, with their contents then.
Reader = Callable[[list[str]], dict[str, bytes]]

# A longer definition, of about fifty lines, does too much for the record to rest on all of it.
_MOST_TOKENS = 400
# A helper's helper is followed. Beyond that only constants are, as in `A = 2 * B`.
_HELPER_DEPTH = 2
_CONSTANT_DEPTH = 4
# These bound the work for one citation.
_MOST_PIECES = 60
_MOST_NEIGHBOURS = 80
_MOST_DEFINING_FILES = 3

# In these families of languages, code uses names from its own folder without an import.
_SHARED_FOLDERS = ("go", "java", "csharp", "ruby")
# In these, a method may call another of its class by its bare name.
_IMPLIED_SELF = ("java", "csharp", "ruby", "c")
# These files stand for their folder.
_FOLDER_FILES = ("__init__", "index", "mod", "lib")
_MEMBER_MARKS = (".", "::", "->", "?.", "&.")
_SELF = ("self", "this", "cls", "Self")
_NAME = re.compile(r"[^\W\d]\w*[?!]?")
_MODULE_IN_A_PATH = re.compile(r"\b\w+(?=::)")
_SEVERAL_WORDS = re.compile(r"[a-z](?:_[a-z]|[A-Z])")
# The lines that may define a name. Trying these first spares most files the parser.
_DEFINING_LINES = (
    # After a keyword, and perhaps a receiver: `func (s *Stack) Push`.
    rb"\b(?:def|func|fn|function|class|const|static|var|let|define)[ \t]+"
    rb"(?:\([^()\n]*\) *|self\.|mut )?(\w+)",
    # An assignment: `WAIT: int = 30`.
    rb"(?m)^[ \t]*(\w+)(?::? [\w.\[\]]+)?[ \t]*=[^=]",
    # After a type: `static final int WAIT = 30`, `void send(`.
    rb"(?m)^(?:[ \t]+(?=public|private|protected|internal|static|final|const))?"
    rb"(?:[\w<>\[\],:]+[ *&]+){1,6}(\w+) *[(=]",
)


class Support:
    """Follows names through one version of the code. `paths` are the files that it has used."""

    def __init__(self, tree: Worktree, read: Reader) -> None:
        self.paths: set[str] = set()
        self._tree = tree
        self._read = read
        self._definers: dict[str, dict[str, list[tuple[str, bytes]]]] = {}

    def gather(self, cited: Piece) -> dict[Key, Piece]:
        """Return the cited piece, and then what it rests on, the nearest first."""
        found = {cited.key: cited}
        self.paths.add(cited.source.path)
        users = [cited]
        for depth in range(1, _CONSTANT_DEPTH + 1):
            used = [piece for user in users for piece in self._used_by(user)]
            users = []
            for piece in used:
                if piece.key in found or len(found) >= _MOST_PIECES or _overlap(piece, cited):
                    continue
                if piece.role == "helper" and depth > _HELPER_DEPTH:
                    continue
                self.paths.add(piece.source.path)
                if len(piece.tokens) <= _MOST_TOKENS:
                    found[piece.key] = piece
                    users.append(piece)
        return found

    def _used_by(self, user: Piece) -> list[Piece]:
        self._tree.check_time()
        if user.source.syntax is None or user.role == "import":
            return []
        imports = outline.of(user.source).imports
        used = []
        for qualifier, name in _mentions(user):
            if not qualifier and name in imports:
                used.append(pieces.import_piece(user.source, imports[name], user.key))
            piece = self._definition(user, qualifier, name)
            if piece:
                used.append(piece)
        return used

    def _definition(self, user: Piece, qualifier: str, name: str) -> Piece | None:
        """Return the one thing that a name can mean, in the user's own file or in a neighbour."""
        source = user.source
        imports = outline.of(source).imports
        if qualifier not in imports:
            symbols = _meant(source, user, qualifier, name)
            if len(symbols) == 1:
                return pieces.symbol_piece(source, symbols[0], user.key)
            if symbols:
                return None
        return self._definition_elsewhere(user, qualifier, name)

    def _definition_elsewhere(self, user: Piece, qualifier: str, name: str) -> Piece | None:
        source = user.source
        imports = outline.of(source).imports
        family = kinds.family(source.path)
        # The words of which one names the module, if the qualifier stands for a module.
        module = set()
        if qualifier in imports:
            module = _module_words(source, qualifier)
        elif qualifier and family == "rust":
            module = {_plain(qualifier)}
        elif not qualifier and name in imports:
            name = imports[name].original
        elif family not in (*_SHARED_FOLDERS, "c"):
            return None

        files = self._files_defining(source).get(name, [])
        if module:
            files = [(path, data) for path, data in files if _module_name(path) in module]
        if len(files) > _MOST_DEFINING_FILES:
            return None
        found = []
        for path, data in files:
            self._tree.check_time()
            other = self._tree.parse(path, data)
            symbols = _meant(other, user, qualifier, name)
            if not symbols and module:
                symbols = _meant(other, user, "", name)
            found += [pieces.symbol_piece(other, symbol, user.key) for symbol in symbols]
        if len(found) == 1:
            return found[0]
        return None

    def _files_defining(self, source: Source) -> dict[str, list[tuple[str, bytes]]]:
        """Return, by name, the neighbours of a file that seem to define it."""
        if source.path not in self._definers:
            definers: dict[str, list[tuple[str, bytes]]] = {}
            for path, data in self._read(_neighbours(self._tree, source)).items():
                for name in _names_defined_in(data):
                    definers.setdefault(name.decode(), []).append((path, data))
            self._definers[source.path] = definers
        return self._definers[source.path]


@functools.lru_cache(maxsize=4 * _MOST_NEIGHBOURS)
def _names_defined_in(data: bytes) -> frozenset[bytes]:
    return frozenset(name for pattern in _DEFINING_LINES for name in re.findall(pattern, data))


def _mentions(piece: Piece) -> list[tuple[str, str]]:
    """Return each name in a piece, after what stands before its dot, or after an empty string."""
    texts = ["", "", *piece.texts, ""]
    mentions = []
    assigned = set()
    for index, text in enumerate(texts):
        if not _NAME.fullmatch(text):
            continue
        if texts[index - 1] in _MEMBER_MARKS:
            mentions.append((texts[index - 2], text))
        elif texts[index + 1] not in ("=", ":="):
            mentions.append(("", text))
        elif texts[index - 1] not in ("(", ","):
            # A local variable hides whatever else has its name. A keyword argument does not.
            assigned.add(("", text))
    return [mention for mention in dict.fromkeys(mentions) if mention not in assigned]


def _meant(source: Source, user: Piece, qualifier: str, name: str) -> list[Symbol]:
    """Return the symbols of a file that a mention may mean."""
    symbols = []
    for symbol in source.symbols:
        if symbol.bare_name == name and not symbol.is_declaration:
            symbols.append(symbol)
    if not symbols:
        return []
    family = kinds.family(source.path)
    own_class = user.name.rpartition(".")[0]
    if not qualifier:
        owners = [""]
        if family in _IMPLIED_SELF:
            owners = [own_class, own_class.rpartition(".")[0], ""]
    elif qualifier in _SELF or (family == "go" and qualifier == _receiver(user)):
        owners = [own_class]
    else:
        owners = [qualifier]
    for owner in owners:
        owned = [symbol for symbol in symbols if symbol.short_name.rpartition(".")[0] == owner]
        if owned:
            return owned
    if source is not user.source:
        return []
    # Cited lines have no known class, and a class inherits from others.
    if qualifier in _SELF or (not qualifier and family in _IMPLIED_SELF):
        return symbols
    # A name of several words is unlikely to be a library's too.
    if qualifier and _SEVERAL_WORDS.search(name):
        return [symbol for symbol in symbols if "." in symbol.short_name]
    return []


def _receiver(method: Piece) -> str:
    """Return the `s` of Go's `func (s *Stack) Push()`."""
    if method.texts[:2] == ["func", "("]:
        return "".join(method.texts[2:3])
    return ""


def _neighbours(tree: Worktree, source: Source) -> list[str]:
    """Return the files whose names this one can use, the nearest first."""
    folder = posixpath.dirname(source.path)
    shares_folder = kinds.family(source.path) in _SHARED_FOLDERS
    imported = {_plain(word) for word in outline.of(source).imported_words}
    imported |= {_plain(name) for name in _MODULE_IN_A_PATH.findall(source.text)}
    paths = []
    for path in tree.family_of(source.path):
        if path == source.path or path.endswith("_test.go"):
            continue
        if _module_name(path) in imported or (shares_folder and posixpath.dirname(path) == folder):
            paths.append(path)
    paths.sort(key=lambda path: -len(posixpath.commonprefix([path, source.path])))
    return paths[:_MOST_NEIGHBOURS]


def _module_words(source: Source, name: str) -> set[str]:
    """Return the words of the import that binds a name."""
    statement = pieces.import_piece(source, outline.of(source).imports[name], None)
    return {_plain(word) for word in re.findall(r"[\w-]+", " ".join(statement.texts))}


def _module_name(path: str) -> str:
    """Return the word by which an import names this file."""
    folder, name = posixpath.split(path)
    name = name.partition(".")[0]
    if name in _FOLDER_FILES or path.endswith(".go"):
        name = posixpath.basename(folder)
    return _plain(name)


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


def _overlap(piece: Piece, cited: Piece) -> bool:
    """Say whether a piece is part of the cited code, or holds it, or is empty."""
    if not piece.tokens or not cited.tokens:
        return True
    if piece.source is not cited.source:
        return False
    first, last = piece.tokens[0], piece.tokens[-1]
    return first.start < cited.tokens[-1].end and cited.tokens[0].start < last.end
