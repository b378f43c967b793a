"""One piece of knowledge, as a layout reads it and as a caller drafts it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from teamlore.model.citation import Citation
from teamlore.model.shelf import COPY_OF

SEVERITIES = ("standard", "critical", "security")
OUTCOMES = ("good_call", "bad_call", "surprise", "tradeoff")
RELATIONS = ("supersedes", "depends_on", "related_to", "contradicts")
CONSTRAINTS = ("forbid", "require", "forbid_command", "changes_with")
# The constraints whose texts are code, in which every space and line break is kept.
CODE_CONSTRAINTS = ("forbid", "require", "forbid_command")
# What a `supersedes` link is while its record has no right to retire the other.
WOULD_SUPERSEDE = "would_supersede"
# What it is if the other record says that only a part of it is replaced.
SUPERSEDES_IN_PART = "supersedes_in_part"
# A record's link to one that replaces or changes a part of it.
AMENDED_BY = "amended_by"
# What an edit may name in `--clear`.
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
    *CONSTRAINTS,
)


def originals(sources: Sequence[str]) -> list[str]:
    """Return the ids of the records that a record with these sources was copied from."""
    return [source.removeprefix(COPY_OF) for source in sources if source.startswith(COPY_OF)]


@dataclass(frozen=True)
class Link:
    """A reference to another record or file.

    `target` is as written: a record's name, or with `by_path` the destination of a Markdown link.
    One that `is_doubtful` may be ordinary text, so it counts only if it leads to a record.
    """

    relation: str
    target: str
    line: int = 0
    by_path: bool = False
    is_doubtful: bool = False


class WrittenLink(NamedTuple):
    """A link in a form that Markdown does not know, such as `[[name]]`, and its place in a text.

    A reader is shown `before`, `label` and `after` in that place. Only `label` leads anywhere.
    """

    link: Link
    start: int
    end: int
    label: str
    anchor: str = ""
    before: str = ""
    after: str = ""
    is_code: bool = False


class RecordText(NamedTuple):
    """A record as it is written down: a whole file, or with `is_entry` a part from `line` on.

    `json_half` is its entry in a JSON file, for a layout that keeps each record in two files.
    `section` is the heading that it stands under.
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
    """What a record's own text says.

    What other records say about it, such as that it is superseded, is in the index.

    - `mentions` has each path that the text names, with its line.
    - `aliases` are the other names by which its own system lets a link name it.
    - `is_amended` says that a part of it is replaced, by a record that it does not name.
    - `exact_key` is equal for the same text.
    - `text_key` also ignores case and spacing, so that a mute outlasts reformatting.
    - `frequency` counts the record and its observations, and `occasions` their different days.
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
    forbid: tuple[str, ...]
    require: tuple[str, ...]
    forbid_command: tuple[str, ...]
    changes_with: tuple[str, ...]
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
    aliases: tuple[str, ...] = ()
    is_amended: bool = False

    @property
    def target(self) -> "Target":
        return Target(self.id, self.path, self.raw.name)


class Target(NamedTuple):
    """What a link can be made to lead to: a record, or any other file."""

    id: str
    path: str
    name: str


class Sighting(NamedTuple):
    """One dated observation: a time that what the record says was met again."""

    day: str
    source: str
    text: str


@dataclass(frozen=True)
class Draft:
    """What a caller asks a record to say, with a field for each flag of `propose` and `edit`.

    In an edit, `clear` and `uncites` come first. Then None leaves a field alone, and a list adds.
    `cites` is as typed. `citations` is the same with fingerprints, and is what a layout writes.
    The fields from `date` on have no flag: they carry a record's past when it is copied or merged.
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
    forbid: Sequence[str] = ()
    require: Sequence[str] = ()
    forbid_command: Sequence[str] = ()
    changes_with: Sequence[str] = ()
    applies_when: str | None = None
    outcome: str | None = None
    sources: Sequence[str] = ()
    supersedes: Sequence[str] = ()
    links: Sequence[str] = ()
    shelf: str | None = None
    observe: str | None = None
    rename: str | None = None
    uncites: Sequence[str] = ()
    clear: Sequence[str] = ()
    reason: str | None = None
    date: str | None = None
    status: str | None = None
    stale_after: str | None = None
    sightings: Sequence[Sighting] = ()
    frequency: int | None = None

    def targets(self, relation: str) -> list[str]:
        """Return the records that the draft names under one relation."""
        targets: list[str] = []
        if relation == "supersedes":
            targets += self.supersedes
        for link in self.links:
            link_relation, _, target = link.partition(":")
            if link_relation == relation:
                targets.append(target)
        return targets
