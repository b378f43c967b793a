"""No planner checks for secrets, and yet no plan that brings one in is queued or written."""

import dataclasses
import pathlib

import pytest

import teamlore
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange
from teamlore.proposals import accept, submit
from teamlore.proposals.planning.plan import Plan
from teamlore.store import apply, inbox
from teamlore.system.project import Project

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def careless_plan(path):
    change = FileChange(path, None, f"# Deploy\n\nUse {TOKEN} to log in.\n".encode())
    return Plan("add", "Deploy", "Why not.", "key", [], [], [change], path)


@pytest.mark.parametrize("review", ["", 'review = "pull-request"\n'])
@pytest.mark.parametrize("way_in", [submit.submit, submit.queue_for_author])
def test_a_planner_cannot_forget_the_check(repo, way_in, review):
    repo.write(".teamlore.toml", review)
    project = Project(str(repo.root))
    plan = careless_plan(".lore/facts/deploy.md")

    with apply.writing(project), pytest.raises(TeamloreError) as refusal:
        way_in(project, plan, "process:test")

    assert refusal.value.code == "secret"
    assert repo.memory.inbox() == []
    assert not (repo.root / plan.path).exists()


def test_a_proposal_is_made_only_where_the_check_runs():
    package = pathlib.Path(teamlore.__file__).parent
    makers = [
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if " Proposal(" in path.read_text(encoding="utf-8")
    ]
    assert makers == ["proposals/submit.py"]


def test_a_proposal_that_was_altered_in_the_inbox_is_not_written(repo):
    project = Project(str(repo.root))
    proposal = inbox.get(project, repo.memory.propose("Deploy").proposal)
    altered = dataclasses.replace(proposal, changes=tuple(careless_plan(proposal.path).changes))
    inbox.put(project, altered)

    (refusal,) = accept.accept(project, [altered]).conflicts

    assert refusal.code == "secret"


def test_an_undo_may_put_back_a_secret_that_was_there(repo):
    project = Project(str(repo.root))
    plan = dataclasses.replace(careless_plan(".lore/facts/deploy.md"), kind="undo")
    assert submit.make_proposal(project, plan, "human:test").kind == "undo"
