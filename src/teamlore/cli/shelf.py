"""The command `shelf`, with its `list`, `add`, `sync`, `remove` and `copy`."""

from collections.abc import Sequence

import click

from teamlore.cli import ask, complete, decide, options, output, shelf_lines
from teamlore.cli.words import _
from teamlore.layouts.shelves import LAYOUTS
from teamlore.lookup import resolve
from teamlore.model.secrets import redacted
from teamlore.setup import add_shelf, copy, list_shelves, mount, remove_shelf


@options.command("list")
def list_command() -> None:
    """List the shelves, and account for the files that are not records."""
    project = options.project()
    shelves = list_shelves.listed(project)
    output.result({"shelves": shelves}, shelf_lines.listed(project, shelves))


@options.command("add")
@click.argument("place", type=click.Path(readable=False), metavar="PATH|GIT-URL")
@click.option(
    "--name",
    help="What its ids start with. By default the layout's, folder's or repository's name.",
)
@click.option(
    "--layout",
    type=click.Choice(LAYOUTS),
    metavar="LAYOUT",
    help=f"If the guess is wrong: {', '.join(LAYOUTS)}.",
)
@click.option(
    "--branch",
    default="",
    metavar="NAME",
    help="With a URL: a branch or tag other than the default.",
)
@click.option(
    "--path",
    default="",
    metavar="FOLDER",
    help="With a URL: where its records are, if the guess is wrong.",
)
@options.shared
def add_command(
    place: str, name: str | None, layout: str | None, branch: str, path: str, shared: bool
) -> None:
    """Read another folder or a memory.jsonl where it is, or mount another repository's memory.

    A folder outside the project, such as Claude Code's own notes, is only ever read, and only in
    this clone. A repository is fetched now and by `shelf sync`, and is read offline from that copy.
    """
    project = options.project()
    shelf = add_shelf.add(
        project, place, name=name, layout=layout, shared=shared, branch=branch, path=path
    )
    output.result({"shelf": shelf}, shelf_lines.added(project, shelf))


@options.command("sync")
@click.argument("names", metavar="[NAME]...", shell_complete=complete.shelves, nargs=-1)
@click.option(
    "--yes",
    "-y",
    is_flag=True,
    help="Agree to the URLs in .teamlore.toml that are new to this clone.",
)
def sync_command(names: Sequence[str], yes: bool) -> int:
    """Update the mounted repositories, by default all.

    A URL that came with the committed settings is fetched only once you agree. One that cannot be
    reached keeps its last copy, the others go ahead, and the exit status is 1.
    """
    project = options.project()
    agreed_urls = []
    for name, url in mount.awaiting_agreement(project, names).items():
        if yes or _person_agrees(name, url):
            agreed_urls.append(url)
    results = mount.sync(project, names, agreed_urls, output.Progress("Fetched", "repositories"))
    output.result({"shelves": results}, shelf_lines.synced(results))
    if all(result.is_up_to_date for result in results):
        return 0
    return 1


def _person_agrees(name: str, url: str) -> bool:
    if not ask.has_person():
        return False
    question = _(
        ".teamlore.toml mounts {url} as `{name}`. Its records will reach your agents. Fetch it?",
        url=redacted(url),
        name=name,
    )
    return bool(ask.confirm(question))


@options.command("remove")
@click.argument("name", shell_complete=complete.shelves)
@options.shared
def remove_command(name: str, shared: bool) -> None:
    """Stop reading a shelf. Its files stay; a mounted repository's copy is deleted."""
    project = options.project()
    result = remove_shelf.remove(project, name, shared)
    output.result(result, shelf_lines.removed(project, result, shared))


@options.command("copy")
@click.argument("source", metavar="FROM", shell_complete=complete.shelves)
@click.argument("target", metavar="TO", shell_complete=complete.shelves)
@click.argument("ids", metavar="[ID]...", nargs=-1)
@options.filters
def copy_command(
    source: str,
    target: str,
    ids: Sequence[str],
    types: Sequence[str],
    tags: Sequence[str],
    since: str | None,
    retired: bool,
) -> None:
    """Propose copies of one shelf's records on another.

    It makes one proposal, for the named records or for all that the filters admit. What was copied
    before is left out. TO may be a store that the project does not have yet.
    """
    project = options.project()
    wanted = resolve.wanted(types, tags, since, retired)
    result = copy.copy(project, source, target, ids, wanted)
    output.result(result, shelf_lines.copied(project, result, source, target))
    decide.warn(result.warnings)


shelf_command = options.group(
    "shelf",
    "List, add, sync and remove the places that hold records, or copy between them.",
    list_command,
    [add_command, sync_command, remove_command, copy_command],
)
