"""Links that lead nowhere. Where the target has only moved, the fix points the link at it."""

import dataclasses
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from teamlore.index.indexed import IndexedLink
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


def find(scope: Scope) -> Iterator[Diagnosis]:
    return among(scope, scope.links)


def among(scope: Scope, links: list[IndexedLink]) -> Iterator[Diagnosis]:
    """Yield a finding for each of these links that is broken."""
    follower = Follower(scope.db, scope.verifier.tree)
    for link in links:
        # A retired record's links no longer matter, except for what it supersedes.
        if link.source.id not in scope.live and link.relation != "supersedes":
            continue
        placed = PlacedLink.of(link, scope.shelves[link.source.shelf])
        if _is_in_scope(scope, follower, placed) and follower.follow(placed).is_broken:
            path = follower.namesake(placed) or _renamed(scope, follower.possible_paths(placed)[0])
            yield _finding(scope, link, _new_target(scope, link, path))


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
    level = "warning" if can_write(scope.shelves[link.source.shelf]) else "info"
    message = _message(link, new_target)
    finding = diagnosis.of_record(link.source, "broken-link", message, level=level, line=link.line)
    if not new_target:
        return finding
    fix = scope.if_changeable(link.source, "relink")
    return dataclasses.replace(finding, fix=fix, moved_link=(link.target, new_target))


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
