"""Links that lead nowhere. Where the target has only moved, the fix points the link at it."""

import dataclasses
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.index.indexed import IndexedLink, IndexedRecord
from teamlore.layouts import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import can_write
from teamlore.lookup.following import Follower, PlacedLink
from teamlore.model.messages import Message, plural
from teamlore.model.record import Target
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.upkeep import diagnosis, plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# One record's links that cannot be mended are listed up to this many, and then counted.
_MOST_LISTED = 1000


class BrokenLink(NamedTuple):
    """`new_target` is where the link should lead, if its target has only moved."""

    link: IndexedLink
    new_target: Target | None


class _Fate(NamedTuple):
    is_broken: bool
    new_path: str | None = None


def find(scope: Scope) -> Iterator[Diagnosis]:
    unmendable: Counter[IndexedRecord] = Counter()
    for link, new_target in among(scope, scope.links):
        if not new_target:
            unmendable[link.source] += 1
        if new_target or unmendable[link.source] <= _MOST_LISTED:
            yield _finding(scope, link, new_target)
    for record, count in unmendable.items():
        if count > _MOST_LISTED:
            yield _the_rest(scope, record, count - _MOST_LISTED)


def among(scope: Scope, links: list[IndexedLink]) -> Iterator[BrokenLink]:
    """Yield those of these links that are broken."""
    follower = Follower(scope.db, scope.verifier.tree)
    # The records of one folder often have the same link, and it leads to the same place.
    known: dict[tuple[object, ...], _Fate] = {}
    for link in links:
        source = link.source
        # A retired record's links no longer matter, except for what it supersedes.
        if source.id not in scope.live and link.relation != "supersedes":
            continue
        folder = source.path.rpartition("/")[0]
        is_changed = scope.includes_file(source.path)
        as_written = (link.relation, link.target, link.by_path)
        key = (source.shelf, folder, is_changed, link.target_id, *as_written)
        if key not in known:
            known[key] = _fate(scope, follower, PlacedLink.of(link, scope.shelves[source.shelf]))
        if known[key].is_broken:
            yield BrokenLink(link, _new_target(scope, link, known[key].new_path))


def _fate(scope: Scope, follower: Follower, link: PlacedLink) -> _Fate:
    if not _is_in_scope(scope, follower, link) or not follower.follow(link).is_broken:
        return _Fate(is_broken=False)
    new_path = follower.namesake(link) or _renamed(scope, follower.possible_paths(link)[0])
    return _Fate(is_broken=True, new_path=new_path)


def _is_in_scope(scope: Scope, follower: Follower, link: PlacedLink) -> bool:
    if scope.includes_file(link.source_path):
        return True
    return any(scope.includes_file(path) for path in follower.possible_paths(link))


def _renamed(scope: Scope, old_path: str) -> str | None:
    """Ask git what became of a file."""
    if not scope.project.git_dir:
        return None
    renames = scope.removals.renamed_to(old_path)
    if renames and os.path.isfile(scope.project.at(renames[-1])):
        return renames[-1]
    return None


def _new_target(scope: Scope, link: IndexedLink, path: str | None) -> Target | None:
    """Return where a broken link should lead if its file is now at this path, or None."""
    if not path or path == link.source.path:
        return None
    shelf = shelves.holder(list(scope.shelves.values()), path)
    if shelf:
        name = shelf.name_at(path)
        return Target(id=shelf.id_of(name), path=path, name=name)
    if link.by_path:
        return Target(id=path, path=path, name=path.removesuffix(".md"))
    return None


def _finding(scope: Scope, link: IndexedLink, new_target: Target | None) -> Diagnosis:
    level = _level(scope, link.source)
    message = _message(link, new_target)
    finding = diagnosis.of_record(link.source, "broken-link", message, level=level, line=link.line)
    if not new_target:
        return finding
    fix = scope.if_changeable(link.source, "relink")
    return dataclasses.replace(finding, fix=fix, moved_link=(link.target, new_target))


def _the_rest(scope: Scope, record: IndexedRecord, count: int) -> Diagnosis:
    message = plural(
        "It has {n:,} more link that leads nowhere.",
        "It has {n:,} more links that lead nowhere.",
        count,
    )
    return diagnosis.of_record(record, "broken-link", message, level=_level(scope, record))


def _level(scope: Scope, record: IndexedRecord) -> str:
    if can_write(scope.shelves[record.shelf]):
        return "warning"
    return "info"


def _message(link: IndexedLink, new_target: Target | None) -> str:
    if new_target:
        return Message(
            "It links to `{target}`, which is now {path}.", target=link.target, path=new_target.path
        )
    if link.relation == "supersedes":
        return Message(
            "It supersedes `{target}`, which names no other record. Mend or remove that.",
            target=link.target,
        )
    return Message(
        "It links to `{target}`, which does not exist. Mend or remove the link.", target=link.target
    )


def relink(scope: Scope, staged: StagedFiles, findings: Sequence[Diagnosis]) -> Plan:
    targets_by_record: defaultdict[str | None, dict[str, Target]] = defaultdict(dict)
    for finding in findings:
        if finding.moved_link:
            as_written, new_target = finding.moved_link
            targets_by_record[finding.record][as_written] = new_target

    edits = []
    for record_id, new_targets in targets_by_record.items():
        old = plans.stored_record(scope, staged, record_id)
        new = steps.writer_for(scope.project, old).relinked(old, new_targets)
        edits.append(Step(old, new))
    title = plural(
        "Mend {n:,} link whose target moved", "Mend {n:,} links whose target moved", len(findings)
    )
    return plans.repair(scope, staged, findings, title, edits)


KINDS = [Kind("broken-link", Message("a link that leads nowhere"), plan_all=relink)]
