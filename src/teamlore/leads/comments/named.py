"""Finds the files and symbols that a comment names, and the symbol that it stands in."""

import posixpath
import re

from teamlore.citations import kinds
from teamlore.citations.worktree import Worktree
from teamlore.leads.lead import Place

_MOST_NAMES = 6
# A symbol is looked for in this many files of the comment's folder, at most.
_MOST_NEIGHBOURS = 60

_ADDRESS = re.compile(r"\w+://\S+")
_FILE = re.compile(r"(?<![\w./-])[\w./-]*\w\.[A-Za-z]\w{0,9}\b|\b(?:Make|Docker|Gem|Rake)file\b")
# Only a word that cannot be plain English counts as a name.
_SYMBOL = re.compile(r"\b(?:\w*[A-Za-z\d]_\w+|\w*[a-z][A-Z]\w*|\w{4,}(?=\(\)))")
# This is what stands before a name where it is defined.
_DEFINING = re.compile(
    rb"\b(?:def|class|fn|func(?: \([^)]*\))?|function|type|struct|enum|const|define|interface)\Z"
)
_DEFINING_BYTES = 80
# As in `Node.js`.
_PRODUCT = re.compile(r"[A-Z]\w*\.js")


class Names:
    """Looks names up in one checkout."""

    def __init__(self, tree: Worktree, paths: list[str]) -> None:
        self._tree = tree
        self._by_name: dict[str, list[str]] = {}
        self._by_folder: dict[str, list[str]] = {}
        for path in paths:
            folder, name = posixpath.split(path)
            self._by_name.setdefault(name, []).append(path)
            self._by_folder.setdefault(folder, []).append(path)

    def owner(self, place: Place) -> str:
        """Return the name of the smallest symbol that a comment is in or above, if any."""
        if not kinds.has_grammar(place.path):
            return ""
        source = self._tree.source(place.path)
        if source is None:
            return ""
        owners = []
        for symbol in source.symbols:
            first, last = source.span_of(symbol)
            if place.first < first <= place.last:
                owners.append((0, first, symbol.short_name))
            elif first <= place.first <= last:
                owners.append((1, last - first, symbol.short_name))
        if not owners:
            return ""
        return min(owners)[2]

    def places(self, quote: str, here: Place) -> list[Place]:
        """Return the other places that a comment names. A name with two meanings has none."""
        words = _ADDRESS.sub("", quote)
        found = []
        for mention in list(dict.fromkeys(_FILE.findall(words)))[:_MOST_NAMES]:
            path = self._file(mention, here.path)
            if path and path != here.path:
                found.append(Place(path))
        named_files = [place.path for place in found]
        for name in list(dict.fromkeys(_SYMBOL.findall(words)))[:_MOST_NAMES]:
            place = self._symbol(name, here.path, named_files)
            if place and not _overlap(place, here):
                found = [other for other in found if other != Place(place.path)]
                found.append(place)
        return found

    def names_a_missing_file(self, quote: str, here: Place) -> bool:
        """Say whether a comment names a file of its own language that the checkout lacks."""
        suffix = posixpath.splitext(here.path)[1]
        for mention in _FILE.findall(_ADDRESS.sub("", quote)):
            name = posixpath.basename(mention)
            if suffix and name.endswith(suffix) and not _PRODUCT.fullmatch(name):
                if name not in self._by_name:
                    return True
        return False

    def _file(self, mention: str, here: str) -> str | None:
        paths = self._by_name.get(posixpath.basename(mention), [])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(here), mention))
        for path in (beside, mention):
            if path in paths:
                return path
        ending = [path for path in paths if path.endswith(f"/{mention}")]
        if len(ending) == 1:
            return ending[0]
        return None

    def _symbol(self, name: str, here: str, named_files: list[str]) -> Place | None:
        for path in (*named_files, here):
            places = self._definitions(name, path)
            if places:
                return _only(places)
        places = []
        for path in self._by_folder.get(posixpath.dirname(here), [])[:_MOST_NEIGHBOURS]:
            if path == here or not kinds.has_grammar(path):
                continue
            if _seems_to_define(self._tree.content(path) or b"", name):
                places += self._definitions(name, path)
        return _only(places)

    def _definitions(self, name: str, path: str) -> list[Place]:
        if not kinds.has_grammar(path):
            return []
        source = self._tree.source(path)
        if source is None:
            return []
        symbols = [symbol for symbol in source.symbols if symbol.bare_name == name]
        return [Place(path, *source.span_of(symbol)) for symbol in symbols]


def _seems_to_define(data: bytes, name: str) -> bool:
    """Say whether a file is worth parsing for this name."""
    for use in re.finditer(rf" {name}\b".encode(), data):
        if _DEFINING.search(data, max(0, use.start() - _DEFINING_BYTES), use.start()):
            return True
    return False


def _only(places: list[Place]) -> Place | None:
    if len(places) == 1:
        return places[0]
    return None


def _overlap(one: Place, other: Place) -> bool:
    return one.path == other.path and one.first <= other.last and other.first <= one.last
