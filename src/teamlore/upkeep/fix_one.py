"""Proposes the fix of one finding, which a person has picked."""

import dataclasses

from teamlore.citations import verify
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.proposals import submit
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.receipt import Receipt
from teamlore.store import apply
from teamlore.system.project import Project
from teamlore.upkeep import agenda, keys, run
from teamlore.upkeep.agenda import Task
from teamlore.upkeep.codes import MODULES
from teamlore.upkeep.scope import Scope, within


def propose(project: Project, key: str, by: str) -> Receipt:
    task = within(project, lambda scope: _task_for(scope, key))
    with apply.writing(project):
        plan = within(project, lambda scope: _plan(scope, task), seconds=verify.WHILE_LISTING)
        return submit.submit(project, plan, by)


def _plan(scope: Scope, task: Task) -> Plan:
    staged = steps.staged_files(scope.project, scope.db, task.first.message)
    if task.kind.plan_all:
        plan = task.kind.plan_all(scope, staged, task.findings)
    else:
        assert task.kind.plan_one
        plan = task.kind.plan_one(scope, staged, task.first)
    return dataclasses.replace(plan, key=task.key, finding=task.first.code)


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
