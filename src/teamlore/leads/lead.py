"""What a source finds, and what a person is shown of it."""

from dataclasses import dataclass
from typing import NamedTuple

from teamlore.model import names


class Place(NamedTuple):
    """Lines of a file as it is today. Without lines, it is the whole file."""

    path: str
    first: int = 0
    last: int = 0


@dataclass(frozen=True)
class Candidate:
    """Something that a source has found.

    - `identity` is the same for the same thing on every run and in every clone.
    - `quote` is the source's own words. `note` is ours, and says what else is known.
    - `source` names where the words are, such as `commit:3f2a1c7d90`.
    - `score` estimates, from 0 to 1, the chance that a new maintainer would keep it.
    - `type` and `errors` are for the record that it would become.
    """

    identity: str
    kind: str
    title: str
    quote: str
    source: str
    score: float
    places: tuple[Place, ...] = ()
    date: str | None = None
    note: str = ""
    type: str = "fact"
    errors: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return key_of(self.identity)


@dataclass(frozen=True)
class Lead:
    """A candidate without its secrets. `cites` are written as for `--cite`."""

    key: str
    kind: str
    title: str
    quote: str
    source: str
    cites: list[str]
    date: str | None
    note: str
    type: str
    errors: list[str]
    # The id of its proposal, once it is in the inbox.
    proposal: str | None = None


def key_of(identity: str) -> str:
    return names.short_hash("lead", identity)
