"""`budget`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.sessions import budget
from teamlore.sessions.budget import Budget, Group
from teamlore.sessions.tasks import TIERS, Totals
from teamlore.setup import change_settings
from teamlore.system.project import Project

_BAR = 20
_MONTHS = 6
_LARGE = options.Number(0, 10**14)


@click.group("budget", params=options.common(), invoke_without_command=True)
@click.option(
    "--last",
    type=options.Number(0),
    metavar="N",
    help="How many of the latest tasks; 10 by default.",
)
@click.option(
    "--report", is_flag=True, help="Every task and month, and the sums by model, host and tier."
)
@click.option(
    "--transcripts", metavar="DIR", help="Read all of this folder, rather than this repository's."
)
@click.option(
    "--alert",
    type=_LARGE,
    metavar="N",
    help="Set a monthly limit of N tokens in this clone; 0 removes it.",
)
def budget_command(
    last: int | None, report: bool, transcripts: str | None, alert: int | None
) -> int:
    """Show tokens and cost, from the agents' own transcripts.

    The exit status is 1 once this month is past the limit. Costs are list prices, whatever your plan.
    """
    if click.get_current_context().invoked_subcommand:
        return 0
    project = _project()
    if alert is not None:
        change_settings.put(project, "monthly_tokens", alert, shared=False)
    found = budget.budget(
        project, transcripts, last if last is not None else None if report else budget.USUAL_TASKS
    )
    output.result(found, _lines(found, report, is_own=not transcripts))
    return int(bool(found.alert and found.alert.exceeded))


@options.command("log")
@click.argument("task")
@click.option(
    "--tier", type=click.Choice(list(TIERS)), help="Under 5,000 tokens, 20,000, 100,000, or more."
)
@click.option(
    "--estimate", type=_LARGE, metavar="TOKENS", help="By default a usual size for the tier."
)
@click.option(
    "--status", type=click.Choice(budget.STATUSES), default=budget.STATUSES[0], help="How it ended."
)
@click.option("--model", help="Which model did it.")
def log_command(
    task: str, tier: str | None, estimate: int | None, status: str, model: str | None
) -> None:
    """Log a task that has no transcript. Its estimate is never added to what was measured."""
    project = _project()
    tier, estimate = budget.log(project, task, tier, estimate, status, model)
    if project.settings.monthly_tokens:
        budget.budget(project)  # So that the next start knows.
    output.result(
        {"tier": tier, "estimate": estimate, "status": status},
        [
            _(
                "Logged: {tier}, about {estimate:,} tokens, {status}.",
                tier=tier,
                estimate=estimate,
                status=status,
            )
        ],
    )


budget_command.add_command(log_command)


def _project() -> Project:
    project = options.project()
    project.progress = output.Progress("Reading", "transcripts")
    return project


def _lines(found: Budget, report: bool, is_own: bool) -> Iterator[str]:
    yield from [styled(_("Latest tasks"), "strong")] * bool(found.tasks)
    for task in found.tasks:
        size = f"~{_short(task.estimated)}" if task.estimated else _short(task.total)
        ending = f" ({task.status})" if task.status in budget.STATUSES[1:] else ""
        title = task.task if len(task.task) <= 44 else f"{task.task[:43]}…"
        yield joined(
            styled(f"  {task.at[:10]:10} {task.host:8} {task.tier:9}", "faint"),
            f"{size:>7} {_cost(task):>9}  {title}{ending}",
        )
    yield from _chart(_("By month"), found.months[0 if report else -_MONTHS :])
    for heading, groups in (
        (_("By model"), found.models),
        (_("By host"), found.hosts),
        (_("By tier"), found.tiers),
    ):
        yield from _chart(heading, groups) if report or groups is found.models else ()
    totals = found.totals
    if not totals.tasks:
        yield (
            _(
                "No conversation of this repository was found. Read a folder of them with --transcripts DIR."
            )
            if is_own
            else _("There is no transcript in that folder.")
        )
    else:
        parts = (
            (_("input"), totals.input),
            (_("output"), totals.output),
            (_("reasoning"), totals.reasoning),
            (_("cache reads"), totals.cache_read),
            (_("cache writes"), totals.cache_write),
        )
        yield from (
            "",
            joined(
                styled(_("All time  "), "strong"),
                _(
                    "{total:,} tokens, {cost}, {tasks}",
                    total=totals.total,
                    cost=_cost(totals),
                    tasks=counted(totals.tasks, "{n} task", "{n} tasks"),
                ),
            ),
        )
        yield from [
            styled(
                "  " + ", ".join(f"{number:,} {name}" for name, number in parts if number), "faint"
            )
        ] * bool(totals.total)
    yield from [
        _(
            "  Estimated, and not in those figures: about {estimated:,} tokens",
            estimated=totals.estimated,
        )
    ] * bool(totals.estimated)
    yield from [
        _(
            "  Unpriced, and not in that cost: {unpriced:,} tokens of {unpriced_models}",
            unpriced=totals.unpriced,
            unpriced_models=", ".join(found.unpriced_models),
        )
    ] * bool(totals.unpriced)
    if is_own:
        briefs = found.briefs
        times = counted(briefs.deliveries, "{n} delivery", "{n} deliveries")
        yield _(
            "  teamlore's briefs: about {tokens:,} tokens in {times}, {this_month:,} this month",
            tokens=briefs.tokens,
            times=times,
            this_month=briefs.this_month,
        )
    yield from [
        _(
            "  Skipped as unknown or broken: {lines}",
            lines=counted(found.skipped, "{n} line", "{n} lines"),
        )
    ] * bool(found.skipped)
    if alert := found.alert:
        words = _(
            "This month: {used:,} tokens, within the limit of {limit:,}.",
            used=alert.used,
            limit=alert.limit,
        )
        if alert.exceeded:
            words = _(
                "This month: {used:,} tokens, past the limit of {limit:,}.",
                used=alert.used,
                limit=alert.limit,
            )
        yield from ("", styled(words, "bad" if alert.exceeded else "good"))


def _chart(heading: str, groups: Sequence[Group]) -> Iterator[str]:
    """An estimate has a lighter bar of its own."""
    most = max((max(group.total, group.estimated) for group in groups), default=0) or 1
    width = max((len(group.name) for group in groups), default=0)
    yield from ("", styled(heading, "strong")) if groups else ()
    for group in groups:
        for size, sign, text in (
            (group.total, "█", _cost(group)),
            (group.estimated, "░", _("estimated")),
        ):
            if size:
                bar = styled(f"{sign * max(1, round(size / most * _BAR)):{_BAR}}", "name")
                yield joined(f"  {group.name:{width}}  ", bar, f" {_short(size):>7} {text:>9}")


def _short(tokens: int) -> str:
    return next(
        (
            f"{tokens / size:.1f}{sign}"
            for size, sign in ((1e9, "B"), (1e6, "M"), (1e3, "K"))
            if tokens >= size
        ),
        str(tokens),
    )


def _cost(totals: Totals) -> str:
    if totals.cost_usd is None:
        return _("unpriced")
    if not totals.total and not totals.cost_usd:
        return "—"
    return ("<$0.01" if 0 < totals.cost_usd < 0.005 else f"${totals.cost_usd:,.2f}") + "+" * bool(
        totals.unpriced
    )
