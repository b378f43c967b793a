"""Finds the files of today that a remark names."""

import re

from teamlore.citations.worktree import Worktree
from teamlore.leads.lead import Place

_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]*(?:\.[A-Za-z]\w*|/[\w-]+|[a-z]file)\b")


def places(tree: Worktree, text: str) -> tuple[Place, ...]:
    paths = [tree.file_meant(name.removeprefix("./")) for name in _FILE_NAME.findall(text)]
    return tuple(Place(path) for path in dict.fromkeys(paths) if path)
