"""Words the results of the `shelf` commands for a person."""

from collections import Counter
from collections.abc import Iterator

from teamlore.cli import render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.index import unread
from teamlore.layouts import capabilities
from teamlore.model.secrets import redacted
from teamlore.model.shelf import PERSONAL
from teamlore.setup.copy import Copied
from teamlore.setup.list_shelves import Listed, ListedRules
from teamlore.setup.mount import Synced
from teamlore.setup.remove_shelf import Removed
from teamlore.system.project import Project

_MOST_COPIES_SHOWN = 10
_MOST_FILES_NAMED = 3
_COMMIT_CHARACTERS = 10


def listed(project: Project, shelves: list[Listed]) -> Iterator[str]:
    for shelf in shelves:
        yield from _shelf(project, shelf)


def added(project: Project, shelf: Listed) -> Iterator[str]:
    yield from _shelf(project, shelf)
    if shelf.origin == "shared":
        yield styled(_("Commit .teamlore.toml to share it."), "faint")
    elif shelf.origin == "local":
        advice = _("Only this clone reads it.")
        if shelf.reach in ("project", "mounted"):
            advice += " " + _("For the whole team, add --shared.")
        yield styled(advice, "faint")


def _shelf(project: Project, shelf: Listed) -> Iterator[str]:
    if shelf.url and not shelf.commit:
        yield _heading(shelf.name, shelf.url, styled(_("not fetched"), "warning"))
        yield _detail(_("Fetch it with: teamlore shelf sync {name}", name=shelf.name))
        return
    yield _heading(shelf.name, _place(project, shelf), styled(_facts(shelf), "faint"))
    yield _detail(_contents(shelf), "plain")
    if paths := [file.path for file in shelf.other_files if file.role == unread.ROLE]:
        yield _detail(_("Not read: {paths}", paths=unread.named(paths)))
    for command in shelf.to_push:
        yield _detail(_("To push: {command}", command=command), "warning")


def _heading(name: str, *columns: str) -> str:
    return joined(styled(name, "name"), *columns, between="  ")


def _detail(text: str, look: str = "faint") -> str:
    return styled(f"  {text}", look)


def _place(project: Project, shelf: Listed) -> str:
    """Return a shelf's URL or path. A folder ends in a slash."""
    if shelf.url:
        return shelf.url
    if isinstance(shelf, ListedRules) and shelf.path == ".":
        named = shelf.files[:_MOST_FILES_NAMED]
        if len(shelf.files) > len(named):
            named.append("…")
        return ", ".join(named)
    path = shelf.path
    if shelf.reach == "personal":
        path = project.at(path)
    if capabilities.of_layout(shelf.layout).is_one_file:
        return path
    return f"{path}/"


def _facts(shelf: Listed) -> str:
    """Return a text such as "adr · read only · shared · synced 2026-03-02"."""
    facts = [shelf.layout]
    if shelf.default:
        facts.append(_("default"))
    elif not shelf.writable:
        facts.append(_("read only"))
    if shelf.origin != "found":
        facts.append(shelf.origin)
    if shelf.synced:
        day = shelf.synced[: len("YYYY-MM-DD")]
        facts.append(_("synced {day}", day=day))
    return " · ".join(facts)


def _contents(shelf: Listed) -> str:
    """Return a text such as "12 records, 2 retired; other files: 1 index"."""
    text = counted(shelf.records, "{n} record", "{n} records")
    if shelf.retired:
        text += _(", {retired:,} retired", retired=shelf.retired)
    if shelf.other_files:
        roles = Counter(file.role for file in shelf.other_files)
        counts = ", ".join(f"{number:,} {role}" for role, number in roles.items())
        text += _("; other files: {counts}", counts=counts)
    return text


def synced(results: list[Synced]) -> Iterator[str]:
    if not results:
        yield _("No repository is mounted. Mount one with: teamlore shelf add GIT-URL")
    unchanged = 0
    for result in results:
        if result.state == "unchanged":
            unchanged += 1
        else:
            yield from _sync_outcome(result)
    if unchanged:
        yield counted(unchanged, "{n} shelf is up to date.", "{n} shelves are up to date.")


def _sync_outcome(result: Synced) -> Iterator[str]:
    name = result.name
    if result.state == "not-agreed":
        yield _heading(name, styled(_("not fetched"), "warning"), redacted(result.url))
        advice = _("A person agrees to that URL with: teamlore shelf sync {name} --yes", name=name)
        yield _detail(advice)
    elif result.state == "failed":
        yield _heading(name, styled(_("failed"), "bad"), translated(result.message))
        if result.commit:
            yield _detail(_("Its last copy is still in use."))
    else:
        commit = result.commit or ""
        yield _heading(name, styled(result.state, "good"), commit[:_COMMIT_CHARACTERS])


def removed(project: Project, result: Removed, shared: bool) -> Iterator[str]:
    if shared:
        outcome = _("`{name}` is no longer read.", name=result.removed)
    else:
        outcome = _("`{name}` is no longer read in this clone.", name=result.removed)
    yield f"{outcome} {_fate_of_files(result)}"

    place = result.path
    if result.removed == PERSONAL and result.path == project.personal:
        place = PERSONAL
    advice = _("Bring it back with: teamlore shelf add {place}", place=render.argument(place))
    yield styled(advice, "faint")


def _fate_of_files(result: Removed) -> str:
    if result.unpushed is None:
        return _("Its files stay in {path}.", path=result.path)
    if result.unpushed:
        unpushed = ", ".join(result.unpushed)
        return _("Its copy is kept for what was never pushed: {unpushed}", unpushed=unpushed)
    return _("Its copy is deleted.")


def copied(project: Project, result: Copied, source: str, target: str) -> Iterator[str]:
    if result.state == "rejected-before":
        yield _(
            "Not proposed: a person rejected this copy before."
            " To ask again: teamlore undo {proposal}",
            proposal=result.proposal,
        )
        return
    if not result.copies:
        yield _copy_summary(result, target)
        return

    for copy in result.copies[:_MOST_COPIES_SHOWN]:
        yield joined("  ", copy.record, " → ", styled(copy.copy, "name"))
    not_shown = len(result.copies) - _MOST_COPIES_SHOWN
    if not_shown > 0:
        yield _detail(_("and {count:,} more", count=not_shown), "plain")
    yield _copy_summary(result, target)
    if result.state == "pending":
        yield styled(_("A person decides with: teamlore review"), "faint")

    # Only a copy between the project's own shelves looks like a move to another layout.
    mounts = project.settings.mounts
    if source != PERSONAL and source not in mounts and target not in mounts:
        advice = _(
            "Both shelves are searched, until: teamlore shelf remove {source}",
            source=render.argument(source),
        )
        yield styled(advice, "faint")


def _copy_summary(result: Copied, target: str) -> str:
    copies = counted(len(result.copies), "{n} copy", "{n} copies")
    if not result.copies:
        summary = _("Nothing to copy.")
    elif result.state == "written":
        summary = _("{copies} written, unreviewed until merged.", copies=copies)
    else:
        summary = _("{copies} pending as proposal {id}.", copies=copies, id=result.proposal)
    if result.present:
        summary += " " + counted(
            len(result.present),
            "{n} record is on {shelf} already.",
            "{n} records are on {shelf} already.",
            shelf=target,
        )
    return summary
