"""`shelf`."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from teamlore.cli import ask, complete, decide, options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.layouts import capabilities
from teamlore.layouts.shelves import LAYOUTS
from teamlore.lookup import resolve
from teamlore.model.secrets import redacted
from teamlore.model.shelf import PERSONAL
from teamlore.setup import change_shelves, copy, list_shelves, mount
from teamlore.setup.list_shelves import Listed

_MOST_SHOWN = 10


@options.command("list")
def list_command() -> None:
    """List the shelves, and account for the files that are not records."""
    found = list_shelves.listed(options.project())
    output.result({"shelves": found}, [line for one in found for line in _described(one)])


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

    A folder outside the project, such as Claude Code's own notes, is only ever read, and only in this clone.
    A repository is fetched now and by `shelf sync`, and is read offline from that copy.
    """
    added = change_shelves.add(options.project(), place, name, layout, shared, branch, path)
    advice = {
        "shared": _("Commit .teamlore.toml to share it."),
        "local": _("Only this clone reads it."),
    }.get(added.origin, "")
    advice += _(" For the whole team, add --shared.") * (
        added.origin == "local" and added.reach in ("project", "mounted")
    )
    output.result({"shelf": added}, [*_described(added), *[styled(advice, "faint")] * bool(advice)])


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
    new = mount.needing_a_yes(project, names)
    agreed = [url for name, url in new.items() if yes or (ask.has_person() and _agrees(name, url))]
    indexing, project.progress = project.progress, output.Progress("Fetched", "repositories")
    done = mount.sync(project, names, agreed)
    project.progress = indexing
    mount.catch_up(project)
    output.result({"shelves": done}, _synced(done))
    return int(any(one.state in ("failed", "not-agreed") for one in done))


def _agrees(name: str, url: str) -> bool | None:
    return ask.confirm(
        _(
            ".teamlore.toml mounts {url} as `{name}`. Its records will reach your agents. Fetch it?",
            url=redacted(url),
            name=name,
        )
    )


def _synced(done: list[mount.Synced]) -> Iterator[str]:
    for one in done:
        if one.state == "not-agreed":
            yield joined(
                styled(one.name, "name"),
                styled(_("not fetched"), "warning"),
                redacted(one.url),
                between="  ",
            )
            yield styled(
                _(
                    "  A person agrees to that URL with: teamlore shelf sync {name} --yes",
                    name=one.name,
                ),
                "faint",
            )
        elif one.state == "failed":
            yield joined(
                styled(one.name, "name"),
                styled(_("failed"), "bad"),
                translated(one.message),
                between="  ",
            )
            yield from [styled(_("  Its last copy is still in use."), "faint")] * bool(one.commit)
        elif one.state != "unchanged":
            yield joined(
                styled(one.name, "name"),
                styled(one.state, "good"),
                (one.commit or "")[:10],
                between="  ",
            )
    if same := sum(one.state == "unchanged" for one in done):
        yield counted(same, "{n} shelf is up to date.", "{n} shelves are up to date.")
    if not done:
        yield _("No repository is mounted. Mount one with: teamlore shelf add GIT-URL")


@options.command("remove")
@click.argument("name", shell_complete=complete.shelves)
@options.shared
def remove_command(name: str, shared: bool) -> None:
    """Stop reading a shelf. Its files stay; a mounted repository's copy is deleted."""
    gone = change_shelves.remove(options.project(), name, shared)
    files = (
        _("Its files stay in {path}.", path=gone.path)
        if gone.unpushed is None
        else _("Its copy is deleted.")
    )
    if gone.unpushed:
        files = _(
            "Its copy is kept for what was never pushed: {unpushed}",
            unpushed=", ".join(gone.unpushed),
        )
    what = (
        _("`{name}` is no longer read.", name=gone.removed)
        if shared
        else _("`{name}` is no longer read in this clone.", name=gone.removed)
    )
    back = (
        PERSONAL
        if gone.removed == PERSONAL and gone.path == options.project().personal
        else gone.path
    )
    lines = [
        f"{what} {files}",
        styled(
            _("Bring it back with: teamlore shelf add {back}", back=render.argument(back)), "faint"
        ),
    ]
    output.result(gone, lines)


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
    done = copy.copy(
        options.project(), source, target, ids, resolve.wanted(types, tags, since, retired)
    )
    output.result(done, _copied(done, source, target))
    decide.warn(done.warnings)


shelf_command = options.group(
    "shelf",
    "List, add, sync and remove the places that hold records, or copy between them.",
    list_command,
    [add_command, sync_command, remove_command, copy_command],
)


def _described(one: Listed) -> Iterator[str]:
    facts = [
        one.layout,
        _("default") if one.default else "" if one.writable else _("read only"),
        one.origin * (one.origin != "found"),
    ]
    if one.url and not one.commit:
        yield joined(
            styled(one.name, "name"), one.url, styled(_("not fetched"), "warning"), between="  "
        )
        yield styled(_("  Fetch it with: teamlore shelf sync {name}", name=one.name), "faint")
        return
    facts += [_("synced {synced}", synced=one.synced[:10])] if one.synced else []
    place = one.url or (options.project().at(one.path) if one.reach == "personal" else one.path)
    place += "/" * (not one.url and not capabilities.of_layout(one.layout).is_one_file)
    yield joined(
        styled(one.name, "name"),
        place,
        styled(" · ".join(filter(None, facts)), "faint"),
        between="  ",
    )
    roles = Counter(file.role for file in one.other_files)
    others = ", ".join(f"{number:,} {role}" for role, number in roles.items())
    yield (
        "  "
        + counted(one.records, "{n} record", "{n} records")
        + _(", {retired:,} retired", retired=one.retired) * bool(one.retired)
        + _("; other files: {others}", others=others) * bool(others)
    )
    yield from (
        styled(_("  To push: {command}", command=command), "warning") for command in one.to_push
    )


def _copied(done: copy.Copied, source: str, target: str) -> Iterator[str]:
    there = counted(
        len(done.present),
        "{n} record is on {shelf} already.",
        "{n} records are on {shelf} already.",
        shelf=target,
    )
    there = f" {there}" * bool(done.present)
    if done.state == "rejected-before":
        yield _(
            "Not proposed: a person rejected this copy before. To ask again: teamlore undo {proposal}",
            proposal=done.proposal,
        )
    elif not done.copies:
        yield _("Nothing to copy.{there}", there=there)
    else:
        yield from (
            joined("  ", one.record, " → ", styled(one.copy, "name"))
            for one in done.copies[:_MOST_SHOWN]
        )
        yield from [_("  and {copies:,} more", copies=len(done.copies) - _MOST_SHOWN)] * (
            len(done.copies) > _MOST_SHOWN
        )
        copies = counted(len(done.copies), "{n} copy", "{n} copies")
        if done.state == "written":
            yield _("{copies} written, unreviewed until merged.", copies=copies) + there
        else:
            yield _("{copies} pending as proposal {id}.", copies=copies, id=done.proposal) + there
        yield from [styled(_("A person decides with: teamlore review"), "faint")] * (
            done.state == "pending"
        )
        if source != PERSONAL and not any(
            map(options.project().settings.mounts.get, (source, target))
        ):
            yield styled(
                _(
                    "Both shelves are searched, until: teamlore shelf remove {source}",
                    source=render.argument(source),
                ),
                "faint",
            )
