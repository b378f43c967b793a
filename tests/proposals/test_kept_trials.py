"""A proposal that is shown again is not tried again."""

from teamlore.proposals.review.kept_trials import KeptTrials
from teamlore.store import inbox
from teamlore.system.project import Project


def test_a_trial_is_run_once_for_each_version(repo):
    repo.write("a.py", "print(1)\n")
    repo.commit()
    project = Project(str(repo.root))
    proposal = inbox.get(project, repo.memory.propose("Log", forbid=["print(...)"]).proposal)
    kept = KeptTrials()
    (first,) = kept.preview(project, proposal, "1").trials
    assert kept.preview(project, proposal, "1").trials[0] is first
    assert kept.preview(project, proposal, "2").trials[0] is not first
