"""How the store is doing, whether it reaches the agents, and what that costs."""

import shutil
from dataclasses import dataclass

from teamlore.citations import verify
from teamlore.hosts import wiring
from teamlore.hosts.host_files import WholeFile
from teamlore.index import query
from teamlore.layouts import absent
from teamlore.layouts.shelves import unfetched
from teamlore.model import dates
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.setup import install, model
from teamlore.store import events, inbox
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely
from teamlore.upkeep import check
from teamlore.upkeep.health import Health, health

DAYS = 30
_ERRORS_SHOWN = 5


@dataclass(frozen=True)
class Host:
    """`state` is `working` (a hook has run), `wired` (none has yet), `broken` or `not-wired`."""

    name: str
    state: str
    last_run: str | None
    fix: str


@dataclass(frozen=True)
class HookError:
    at: str
    host: str
    hook: str
    message: str


@dataclass(frozen=True)
class Status(Health):
    """`records` counts live records by shelf. The four fields from `deliveries` on cover the past thirty days."""

    records: dict[str, int]
    pending: int
    review: str
    recall: model.Recall
    hosts: list[Host]
    deliveries: int
    tokens: int
    hook_errors: int
    last_errors: list[HookError]
    next: str


def status(project: Project) -> Status:
    counts, figures = check.within(
        project, lambda s: (query.counts(s.db), health(s)), seconds=verify.WHILE_LISTING
    )
    absent.mention(project)
    first_day, log = dates.since(f"{DAYS}d"), list(events.newest_first(project))
    last_runs = {event.host: event.at for event in reversed(log) if event.kind == "delivery"}
    recent = [event for event in log if event.at >= first_day]
    errors = [
        HookError(event.at, event.host, event.hook, event.message)
        for event in recent
        if event.kind == "error"
    ]
    names = [
        name for name in wiring.wirings() if name in last_runs or name in install.detected(project)
    ]
    hosts, pending = (
        [_host(project, name, last_runs.get(name)) for name in names],
        len(inbox.pending(project)),
    )
    return Status(
        **vars(figures),
        next=_next(figures, pending, hosts, unfetched(project), absent.notices(project)),
        records={shelf: live for shelf, (live, _) in counts.items() if live},
        pending=pending,
        review=project.settings.review,
        recall=model.recall(),
        hosts=hosts,
        deliveries=sum(len(event.records) for event in recent),
        tokens=sum(event.tokens for event in recent),
        hook_errors=len(errors),
        last_errors=errors[:_ERRORS_SHOWN],
    )


def _next(
    figures: Health,
    pending: int,
    hosts: list[Host],
    waiting: list[str],
    not_checked_out: list[str],
) -> str:
    if not_checked_out:
        return not_checked_out[0]
    doubtful = sum(figures.by_freshness.get(state, 0) for state in ("changed", "missing"))
    options = (
        (figures.errors, Message("Some files have errors. See them with: teamlore check")),
        (pending, Message("Decide on the inbox with: teamlore review")),
        (
            waiting,
            Message(
                "The settings name shelves that are not fetched. See them with: teamlore shelf sync"
            ),
        ),
        (doubtful, Message("Cited code has changed. See which with: teamlore check")),
        (not hosts, Message("Connect an agent with: teamlore init --host NAME")),
        (
            all(host.state in ("not-wired", "broken") for host in hosts),
            Message("Connect an agent with: teamlore init"),
        ),
        (not figures.by_type, Message('Add a record with: teamlore add "TITLE" --body "TEXT"')),
        (figures.fixable, Message("There is upkeep to do. Propose it with: teamlore tidy")),
    )
    return next(
        (advice for applies, advice in options if applies),
        Message("Nothing urgent. For a closer look: teamlore check"),
    )


def _host(project: Project, name: str, last_run: str | None) -> Host:
    host = wiring.wirings()[name]
    try:
        for entry in host.entries:
            files.located(project, entry.path)
        plan = install.additions(project, [name])
    except TeamloreError as error:
        return Host(name, "broken", last_run, str(error))
    if plugin := _plugin_without_hooks(project, host):
        fix = Message(
            "{plugin} lacks some hooks. Move it aside, then run: teamlore init --host {name}",
            plugin=plugin,
            name=name,
        )
        return Host(name, "not-wired", last_run, fix)
    lacking = [change.path for change in plan.changes if "/skills/" not in change.path]
    if lacking:
        # Hooks also run from a plugin or from a person's own settings, which teamlore does not read.
        elsewhere = (
            (" " + Message("Hooks have run, from a plugin or other settings.")) if last_run else ""
        )
        fix = Message(
            "Missing from {lacking}.{elsewhere} Run: teamlore init --host {name}",
            lacking=" and ".join(lacking),
            elsewhere=elsewhere,
            name=name,
        )
        return Host(name, "not-wired", last_run, fix)
    for program in ("teamlore-hook", "teamlore"):
        if not shutil.which(program):
            fix = Message(
                "{program} is not on the PATH. Install teamlore with pipx or uv tool.",
                program=program,
            )
            return Host(name, "broken", last_run, fix)
    for path in (
        (".claude/settings.json", ".claude/settings.local.json") if name == "claude" else ()
    ):
        if b'"disableAllHooks":true' in b"".join((files.read_code(project, path) or b"").split()):
            return Host(
                name,
                "broken",
                last_run,
                Message("{path} sets disableAllHooks. Remove that.", path=path),
            )
    if last_run:
        return Host(name, "working", last_run, "")
    return Host(name, "wired", None, Message("No hook has run yet. {advice}", advice=host.advice))


def _plugin_without_hooks(project: Project, host: wiring.Wiring) -> str | None:
    for path, packaged in host.files.items():
        text = decode_loosely(files.read_code(project, path))
        if text and WholeFile(packaged).lacks_hooks(text):
            return path
    return None
