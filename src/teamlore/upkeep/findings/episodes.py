"""The team's episodes that break the schema. The fix repairs and stamps their causal links."""

import json
from collections.abc import Iterator, Sequence

from teamlore.layouts.staging import StagedFiles
from teamlore.model.episode import Episode
from teamlore.model.messages import Message, plural
from teamlore.proposals.planning.plan import Plan
from teamlore.sessions import causes
from teamlore.store import episodes
from teamlore.system import jsonc
from teamlore.upkeep import diagnosis, plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    precedes = causes.order(scope.project)
    for path in episodes.paths(scope.project, local_too=False):
        if scope.includes(path):
            yield from _in_file(scope, path, precedes)


def _in_file(scope: Scope, path: str, precedes: causes.Order) -> Iterator[Diagnosis]:
    try:
        episode = episodes.load(scope.project, path)
    except ValueError as error:
        message = Message("It cannot be read: {error}.", error=error)
        line = getattr(error, "lineno", None)
        yield diagnosis.of_file(path, "invalid-episode", message, level="warning", line=line)
        return

    link_faults = []
    other_faults = []
    for fault, is_about_links in causes.faults(episode, precedes):
        if is_about_links:
            link_faults.append(fault)
        else:
            other_faults.append(fault)

    for fault in other_faults:
        yield diagnosis.of_file(path, "invalid-episode", fault, level="warning")
    if not other_faults:
        yield from _about_links(path, episode, precedes, link_faults)


def _about_links(
    path: str, episode: Episode, precedes: causes.Order, link_faults: list[str]
) -> Iterator[Diagnosis]:
    is_stamped = episode.get("causal_order_version") == 2
    # One of ours has no link where there was no evidence for one, and is right so.
    is_ours = "recoveries" in episode
    if is_stamped and not link_faults and (causes.stored(episode) or is_ours):
        return

    repaired = causes.repaired(episode, precedes)
    level = "info"
    if link_faults:
        message = link_faults[0]
        level = "warning"
    elif not is_stamped:
        message = Message("It lacks the version 2 stamp, so its links are not trusted.")
    elif repaired and causes.stored(repaired):
        message = Message("Its events have an order, but no links.")
    else:
        return

    if repaired:
        yield diagnosis.of_file(path, "episode-links", message, level=level, fix="reorder")
    else:
        message += " " + Message(
            "A repair would lose links that version 2 cannot order, so it is left to you."
        )
        yield diagnosis.of_file(path, "episode-links", message, level=level)


def repair_links(scope: Scope, staged: StagedFiles, findings: Sequence[Diagnosis]) -> Plan:
    precedes = causes.order(scope.project)
    for finding in findings:
        text = staged.text(finding.path) or ""
        repaired = causes.repaired(json.loads(text), precedes)
        if repaired:
            staged.put(finding.path, jsonc.replaced(text, jsonc.parse(text), repaired))
    title = plural(
        "Repair and stamp the causal links of {n:,} episode",
        "Repair and stamp the causal links of {n:,} episodes",
        len(findings),
    )
    return plans.repair(scope, staged, findings, title)


KINDS = [
    Kind("invalid-episode", Message("an episode that breaks the schema")),
    Kind("episode-links", Message("causal links to repair or stamp"), plan_all=repair_links),
]
