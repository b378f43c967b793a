"""Turns findings into proposals: one for each mechanical kind, and the most pressing others."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.model.finding import Finding
from teamlore.model.proposal import Proposal
from teamlore.proposals import reject
from teamlore.store import apply, inbox
from teamlore.system import actors
from teamlore.system.project import Project
from teamlore.upkeep import run
from teamlore.upkeep.agenda import Agenda, draw_up
from teamlore.upkeep.codes import MODULES, refuse_unknown
from teamlore.upkeep.findings import constraint_broken
from teamlore.upkeep.offers import Offered, Offers
from teamlore.upkeep.scope import USUAL_DAYS, Scope, within

# A broken constraint has no fix here, and finding one means reading all the code.
_MODULES = [module for module in MODULES if module is not constraint_broken]
# The default of `--limit`.
USUAL_LIMIT = 10
# How many questions a run asks, unless `--code` picks a kind.
_MOST_QUESTIONS = 3


@dataclass(frozen=True)
class Tidied:
    """`questions` need a person's judgement first.

    `omitted` counts the fixes and questions that are left for a later run. `waits_for` has the ids
    of the proposals that were pending already, and that some of those fixes would clash with.
    """

    proposals: list[Offered]
    questions: list[Finding]
    omitted: int
    waits_for: list[str] = field(default_factory=list)


def tidy(
    project: Project,
    days: int = USUAL_DAYS,
    dry_run: bool = False,
    limit: int = USUAL_LIMIT,
    codes: Sequence[str] = (),
    by: str | None = None,
) -> Tidied:
    """Propose every mechanical repair, and at most `limit` other fixes.

    A person who names codes that have nothing new to fix gets the rejected fixes again.
    """
    refuse_unknown(codes)
    author = by or actors.proposer(project)
    rejected_keys = inbox.rejected_keys(project)
    may_reopen = bool(codes and rejected_keys) and actors.is_person(author)

    def make_agenda(scope: Scope) -> Agenda:
        agenda = _agenda_for(scope, codes)
        repairs = [task for task in agenda.repairs if task.key not in rejected_keys]
        fixes = [task for task in agenda.fixes if task.key not in rejected_keys]
        if may_reopen and not repairs and not fixes:
            return _agenda_for(dataclasses.replace(scope, rejected_keys=()), codes)
        return dataclasses.replace(agenda, repairs=repairs, fixes=fixes)

    agenda = within(project, make_agenda, days)
    if dry_run:
        pending = _still_wanted(project, agenda, codes)
    else:
        pending = _withdraw_outdated(project, agenda, codes)

    offers = Offers(project, author, pending, dry_run)
    offers.offer_repairs(agenda.repairs)
    offers.offer_fixes(agenda.fixes, limit)

    most_questions = limit if codes else _MOST_QUESTIONS
    asked = agenda.questions[:most_questions]
    unasked = agenda.questions[most_questions:]
    return Tidied(
        proposals=offers.proposals,
        questions=[question.public() for question in asked],
        omitted=offers.postponed + len(unasked),
        waits_for=offers.waits_for,
    )


def _agenda_for(scope: Scope, codes: Sequence[str]) -> Agenda:
    findings = run.run_checks(scope, _MODULES).findings
    return draw_up(scope, run.with_codes(findings, codes))


def _withdraw_outdated(project: Project, agenda: Agenda, codes: Sequence[str]) -> list[Proposal]:
    """Remove an earlier run's proposals that are no longer wanted, and return what is left."""
    with apply.writing(project):
        wanted = _still_wanted(project, agenda, codes)
        for proposal in inbox.pending(project):
            if proposal not in wanted:
                inbox.remove(project, proposal.id)
    return wanted


def _still_wanted(project: Project, agenda: Agenda, codes: Sequence[str]) -> list[Proposal]:
    """Return the pending proposals, less those whose findings have changed or gone."""
    if agenda.is_merging:
        codes = ["conflict-markers"]
    current_keys = {task.key for task in agenda.repairs + agenda.fixes}

    def is_wanted(proposal: Proposal) -> bool:
        if not proposal.finding or proposal.revised or proposal.key in current_keys:
            return True
        if codes and proposal.finding not in codes:
            return True
        # It may come from a run with other `--days`.
        return proposal.finding == "stale" and reject.still_fits(project, proposal)

    return [proposal for proposal in inbox.pending(project) if is_wanted(proposal)]
