"""Tokens and cost: of this repository's conversations, or of a folder of transcripts."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from teamlore.model import dates, names
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals import drafts
from teamlore.sessions import intake, ledger, ledger_file, places, tasks
from teamlore.sessions.tasks import TIERS, Spent, Totals
from teamlore.sessions.transcript import Transcript
from teamlore.store import apply, event_totals, spending
from teamlore.system.project import Project

USUAL_TASKS = 10
STATUSES = ("completed", "failed", "abandoned")


@dataclass(frozen=True)
class Group(Totals):
    """The totals of one month, model, host or tier."""

    name: str


@dataclass(frozen=True)
class Task(Totals):
    """A conversation, or with the host `logged` or `cost-log` an entry that may have a `status`."""

    at: str
    host: str
    task: str
    models: list[str]
    tier: str
    status: str | None


@dataclass(frozen=True)
class Briefs:
    """What the hooks have added to conversations in this clone. It is an estimate."""

    tokens: int
    deliveries: int
    this_month: int


@dataclass(frozen=True)
class Alert:
    """`used` is this month's measured tokens, or its estimated ones if those are more."""

    limit: int
    used: int
    exceeded: bool


@dataclass(frozen=True)
class Budget:
    """`skipped` counts transcript lines that were broken."""

    totals: Totals
    tasks: list[Task]
    months: list[Group]
    models: list[Group]
    hosts: list[Group]
    tiers: list[Group]
    unpriced_models: list[str]
    briefs: Briefs
    alert: Alert | None
    skipped: int


@dataclass(frozen=True)
class Logged:
    tier: str
    estimate: int
    status: str


class _Reading(NamedTuple):
    items: list[Spent]
    skipped_lines: int


def budget(project: Project, folder: str | None = None, last: int | None = USUAL_TASKS) -> Budget:
    """Read what is new and return the sums, with the `last` tasks, or with all if that is None."""
    if folder:
        reading = _read_folder(project, folder)
    else:
        reading = _read_project(project)
    items = tasks.with_tiers(reading.items)

    month = dates.now()[:7]
    this_month = tasks.totals([item for item in items if item.day.startswith(month)])
    used = max(this_month.total, this_month.estimated)
    if not folder:
        spending.note(project, used)

    months = _groups(items, lambda item: item.day[:7] or "undated")
    tiers = _groups(items, lambda item: item.tier)
    return Budget(
        totals=tasks.totals(items),
        tasks=_latest_tasks(items, last),
        months=sorted(months, key=lambda group: group.name),
        models=_largest_first(_groups(items, lambda item: item.model)),
        hosts=_largest_first(_groups(items, lambda item: item.task.host)),
        tiers=sorted(tiers, key=lambda group: list(TIERS).index(group.name)),
        unpriced_models=sorted({item.model for item in items if item.is_unpriced}),
        briefs=_briefs(project, month),
        alert=_alert(project, used),
        skipped=reading.skipped_lines,
    )


def _read_project(project: Project) -> _Reading:
    with ledger_file.opened(project) as db:

        def is_known(transcript: Transcript) -> bool:
            return ledger.stamp_of(db, transcript) is not None

        roots = ledger.remember_checkouts(project, db)
        intake.take_in(project, db, places.of_project(project, roots, is_known=is_known))
        items = tasks.measured(db)
        measured_sessions = {item.task.name for item in items}
        items += tasks.logged(db)
        items += tasks.from_cost_logs(project, db, measured_sessions)
        return _Reading(items, ledger.skipped_lines(db))


def _read_folder(project: Project, path: str) -> _Reading:
    """Read a folder into a ledger of its own, since it may hold other projects' conversations."""
    folder = project.resolved(path)
    if not os.path.exists(folder):
        message = Message("{path} does not exist.", path=path)
        raise TeamloreError("not-found", message, Message("Name a folder of transcripts."))
    with ledger_file.opened(project, f"folder-{names.short_hash(folder)}") as db:
        intake.take_in(project, db, places.under(project, folder))
        return _Reading(tasks.measured(db), ledger.skipped_lines(db))


def _groups(items: list[Spent], name_of: Callable[[Spent], str]) -> list[Group]:
    by_name = tasks.grouped(items, name_of)
    return [Group(**vars(tasks.totals(group)), name=name) for name, group in by_name.items()]


def _largest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (-group.total, -group.estimated, group.name))


def _latest_tasks(items: list[Spent], count: int | None) -> list[Task]:
    by_task = list(tasks.grouped(items, lambda item: item.task).values())
    by_task.sort(key=lambda group: _latest(group).at)
    by_task.reverse()
    return [_task(group) for group in by_task[:count]]


def _latest(items: list[Spent]) -> Spent:
    return max(items, key=lambda item: item.at)


def _task(items: list[Spent]) -> Task:
    latest = _latest(items)
    return Task(
        **vars(tasks.totals(items)),
        at=latest.at.rstrip("T"),  # An entry of a cost log may have a day but no time.
        host=latest.task.host,
        task=latest.title,
        models=sorted({item.model for item in items}),
        tier=latest.tier,
        status=latest.status,
    )


def _briefs(project: Project, month: str) -> Briefs:
    with event_totals.read(project) as counted:
        ever = counted.total("delivery")
        this_month = counted.total("delivery", since=month)
    return Briefs(tokens=ever.tokens, deliveries=ever.with_tokens, this_month=this_month.tokens)


def _alert(project: Project, used: int) -> Alert | None:
    limit = project.settings.monthly_tokens
    if not limit:
        return None
    return Alert(limit=limit, used=used, exceeded=used > limit)


def log(
    project: Project,
    task: str,
    tier: str | None,
    estimate: int | None,
    status: str,
    model: str | None,
) -> Logged:
    """Note a task that has no transcript. Its tier and its estimate each follow from the other."""
    if estimate is None:
        if tier is None:
            hint = Message(
                "Give --estimate TOKENS, or --tier with one of: {tiers}.", tiers=", ".join(TIERS)
            )
            raise UsageError(Message("The task has no size."), hint)
        estimate = TIERS[tier].estimate
    tier = tier or tasks.tier_of(estimate)
    # The words are stored, so they pass the same checks as a record's.
    checked = drafts.validate(Draft(title=task, description=model))
    logged_task = ledger.LoggedTask(
        at=dates.now(),
        task=checked.title or "",
        tier=tier,
        estimate=estimate,
        status=status,
        model=checked.description,
    )
    with apply.writing(project), ledger_file.opened(project) as db:
        ledger.log(db, logged_task)
    if project.settings.monthly_tokens:
        budget(project)  # It notes the month's new total, which the next start may warn of.
    return Logged(tier, estimate, status)
