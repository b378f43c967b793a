"""Links that lead nowhere, and records that nothing links to."""

import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from teamlore.index import graph, query, similar
from teamlore.index.indexed import IndexedLink
from teamlore.layouts import absent
from teamlore.layouts.shelves import holder, unfetched
from teamlore.layouts.writing import can_write
from teamlore.model.messages import Message
from teamlore.model.record import Target
from teamlore.system.removals import Removals
from teamlore.upkeep.notice import Notice, about
from teamlore.upkeep.scope import Scope

# Each costs a search, so a large store gets its suggestions over several rounds.
_MOST_SUGGESTED = 10
_CLOSE_ENOUGH = 0.3


def findings(scope: Scope) -> Iterator[Notice]:
    links = graph.links_in_the_project(scope.db)
    yield from broken(scope, links)
    if scope.before is None:
        yield from _orphans(scope, links)


def broken(scope: Scope, links: list[IndexedLink]) -> Iterator[Notice]:
    finder = _Finder(scope)
    for link in links:
        is_kept_up = link.source.id in scope.live or link.relation == "supersedes"
        is_in_scope = scope.before is None or any(
            path in scope.before for path in (link.source.path, *finder.places(link))
        )
        if is_kept_up and is_in_scope and not finder.works(link):
            yield _broken(scope, link, finder.moved_to(link))


class _Finder:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.unfetched = unfetched(scope.project)
        self.by_file = defaultdict(list)
        for path in scope.paths:
            self.by_file[posixpath.basename(path).lower()].append(path)

    @cached_property
    def removals(self) -> Removals:
        return Removals(self.scope.project)

    def places(self, link: IndexedLink) -> list[str]:
        shelf, target = self.scope.shelves[link.source.shelf], link.target
        if not link.by_path:
            name = target.removeprefix(f"{shelf.name}:").removesuffix(".md")
            return [
                shelf.path_of(name),
                shelf.prefix + name,
                *self.by_file.get(f"{name.lower()}.md", ()),
            ]
        bases = (
            (shelf.folder, "") if target.startswith("/") else (posixpath.dirname(link.source.path),)
        )
        return [posixpath.normpath(f"{base or '.'}/{target}") for base in bases]

    def works(self, link: IndexedLink) -> bool:
        """As an editor or a forge would follow it, which is stricter than the index."""
        if link.target.partition(":")[0] in self.unfetched:
            return True
        if not link.target_id and absent.file_of(self.scope.project, link.target):
            return True
        if link.relation == "supersedes" or (link.target_id and not link.by_path):
            return bool(link.target_id)
        # An attachment, or a place in another checkout, is not ours to judge.
        if not link.by_path and link.target.lower().endswith(
            (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".canvas")
        ):
            return True
        tree = self.scope.verifier.tree
        places = self.places(link)
        return any(
            p.startswith("../") or os.path.lexists(self.scope.project.at(p)) for p in places
        ) or any(map(tree.is_sparse, places))

    def moved_to(self, link: IndexedLink) -> Target | None:
        """The only file of that name on its shelf or anywhere, or the name that git saw it take."""
        shelf, place = self.scope.shelves[link.source.shelf], self.places(link)[0]
        found = self.by_file.get(posixpath.basename(place).lower(), [])
        found = [path for path in found if shelf.holds(path)] or found
        if len(found) != 1 and self.scope.project.git_dir:
            found = [
                path
                for path in self.removals.renamed_to(place)[-1:]
                if os.path.isfile(self.scope.project.at(path))
            ]
        if len(found) != 1 or found[0] == link.source.path:
            return None
        home = holder(list(self.scope.shelves.values()), found[0])
        if not home:
            return (
                Target(found[0], found[0], found[0].removesuffix(".md")) if link.by_path else None
            )
        return Target(home.id_of(home.name_at(found[0])), found[0], home.name_at(found[0]))


def _broken(scope: Scope, link: IndexedLink, target: Target | None) -> Notice:
    level = "warning" if can_write(scope.shelves[link.source.shelf]) else "info"
    if target:
        message = Message(
            "It links to `{target}`, which is now {path}.", target=link.target, path=target.path
        )
        fix = "relink" if scope.can_change(link.source) else None
        return about(
            link.source, "broken-link", message, fix, level, link.line, link=(link.target, target)
        )
    message = Message(
        "It links to `{target}`, which does not exist. Mend or remove the link.", target=link.target
    )
    if link.relation == "supersedes":
        message = Message(
            "It supersedes `{target}`, which names no other record. Mend or remove that.",
            target=link.target,
        )
    return about(link.source, "broken-link", message, None, level, link.line)


def linked(links: list[IndexedLink]) -> set[str]:
    names = set()
    for link in links:
        if link.target_id and link.target_id != link.source.id:
            names |= {link.source.id, link.target_id}
    return names


def _orphans(scope: Scope, links: list[IndexedLink]) -> Iterator[Notice]:
    """One with nothing like it counts only on a shelf where most records are linked."""
    connected = linked(links)
    pages = [row for row in scope.live.values() if not row.is_entry and scope.can_change(row)]
    alone = [row for row in pages if row.id not in connected]
    sizes, lonely = Counter(row.shelf for row in pages), Counter(row.shelf for row in alone)
    for number, row in enumerate(sorted(alone, key=lambda row: row.date or "", reverse=True)):
        text = str(query.fields(scope.db, row)["description"])
        close = (
            similar.closest(scope.db, row.title, text, _CLOSE_ENOUGH, [row.id])
            if number < _MOST_SUGGESTED
            else []
        )
        shared = [
            other
            for other, _ in close
            if other.path not in scope.ignored or row.path in scope.ignored
        ]
        if names := tuple(other.id for other in shared if other.id in scope.live):
            message = Message(
                "Nothing links to it or from it. By their words, it could link to: {names}",
                names=", ".join(names),
            )
            yield about(row, "orphan", message, "link", related=names, weight=close[0][1])
        elif lonely[row.shelf] * 2 < sizes[row.shelf]:
            yield about(row, "orphan", Message("Nothing links to it or from it."))
