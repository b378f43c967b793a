"""`init` and `uninstall`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import ask, options, output
from teamlore.cli import model as models
from teamlore.cli import preview as show
from teamlore.cli.styles import styled
from teamlore.cli.words import _, counted, translated
from teamlore.hosts import wiring
from teamlore.hosts.contract import HOSTS
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange
from teamlore.model.shelf import OWN
from teamlore.proposals.review.file_diffs import Diff, of_changes
from teamlore.setup import install, model
from teamlore.setup.install import Plan
from teamlore.system.project import Project

dry_run = click.option("--dry-run", is_flag=True, help="Show the changes and stop.")


@options.command("init")
@click.option(
    "--host", "hosts", type=click.Choice(HOSTS), multiple=True, help="Set up this host. Repeatable."
)
@click.option(
    "--shelf", metavar="NAME", help="Write the team's new records to this shelf, rather than lore/."
)
@dry_run
@options.yes
def init_command(hosts: Sequence[str], shelf: str | None, dry_run: bool, yes: bool) -> None:
    """Connect this repository's coding agents to its memory.

    It adds hooks, the MCP server and skills for each host that it finds, after showing every change.
    Running it again only adds what is missing.
    """
    project = options.project()
    hosts = list(dict.fromkeys(hosts)) or install.detected(project)
    shelf = shelf or _chosen_shelf(project, may_ask=ask.has_person() and not yes and not dry_run)
    plan = install.additions(project, hosts)
    if shelf:
        plan.changes += install.default_shelf(project, shelf)
    shown = _decided(project, "init", plan, dry_run, yes)
    data = {"hosts": hosts, "changes": shown, "left": plan.left, "applied": not dry_run}
    output.result(data, _next_steps(hosts, plan.changes, dry_run))
    if not dry_run:
        _offer_a_model(may_ask=ask.has_person() and not yes)


def _chosen_shelf(project: Project, may_ask: bool) -> str | None:
    stores = install.stores(project)
    for store in stores:
        found = _(
            "Found a {layout} store in {place}/. It is searched either way.",
            layout=store.layout,
            place=store.place,
        )
        if not may_ask:
            output.note(
                _(
                    "{found} New records go to lore/, unless you run: teamlore init --shelf {name}",
                    found=found,
                    name=store.name,
                ),
                "plain",
            )
        elif ask.confirm(
            _("{found} Write new records there too, rather than to lore/?", found=found)
        ):
            return store.name
    return OWN if stores and may_ask else None


def _offer_a_model(may_ask: bool) -> None:
    """`--yes` is a yes to the changes that were shown, not to a download."""
    recall = model.recall()
    if recall.by == "meaning":
        return
    if (
        may_ask
        and model.has_extra()
        and ask.confirm(
            _(
                "Add recall by meaning, with {default} ({default_facts})?",
                default=model.DEFAULT,
                default_facts=model.DEFAULT_FACTS,
            )
        )
    ):
        recall = models.install(model.DEFAULT)
    output.note(_("Recall is {recall}", recall=models.described(recall)), "plain")


@options.command("uninstall")
@dry_run
@options.yes
def uninstall_command(dry_run: bool, yes: bool) -> None:
    """Take out all that init added. The records stay."""
    project = options.project()
    plan = install.removals(project)
    shown = _decided(project, "uninstall", plan, dry_run, yes)
    done = (
        _("Nothing was changed.")
        if dry_run or not shown
        else _(
            "Changed {files}. The records stay.", files=counted(len(shown), "{n} file", "{n} files")
        )
    )
    output.result({"changes": shown, "left": plan.left, "applied": not dry_run}, [done])


def _decided(project: Project, kind: str, plan: Plan, dry_run: bool, yes: bool) -> list[Diff]:
    changes = plan.changes
    diffs = [diff for change in changes for diff in of_changes([change])]
    if diffs and (output.is_text() or (ask.has_person() and not yes)):
        # A skill is a page of prose, and the same for everyone.
        brief = [
            Diff(d.path, d.action, "")
            if d.path.endswith("SKILL.md") and kind == "init" and not dry_run
            else d
            for d in diffs
        ]
        output.say([*show.diffs(brief), ""])
    for left in plan.left:
        output.note(_("Left {path}: {reason}", path=left.path, reason=translated(left.reason)))
    if not dry_run:
        if (
            changes
            and not yes
            and not (
                ask.has_person()
                and ask.confirm(
                    _("Change {files}?", files=counted(len(changes), "{n} file", "{n} files"))
                )
            )
        ):
            hint = Message(
                "A person confirms at a terminal, or with: teamlore {kind} --yes", kind=kind
            )
            raise TeamloreError(
                "not-confirmed", Message("Nobody said yes, so nothing was changed."), hint
            )
        install.carry_out(project, kind, changes)
    return diffs


def _next_steps(hosts: Sequence[str], changes: list[FileChange], dry_run: bool) -> Iterator[str]:
    if not hosts:
        yield _("No coding agent was found. Name one with --host: {hosts}.", hosts=", ".join(HOSTS))
    elif not changes:
        yield _(
            "There is nothing to add for {hosts}. Check it with: teamlore status",
            hosts=", ".join(hosts),
        )
    elif dry_run:
        yield _(
            "This would change {files}. Nothing was changed.",
            files=counted(len(changes), "{n} file", "{n} files"),
        )
    else:
        yield styled(
            _(
                "Changed {files}. Commit them, so that teammates get the same.",
                files=counted(len(changes), "{n} file", "{n} files"),
            ),
            "good",
        )
        known = wiring.wirings()
        yield from (f"  {known[host].title}: {translated(known[host].advice)}" for host in hosts)
        yield _("Then check it with: teamlore status")
