"""`shelf`."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from teamlore.cli import decide, options, output, render
from teamlore.cli.output import count, joined, styled
from teamlore.layouts.shelves import LAYOUTS
from teamlore.ops import copy, lookup, shelf
from teamlore.ops.shelf import Listed

_MOST_SHOWN = 10


@options.command("list")
def list_command() -> None:
    """List the shelves, and account for the files that are not records."""
    found = shelf.listed(options.project())
    output.result({"shelves": found}, [line for one in found for line in _described(one)])


@options.command("add")
@click.argument("path")
@click.option("--name", help="What its ids start with. By default the layout's or the folder's name.")
@click.option(
    "--layout", type=click.Choice(LAYOUTS), metavar="LAYOUT", help=f"If the guess is wrong: {', '.join(LAYOUTS)}."
)
@options.shared
def add_command(path: str, name: str | None, layout: str | None, shared: bool) -> None:
    """Read another folder, or a memory.jsonl, where it is.

    One outside the project, such as Claude Code's personal memory, is only ever read, and only in this clone.
    """
    added = shelf.add(options.project(), path, name, layout, shared)
    advice = {"shared": "Commit .teamlore.toml to share it.", "local": "Only this clone reads it."}.get(
        added.origin, ""
    )
    advice += " For the whole team, add --shared." * (added.origin == "local" and not added.path.startswith(".."))
    output.result({"shelf": added}, [*_described(added), *[styled(advice, "faint")] * bool(advice)])


@options.command("remove")
@click.argument("name")
@options.shared
def remove_command(name: str, shared: bool) -> None:
    """Stop reading a shelf. Its files stay."""
    gone = shelf.remove(options.project(), name, shared)
    lines = [
        f"`{gone.name}` is no longer read{'' if shared else ' in this clone'}. Its files stay in {gone.place}.",
        styled(f"Bring it back with: teamlore shelf add {render.argument(gone.place)}", "faint"),
    ]
    output.result({"removed": gone.name, "path": gone.place}, lines)


@options.command("copy")
@click.argument("source", metavar="FROM")
@click.argument("target", metavar="TO")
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
    done = copy.copy(options.project(), source, target, ids, lookup.wanted(types, tags, since, retired))
    output.result(done, _copied(done, source, target))
    decide.warn(done.warnings)


shelf_command = options.group(
    "shelf",
    "List, add and remove the places that hold records, or copy between them.",
    list_command,
    [add_command, remove_command, copy_command],
)


def _described(one: Listed) -> Iterator[str]:
    facts = [
        one.layout,
        "default" if one.default else "" if one.writable else "read only",
        one.origin * (one.origin != "found"),
    ]
    yield joined(styled(one.name, "name"), one.path, styled(" · ".join(filter(None, facts)), "faint"), between="  ")
    roles = Counter(file.role for file in one.other_files)
    others = ", ".join(f"{number:,} {role}" for role, number in roles.items())
    yield (
        f"  {count(one.records, 'record')}"
        + f", {one.retired:,} retired" * bool(one.retired)
        + f"; other files: {others}" * bool(others)
    )


def _copied(done: copy.Copied, source: str, target: str) -> Iterator[str]:
    there = f" {count(len(done.present), 'record is', 'records are')} on {target} already." * bool(done.present)
    if done.state == "rejected-before":
        yield f"Not proposed: a person rejected this copy before. To ask again: teamlore undo {done.proposal}"
    elif not done.copies:
        yield f"Nothing to copy.{there}"
    else:
        yield from (joined("  ", one.record, " → ", styled(one.copy, "name")) for one in done.copies[:_MOST_SHOWN])
        yield from [f"  and {len(done.copies) - _MOST_SHOWN:,} more"] * (len(done.copies) > _MOST_SHOWN)
        what = "written, unreviewed until merged" if done.state == "written" else f"pending as proposal {done.proposal}"
        yield f"{count(len(done.copies), 'copy', 'copies')} {what}.{there}"
        yield from [styled("A person decides with: teamlore review", "faint")] * (done.state == "pending")
        yield styled(f"Both shelves are searched, until: teamlore shelf remove {render.argument(source)}", "faint")
