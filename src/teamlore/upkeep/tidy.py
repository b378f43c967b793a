"""Turns findings into proposals: each mechanical kind as one, and the few most pressing of the rest."""

import dataclasses
import itertools
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import tokens
from teamlore.layouts.shelves import holder
from teamlore.lookup import views
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.finding import Finding
from teamlore.proposals import reject, secret_check, submit
from teamlore.proposals.planning.plan import Plan
from teamlore.store import apply, inbox
from teamlore.system import actors
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely
from teamlore.upkeep import check, fixes, keys, run
from teamlore.upkeep.codes import CODES
from teamlore.upkeep.findings import merge_conflicts
from teamlore.upkeep.notice import Notice
from teamlore.upkeep.scope import USUAL_DAYS, Scope

USUAL_LIMIT = 10
_QUESTIONS = ("contradiction", "possible-duplicate")
_MOST_QUESTIONS = 3
_AT_A_TIME = 4
# These say nothing about whether the record is right, so they come after everything that does.
_WEAK = ("stale", "oversized", "orphan")
# These rewrite much of a record, or count its tokens, so they wait until nothing else is changing it.
_LAST = ("oversized", "index-token-count")


@dataclass(frozen=True)
class Offered:
    """`id` is None in a dry run. `findings` is how many it mends."""

    id: str | None
    state: str
    kind: str
    code: str
    title: str
    reason: str
    records: list[str]
    path: str
    findings: int


@dataclass(frozen=True)
class Tidied:
    """`questions` need a person's judgement first. `omitted` counts the fixes and questions left for a later run."""

    proposals: list[Offered]
    questions: list[Finding]
    omitted: int


def tidy(
    project: Project,
    days: int = USUAL_DAYS,
    dry_run: bool = False,
    limit: int = USUAL_LIMIT,
    codes: Sequence[str] = (),
) -> Tidied:
    check.refuse_unknown(codes)

    def found(scope: Scope) -> tuple[list[tuple[str, list[Notice]]], list[Notice]]:
        notices = [notice for notice in run.notices(scope)[0] if not codes or notice.code in codes]
        # While a file cannot be read, its records look absent, and other fixes would be wrong.
        notices = [notice for notice in notices if notice.fix == "unite"] or notices
        return list(_groups(scope, notices)), _ranked(
            [notice for notice in notices if notice.code in _QUESTIONS]
        )

    groups, questions = check.within(project, found, days=days)
    if not dry_run:
        is_merging = any(notices[0].fix == "unite" for _, notices in groups)
        _withdraw_outdated(
            project, {key for key, _ in groups}, [merge_conflicts.CODE] if is_merging else codes
        )
    offered: list[Offered] = []
    busy: set[str] = set()
    omitted, room, by = 0, limit, actors.proposer(project)
    for key, notices in groups:
        first, is_mechanical = notices[0], notices[0].fix in fixes.MECHANICAL
        touched = {first.record or first.key, *(first.related if first.fix == "merge" else ())}
        is_waiting = first.code in _LAST and any(
            is_mechanical or first.record in done.records for done in offered
        )
        if is_waiting or (not is_mechanical and (room <= 0 or touched & busy)):
            omitted += 1
        elif made := _offer(project, key, notices, by, dry_run):
            offered.append(made)
            room, busy = (room, busy) if is_mechanical else (room - 1, busy | touched)
    asked = questions[: limit if codes else _MOST_QUESTIONS]
    return Tidied(offered, list(map(check.public, asked)), omitted + len(questions) - len(asked))


def _withdraw_outdated(project: Project, wanted: set[str], codes: Sequence[str]) -> None:
    """An earlier run's proposals whose findings have changed or gone. One for age may come from other `--days`."""
    with apply.writing(project):
        for proposal in inbox.pending(project):
            is_ours = (
                proposal.finding
                and (not codes or proposal.finding in codes)
                and not proposal.revised
            )
            if (
                is_ours
                and proposal.key not in wanted
                and (proposal.finding != "stale" or not reject.still_fits(project, proposal))
            ):
                inbox.remove(project, proposal.id)


def _groups(scope: Scope, notices: list[Notice]) -> Iterator[tuple[str, list[Notice]]]:
    """Each with the key that a no to it is remembered by."""
    batches = defaultdict(list)
    for notice in notices:
        if notice.fix in fixes.MECHANICAL:
            shelf = (
                holder(list(scope.shelves.values()), notice.path)
                if notice.fix == "reindex"
                else None
            )
            batches[list(CODES).index(notice.code), shelf.name if shelf else ""].append(notice)
    for _, batch in sorted(batches.items()):
        # Every conflict in a file has the same finding, and a no to one must not stand for the next.
        texts = (
            decode_loosely(scope.staged.data(notice.path))
            for notice in batch
            if notice.fix == "unite"
        )
        yield names.short_hash("repair", *sorted(notice.key for notice in batch), *texts), batch
    for notice in _ranked(
        [notice for notice in notices if notice.fix and notice.fix not in fixes.MECHANICAL]
    ):
        yield keys.question_key(scope, notice), [notice]


def _ranked(notices: list[Notice]) -> list[Notice]:
    """The surest kinds first, a few of each at a time, so that one kind cannot crowd out the others."""
    order = {code: at for at, code in enumerate(CODES)}
    ordered = sorted(notices, key=lambda notice: (order[notice.code], -notice.weight, notice.path))
    turns = [
        (code in _WEAK, place // _AT_A_TIME, notice)
        for code, group in itertools.groupby(ordered, lambda notice: notice.code)
        for place, notice in enumerate(group)
    ]
    return [turn[2] for turn in sorted(turns, key=lambda turn: turn[:2])]


def _offer(
    project: Project, key: str, notices: list[Notice], by: str, dry_run: bool
) -> Offered | None:
    def planner(code: Verifier, db: sqlite3.Connection) -> Plan:
        with tokens.counter(project) as count:
            fix = fixes.planned(Scope(project, db, code, None, count=count), notices, by)
        return dataclasses.replace(fix, key=key, finding=notices[0].code)

    proposal_id = None
    state = "dry-run"
    try:
        if dry_run:
            plan = views.read(project, planner)
            # A dry run must not promise what a real one would refuse.
            secret_check.refuse_secrets(plan)
        else:
            with apply.writing(project):
                plan = views.read(project, planner, verify.WHILE_LISTING)
                receipt = submit.submit(project, plan, by)
            proposal_id = receipt.proposal
            state = receipt.state
    except TeamloreError as error:
        if error.code in ("inbox-full", "read-only", "disk-full", "busy"):
            raise
        project.notify(f"No fix for {notices[0].path} [{notices[0].code}]: {error}")
        return None
    records = list(dict.fromkeys(plan.records))
    made = Offered(
        proposal_id,
        state,
        plan.kind,
        notices[0].code,
        plan.title,
        plan.reason,
        records,
        plan.path,
        len(notices),
    )
    return None if state == "rejected-before" else made
