"""`budget`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.sessions import budget
from teamlore.sessions.budget import Alert, Briefs, Budget, Group, Task
from teamlore.sessions.tasks import TIERS, Totals
from teamlore.setup import change_settings
from teamlore.system.project import Project

_BAR_COLUMNS = 20
_TITLE_COLUMNS = 44
# Without --report, only the latest months are shown.
_USUAL_MONTHS = 6
_HALF_A_CENT = 0.005
_TOKENS = options.Number(0, 10**14)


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
    type=_TOKENS,
    metavar="N",
    help="Set a monthly limit of N tokens in this clone; 0 removes it.",
)
def budget_command(
    last: int | None, report: bool, transcripts: str | None, alert: int | None
) -> int:
    """Show tokens and cost, from the agents' own transcripts.

    The exit status is 1 once this month is past the limit. Costs are list prices, whatever your
    plan.
    """
    if click.get_current_context().invoked_subcommand:
        return 0
    project = _project()
    if alert is not None:
        change_settings.put(project, "monthly_tokens", alert, shared=False)
    if last is None and not report:
        last = budget.USUAL_TASKS
    spending = budget.budget(project, transcripts, last)
    output.result(spending, _lines(spending, is_report=report, is_of_folder=bool(transcripts)))
    if spending.alert and spending.alert.exceeded:
        return 1
    return 0


@options.command("log")
@click.argument("task")
@click.option(
    "--tier", type=click.Choice(list(TIERS)), help="Under 5,000 tokens, 20,000, 100,000, or more."
)
@click.option(
    "--estimate", type=_TOKENS, metavar="TOKENS", help="By default a usual size for the tier."
)
@click.option(
    "--status", type=click.Choice(budget.STATUSES), default="completed", help="How it ended."
)
@click.option("--model", help="Which model did it.")
def log_command(
    task: str, tier: str | None, estimate: int | None, status: str, model: str | None
) -> None:
    """Log a task that has no transcript. Its estimate is never added to what was measured."""
    logged = budget.log(_project(), task, tier, estimate, status, model)
    line = _(
        "Logged: {tier}, about {estimate:,} tokens, {status}.",
        tier=logged.tier,
        estimate=logged.estimate,
        status=logged.status,
    )
    output.result(logged, [line])


budget_command.add_command(log_command)


def _project() -> Project:
    project = options.project()
    project.progress = output.Progress("Reading", "transcripts")
    return project


def _lines(spending: Budget, is_report: bool, is_of_folder: bool) -> Iterator[str]:
    if spending.tasks:
        yield styled(_("Latest tasks"), "strong")
    for task in spending.tasks:
        yield _task_line(task)
    yield from _charts(spending, is_report)

    if spending.totals.tasks:
        yield ""
        yield from _total_lines(spending.totals, spending.unpriced_models)
    elif is_of_folder:
        yield _("There is no transcript in that folder.")
    else:
        yield _(
            "No conversation of this repository was found."
            " Read a folder of them with --transcripts DIR."
        )
    if not is_of_folder:
        yield "  " + _briefs_line(spending.briefs)
    if spending.skipped:
        lines = counted(spending.skipped, "{n} line", "{n} lines")
        yield "  " + _("Skipped as broken: {lines}", lines=lines)
    if spending.alert:
        yield ""
        yield _alert_line(spending.alert)


def _task_line(task: Task) -> str:
    if task.estimated:
        size = "~" + _abbreviated(task.estimated)
    else:
        size = _abbreviated(task.total)
    title = task.task
    if len(title) > _TITLE_COLUMNS:
        title = title[: _TITLE_COLUMNS - 1] + "…"
    if task.status in ("failed", "abandoned"):
        title += f" ({task.status})"
    details = styled(f"  {task.at[:10]:10} {task.host:8} {task.tier:9}", "faint")
    return joined(details, f"{size:>7} {_cost(task):>9}  {title}")


def _charts(spending: Budget, is_report: bool) -> Iterator[str]:
    months = spending.months
    if not is_report:
        months = months[-_USUAL_MONTHS:]
    yield from _chart(_("By month"), months)
    yield from _chart(_("By model"), spending.models)
    if is_report:
        yield from _chart(_("By host"), spending.hosts)
        yield from _chart(_("By tier"), spending.tiers)


def _chart(heading: str, groups: Sequence[Group]) -> Iterator[str]:
    """Yield a bar for each group's measured tokens, and a lighter one for its estimates."""
    if not groups:
        return
    largest = max(max(group.total, group.estimated) for group in groups)
    name_columns = max(len(group.name) for group in groups)

    def bar_line(name: str, tokens: int, block: str, note: str) -> str:
        length = max(1, round(tokens / largest * _BAR_COLUMNS))
        bar = styled((block * length).ljust(_BAR_COLUMNS), "name")
        return joined(f"  {name:{name_columns}}  ", bar, f" {_abbreviated(tokens):>7} {note:>9}")

    yield ""
    yield styled(heading, "strong")
    for group in groups:
        if group.total:
            yield bar_line(group.name, group.total, "█", _cost(group))
        if group.estimated:
            yield bar_line(group.name, group.estimated, "░", _("estimated"))


