"""Finds the words of a text that may be paths or identifiers. The repository says which are."""

import re
from itertools import pairwise

# A run of the characters that paths have, unless it is part of a glob, a template or an address.
# It has a dot, a slash, an underscore or a capital inside, or is like `Makefile`.
_RUN = re.compile(
    r"""(?x) (?<![\w.@+/\\~$}>%-]) (?<![^*\ ]\*)
    (?= [\w@+-][a-z0-9-]*+ (?: [A-Z_/\\] | \.\w | (?<=file) ) | \. )
    [\w.@+/\\-]++ (?! [{<$] | \*(?!\*) | (?<=/)\* )"""
)
_PLAIN_WORD = re.compile(r"[a-z][a-z0-9-]*[a-z0-9]")
_PUNCTUATION = ".,:;!?()\"'*"
# These stand for any name, whether or not a repository once had a file that was called so.
_PLACEHOLDERS = ("foo", "bar", "baz", "xxx", "example", "sample", "dummy", "my", "your")
_SHORTEST_IDENTIFIER = 5
_LONGEST_WORD = 300
# This keeps the work on a huge record small.
_MOST_WORDS = 5000


class Names:
    """What a text may name. A folder that was written with a slash at its end keeps that."""

    def __init__(self, text: str) -> None:
        self.paths: dict[str, None] = {}
        # Each identifier, with what stands before its dot, if it never stands alone.
        self.identifiers: dict[str, str] = {}
        # Splitting is far quicker than a pattern, and most words are plain.
        words = [word for word in dict.fromkeys(text.split()) if len(word) <= _LONGEST_WORD]
        words = [word for word in words if not (word.isalpha() and word.islower())]
        words = [word for word in words if "://" not in word][:_MOST_WORDS]
        for run in dict.fromkeys(_RUN.findall(" ".join(words))):
            self._add(run.rstrip("."))

    def _add(self, run: str) -> None:
        path = run.replace("\\", "/").lstrip("@").removeprefix("./")
        if path.startswith(("/", "..")):
            return
        if "/" in path or "." in path or (path.endswith("file") and path.istitle()):
            if not _is_placeholder(path):
                self.paths[path] = None
        if "/" in path:
            return
        owner = ""
        for part in path.split("."):
            if is_spelled_like_code(part) and self.identifiers.get(part) != "":
                self.identifiers[part] = owner
            owner = part


def plain_words(text: str) -> list[str]:
    """Return the words in lower case, which may be the names of technologies."""
    return list(dict.fromkeys(_PLAIN_WORD.findall(text.lower())))


def product_names(text: str) -> list[str]:
    """Return in lower case the words that are quoted, capitalised in mid-sentence, or "used".

    Many packages are called by an ordinary word, such as `request` or `moment`.
    """
    found = []
    for before, word in pairwise(text.split(" ")):
        is_marked = word.startswith("`") or (word[:1].isupper() and before[-1:].islower())
        if is_marked or before.lower() in ("use", "uses", "using"):
            found.append(word.partition("\n")[0].strip(f"`{_PUNCTUATION}").lower())
    return found


def is_spelled_like_code(word: str) -> bool:
    """Say whether a word is in snake_case or camelCase, or is a Verb-Noun. No prose is."""
    if len(word) < _SHORTEST_IDENTIFIER:
        return False
    if "_" in word.strip("_"):
        return True
    return not word.isupper() and word[1:] != word[1:].lower()


def _is_placeholder(path: str) -> bool:
    name = path.rstrip("/").rpartition("/")[2].lower()
    first_word = name.replace("_", ".").replace("-", ".").partition(".")[0]
    return first_word in _PLACEHOLDERS or "path/to/" in path
