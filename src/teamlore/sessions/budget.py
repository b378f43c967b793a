"""Tokens and cost: of this repository's conversations, or of a folder of transcripts."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from teamlore.model import dates, names
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.record import Draft
from teamlore.proposals import drafts
from teamlore.sessions import ledger, places, tasks
from teamlore.sessions.tasks import TIERS, Spent, Totals
from teamlore.store import apply, events, spending
from teamlore.system.project import Project

USUAL_TASKS = 10
STATUSES = ("completed", "failed", "abandoned")


@dataclass(frozen=True)
class Group(Totals):
    name: str


@dataclass(frozen=True)
class Task(Totals):
    """A conversation; or with the host `logged` or `cost-log`, an entry. Only those have a `status`."""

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
    """`skipped` counts transcript lines that were unknown or broken."""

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


def budget(project: Project, folder: str | None = None, last: int | None = USUAL_TASKS) -> Budget:
    items, skipped = _of_folder(project, folder) if folder else _of_project(project)
    items, month = tasks.with_tiers(items), dates.now()[:7]
    now = tasks.totals(item for item in items if item.day.startswith(month))
    used, limit = max(now.total, now.estimated), project.settings.monthly_tokens
    if not folder:
        spending.note(project, used)

    def groups(by: Callable[[Spent], str]) -> list[Group]:
        found = [
            Group(**vars(tasks.totals(group)), name=name)
            for name, group in tasks.grouped(items, by).items()
        ]
        return sorted(found, key=lambda group: (-group.total, -group.estimated, group.name))

    by_task = sorted(
        tasks.grouped(items, lambda item: item.task).values(),
        key=lambda group: max(item.at for item in group),
    )
    sent = [
        event for event in events.newest_first(project) if event.kind == "delivery" and event.tokens
    ]
    return Budget(
        totals=tasks.totals(items),
        tasks=[_task(group) for group in by_task[::-1][:last]],
        months=sorted(groups(lambda item: item.day[:7] or "undated"), key=lambda group: group.name),
        models=groups(lambda item: item.model),
        hosts=groups(lambda item: item.task[0]),
        tiers=sorted(
            groups(lambda item: item.tier), key=lambda group: list(TIERS).index(group.name)
        ),
        unpriced_models=sorted(
            {item.model for item in items if item.cost is None and any(item.counts)}
        ),
        briefs=Briefs(
            sum(e.tokens for e in sent),
            len(sent),
            sum(e.tokens for e in sent if e.at.startswith(month)),
        ),
        alert=Alert(limit, used, used > limit) if limit else None,
        skipped=skipped,
    )


def _task(group: list[Spent]) -> Task:
    latest = max(group, key=lambda item: item.at)
    models = sorted({item.model for item in group})
    return Task(
        **vars(tasks.totals(group)),
        at=latest.at.rstrip("T"),
        host=latest.task[0],
        task=latest.title,
        models=models,
        tier=latest.tier,
        status=latest.status,
    )


def _of_project(project: Project) -> tuple[list[Spent], int]:
    with ledger.opened(project) as db:
        found = places.of_project(
            project, ledger.roots(project, db), is_known=lambda one: ledger.knows(db, one)
        )
        ledger.take_in(project, db, found)
        items = tasks.measured(db)
        items += [
            *tasks.logged(db),
            *tasks.from_cost_logs(project, db, {item.task[1] for item in items}),
        ]
        return items, int(db.execute("SELECT total(skipped) FROM files").fetchone()[0])


def _of_folder(project: Project, typed: str) -> tuple[list[Spent], int]:
    """It has a ledger of its own, since it may hold other projects' conversations."""
    folder = project.resolved(typed)
    if not os.path.exists(folder):
        raise TeamloreError(
            "not-found", f"{typed} does not exist.", "Name a folder of transcripts."
        )
    with ledger.opened(project, f"folder-{names.short_hash(folder)}") as db:
        ledger.take_in(project, db, places.under(project, folder))
        return tasks.measured(db), int(db.execute("SELECT total(skipped) FROM files").fetchone()[0])


def log(
    project: Project,
    task: str,
    tier: str | None,
    estimate: int | None,
    status: str,
    model: str | None,
) -> tuple[str, int]:
    """The tier and the estimate, each of which follows from the other."""
    if tier is None and estimate is None:
        raise UsageError(
            "The task has no size.",
            f"Give --estimate TOKENS, or --tier with one of: {', '.join(TIERS)}.",
        )
    checked = drafts.validate(Draft(title=task, description=model))
    tier = tier or tasks.tier_of(estimate or 0)
    estimate = TIERS[tier][1] if estimate is None else estimate
    with apply.writing(project), ledger.opened(project) as db:
        ledger.log(db, checked.title or "", tier, estimate, status, checked.description)
    return tier, estimate
