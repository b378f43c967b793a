"""The commands `init` and `uninstall`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import ask, learn, options, output, preview
from teamlore.cli import model as model_commands
from teamlore.cli.styles import styled
from teamlore.cli.words import _, counted, translated
from teamlore.hosts import claude_settings, wiring
from teamlore.hosts.contract import HOSTS
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import OWN
from teamlore.proposals.review import file_diffs
from teamlore.proposals.review.file_diffs import Diff
from teamlore.setup import install, model
from teamlore.setup.install import Plan
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_dry_run_option = click.option("--dry-run", is_flag=True, help="Show the changes and stop.")


@options.command("init")
@click.option(
    "--host", "hosts", type=click.Choice(HOSTS), multiple=True, help="Set up this host. Repeatable."
)
@click.option(
    "--shelf", metavar="NAME", help="Write the team's new records to this shelf, rather than lore/."
)
@_dry_run_option
@options.yes
def init_command(hosts: Sequence[str], shelf: str | None, dry_run: bool, yes: bool) -> None:
    """Connect this repository's coding agents to its memory.

    It adds hooks, the MCP server and skills for each host that it finds, after showing every
    change. Running it again only adds what is missing.
    """
    project = options.project()
    hosts = list(dict.fromkeys(hosts)) or install.detected(project)
    if not shelf:
        shelf = _choose_shelf(project, may_ask=_may_ask(yes) and not dry_run)
    plan = install.additions(project, hosts, default_shelf=shelf)
    diffs = _show_and_carry_out(project, plan, dry_run, yes)
    data = {
        "hosts": hosts,
        "changes": diffs,
        "personal": plan.personal_path(project),
        "left": plan.left,
        "applied": not dry_run,
    }
    output.result(data, _next_steps(project, hosts, plan, dry_run))
    if dry_run:
        return
    _offer_a_model(may_ask=_may_ask(yes))
    if output.is_text():
        output.say(learn.first_lines(learn.first_leads(project)))


@options.command("uninstall")
@_dry_run_option
@options.yes
def uninstall_command(dry_run: bool, yes: bool) -> None:
    """Take out all that init added. The records stay."""
    project = options.project()
    plan = install.removals(project)
    diffs = _show_and_carry_out(project, plan, dry_run, yes)
    if dry_run or not diffs:
        summary = _("Nothing was changed.")
    else:
        summary = _("Changed {files}. The records stay.", files=_files(len(diffs)))
    output.result({"changes": diffs, "left": plan.left, "applied": not dry_run}, [summary])


def _may_ask(yes: bool) -> bool:
    return ask.has_person() and not yes


def _files(count: int) -> str:
    return counted(count, "{n} file", "{n} files")


def _choose_shelf(project: Project, may_ask: bool) -> str | None:
    """Offer each store of another system. Return the shelf chosen, or None if nobody was asked."""
    offered = install.shelves_to_offer(project)
    for shelf in offered:
        discovery = _(
            "Found a {layout} store in {place}/. It is searched either way.",
            layout=shelf.layout,
            place=shelf.place,
        )
        if may_ask:
            question = _(
                "{discovery} Write new records there too, rather than to lore/?",
                discovery=discovery,
            )
            if ask.confirm(question):
                return shelf.name
        else:
            advice = _(
                "{discovery} New records go to lore/, unless you run: teamlore init --shelf {name}",
                discovery=discovery,
                name=shelf.name,
            )
            output.note(advice, "plain")
    if offered and may_ask:
        return OWN
    return None


def _show_and_carry_out(project: Project, plan: Plan, dry_run: bool, yes: bool) -> list[Diff]:
    """Show the plan, and carry it out after a yes unless it is a dry run. Return its diffs."""
    diffs = []
    for change in plan.every_change(project):
        diffs += file_diffs.of_changes([change])
    if diffs and (output.is_text() or _may_ask(yes)):
        _print_diffs(diffs, abridges_skills=plan.kind == "init" and not dry_run)
        if plan.kind == "init":
            output.say(_about_claude_code(project, plan))
    for left in plan.left:
        output.note(_("Left {path}: {reason}", path=left.path, reason=translated(left.reason)))
    if dry_run:
        return diffs
    if diffs and not yes:
        _require_a_yes(plan, len(diffs))
    install.carry_out(project, plan)
    return diffs


def _print_diffs(diffs: Sequence[Diff], abridges_skills: bool) -> None:
    to_print = []
    for diff in diffs:
        if abridges_skills and diff.path.endswith("SKILL.md"):
            # A skill is a page of prose, and the same for everyone.
            to_print.append(Diff(diff.path, diff.action, text=""))
        else:
            to_print.append(diff)
    output.say([*preview.diffs(to_print), ""])


def _about_claude_code(project: Project, plan: Plan) -> Iterator[str]:
    """Say in words what is easy to miss in the diffs."""
    if tools := _newly_allowed_tools(project, plan):
        yield _(
            "Claude Code will not ask before it uses these tools, which only read: {tools}.",
            tools=", ".join(tools),
        )
    if path := plan.personal_path(project):
        yield _("{path} makes its hooks run from a sub-folder too. git will ignore it.", path=path)


def _newly_allowed_tools(project: Project, plan: Plan) -> list[str]:
    tools = []
    for change in plan.every_change(project):
        if change.path.endswith((wiring.CLAUDE_SETTINGS, wiring.CLAUDE_PERSONAL_SETTINGS)):
            before = claude_settings.allowed_tools(decode_loosely(change.old))
            after = claude_settings.allowed_tools(decode_loosely(change.new))
            tools += [tool for tool in after if tool not in before]
    return list(dict.fromkeys(tools))


def _require_a_yes(plan: Plan, file_count: int) -> None:
    """Raise unless a person at the terminal agrees to the changes."""
    question = _("Change {files}?", files=_files(file_count))
    if ask.has_person() and ask.confirm(question):
        return
    raise TeamloreError(
        "not-confirmed",
        Message("Nobody said yes, so nothing was changed."),
        Message("A person confirms at a terminal, or with: teamlore {kind} --yes", kind=plan.kind),
    )


def _next_steps(project: Project, hosts: Sequence[str], plan: Plan, dry_run: bool) -> Iterator[str]:
    if not hosts:
        yield _("No coding agent was found. Name one with --host: {hosts}.", hosts=", ".join(HOSTS))
        return
    changes = plan.every_change(project)
    if not changes:
        yield _(
            "There is nothing to add for {hosts}. Check it with: teamlore status",
            hosts=", ".join(hosts),
        )
        return
    if dry_run:
        yield _("This would change {files}. Nothing was changed.", files=_files(len(changes)))
        return
    if plan.changes:
        files = _files(len(plan.changes))
        summary = _("Changed {files}. Commit them, so that teammates get the same.", files=files)
        yield styled(summary, "good")
    if path := plan.personal_path(project):
        summary = _(
            "Changed {path}, which is yours alone. Teammates get theirs with: teamlore init",
            path=path,
        )
        yield styled(summary, "good")
    wirings = wiring.wirings()
    for name in hosts:
        host = wirings[name]
        yield f"  {host.title}: {translated(host.advice)}"
    yield _("Then check it with: teamlore status")


def _offer_a_model(may_ask: bool) -> None:
    """Offer recall by meaning. `--yes` agrees to the changes that were shown, not to a download."""
    recall = model.recall()
    if recall.by == "meaning":
        return
    if may_ask and model.has_extra():
        question = _(
            "Add recall by meaning, with {model} ({facts})?",
            model=model.DEFAULT,
            facts=model.DEFAULT_FACTS,
        )
        if ask.confirm(question):
            recall = model_commands.install(model.DEFAULT)
    output.note(_("Recall is {recall}", recall=model_commands.described(recall)), "plain")
