"""Finds a file of today's code or settings that still has a name."""

import re
import string

from teamlore.citations import kinds
from teamlore.citations.worktree import Worktree
from teamlore.doubt.uncited.fates import DEPENDENCY_MARK

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode() + bytes(range(128, 256))
_SPACE_FOR_THE_REST = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
# Logs, recordings and lock files keep a name long after the code has dropped it.
_DATA_ENDINGS = (".jsonl", ".log", ".csv", ".snap", ".lock", ".sum", "-lock.json", "-lock.yaml")
# JSON deeper in the tree than this is usually data, and not settings.
_DEEPEST_SETTINGS = 1
# Indexing every word costs about as much as this many searches.
_SEARCHES_BEFORE_INDEXING = 10


class Usage:
    """Searches one operation's working tree. Each method may raise `OutOfTime`."""

    def __init__(self, tree: Worktree) -> None:
        self._tree = tree
        self._code = [path for path in tree.files if _is_code(path)]
        self._touched: dict[int, list[str]] = {}
        self._searches = 0
        self._file_by_word: dict[bytes, str] | None = None
        # In a sparse checkout, a file that cannot be read may have any name.
        self.sees_all = tree.load_sparse_files(self._code)

    def file_with(self, name: str, since_ns: int = 0) -> str:
        """Return a file that has the name, or "". Files older than `since_ns` are known not to."""
        if since_ns:
            return self._first_with(name, self._touched_since(since_ns))
        self._searches += 1
        if self._searches > _SEARCHES_BEFORE_INDEXING and name.isidentifier():
            return self._index().get(name.encode(), "")
        return self._first_with(name, self._code)

    def _first_with(self, name: str, paths: list[str]) -> str:
        for path in paths:
            if has_name(self._tree.content(path) or b"", name):
                return path
        return ""

    def _touched_since(self, time_ns: int) -> list[str]:
        if time_ns not in self._touched:
            was_touched = self._tree.was_touched_since
            self._touched[time_ns] = [path for path in self._code if was_touched(path, time_ns)]
        return self._touched[time_ns]

    def _index(self) -> dict[bytes, str]:
        if self._file_by_word is None:
            file_by_word = {}
            for path in self._code:
                words = (self._tree.content(path) or b"").translate(_SPACE_FOR_THE_REST).split()
                file_by_word.update(dict.fromkeys(words, path))
            self._file_by_word = file_by_word
        return self._file_by_word


def has_name(content: bytes, name: str) -> bool:
    """Say whether an identifier stands there as a whole word, or a dependency in any spelling."""
    if name.startswith(DEPENDENCY_MARK):
        return name.removeprefix(DEPENDENCY_MARK).encode() in content.lower()
    word = name.encode()
    return word in content and bool(re.search(rb"(?<!\w)%s(?!\w)" % re.escape(word), content))


def _is_code(path: str) -> bool:
    if path.endswith(".json") and not path.endswith("/package.json"):
        if path.count("/") > _DEEPEST_SETTINGS:
            return False
    return kinds.kind_of(path).method != "prose" and not path.endswith(_DATA_ENDINGS)
