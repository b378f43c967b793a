"""Links that lead nowhere. Where the target has only moved, the fix points the link at it."""

import dataclasses
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from teamlore.index.indexed import IndexedLink
from teamlore.layouts import absent, capabilities, shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import can_write
from teamlore.model import names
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
    follower = _LinkFollower(scope)
    for link in links:
        # A retired record's links no longer matter, except for what it supersedes.
        if link.source.id not in scope.live and link.relation != "supersedes":
            continue
        if follower.is_in_scope(link) and not follower.works(link):
            yield _finding(scope, link, follower.moved_to(link))


class _LinkFollower:
    """Follows links as an editor or a forge would, which is stricter than the index."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._unfetched_shelves = shelves.unfetched(scope.project)
        self._has_absent_files = bool(absent.parts(scope.project))
        self._record_paths = {record.path for record in scope.live.values()}
        self._paths_by_file_name = defaultdict(list)
        for path in scope.paths:
            self._paths_by_file_name[posixpath.basename(path).lower()].append(path)

    @cached_property
    def _notes_by_file_name(self) -> dict[str, list[str]]:
        """Return the folded path of every Markdown file in the repository, with a `/` before it."""
        notes = defaultdict(list)
        for path in self._scope.verifier.tree.files:
            if path.endswith(".md"):
                folded = names.folded(f"/{path}")
                notes[posixpath.basename(folded)].append(folded)
        return notes

    def is_in_scope(self, link: IndexedLink) -> bool:
        if self._scope.includes_file(link.source.path):
            return True
        return any(self._scope.includes_file(path) for path in self._possible_paths(link))

    def works(self, link: IndexedLink) -> bool:
        """Say whether the link leads somewhere. What cannot be judged here is taken to work."""
        shelf_name = link.target.partition(":")[0]
        if shelf_name in self._unfetched_shelves:
            return True
        if not link.target_id and self._has_absent_files:
            if absent.file_of(self._scope.project, link.target):
                return True
        if link.relation == "supersedes":
            return bool(link.target_id)
        if link.target_id and not link.by_path:
            return True
        if self._names_a_note_in_a_wiki(link):
            return True

        paths = self._possible_paths(link)
        if paths[0] in self._record_paths:
            return True  # Most links end here, without a look at the disk.
        for path in paths:
            is_in_another_checkout = path.startswith("../")
            if is_in_another_checkout or os.path.lexists(self._scope.project.at(path)):
                return True
        return any(self._scope.verifier.tree.is_sparse(path) for path in paths)

    def _names_a_note_in_a_wiki(self, link: IndexedLink) -> bool:
        """Say whether some file's path ends with the target. A vault may be more than its shelf."""
        if not capabilities.of(self._scope.shelves[link.source.shelf]).is_a_wiki:
            return False
        if link.by_path and not self._is_in_a_vault(link.source.path):
            return False
        ending = names.folded(f"/{link.target.lstrip('/').removesuffix('.md')}.md")
        namesakes = self._notes_by_file_name.get(posixpath.basename(ending), [])
        return bool(link.target_id) or any(path.endswith(ending) for path in namesakes)

    def _is_in_a_vault(self, path: str) -> bool:
        """Say whether Obsidian has the file. It follows a Markdown link as it does a wiki link."""
        folders = PurePosixPath(path).parents
        return any(os.path.isdir(self._scope.project.at(f"{up}/.obsidian")) for up in folders)

    def moved_to(self, link: IndexedLink) -> Target | None:
        """Return where a broken link should lead now, or None if that is not clear."""
        path = self._new_path(link)
        if not path or path == link.source.path:
            return None
        shelf = shelves.holder(list(self._scope.shelves.values()), path)
        if shelf:
            name = shelf.name_at(path)
            return Target(id=shelf.id_of(name), path=path, name=name)
        if link.by_path:
            return Target(id=path, path=path, name=path.removesuffix(".md"))
        return None

    def _new_path(self, link: IndexedLink) -> str | None:
        """Return the only file of that name on its shelf or anywhere, or git's new name for it."""
        shelf = self._scope.shelves[link.source.shelf]
        old_path = self._possible_paths(link)[0]
        anywhere = self._files_named(posixpath.basename(old_path))
        on_its_shelf = [path for path in anywhere if shelf.holds(path)]
        namesakes = on_its_shelf or anywhere
        if len(namesakes) == 1:
            return namesakes[0]

        if not self._scope.project.git_dir:
            return None
        renames = self._scope.removals.renamed_to(old_path)
        if renames and os.path.isfile(self._scope.project.at(renames[-1])):
            return renames[-1]
        return None

    def _possible_paths(self, link: IndexedLink) -> list[str]:
        """Return each path that the link may mean, the likeliest first."""
        shelf = self._scope.shelves[link.source.shelf]
        if not link.by_path:
            name = link.target.removeprefix(f"{shelf.name}:").removesuffix(".md")
            paths = [shelf.path_of(name), shelf.prefix + name]
            if "/" in name:  # `[[docs/deploy]]` may name any file from the root.
                paths += [posixpath.normpath(f"./{name}{end}") for end in (".md", "")]
            return [*paths, *self._files_named(f"{name}.md")]
        if link.target.startswith("/"):
            folders = [shelf.folder, ""]
        elif link.target.startswith(("./", "../")):
            folders = [posixpath.dirname(link.source.path)]
        else:
            # An agent works in the root, and writes and follows paths from there.
            folders = [posixpath.dirname(link.source.path), ""]
        return [posixpath.normpath(f"{folder or '.'}/{link.target}") for folder in folders]

    def _files_named(self, file_name: str) -> list[str]:
        return self._paths_by_file_name.get(file_name.lower(), [])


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
