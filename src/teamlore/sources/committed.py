"""Says whether a source's words are in git already. Any others are private."""

import re
from collections.abc import Iterable, Sequence

from teamlore.layouts import gap_lists
from teamlore.model.gap import Gap
from teamlore.system import git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely


def has_path(project: Project, path: str) -> bool:
    """Return whether the last commit has this file or folder."""
    name = f"HEAD:{path}"
    if path == ".":
        name = "HEAD^{tree}"
    return git.line(project, "rev-parse", "--verify", "--quiet", name) is not None


def source_of(project: Project, gap: Gap) -> str | None:
    """Return a source of the gap that is a committed file with the gap's text in it."""
    for path, words in _committed_words(project, gap.sources).items():
        if _words(gap.text) in words:
            return path
    return None


def has_all(project: Project, gap: Gap, texts: Iterable[str]) -> bool:
    """Return whether each text names, or is found in, a committed file that the gap comes from.

    The keeper shelf's queue is such a file too.
    """
    paths = [*gap.sources, _without_line_number(gap.link or "")]
    if queue := gap_lists.shared_path(project, gap_lists.GAPS):
        paths.append(queue)
    committed = _committed_words(project, paths)
    for text in texts:
        if text == gap_lists.GAPS or _without_line_number(text) in committed:
            continue
        if not any(_words(text) in words for words in committed.values()):
            return False
    return True


def _committed_words(project: Project, paths: Sequence[str]) -> dict[str, str]:
    """Return the words of each of these files that the last commit has, by its path."""
    # The paths come from the queue, where a person may have typed anything.
    paths = [path for path in paths if isinstance(path, str) and path and path.isprintable()]
    blobs = git.blobs(project, [f"HEAD:{path}" for path in paths])
    words_by_path = {}
    for path, blob in zip(paths, blobs, strict=True):
        if blob:
            words_by_path[path] = _words(decode_loosely(blob))
    return words_by_path


def _words(text: str) -> str:
    """Return only the words, since a quote has lost its line breaks and its Markdown."""
    words = " ".join(re.findall(r"[^\W_]+", text))
    return f" {words} "


def _without_line_number(place: str) -> str:
    return re.sub(r":\d+$", "", place)
