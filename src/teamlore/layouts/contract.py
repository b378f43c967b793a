"""What a layout is: a module with a class `Layout`. tests/layouts/test_contract.py runs against each."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.model.finding import Finding
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf


@dataclass(frozen=True)
class Reading:
    """What one file contributes. An index file lends (path, words) keywords to other files' records.

    `role` accounts for a file without records: `index`, `template`, `stub`, `twin`, `queue`, `log`, `skipped` or
    `unreadable`.
    """

    records: Sequence[StoredRecord] = ()
    findings: Sequence[Finding] = ()
    keywords: Sequence[tuple[str, str]] = ()
    role: str = "stub"


class Readable(ABC):
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    @abstractmethod
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        """`twin` is the text of the file's twin, if the layout has those.

        It depends on nothing but its arguments, so the index can cache it. Raises `Unreadable`.
        """

    def own_words(self, text: str, body: str) -> str:
        """Of a record's text and its body as read, what is worth taking to another layout."""
        return body


def layout_of(shelf: Shelf) -> Readable:
    layout: Readable = importlib.import_module(
        f"teamlore.layouts.{shelf.layout.replace('-', '_')}"
    ).Layout(shelf)
    return layout