def _total_lines(totals: Totals, unpriced_models: list[str]) -> Iterator[str]:
    summary = _(
        "{total:,} tokens, {cost}, {tasks}",
        total=totals.total,
        cost=_cost(totals),
        tasks=counted(totals.tasks, "{n} task", "{n} tasks"),
    )
    yield joined(styled(_("All time") + "  ", "strong"), summary)
    if totals.total:
        yield styled("  " + _tokens_by_kind(totals), "faint")
    if totals.estimated:
        yield "  " + _(
            "Estimated, and not in those figures: about {estimated:,} tokens",
            estimated=totals.estimated,
        )
    if totals.unpriced:
        yield "  " + _(
            "Unpriced, and not in that cost: {unpriced:,} tokens of {models}",
            unpriced=totals.unpriced,
            models=", ".join(unpriced_models),
        )


def _tokens_by_kind(totals: Totals) -> str:
    kinds = [
        (_("input"), totals.input),
        (_("output"), totals.output),
        (_("reasoning"), totals.reasoning),
        (_("cache reads"), totals.cache_read),
        (_("cache writes"), totals.cache_write),
    ]
    return ", ".join(f"{tokens:,} {kind}" for kind, tokens in kinds if tokens)


def _briefs_line(briefs: Briefs) -> str:
    return _(
        "teamlore's briefs: about {tokens:,} tokens in {deliveries}, {this_month:,} this month",
        tokens=briefs.tokens,
        deliveries=counted(briefs.deliveries, "{n} delivery", "{n} deliveries"),
        this_month=briefs.this_month,
    )


def _alert_line(alert: Alert) -> str:
    used = alert.used
    limit = alert.limit
    if alert.exceeded:
        line = _(
            "This month: {used:,} tokens, past the limit of {limit:,}.", used=used, limit=limit
        )
        return styled(line, "bad")
    line = _("This month: {used:,} tokens, within the limit of {limit:,}.", used=used, limit=limit)
    return styled(line, "good")


def _abbreviated(tokens: int) -> str:
    """Return a count such as `950`, `1.2K` or `3.4M`."""
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "K")):
        if tokens >= size:
            return f"{tokens / size:.1f}{letter}"
    return str(tokens)


def _cost(totals: Totals) -> str:
    """Return the cost in dollars, with a `+` if some tokens are not in it."""
    if totals.cost_usd is None:
        return _("unpriced")
    if not totals.total and not totals.cost_usd:
        return "—"
    if 0 < totals.cost_usd < _HALF_A_CENT:
        cost = "<$0.01"
    else:
        cost = f"${totals.cost_usd:,.2f}"
    if totals.unpriced:
        cost += "+"
    return cost
