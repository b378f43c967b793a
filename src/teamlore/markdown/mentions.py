"""Finds words that may be paths or symbols. Whether they are is for the repository to say."""

import posixpath
import re
from collections.abc import Iterator

_URL = re.compile(r"\b[a-z][a-z0-9+]{1,15}://\S+")
# A run of the characters that paths have, unless it is part of a glob or a template.
_PATH = re.compile(r"(?<![\w.@+/\\~$}>*-])[\w.@+/\\-]++(?![*{<$])")
# Paths in backticks that the pattern above would cut or miss.
_QUOTED_PATH = re.compile(
    r"""(?x)
    ` (?=[^`]{1,300}`)
    ( [\w.-]+ / [\w.@+/()\[\] -]* [ (\[] [\w.@+/()\[\] -]* \.\w+  # app/[id]/my page.tsx
    | [A-Z]\w*file                                                # Makefile
    ) `
    """
)
# An extension, or a letter beside a slash. `1.2` and `3/4` have neither.
_LIKE_A_PATH = re.compile(r"\.[A-Za-z]|/[^\W\d]|/(?<=[^\W\d].)")
_SYMBOL = re.compile(
    r"""(?x)
    (?P<backtick> `? )
    (?P<name> (?<![\w/.-]) [A-Za-z_$][\w$]*+ (?: (?:\.|::|\#) [A-Za-z_$][\w$]*+ )*+ )
    (?P<after> \( | (?P=backtick) ) (?![/-])
    """
)
# camelCase, snake_case, or a qualified name.
_SPELLED_LIKE_CODE = re.compile(r"[a-z][A-Z]|\w_\w|\w\w(?:\.|::)\w\w")
_SHORTEST_SYMBOL = 4
_LONGEST_PATH = 300
# Both keep the work on a huge record linear.
_LONGEST_WORD = 2000
_MOST_PATHS = 2000


def paths(text: str, first_line: int = 1, folder: str = "") -> dict[str, int]:
    """Return each path, from the root, with the first line that names it.

    A path such as `../x` is read from `folder`.
    """
    line_by_path: dict[str, int] = {}
    for word, path in _words_and_their_paths(text)[:_MOST_PATHS]:
        if path.startswith("../"):
            path = posixpath.normpath(posixpath.join(folder, path))
        if not path.startswith("..") and path not in line_by_path:
            line_by_path[path] = first_line + text.count("\n", 0, _offset_of(word, text))
    return line_by_path


def _words_and_their_paths(text: str) -> list[tuple[str, str]]:
    pairs = []
    # Splitting is far quicker than a pattern, and few words have a slash or a dot inside.
    for word in dict.fromkeys(text.split()):
        may_hold_a_path = "/" in word or "\\" in word or "." in word[:-1]
        if may_hold_a_path and len(word) <= _LONGEST_WORD:
            pairs += [(word, path) for path in _paths_in(word)]
    pairs += [(f"`{path}`", path) for path in _QUOTED_PATH.findall(text)]
    return pairs


def _offset_of(word: str, text: str) -> int:
    """Return where the word itself first stands, and not a longer word that ends with it."""
    offset = text.find(word)
    if word.startswith("`"):
        return offset
    while offset > 0 and not text[offset - 1].isspace():
        offset = text.find(word, offset + 1)
    return offset


def _paths_in(word: str) -> Iterator[str]:
    without_urls = word
    if "://" in word:
        without_urls = _URL.sub(" ", word)
    for written in _PATH.findall(without_urls):
        # `@docs/x.md` is how an instruction file imports another.
        path = written.replace("\\", "/").lstrip("@").rstrip(".")
        if len(path) > _LONGEST_PATH or not _LIKE_A_PATH.search(path):
            continue
        # Only in a link does `/docs` start at the repository's root.
        if path.startswith("/") and f"]({written}" not in word:
            continue
        yield posixpath.normpath(path).lstrip("/")


def symbols(text: str) -> list[str]:
    """Return the names that are marked as code, are called, or are spelled as only code is."""
    names = []
    for backtick, name, after in _SYMBOL.findall(_URL.sub(" ", text)):
        if len(name) < _SHORTEST_SYMBOL:
            continue
        if backtick or after == "(" or _SPELLED_LIKE_CODE.search(name):
            names.append(name)
    return list(dict.fromkeys(names))
