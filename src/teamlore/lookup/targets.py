"""What `why` is asked about: a folder, a file, or a symbol or some lines of one."""

import os
import re
from typing import NamedTuple

from teamlore.citations import cite, names
from teamlore.citations.source import LineRange
from teamlore.citations.worktree import Worktree
from teamlore.lookup.views import Hit
from teamlore.model import citation as citations
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project


class Target(NamedTuple):
    """`lines` is None for a whole file or folder, and where the part that is `named` is unknown."""

    named: Citation
    lines: LineRange | None = None

    @property
    def is_unknown(self) -> bool:
        return self.lines is None and bool(self.named.symbol or self.named.lines)


def from_root(project: Project, typed: str) -> Citation:
    """Return a typed path or citation with its path from the root. It need not exist any more."""
    parsed = citations.parse(typed)
    # A file's own name may look like a symbol or a range.
    whole = [Citation(path) for path in project.possible_paths(typed)]
    parts = [parsed._replace(path=path) for path in project.possible_paths(parsed.path)]
    if not whole and not parts:
        message = Message("{path} is outside the project.", path=typed)
        raise TeamloreError("outside-root", message, Message("Name a file or folder inside it."))
    for named in [*whole, *parts]:
        if os.path.lexists(project.at(named.path)):
            return named
    return [*parts, *whole][0]


def located(tree: Worktree, named: Citation) -> Target:
    """Find the lines of a symbol or a range, or else say that there is no such part."""
    if not named.symbol and not named.lines:
        return Target(named)
    try:
        return Target(named, _lines_of(tree, named))
    except TeamloreError as error:
        if os.path.lexists(tree.project.at(named.path)):
            tree.project.notify(error.message + " " + error.hint)
        return Target(named)


def closeness(tree: Worktree, hit: Hit, targets: list[Target]) -> int:
    """Return 2 if the record cites one of these parts, 1 if it names one, and else 0."""
    parts = [(target.named, target.lines) for target in targets if target.lines]
    for cited in hit.citations:
        now = Citation(cited.path, cited.symbol or "", cited.lines or "")
        if cited.now or cited.renamed_to:
            now = citations.parse(cited.renamed_to or cited.now or "")
        for named, lines in parts:
            if now.path == named.path and _overlaps(tree, now, lines):
                return 2
    words = re.findall(r"\w+", f"{hit.title} {hit.description} {hit.snippet}")
    return int(any(re.split(r"\W", named.symbol)[-1] in words for named, _ in parts))


def _lines_of(tree: Worktree, named: Citation) -> LineRange:
    source = tree.source(named.path)
    if source and named.lines and 1 <= named.span[0] <= named.span[1] <= source.line_count:
        return LineRange(*named.span)
    # This raises, with the nearest names, unless the file has exactly one such symbol.
    symbol = cite.cite_at(tree, named).symbol
    assert source
    return source.span_of(source.named(symbol)[0])


def _overlaps(tree: Worktree, cited: Citation, lines: LineRange) -> bool:
    spans: list[tuple[int, int]] = []
    if cited.lines:
        spans = [cited.span]
    elif cited.symbol and (source := tree.source(cited.path)):
        spans = [source.span_of(symbol) for symbol in names.matching(source, cited.symbol)]
    return any(first <= lines.last and lines.first <= last for first, last in spans)
