"""Proposes the fix of one finding, which a person has picked."""

from teamlore.citations import verify
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.proposals import submit
from teamlore.proposals.receipt import Receipt
from teamlore.store import apply
from teamlore.system.project import Project
from teamlore.upkeep import agenda, keys, offers, run
from teamlore.upkeep.agenda import Task
from teamlore.upkeep.codes import MODULES
from teamlore.upkeep.scope import Scope, within


def propose(project: Project, key: str, by: str) -> Receipt:
    task = within(project, lambda scope: _task_for(scope, key))
    with apply.writing(project):
        plan = offers.plan_for(project, task, verify.WHILE_LISTING)
        return submit.submit(project, plan, by)


def _task_for(scope: Scope, key: str) -> Task:
    codes = {keys.code_of(key), "conflict-markers"}
    modules = [module for module in MODULES if any(kind.code in codes for kind in module.KINDS)]
    findings = run.run_checks(scope, modules).findings
    chosen = [finding for finding in findings if finding.key == key and finding.fix]
    if not chosen:
        message = Message("That finding has changed or gone, so nothing was proposed.")
        raise TeamloreError("not-found", message)
    if chosen[0].fix != "unite" and any(finding.fix == "unite" for finding in findings):
        # While a file cannot be read, its records look absent, and other fixes would be wrong.
        message = Message("A merge is unfinished. Mend its conflicts first.")
        raise TeamloreError("conflict", message)
    drawn_up = agenda.draw_up(scope, chosen)
    return (drawn_up.repairs + drawn_up.fixes)[0]
