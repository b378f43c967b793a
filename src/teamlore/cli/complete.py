"""What the shell offers for an argument. Imports are late, since only a Tab key needs them."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from teamlore.model import visible
from teamlore.model.errors import TeamloreError
from teamlore.model.shelf import PERSONAL
from teamlore.system.project import Project

# More than this is no help in a shell's list.
_MOST_OFFERED = 500
_DESCRIPTION_CHARACTERS = 60
# It returns each name, with a few words about it.
Source = Callable[[Project], dict[str, str]]
Completer = Callable[[click.Context, click.Parameter, str], list[Any]]


def _completer(source: Source) -> Completer:
    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        try:
            described = source(Project(context.meta.get("directory", ".")))
        except TeamloreError:
            return []
        items = []
        for name in _fitting(described, typed)[:_MOST_OFFERED]:
            description = visible.one_line(described[name])[:_DESCRIPTION_CHARACTERS]
            items.append(CompletionItem(name, help=description or None))
        return items

    return complete


def _fitting(names: Iterable[str], typed: str) -> list[str]:
    """Return the names that start with what was typed, or else the only one that contains it."""
    plain = [name for name in names if _needs_no_quotes(name)]
    starting = [name for name in plain if name.startswith(typed)]
    containing = [name for name in plain if typed in name]
    # Given several, the shell would put their common start in place of what was typed.
    if not starting and len(containing) == 1:
        return containing
    return starting


def _needs_no_quotes(name: str) -> bool:
    """Say whether the shell can put the name on the command line as it is."""
    return all(character.isalnum() or character in "-_./:@+" for character in name)


def among(words: Iterable[str]) -> Completer:
    return _completer(lambda project: dict.fromkeys(words, ""))


@_completer
def records(project: Project) -> dict[str, str]:
    from teamlore.index import current, query

    return {record.id: record.title for record in current.read(project, query.records)}


@_completer
def proposals(project: Project) -> dict[str, str]:
    from teamlore.store import inbox

    return {proposal.id: proposal.title for proposal in inbox.pending(project)}


@_completer
def shelves(project: Project) -> dict[str, str]:
    from teamlore.layouts.shelves import rule_shelves, unfetched
    from teamlore.layouts.shelves import shelves as present

    names = [shelf.name for shelf in [*present(project), *rule_shelves(project)]]
    return dict.fromkeys([PERSONAL, *names, *unfetched(project)], "")


@_completer
def codes(project: Project) -> dict[str, str]:
    from teamlore.upkeep.codes import CODES

    return dict(CODES)
