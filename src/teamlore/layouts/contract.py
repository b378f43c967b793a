"""What every layout must do: turn the text of a file into records.

A layout is a class called `Layout`. It is in the module that has the layout's name, or in that
folder's `layout.py`. It extends `Readable`, or `writing.Writable` if teamlore may change its files.
It also needs a row in `capabilities.BY_LAYOUT`, and a sample in tests/layouts/conftest.py, so that
tests/layouts/test_contract.py runs against it. If it has a usual place in a project, that goes in
`shelves/known.py`.
"""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.layouts import loose
from teamlore.markdown import prose
from teamlore.model.finding import Finding
from teamlore.model.record import Link, StoredRecord, WrittenLink
from teamlore.model.shelf import Shelf


@dataclass(frozen=True)
class Reading:
    """This is all that a layout got from one file.

    `keywords` comes from an index file: each pair is the path of another file, and words by which
    that file's records should be found.

    `role` says what a file without records is for: `index`, `template`, `stub`, `queue`, `log`,
    `skipped`, `unreadable`, or "twin" for a JSON file whose records are all in its Markdown file.
    A `view` is a generated copy of another file. One that is `unread` is named to the user.
    """

    records: Sequence[StoredRecord] = ()
    findings: Sequence[Finding] = ()
    keywords: Sequence[tuple[str, str]] = ()
    role: str = "stub"


class Readable(ABC):
    """A layout that can be read. Each instance serves one shelf."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    @abstractmethod
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        """Return the records in one file of the shelf, or raise `Unreadable`.

        Where a layout keeps records in a pair of Markdown and JSON files, `other_half` is the text
        of the other file. The result must depend on nothing but the arguments, because the index
        caches it.
        """

    def own_words(self, text: str, body: str) -> str:
        """Return the part of a record that is worth copying to another layout.

        `text` is the record as it is written, and `body` is the body that `read` gave it. Override
        this if that body holds the layout's own markup, such as a title or labelled lines.
        """
        return body

    def written_links(self, path: str, body: str) -> list[WrittenLink]:
        """Return the body's links that are not in Markdown's own form, for a page to show.

        Override this if the layout's system has more such forms than `[[name]]`.
        """
        links = []
        for written in prose.written_links(body):
            links.append(written._replace(link=loose.on_shelf(self.shelf, written.link)))
        return links

    def links_by_path(self, body: str) -> list[Link]:
        """Return those of the body's Markdown links that `read` counts among a record's links."""
        return [link for link in prose.links(prose.outside_fences(body), 1) if link.by_path]


def layout_of(shelf: Shelf) -> Readable:
    """Return the layout that reads this shelf. Its module is imported on first use."""
    module_name = "teamlore.layouts." + shelf.layout.replace("-", "_")
    module = importlib.import_module(module_name)
    is_a_folder = hasattr(module, "__path__")
    if is_a_folder:
        module = importlib.import_module(f"{module_name}.layout")
    layout: Readable = module.Layout(shelf)
    return layout
