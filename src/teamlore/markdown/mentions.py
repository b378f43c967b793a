"""Words in a text that may be paths or symbols. Whether they are is for the repository to say."""

import posixpath
import re

_URL = re.compile(r"\b[a-z][a-z0-9+]{1,15}://\S+")
_PATH = re.compile(r"(?<![\w.@+/\\~$}>*-])[\w.@+/\\-]++(?![*{<$])")
# Paths that the pattern above would cut: with spaces or brackets, or with no extension.
_QUOTED = re.compile(r"`([\w.-]+/[\w.@+/()\[\] -]*[ (\[][\w.@+/()\[\] -]*\.\w+|[A-Z]\w*file)`")
_SYMBOL = re.compile(r"(`?)((?<![\w/.-])[A-Za-z_$][\w$]*+(?:(?:\.|::|#)[A-Za-z_$][\w$]*+)*+)(\(|\1)(?![/-])")
_LIKE_A_PATH = re.compile(r"\.[A-Za-z]|/[^\W\d]|/(?<=[^\W\d].)|^[A-Z]\w*file$")
_LONGEST = 300


def paths(text: str, first_line: int = 1, folder: str = "") -> dict[str, int]:
    """Each path from the root, with the first line that names it. `../x` is read from `folder`."""
    found: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), first_line):
        if "/" not in line and "." not in line and "\\" not in line and "file`" not in line:
            continue
        dotted = " ".join([word for word in line.split() if "/" in word or "." in word[:-1] or "\\" in word])
        written = _PATH.findall(_URL.sub(" ", dotted) if "://" in dotted else dotted)
        for word in written + _QUOTED.findall(line) if "`" in line else written:
            if path := _from_root(word, folder, line):
                found.setdefault(path, number)
    return found


def _from_root(word: str, folder: str, line: str) -> str | None:
    # `@docs/x.md` is how an instruction file imports another.
    path = word.replace("\\", "/").lstrip("@").rstrip(".")
    if len(path) > _LONGEST or not _LIKE_A_PATH.search(path):
        return None
    if path.startswith("/") and f"]({word}" not in line:
        return None
    path = posixpath.normpath(posixpath.join(folder, path) if path.startswith("../") else path.lstrip("/"))
    return None if path.startswith("..") or path == "." else path


def symbols(text: str) -> list[str]:
    """Names that are marked as code, called, or spelled as only code is."""
    found = []
    for quote, name, after in _SYMBOL.findall(_URL.sub(" ", text)):
        if len(name) > 3 and (quote or after == "(" or re.search(r"[a-z][A-Z]|\w_\w|\w\w(?:\.|::)\w\w", name)):
            found.append(name)
    return list(dict.fromkeys(found))
