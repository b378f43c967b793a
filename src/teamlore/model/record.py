"""One piece of knowledge, as a layout reads it and as a caller drafts it."""

from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.model.citation import Citation

SEVERITIES = ("standard", "critical", "security")
OUTCOMES = ("good_call", "bad_call", "surprise", "tradeoff")
RELATIONS = ("supersedes", "depends_on", "related_to", "contradicts")
CLEARABLE = (
    "description",
    "tags",
    "severity",
    "status",
    "stale_after",
    "cites",
    "paths",
    "errors",
    "applies_when",
    "outcome",
    "sources",
    *RELATIONS,
)


@dataclass(frozen=True)
class Link:
    """`target` is as written: a record's name, or with `by_path` the destination of a Markdown link."""

    relation: str
    target: str
    line: int = 0
    by_path: bool = False


@dataclass(frozen=True)
class Record:
    """What one file says. What other records say about it, such as that it is superseded, is in the index."""

    id: str
    shelf: str
    path: str
    type: str
    title: str
    description: str
    body: str
    date: str | None
    tags: tuple[str, ...]
    severity: str
    status: str
    finished: bool
    review: str
    stale_after: str | None
    paths: tuple[str, ...]
    errors: tuple[str, ...]
    applies_when: str
    outcome: str
    sources: tuple[str, ...]
    links: tuple[Link, ...]
    cites: tuple[Citation, ...]
    mentions: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Draft:
    """The record flags. In an edit, None leaves a field alone and a list adds to it; `clear` comes first.

    `cites` is as typed. `citations` is the same with fingerprints, and is what a layout writes.
    """

    title: str | None = None
    type: str | None = None
    body: str | None = None
    description: str | None = None
    tags: Sequence[str] = ()
    severity: str | None = None
    cites: Sequence[str] = ()
    citations: Sequence[Citation] = ()
    paths: Sequence[str] = ()
    errors: Sequence[str] = ()
    applies_when: str | None = None
    outcome: str | None = None
    sources: Sequence[str] = ()
    supersedes: Sequence[str] = ()
    links: Sequence[str] = ()
    shelf: str | None = None
    observe: str | None = None
    rename: str | None = None
    clear: Sequence[str] = ()
    reason: str | None = None

    def targets(self, relation: str) -> list[str]:
        """The records that the draft names under one relation."""
        linked = [link.partition(":")[2] for link in self.links if link.partition(":")[0] == relation]
        return [*self.supersedes, *linked] if relation == "supersedes" else linked
