"""Citations to offer for the files and symbols that a new text mentions."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from teamlore.citations import cite, kinds
from teamlore.citations.worktree import OutOfTime, Worktree
from teamlore.markdown import mentions
from teamlore.model.citation import Citation
from teamlore.system.project import Project

_SECONDS = 2.0
_MOST = 5
_MOST_NAMES = 20


def suggestions(
    project: Project, text: str, cited: Sequence[Citation], but: Sequence[str]
) -> list[str]:
    """Only what is unambiguous, and not in the folders `but`. A symbol takes the place of its file."""
    tree = Worktree(project, time.monotonic() + _SECONDS)
    paths = [
        path
        for mention in list(mentions.paths(text))[:_MOST_NAMES]
        if (path := tree.file_meant(mention))
    ]
    symbols: list[Citation] = []
    with contextlib.suppress(OutOfTime):
        for name in mentions.symbols(text)[:_MOST_NAMES]:
            code = (path for path in tree.files if kinds.kind_of(path)[0] == "grammar")
            found = list(_definitions(tree, name, iter(paths))) or list(
                _definitions(tree, name, code)
            )
            symbols += found * (len(found) == 1)
    covered = {citation.path for citation in (*symbols, *cited)}
    offered = [*symbols, *(Citation(path) for path in paths if path not in covered)]
    known = {str(citation) for citation in cited}
    fresh = [
        str(c)
        for c in offered
        if str(c) not in known and not c.path.startswith(tuple(f"{f}/" for f in but))
    ]
    return list(dict.fromkeys(fresh))[:_MOST]


def _definitions(tree: Worktree, name: str, paths: Iterator[str]) -> Iterator[Citation]:
    parts = [part.encode() for part in name.replace("::", ".").replace("#", ".").split(".")]
    for path in paths:
        data = tree.content(path)
        if data and all(part in data for part in parts) and (source := tree.source(path)):
            yield from (
                Citation(path, source.name_of(symbol)) for symbol in cite.matching(source, name)
            )
