"""The constraints that records state, as far as the hook needs them to rule a tool call out."""

import functools
import json
import os
import sqlite3

from teamlore.constraints.constraint import Constraint, could_match, is_memory
from teamlore.hook import recall
from teamlore.index import references
from teamlore.layouts.shelves import shelves
from teamlore.model.shelf import SEPARATE
from teamlore.system import stamps
from teamlore.system.project import Project

# A file's content before and after a change. None stands for no file.
Versions = tuple[bytes | None, bytes | None]


class Stated:
    """Those of records that are not approved are among them, since a fetch may approve one."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._by_kind: dict[str, list[Constraint]] = {}
        # Each `require`, with the JSON of its citations.
        self._required: list[tuple[str, str]] = []
        read_paths = functools.cache(json.loads)
        for kind, text, record, paths, cites, reach, *_ in _rows(project):
            constraint = Constraint(kind, text, record, read_paths(paths))
            self._by_kind.setdefault(kind, []).append(constraint)
            if kind == "require" and reach not in SEPARATE:
                self._required.append((text, cites))

    def of_kind(self, kind: str) -> list[Constraint]:
        return self._by_kind.get(kind, [])

    @property
    def are_about_files(self) -> bool:
        return bool(self._by_kind.keys() - {"forbid_command"})

    def may_cover(self, path: str) -> bool:
        """Say whether a `forbid` or a `require` can be about a file, without reading it."""
        return bool(self._required) or any(one.covers(path) for one in self.of_kind("forbid"))

    def asks_for_company(self, path: str) -> bool:
        return any(one.covers(path) for one in self.of_kind("changes_with"))

    def without_memory(self, changes: dict[str, Versions]) -> dict[str, Versions]:
        all_shelves = shelves(self.project)
        return {path: both for path, both in changes.items() if not is_memory(all_shelves, path)}

    def may_be_broken_by(self, path: str, versions: Versions) -> bool:
        """Say whether a file has the words of a `forbid` that covers it, or had a `require`'s."""
        old, new = versions
        new_text = _lowered(new)
        for constraint in self.of_kind("forbid"):
            if new and constraint.covers(path) and could_match(constraint.text, new_text):
                return True
        return self._may_hold_required_code(path, old)

    def covers(self, path: str, content: bytes | None) -> bool:
        """Say whether some change to a file with this content could break a constraint on code."""
        is_covered = any(one.covers(path) for one in self.of_kind("forbid"))
        return is_covered or self._may_hold_required_code(path, content)

    def _may_hold_required_code(self, path: str, content: bytes | None) -> bool:
        if not content or not self._required:
            return False
        lowered = _lowered(content)
        for text, cites in self._required:
            if not could_match(text, lowered):
                continue
            for cited_path, symbol, *_ in json.loads(cites):
                if cited_path == path or self._may_have_moved(text, cited_path, symbol, lowered):
                    return True
        return False

    def _may_have_moved(self, text: str, cited_path: str, symbol: str, lowered: str) -> bool:
        """Say whether the cited code may be in this other text now."""
        from teamlore.system import files

        name = symbol.lower().replace(":", ".").rpartition(".")[2]
        if name not in lowered:
            return False
        cited_text = _lowered(files.read_code(self.project, cited_path))
        return name not in cited_text or not could_match(text, cited_text)


def _lowered(content: bytes | None) -> str:
    # Without its zero bytes, UTF-16 shows its words too.
    return (content or b"").replace(b"\0", b"").decode(errors="replace").lower()


def _rows(project: Project) -> list[list[str]]:
    rows = recall.from_the_saved_index(project, lambda db: _unless_edited(project, db))
    if rows is not None:
        return rows
    from teamlore.hook.enforce import asking

    return asking.stated(project)


def _unless_edited(project: Project, db: sqlite3.Connection) -> list[list[str]] | None:
    """Return the rows, or None if one of their records has been edited in place since."""
    rows = references.constraints_in_brief(db)
    stamp_by_path = {path: stamp for *_, path, stamp in rows}
    root = os.path.join(project.root, "")
    try:
        for path, stamp in stamp_by_path.items():
            location = path if os.path.isabs(path) else root + path
            if stamps.of_file(os.lstat(location)) != stamp:
                return None
    except OSError:
        return None
    return rows
