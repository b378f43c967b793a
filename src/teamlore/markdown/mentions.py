"""Words in a text that may be paths or symbols. Whether they are is for the repository to say."""

import posixpath
import re
from collections.abc import Iterator

_URL = re.compile(r"\b[a-z][a-z0-9+]{1,15}://\S+")
_PATH = re.compile(r"(?<![\w.@+/\\~$}>*-])[\w.@+/\\-]++(?![*{<$])")
# Paths that the pattern above would cut: with spaces or brackets, or with no extension.
_QUOTED = re.compile(
    r"`(?=[^`]{1,300}`)([\w.-]+/[\w.@+/()\[\] -]*[ (\[][\w.@+/()\[\] -]*\.\w+|[A-Z]\w*file)`"
)
_SYMBOL = re.compile(
    r"(`?)((?<![\w/.-])[A-Za-z_$][\w$]*+(?:(?:\.|::|#)[A-Za-z_$][\w$]*+)*+)(\(|\1)(?![/-])"
)
_LIKE_A_PATH = re.compile(r"\.[A-Za-z]|/[^\W\d]|/(?<=[^\W\d].)")
_LONGEST = 300
# Both keep the work on a huge record linear.
_LONGEST_WORD = 2000
_MOST = 2000


def paths(text: str, first_line: int = 1, folder: str = "") -> dict[str, int]:
    """Each path from the root, with the first line that names it. `../x` is read from `folder`."""
    # Splitting is far quicker than a pattern, and few words have a slash or a dot inside.
    words = [
        word
        for word in dict.fromkeys(text.split())
        if "/" in word or "\\" in word or "." in word[:-1]
    ]
    places = [
        (word, path) for word in words if len(word) <= _LONGEST_WORD for path in _paths_in(word)
    ]
    places += [(f"`{path}`", path) for path in _QUOTED.findall(text)]
    found: dict[str, int] = {}
    for word, path in places[:_MOST]:
        if path.startswith("../"):
            path = posixpath.normpath(posixpath.join(folder, path))
        if not path.startswith("..") and path not in found:
            found[path] = first_line + text.count("\n", 0, _offset(text, word))
    return found


def _offset(text: str, word: str) -> int:
    """Of the word itself, not of a longer one that ends with it."""
    at = text.find(word)
    while at > 0 and word[0] != "`" and not text[at - 1].isspace():
        at = text.find(word, at + 1)
    return at


def _paths_in(word: str) -> Iterator[str]:
    for written in _PATH.findall(_URL.sub(" ", word) if "://" in word else word):
        # `@docs/x.md` is how an instruction file imports another, and in a link `/docs` is from the root.
        path = written.replace("\\", "/").lstrip("@").rstrip(".")
        if (
            len(path) <= _LONGEST
            and _LIKE_A_PATH.search(path)
            and (path[0] != "/" or f"]({written}" in word)
        ):
            yield posixpath.normpath(path).lstrip("/")


def symbols(text: str) -> list[str]:
    """Names that are marked as code, called, or spelled as only code is."""
    found = []
    for quote, name, after in _SYMBOL.findall(_URL.sub(" ", text)):
        if len(name) > 3 and (
            quote or after == "(" or re.search(r"[a-z][A-Z]|\w_\w|\w\w(?:\.|::)\w\w", name)
        ):
            found.append(name)
    return list(dict.fromkeys(found))
