"""The checkout's files with planned changes laid over them. Changes to one file add up here."""

from collections.abc import Callable, Iterable, Sequence

from teamlore.layouts import naming, shelves
from teamlore.layouts.contract import layout_of
from teamlore.markdown import lines, prose
from teamlore.model import limits, names
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system.text import decode


class StagedFiles:
    """These are the files as they would be after the changes so far. Nothing is written to disk.

    `read` returns a file's bytes from the checkout, and `paths` lists the files of the shelves.
    `at` and `reason` are the time of the change and its reason, for the layouts that log them.
    `superseded` has the names that some record supersedes, and that no record has any more.
    `is_on_disk` tells of any file or folder of the checkout, on a shelf or not.
    """

    def __init__(
        self,
        read: Callable[[str], bytes | None],
        paths: Iterable[str],
        at: str,
        reason: str = "",
        superseded: Iterable[str] = (),
        is_on_disk: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self.at = at
        self.reason = reason
        self._superseded = {names.folded(name.removesuffix(".md")) for name in superseded}
        self._read = read
        self._is_on_disk = is_on_disk
        self._paths = {names.folded(path): path for path in paths}
        self._old: dict[str, bytes | None] = {}
        self._new: dict[str, bytes | None] = {}

    def data(self, path: str) -> bytes | None:
        """Return the file's bytes after the changes so far, or None if there is no such file."""
        if path in self._new:
            return self._new[path]
        return self.original(path)

    def original(self, path: str) -> bytes | None:
        """Return the file's bytes in the checkout. Each file is read only once."""
        if path not in self._old:
            self._old[path] = self._read(path)
        return self._old[path]

    def text(self, path: str) -> str | None:
        """Return the file's text, or None. Raise if it is not text or has conflict markers."""
        data = self.data(path)
        if data is None:
            return None
        try:
            text = decode(data)
            if not path.endswith(".json"):
                prose.refuse_conflict_markers(text)
        except Unreadable as error:
            raise error.inside(path) from None
        return text

    def has(self, path: str) -> bool:
        """Return whether the file exists, under any spelling that some system takes for it."""
        return names.folded(path) in self._paths

    def exists(self, path: str) -> bool:
        """Return whether a link to this path leads somewhere."""
        return self.has(path) or self._is_on_disk(path)

    def is_superseded(self, shelf: Shelf, name: str) -> bool:
        """Return whether a link meant for another record would retire a new one of this name."""
        stem = name.rpartition("/")[2]
        undated = stem.removeprefix(naming.date_prefix(stem))
        spellings = (shelf.id_of(name), name, shelf.prefix + name, stem, undated)
        return any(names.folded(spelling) in self._superseded for spelling in spellings)

    def under(self, shelf: Shelf) -> list[str]:
        """Return the paths of the shelf's files, in order."""
        return sorted(path for path in self._paths.values() if shelf.holds(path))

    def put(self, path: str, text: str | None, like: str | None = None) -> None:
        """Stage this text for the file, or with None stage its removal.

        The text takes the encoding and line ends of the file that is there, or else of `like`.
        """
        if text is None:
            self.put_data(path, None)
            return
        example = self.data(path) or None
        if example is None and like:
            example = self.original(like)
        data = lines.saved_like(example, text)
        if len(data) > limits.RECORD_BYTES:
            message = Message("{path} would be over the limit of 1 MiB.", path=path)
            hint = Message("Split it into several records, or move some of them to another file.")
            raise TeamloreError("too-large", message, hint)
        self.put_data(path, data)

    def put_data(self, path: str, data: bytes | None) -> None:
        """Stage exactly these bytes for the file, or with None stage its removal."""
        self.original(path)  # `changes` needs the bytes that these replace.
        self._new[path] = data
        folded = names.folded(path)
        if data is not None:
            self._paths[folded] = path
        elif self._paths.get(folded) == path:
            del self._paths[folded]

    def drop_outside(self, shelf: Shelf) -> None:
        """Forget the changes to files that are not on this shelf."""
        self._new = {path: data for path, data in self._new.items() if shelf.holds(path)}

    def records(self, shelf: Shelf, path: str) -> Sequence[StoredRecord]:
        """Return the records of this file, and of its other half if the layout has those."""
        text = self.text(path)
        if not shelves.has_json_halves(shelf):
            return _records_in(shelf, path, text, None)
        other_path = shelves.other_half(path)
        other_text = self.text(other_path)
        records = _records_in(shelf, path, text, other_text)
        return records + _records_in(shelf, other_path, other_text, text)

    def changes(self, unchanged_too: bool = False) -> list[FileChange]:
        """Return the staged changes, and if asked, also the files that were put back unchanged."""
        changes = []
        for path, new in self._new.items():
            old = self._old[path]
            if old != new or (unchanged_too and new is not None):
                changes.append(FileChange(path, old, new))
        return changes


def _records_in(
    shelf: Shelf, path: str, text: str | None, other_half: str | None
) -> list[StoredRecord]:
    if text is None:
        return []
    try:
        return list(layout_of(shelf).read(path, text, other_half or "").records)
    except Unreadable as error:
        raise error.inside(path) from None
