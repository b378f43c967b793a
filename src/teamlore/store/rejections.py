"""Lists the rejected proposals without reading them, and cuts an old one down to its purpose."""

import dataclasses
import functools
import re
from datetime import UTC, datetime
from typing import NamedTuple

from teamlore.model import dates
from teamlore.model.proposal import LEAD_PREFIX, Proposal, Rejection, Remains
from teamlore.store import entries, inbox, summaries
from teamlore.system.project import Project

_LEAD_KEY = re.compile(rf"{LEAD_PREFIX}([0-9a-f]+)")


class Rejected(NamedTuple):
    """A rejected proposal without its files. `inbox.rejected` gives the whole of it by `key`."""

    id: str
    key: str
    kind: str
    title: str
    path: str
    at: str
    checkout: str
    finding: str
    leads: list[str]
    is_pruned: bool
    rejection: Rejection | None

    @property
    def rejected_at(self) -> str | None:
        """The time of the no. An older release did not store it."""
        if self.rejection is None:
            return None
        return dates.stamp(datetime.fromtimestamp(self.rejection.nanoseconds / 1e9, UTC))


def every(project: Project) -> list[Rejected]:
    found = []
    read = functools.partial(_read_facts, project)
    for facts in summaries.of(project, inbox.REJECTED, read).values():
        if facts["rejection"]:
            facts["rejection"] = Rejection(*facts["rejection"])
        found.append(Rejected(**facts))
    return found


def _read_facts(project: Project, name: str) -> summaries.Facts | None:
    proposal = entries.load_or_report(project, Proposal, inbox.REJECTED, name)
    if proposal is None:
        return None
    proposal = inbox.with_real_folders(project, proposal)
    return {
        "id": proposal.id,
        "key": name.removesuffix(".json"),
        "kind": proposal.kind,
        "title": proposal.title,
        "path": proposal.path,
        "at": proposal.at,
        "checkout": proposal.checkout,
        "finding": proposal.finding,
        "leads": sorted(leads_added_by(proposal)),
        "is_pruned": proposal.remains is not None,
        "rejection": proposal.rejection and list(dataclasses.astuple(proposal.rejection)),
    }


def leads_added_by(proposal: Proposal) -> set[str]:
    """Return the keys of the leads that it adds. A file of many records names earlier ones too."""
    if proposal.remains:
        return set(proposal.remains.leads)
    keys = set()
    for change in proposal.changes:
        keys.update(_LEAD_KEY.findall((change.new or b"").decode(errors="replace")))
    for change in proposal.changes:
        keys.difference_update(_LEAD_KEY.findall((change.old or b"").decode(errors="replace")))
    return keys


def shrink(project: Project, proposal: Proposal, exact_key: str) -> None:
    """Drop a rejected proposal's text. The same text is still recognised, and not asked again."""
    remains = Remains(exact_key, tuple(sorted(leads_added_by(proposal))))
    shrunk = dataclasses.replace(
        proposal, file=proposal.path, reason="", notes=(), changes=(), remains=remains
    )
    inbox.put_rejected(project, shrunk)
