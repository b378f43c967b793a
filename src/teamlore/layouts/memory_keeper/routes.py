"""Chooses the file for a new fact, by the routing table in CLAUDE.md or AGENTS.md."""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from teamlore.layouts import naming
from teamlore.layouts.shelves.known import QUEUES
from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import labels
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft
from teamlore.model.shelf import Shelf


class Route(NamedTuple):
    """This says that facts about a topic go into a file, which is given by its name on the shelf.

    In that name, `<topic>` stands for any file of the folder.
    """

    topic: str
    file: str


_ANY_FILE = "<topic>"
# These types have a file of their own. The topic has the words by which its row is recognised.
_ROUTES_BY_TYPE = {
    "decision": Route("decision", "decisions"),
    "person": Route("colleague people person teammate", "colleagues"),
    "preference": Route("voice style tone", "voice"),
}
# A row whose second cell starts with a path. One in the middle of prose is only a pointer.
_ROW = re.compile(r"(?m)^ *\|(?P<topic>[^|\n]+)\| *\[?`(?:\./)?(?P<path>[^`\n]+)\.md`")
# The end of a path such as `projects/<name>`, `projects/[name]` or `projects/{name}`.
_PLACEHOLDER = re.compile(r"[<\[{].*")

# What a word that a draft shares with a route counts for, by where the draft has it.
_TAG_WEIGHT = 3
_TITLE_WEIGHT = 2
_TEXT_WEIGHT = 1
# One word in the title is enough to choose a file, but one in the text is not.
_LEAST_SCORE = 2

# Three letters or digits and more, or a pair of characters in a script without spaces.
_WORD = re.compile(r"[^\W_]{3,}|[^\x00-\x7f]{2}")
_ENGLISH_ENDING = re.compile(r"(?<=\w{3})(?:ies|ings?|es|ed|s|y|e)$")
# How much of a text is compared.
_STEMMED_CHARACTERS = 2000


def table(shelf: Shelf, read: Callable[[str], str | None]) -> list[Route]:
    """Return the rows of the routing table that lead to a file on this shelf."""
    for file in ("CLAUDE.md", "AGENTS.md"):
        try:
            text = read(posixpath.join(posixpath.dirname(shelf.folder), file)) or ""
        except TeamloreError as error:
            if error.code == "not-checked-out":
                raise
            continue  # One of the two is often a link to the other.
        section = labels.section(text, "Routing table") or labels.section(text, "Routing table", 3)
        if section:
            _, start, end = section
            return _routes_in(text[start:end], shelf)
    return []


def _routes_in(text: str, shelf: Shelf) -> list[Route]:
    prefix = f"{posixpath.basename(shelf.folder)}/"
    routes = []
    for row in _ROW.finditer(text):
        if not row["path"].startswith(prefix):
            continue
        file = _PLACEHOLDER.sub(_ANY_FILE, row["path"].removeprefix(prefix))
        if _can_hold_facts(file.replace(_ANY_FILE, "x")):
            routes.append(Route(row["topic"].strip(), file))
    return routes


def _can_hold_facts(file: str) -> bool:
    return not names.unportable(file) and not naming.is_hidden(file) and file not in QUEUES


def file_for(shelf: Shelf, staged: StagedFiles, draft: Draft) -> str:
    """Return the name of the file that the draft belongs in."""
    routes = table(shelf, staged.text)
    fixed = [route for route in routes if _ANY_FILE not in route.file]
    if draft.type in _ROUTES_BY_TYPE:
        return _file_for_type(_ROUTES_BY_TYPE[draft.type], fixed)
    for replaced in draft.targets("supersedes"):
        if replaced.startswith(f"{shelf.name}:"):
            return posixpath.dirname(replaced.partition(":")[2])
    file = _file_by_words(draft, fixed + _unlisted_topic_files(shelf, staged, fixed))
    if file is not None:
        return file
    if draft.tags and draft.type != "convention":
        return _file_for_new_topic(names.folder_for(draft.tags[0]), routes)
    return "scope"


def _file_for_type(usual: Route, routes: list[Route]) -> str:
    """Return the type's usual file, unless the table lacks that and has another for its topic."""
    if any(route.file == usual.file for route in routes):
        return usual.file
    for route in routes:
        if stems(route.topic) & stems(usual.topic):
            return route.file
    return usual.file


def _unlisted_topic_files(shelf: Shelf, staged: StagedFiles, routes: list[Route]) -> list[Route]:
    """Return a route to each topic file that has no row yet. It is about what its name says."""
    listed = {route.file for route in routes}
    files = [shelf.name_at(path) for path in staged.under(shelf)]
    return [Route("", file) for file in files if "/" in file and file not in listed]


def _file_by_words(draft: Draft, routes: list[Route]) -> str | None:
    """Return the file whose route shares most words with the draft, if it shares enough."""
    weighted_words = [
        (_TAG_WEIGHT, stems(" ".join(draft.tags))),
        (_TITLE_WEIGHT, stems(draft.title or "")),
        (_TEXT_WEIGHT, stems(f"{draft.description or ''} {draft.body or ''}")),
    ]

    def score(route: Route) -> int:
        return sum(weight * _matches(route, words) for weight, words in weighted_words)

    candidates = [route for route in routes if route.file not in ("decisions", "colleagues")]
    best = max(candidates, key=score, default=None)
    if best is None or score(best) < _LEAST_SCORE:
        return None
    return best.file


def _matches(route: Route, words: set[str]) -> int:
    """Return how many of the words the route's topic has, and one more for its file's name."""
    count = len(stems(route.topic) & words)
    # A file's name counts as a whole, or any mention of a day would go to `day-to-day`.
    name = stems(posixpath.basename(route.file))
    names_a_topic = "/" in route.file or "-" not in route.file
    if names_a_topic and name and name <= words:
        count += 1
    return count


def _file_for_new_topic(topic: str, routes: list[Route]) -> str:
    for route in routes:
        if _ANY_FILE in route.file:
            return route.file.replace(_ANY_FILE, topic)
    return f"topics/{topic}"


def stems(text: str) -> set[str]:
    """Return the text's telling words, without their English endings."""
    words = _WORD.findall(text[:_STEMMED_CHARACTERS].casefold())
    return {_ENGLISH_ENDING.sub("", word) for word in words if word not in names.FILLERS}
