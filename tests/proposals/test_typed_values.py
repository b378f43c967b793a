"""A reviewer's edit of a proposal's whole text."""

import pytest

from teamlore.model import dates
from teamlore.model.errors import TeamloreError
from teamlore.proposals import inbox
from teamlore.proposals.review import revise
from teamlore.system.project import Project


def rewrite(repo, proposal_id, old, new):
    project = Project(str(repo.root))
    proposal = inbox.load(project, proposal_id)
    text = revise.editable_text(project, proposal)
    assert old in text
    revised = revise.rewrite(project, proposal, text.replace(old, new, 1))
    return revise.editable_text(project, revised)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("severity: bogus", "standard, critical, security"),
        ("status: bogus", "stable, draft, deprecated"),
        ("outcome: bogus", "good_call"),
        ("stale_after: soon", "YYYY-MM-DD"),
        ("stale_after: 2026-02-30", "not on the calendar"),
        ("date: 01/02/2026", "day-first or month-first"),
        ("type: ../x", "cannot be a type"),
        ("type: [bug, fact]", "one text"),
        ("applies_when: {a: b}", "one text"),
        ("tags: {a: b}", "takes a list"),
        ("paths: ['src/{a,b']", "braces"),
        ("paths: ['../src']", "repository's root"),
        ("paths: ['!']", "leaves out"),
        ("cites: [{lines: 3}]", "needs a `path`"),
        ("cites: [nothing.py]", "no file nothing.py"),
        ("forbid_command: ['a | b']", "can never apply"),
        ("changes_with: [docs]", "can never apply"),
        ("depends_on: [nothing]", "No record is named"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(repo, line, cause):
    proposal = repo.memory.propose("Lock").proposal
    with pytest.raises(TeamloreError) as refusal:
        rewrite(repo, proposal, "type: fact", line)
    assert cause in str(refusal.value)
    assert not inbox.load(Project(str(repo.root)), proposal).revised


def test_a_title_over_the_limit_is_not_cut_short(repo):
    proposal = repo.memory.propose("Lock").proposal
    with pytest.raises(TeamloreError, match="the limit is"):
        rewrite(repo, proposal, "Lock", "Lock " * 200)


@pytest.mark.parametrize("shelf", ["serena", "team", "keeper", "mk"])
def test_other_layouts_refuse_it_too(repo, shelf):
    flags = ("--type", "bug", "--body", "Always.", "--severity", "critical", "--shelf", shelf)
    proposal = repo.json("propose", "Lock", *flags)["proposal"]
    with pytest.raises(TeamloreError, match="bogus"):
        rewrite(repo, proposal, "critical", "bogus")


def test_a_value_that_was_bad_before_blocks_nothing(repo):
    repo.record("b", "Other")
    repo.record("a", "Lock", severity="bogus", paths="['../x']")
    proposal = repo.json("edit", "a", "--tag", "x")["proposal"]
    good_lines = "type: bug\nstatus: draft\nrelated_to: [b]\nowner: {a: b}"
    assert good_lines in rewrite(repo, proposal, "type: fact", good_lines)


@pytest.mark.parametrize("shelf", ["team", "mk"])
def test_a_date_that_the_layout_would_skip_is_refused(repo, shelf):
    proposal = repo.json("propose", "Lock", "--type", "bug", "--shelf", shelf)["proposal"]
    with pytest.raises(TeamloreError, match="not on the calendar"):
        rewrite(repo, proposal, dates.now()[:10], "2026-02-30")
