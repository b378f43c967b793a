"""One piece of knowledge, as a layout reads it and as a caller drafts it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from teamlore.model.citation import Citation

SEVERITIES = ("standard", "critical", "security")
OUTCOMES = ("good_call", "bad_call", "surprise", "tradeoff")
RELATIONS = ("supersedes", "depends_on", "related_to", "contradicts")
# What a `supersedes` link is while its record has no right to retire the other.
WOULD_SUPERSEDE = "would_supersede"
# Among a record's sources, this stands before the id of its original.
COPY_OF = "teamlore:"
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
    "observations",
    *RELATIONS,
)


def originals(sources: Sequence[str]) -> list[str]:
    return [source.removeprefix(COPY_OF) for source in sources if source.startswith(COPY_OF)]


@dataclass(frozen=True)
class Link:
    """`target` is as written: a record's name, or with `by_path` the destination of a Markdown link."""

    relation: str
    target: str
    line: int = 0
    by_path: bool = False


class RecordText(NamedTuple):
    """A record as it is written down: a whole file, or with `is_entry` the part of one from `line` on.

    `twin` is its entry in a second file, and `section` the heading that it stands under.
    """

    path: str
    name: str
    text: str
    json_half: str = ""
    section: str = ""
    line: int = 1
    is_entry: bool = False


@dataclass(frozen=True)
class StoredRecord:
    """What one sheet says. What other records say about it, such as that it is superseded, is in the index.

    `exact_key` is equal for the same text.
    `text_key` also ignores case and spacing, so that a mute outlasts reformatting.
    """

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
    text_key: str
    exact_key: str
    frequency: int
    occasions: int
    last_seen: str | None
    approved_on: str | None
    raw: RecordText

    @property
    def target(self) -> "Target":
        return Target(self.id, self.path, self.raw.name)


class Target(NamedTuple):
    """What a link can be made to lead to: a record, or any other file."""

    id: str
    path: str
    name: str


class Sighting(NamedTuple):
    day: str
    source: str
    text: str


@dataclass(frozen=True)
class Draft:
    """The record flags. In an edit, None leaves a field alone and a list adds to it; `clear` comes first.

    `cites` is as typed. `citations` is the same with fingerprints, and is what a layout writes.
    Those from `date` on have no flag: they carry a record's past when it is copied or merged.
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
    date: str | None = None
    status: str | None = None
    stale_after: str | None = None
    sightings: Sequence[Sighting] = ()
    frequency: int | None = None

    def targets(self, relation: str) -> list[str]:
        """The records that the draft names under one relation."""
        linked = [
            link.partition(":")[2] for link in self.links if link.partition(":")[0] == relation
        ]
        return [*self.supersedes, *linked] if relation == "supersedes" else linked
