"""How the store is doing, whether it reaches the agents, and what that costs."""

from dataclasses import dataclass

from teamlore.citations import verify
from teamlore.constraints import constraint
from teamlore.index import query
from teamlore.layouts import absent
from teamlore.layouts.shelves import unfetched
from teamlore.model import dates
from teamlore.model.messages import Message
from teamlore.setup import model
from teamlore.store import event_totals, events, inbox
from teamlore.system import git, requirements
from teamlore.system.project import Project
from teamlore.upkeep import host_status
from teamlore.upkeep.health import Health, health
from teamlore.upkeep.host_status import Host
from teamlore.upkeep.scope import Scope, within

# Deliveries and hook errors are counted over this many days.
DAYS = 30
_ERRORS_SHOWN = 5


@dataclass(frozen=True)
class HookError:
    at: str
    host: str
    hook: str
    message: str


@dataclass(frozen=True)
class Constraints:
    """`not_in_force` counts those of live records that are unapproved, drafts or expired.

    `catches` counts every time that a hook in this clone has stopped something.
    """

    in_force: int
    not_in_force: int
    catches: int
    last_caught: str | None


@dataclass(frozen=True)
class Status(Health):
    """`records` counts the live records on each shelf.

    `deliveries`, `tokens`, `hook_errors` and `last_errors` cover the past thirty days.
    """

    records: dict[str, int]
    pending: int
    review: str
    recall: model.Recall
    hosts: list[Host]
    deliveries: int
    tokens: int
    constraints: Constraints
    hook_errors: int
    last_errors: list[HookError]
    next: str


def status(project: Project) -> Status:
    requirements.require_sqlite()
    records, figures, constraints = within(project, _from_the_index, seconds=verify.WHILE_LISTING)
    pending = len(inbox.pending(project))

    first_day = dates.since(f"{DAYS}d")
    with event_totals.read(project) as counted:
        last_runs = counted.last_by_host("delivery", "catch")
        delivered = counted.total("delivery", since=first_day)
        fences = counted.total("fence", since=first_day)
    hosts = host_status.hosts(project, last_runs)
    errors = []
    for event in events.recent(project, first_day, "error"):
        if event.kind == "error":
            errors.append(HookError(event.at, event.host, event.hook, event.message))

    return Status(
        **vars(figures),
        next=_next_step(project, figures, pending, hosts),
        records=records,
        pending=pending,
        review=project.settings.review,
        recall=model.recall(),
        hosts=hosts,
        deliveries=delivered.records,
        tokens=delivered.tokens + fences.tokens,
        constraints=constraints,
        hook_errors=len(errors),
        last_errors=errors[:_ERRORS_SHOWN],
    )


def _from_the_index(scope: Scope) -> tuple[dict[str, int], Health, Constraints]:
    counts = query.counts(scope.db)
    live_by_shelf = {shelf: live for shelf, (live, _retired) in counts.items() if live}
    return live_by_shelf, health(scope), _constraints(scope)


def _constraints(scope: Scope) -> Constraints:
    stated = constraint.stated(scope.db)
    in_force = sum(1 for record, _ in stated if constraint.is_binding(record))
    with event_totals.read(scope.project, holding=["catch"]) as counted:
        caught = counted.total("catch")
    return Constraints(
        in_force=in_force,
        not_in_force=len(stated) - in_force,
        catches=caught.times,
        last_caught=caught.last_at or None,
    )


def _next_step(project: Project, figures: Health, pending: int, hosts: list[Host]) -> str:
    """Return the one thing that most needs doing."""
    if project.git_dir and (too_old := git.shortfall()):
        return too_old
    if project.git_dir and git.run(project, "rev-parse", "--git-dir") is None:
        return Message("git does not work here. See why with: git status")
    if not_checked_out := absent.notices(project):
        return not_checked_out[0]
    if figures.errors:
        return Message("Some files have errors. See them with: teamlore check")
    if pending:
        return Message("Decide on the inbox with: teamlore review")
    if unfetched(project):
        return Message(
            "The settings name shelves that are not fetched. See them with: teamlore shelf sync"
        )
    if "changed" in figures.by_freshness or "missing" in figures.by_freshness:
        return Message("Cited code has changed. See which with: teamlore check")
    if not hosts:
        return Message("Connect an agent with: teamlore init --host NAME")
    if not any(host.is_connected for host in hosts):
        return Message("Connect an agent with: teamlore init")
    if not figures.by_type:
        return Message('Add a record with: teamlore add "TITLE" --body "TEXT"')
    if figures.fixable:
        return Message("There is upkeep to do. Propose it with: teamlore tidy")
    return Message("Nothing urgent. For a closer look: teamlore check")
