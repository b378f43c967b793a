"""The checkout's files with planned changes laid over them. Several changes to one file add up here."""

import re
from collections.abc import Callable, Iterable, Sequence

from teamlore.layouts import shelves
from teamlore.layouts.contract import layout_of
from teamlore.markdown import lines, prose
from teamlore.model import limits, names
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.proposal import FileChange
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system.text import decode


class StagedFiles:
    """`paths` is the shelves' listing. `at` and `reason` are for the layouts that log their changes.

    `superseded` has the names that some record supersedes, and that no record has any more.
    """

    def __init__(
        self,
        read: Callable[[str], bytes | None],
        paths: Iterable[str],
        at: str,
        reason: str = "",
        superseded: Iterable[str] = (),
    ) -> None:
        self.at = at
        self.reason = reason
        self._superseded = {names.folded(name.removesuffix(".md")) for name in superseded}
        self._read = read
        self._paths = {names.folded(path): path for path in paths}
        self._old: dict[str, bytes | None] = {}
        self._new: dict[str, bytes | None] = {}

    def data(self, path: str) -> bytes | None:
        return self._new[path] if path in self._new else self.original(path)

    def original(self, path: str) -> bytes | None:
        if path not in self._old:
            self._old[path] = self._read(path)
        return self._old[path]

    def text(self, path: str) -> str | None:
        data = self.data(path)
        try:
            text = None if data is None else decode(data)
            prose.refuse_conflict_markers("" if text is None or path.endswith(".json") else text)
            return text
        except Unreadable as error:
            raise error.inside(path) from None

    def has(self, path: str) -> bool:
        """Under any spelling that some system takes for the same file."""
        return names.folded(path) in self._paths

    def is_superseded(self, shelf: Shelf, name: str) -> bool:
        """Whether a record of this name would be retired on arrival, by a link that was meant for another."""
        stem = name.rpartition("/")[2]
        spellings = (
            shelf.id_of(name),
            name,
            shelf.prefix + name,
            stem,
            re.sub(r"^\d{4}-\d\d-\d\d-", "", stem),
        )
        return any(names.folded(spelling) in self._superseded for spelling in spellings)

    def under(self, shelf: Shelf) -> list[str]:
        return sorted(filter(shelf.holds, self._paths.values()))

    def put(self, path: str, text: str | None, like: str | None = None) -> None:
        """None removes the file. The text takes the encoding and line ends of the file that is there, or of `like`."""
        data = (
            None
            if text is None
            else lines.saved_like(self.data(path) or (self.original(like) if like else None), text)
        )
        if data and len(data) > limits.RECORD_BYTES:
            hint = "Split it into several records, or move some of them to another file."
            raise TeamloreError("too-large", f"{path} would be over the limit of 1 MiB.", hint)
        self.put_data(path, data)

    def put_data(self, path: str, data: bytes | None) -> None:
        self.original(path)
        self._new[path] = data
        if data is not None:
            self._paths[names.folded(path)] = path
        elif self._paths.get(names.folded(path)) == path:
            del self._paths[names.folded(path)]

    def drop_outside(self, shelf: Shelf) -> None:
        self._new = {path: data for path, data in self._new.items() if shelf.holds(path)}

    def records(self, shelf: Shelf, path: str) -> Sequence[StoredRecord]:
        """Those that have any part in this file."""
        paths = shelves.both_halves(shelf, path)
        texts = [self.text(either) for either in paths]
        found: list[StoredRecord] = []
        for either, text, other in zip(paths, texts, reversed(texts), strict=True):
            try:
                twin = other or "" if paths[1:] else ""
                found += (
                    layout_of(shelf).read(either, text, twin).records if text is not None else ()
                )
            except Unreadable as error:
                raise error.inside(either) from None
        return found

    def changes(self, unchanged_too: bool = False) -> list[FileChange]:
        every = (FileChange(path, self._old[path], data) for path, data in self._new.items())
        return [
            change
            for change in every
            if change.old != change.new or (unchanged_too and change.new is not None)
        ]
