"""Citations to offer for the files and symbols that a new text mentions."""

import contextlib
import time
from collections.abc import Iterable, Sequence

from teamlore.citations import kinds, names
from teamlore.citations.worktree import OutOfTime, Worktree
from teamlore.markdown import mentions
from teamlore.model.citation import Citation
from teamlore.system.project import Project

# These bound how long a proposal waits for its suggestions, and how many it gets.
_SECONDS = 2.0
_MOST_MENTIONS = 20
_MOST_SUGGESTIONS = 5


def suggestions(
    project: Project, text: str, cited: Sequence[Citation], excluded_folders: Sequence[str]
) -> list[str]:
    """Return a citation for each unambiguous mention that is not cited yet.

    A symbol takes the place of its file.
    """
    tree = Worktree(project, deadline=time.monotonic() + _SECONDS)
    paths = _mentioned_files(tree, text)
    symbols = _mentioned_symbols(tree, text, paths)
    covered_paths = {citation.path for citation in [*symbols, *cited]}
    whole_files = [Citation(path) for path in paths if path not in covered_paths]

    already_cited = {str(citation) for citation in cited}
    excluded_prefixes = tuple(f"{folder}/" for folder in excluded_folders)
    offered: list[str] = []
    for citation in symbols + whole_files:
        target = str(citation)
        is_new = target not in already_cited and target not in offered
        if is_new and not citation.path.startswith(excluded_prefixes):
            offered.append(target)
    return offered[:_MOST_SUGGESTIONS]


def _mentioned_files(tree: Worktree, text: str) -> list[str]:
    paths = []
    for mention in list(mentions.paths(text))[:_MOST_MENTIONS]:
        path = tree.file_meant(mention)
        if path:
            paths.append(path)
    return paths


def _mentioned_symbols(tree: Worktree, text: str, mentioned_files: list[str]) -> list[Citation]:
    """Return each symbol that has one definition in the mentioned files, or else in all files."""
    symbols = []
    with contextlib.suppress(OutOfTime):
        for name in mentions.symbols(text)[:_MOST_MENTIONS]:
            definitions = _find_definitions(tree, name, mentioned_files)
            if not definitions:
                code_files = (path for path in tree.files if kinds.has_grammar(path))
                definitions = _find_definitions(tree, name, code_files)
            if len(definitions) == 1:
                symbols.append(definitions[0])
    return symbols


def _find_definitions(tree: Worktree, name: str, paths: Iterable[str]) -> list[Citation]:
    dotted_name = name.replace("::", ".").replace("#", ".")
    parts = dotted_name.encode().split(b".")
    definitions = []
    for path in paths:
        # A test on bytes spares most files the parser.
        data = tree.content(path)
        if not data or not all(part in data for part in parts):
            continue
        source = tree.source(path)
        if source is None:
            continue
        for symbol in names.matching(source, name):
            definitions.append(Citation(path, source.name_of(symbol)))
    return definitions
