"""Takes secrets out of all that a clone keeps beside its records."""

import functools
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from teamlore.index import current, query
from teamlore.model import secrets
from teamlore.model.errors import UsageError
from teamlore.model.messages import Message
from teamlore.proposals import old_decisions
from teamlore.store import apply, scrubbing
from teamlore.system.project import Project


@dataclass(frozen=True)
class Purged:
    """`cleaned` and `left` are paths. `left` still hold a secret, and a person must change them."""

    secrets: int
    cleaned: list[str]
    left: list[str]


class _Secrets:
    """The values to take out. One that a record's file still holds is not among them.

    The index would only read it again, and a proposal to remove it would no longer fit.
    """

    def __init__(self, found: Collection[str], named: Collection[str], live: Collection[str]):
        self._live = set(live)
        self.values = {*found, *named} - self._live
        # Any other is redacted only where the scanner sees it, since it is an ordinary word too.
        self.distinctive = {
            value for value in self.values if value in named or secrets.is_distinctive(value)
        }
        self.clean = functools.lru_cache(maxsize=8)(self._clean)

    def _clean(self, text: str) -> str:
        text = secrets.without_values(text, self.distinctive)
        if not any(value in text for value in self.values):
            return text
        if self._live.isdisjoint(secrets.values_in(text)):
            return secrets.redacted(text)
        return text


def purge(project: Project, named: Sequence[str] = ()) -> Purged:
    """Redact each secret that the scanner finds in a stored version of a record, and `named`."""
    _refuse_short(named)
    with apply.writing(project):
        found = _found_in_stored_texts(project)
        live = _in_records(project, found | set(named))
        wanted = _Secrets(found, named, live)
        cleaned = scrubbing.clean_stored_texts(project, wanted.clean)
        scrubbing.delete_caches(project)
        cleaned += scrubbing.replace_everywhere(project, wanted.distinctive)
        left = {project.path_to(file) for file in scrubbing.holding(project, wanted.distinctive)}
    old_decisions.pack_journal(project)
    left.update(*live.values())
    return Purged(len(wanted.values), sorted(set(map(project.path_to, cleaned))), sorted(left))


def _refuse_short(named: Sequence[str]) -> None:
    if any(len(value) < secrets.SHORTEST_DISTINCTIVE for value in named):
        message = Message(
            "A text of under {least} characters cannot be purged, since other words may hold it.",
            least=secrets.SHORTEST_DISTINCTIVE,
        )
        raise UsageError(message, Message("Give it together with the words around it."))


def _found_in_stored_texts(project: Project) -> set[str]:
    # One change's new text is often the next one's old text.
    values_in = functools.lru_cache(maxsize=8)(secrets.values_in)
    return {value for text in scrubbing.stored_texts(project) for value in values_in(text)}


def _in_records(project: Project, values: Collection[str]) -> dict[str, set[str]]:
    """Return each secret that a record of any worktree still holds, with those records' paths."""
    paths_by_value: dict[str, set[str]] = {}
    for root in project.checkouts():
        checkout = Project(root)
        for value, path in current.read(checkout, functools.partial(_held, values=values)):
            paths_by_value.setdefault(value, set()).add(project.path_to(checkout.at(path)))
    return paths_by_value


def _held(db: sqlite3.Connection, values: Collection[str]) -> list[tuple[str, str]]:
    held = []
    for record in query.records(db):
        text = f"{query.whole_text(db, record)}\n{query.exact_body(db, record)}"
        own = set(secrets.values_in(text))
        for value in values:
            is_unmistakable = len(value) >= secrets.SHORTEST_DISTINCTIVE
            if is_unmistakable and value in text:
                own.add(value)
        held += [(value, record.path) for value in own]
    return held
