"""Each button of Health that stands for a command does what that command does."""

import pytest
from web.client import Client, words_in

LESSON = (
    "The release manager tags the stable branch on Tuesday"
    " and uploads the wheels after CI is green."
)


@pytest.fixture
def client(address):
    return Client(address)


def accept_the_proposal(repo):
    (proposal,) = repo.memory.inbox()
    assert proposal.by.startswith("human:")
    repo.run("accept", proposal.id, "--yes")


@pytest.mark.parametrize("label", ["Merge this into that", "Merge that into this"])
def test_overlapping_records_are_merged_either_way(repo, client, label):
    repo.write("lore/a.md", f"# Releases are cut on Tuesdays\n\n{LESSON} See [[nowhere]].\n")
    repo.write("lore/b.md", f"# Releases are cut on Tuesday\n\n{LESSON} Announce it.\n")
    (finding,) = [one for one in repo.memory.check() if one.code == "possible-duplicate"]
    page = client.get("/health", code="possible-duplicate")
    assert "teamlore retire" not in client.press(page, label)
    accept_the_proposal(repo)
    owner = finding.record if label == "Merge that into this" else finding.related[0]
    assert repo.ids() == [owner]


def test_a_record_whose_code_is_gone_is_retired_even_after_a_rejection(repo, client):
    repo.write("a.py", "x = 1\n")
    repo.add("Lock", "--cite", "a.py")
    repo.commit()
    (repo.root / "a.py").unlink()
    page = client.get("/health", code="citation-missing")
    assert "teamlore edit" not in page
    client.press(page, "Retire")
    repo.run("reject", repo.memory.inbox()[0].id)
    client.press(page, "Retire")
    accept_the_proposal(repo)
    assert repo.ids() == []


@pytest.mark.parametrize(
    ("fields", "label"),
    [({"status": "draft"}, "Make it final"), ({"stale_after": "2020-01-01"}, "Lift its expiry")],
)
def test_what_keeps_a_constraint_inactive_is_cleared(repo, client, fields, label):
    repo.write("a.py", "x = 1\n")
    repo.record("a", "No printing", forbid="['print(...)']", **fields)
    client.press(client.get("/health", code="constraint-inactive"), label)
    accept_the_proposal(repo)
    assert "None of this kind" in client.get("/health", code="constraint-inactive")


def test_a_record_that_cannot_hold_an_approval_is_copied(repo, client):
    repo.write("docs/adr/0001-queues.md", "# 1. Use a queue\n\n## Status\n\nAccepted\n")
    repo.write(".teamlore.toml", 'deliver = "approved"\n')
    client.press(client.get("/health"), "Propose a copy")
    accept_the_proposal(repo)
    (copy,) = [record for record in repo.memory.records() if record.shelf == "lore"]
    assert (copy.review, "Use a queue" in copy.title) == ("approved", True)


@pytest.mark.parametrize("label", ["Mute for the team", "Mute this kind for the team"])
def test_a_mute_for_the_team_is_shared_and_undone(repo, client, label):
    repo.record("a", "First", "See [b](gone.md).")
    page = client.press(client.get("/health", code="broken-link"), label)
    assert [mute["origin"] for mute in repo.json("mute")["muted"]] == ["shared"]
    assert "Commit .teamlore.toml" in page
    assert "are under Muted" in words_in(page)
    client.press(page, "Undo u")
    assert repo.json("mute")["muted"] == []


@pytest.fixture
def gaps_page(repo, client):
    repo.write("notes.md", "We decided to batch the exports. The plan is in OPS-142.\n")
    repo.run("read", "notes.md")
    return client.get("/gaps")


def test_a_gap_is_linked_to_an_address_and_then_to_a_file(repo, client, gaps_page):
    page = client.press(gaps_page, "Link", target="https://example.org/OPS-142")
    assert "linked to https://example.org/OPS-142" in words_in(page)
    repo.write("plan.md", "Exports are batched every hour.\n")
    repo.commit()
    client.press(page, "Link", target="plan.md")
    (gap,) = repo.json("gaps")["gaps"]
    assert (gap["link"], gap["status"]) == ("plan.md", "auto-read")


@pytest.mark.parametrize("target", ["private.md", ".git/config", "../outside.md", "nothing.md"])
def test_a_link_reads_no_file_that_the_viewer_withholds(repo, client, gaps_page, target):
    repo.write(".gitignore", "private.md\n")
    repo.write("private.md", "We decided to sell the company.\n")
    page = client.press(gaps_page, "Link", target=target)
    assert "neither a web address nor a file" in page
    assert f'value="{target}"' in page
    assert repo.json("gaps")["gaps"][0]["link"] is None
