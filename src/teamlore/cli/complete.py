"""What the shell offers for an argument. Each imports its own needs, since only a Tab key ever calls one."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from teamlore.model import visible
from teamlore.model.errors import TeamloreError
from teamlore.model.shelf import PERSONAL
from teamlore.system.project import Project

_MOST = 500
# A name, and a few words about it.
Source = Callable[[Project], Iterable[tuple[str, str]]]
Completer = Callable[[click.Context, click.Parameter, str], list[Any]]


def _completer(source: Source) -> Completer:
    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        try:
            found = list(source(Project(context.meta.get("directory", "."))))
        except TeamloreError:
            return []
        # The shell puts a name on the command line as it is, so one that would need quotes is not offered.
        plain = [
            (name, about)
            for name, about in found
            if all(c.isalnum() or c in "-_./:@+" for c in name)
        ]
        fitting = [one for one in plain if one[0].startswith(typed)]
        # The shell would put the common start of several in place of what was typed.
        if not fitting and len(inside := [one for one in plain if typed in one[0]]) == 1:
            fitting = inside
        return [
            CompletionItem(name, help=visible.one_line(about)[:60] or None)
            for name, about in fitting[:_MOST]
        ]

    return complete


def among(words: Iterable[str]) -> Completer:
    return _completer(lambda project: ((word, "") for word in words))


@_completer
def records(project: Project) -> Iterable[tuple[str, str]]:
    from teamlore.index import current, query

    return ((row.id, row.title) for row in current.read(project, query.records))


@_completer
def proposals(project: Project) -> Iterable[tuple[str, str]]:
    from teamlore.store import inbox

    return ((proposal.id, proposal.title) for proposal in inbox.pending(project))


@_completer
def shelves(project: Project) -> Iterable[tuple[str, str]]:
    from teamlore.layouts.shelves import shelves as present
    from teamlore.layouts.shelves import unfetched

    return dict.fromkeys(
        [PERSONAL, *(shelf.name for shelf in present(project)), *unfetched(project)], ""
    ).items()


@_completer
def codes(project: Project) -> Iterable[tuple[str, str]]:
    from teamlore.upkeep.codes import CODES

    return CODES.items()
