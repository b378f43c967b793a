"""What a layout is: a module with these functions. tests/layouts/test_contract.py runs against each."""

import functools
import importlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, cast, runtime_checkable

from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.finding import Finding
from teamlore.model.proposal import FileChange
from teamlore.model.record import Draft, Record
from teamlore.model.shelf import Shelf


@dataclass(frozen=True)
class Reading:
    """What one file contributes. An index file has no records, only (path, words) keywords for others."""

    records: Sequence[Record] = ()
    findings: Sequence[Finding] = ()
    keywords: Sequence[tuple[str, str]] = ()


class Layout(Protocol):
    def read(self, shelf: Shelf, path: str, text: str) -> Reading:
        """Depends on nothing but its arguments, so the index can cache it. Raises `Unreadable`."""


@runtime_checkable
class WritableLayout(Layout, Protocol):
    """`taken` is the shelf's listing, case-folded. `old` is the record's file as it is on disk."""

    def add(self, shelf: Shelf, draft: Draft, by: str, at: str, taken: Collection[str]) -> list[FileChange]:
        """The first change creates the record's file."""

    def place(self, shelf: Shelf, record: Record, taken: Collection[str]) -> str:
        """A free path for a new record."""

    def edit(self, shelf: Shelf, record: Record, old: bytes, draft: Draft, at: str) -> list[FileChange]:
        """The first change is to the record's file."""

    def retire(self, shelf: Shelf, record: Record, old: bytes) -> list[FileChange]:
        """Marks the record deprecated and keeps it."""

    def recite(self, shelf: Shelf, record: Record, old: bytes, cites: Sequence[Citation]) -> list[FileChange]:
        """Puts these in place of the record's citations, one for one."""

    def renamed(self, shelf: Shelf, record: Record, name: str) -> str:
        """The path that `--rename NAME` means."""

    def relinked(self, text: str, moved: tuple[str, str], targets: Mapping[str, Record]) -> str:
        """The text of a file that goes from one path to another, with each link in `targets` mended."""

    def approve(self, text: str, seen: str, by: str, at: str) -> str:
        """The text with a person's approval of the content `seen`."""


def layout_of(shelf: Shelf) -> Layout:
    return _module(shelf.layout)


@functools.cache
def _module(name: str) -> Layout:
    return cast(Layout, importlib.import_module(f"teamlore.layouts.{name}"))


def can_write(shelf: Shelf) -> bool:
    return isinstance(layout_of(shelf), WritableLayout)


def writer_of(shelf: Shelf) -> WritableLayout:
    layout = layout_of(shelf)
    if not isinstance(layout, WritableLayout):
        raise TeamloreError(
            "read-only-shelf",
            f"teamlore reads the shelf `{shelf.name}` in {shelf.folder}/ but does not write to it.",
            "Change the file yourself, or replace a record with: teamlore propose TITLE --supersedes ID",
        )
    return layout
