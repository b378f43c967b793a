"""What the inbox says, where no browser is needed."""

import html
import re
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest


@pytest.fixture
def visit(address):
    """Return a function that gets a page, or posts a form, and follows any redirect."""

    def text_of(path="", form=None, **query):
        target = address.replace("?", f"{path}?{urlencode(query)}&")
        with urlopen(target, form and urlencode(form, True).encode()) as answer:
            return html.unescape(answer.read().decode())

    return text_of


def test_a_refused_batch_names_every_refused_proposal(repo, visit):
    ids = []
    for number in range(8):
        repo.record(f"r{number}", f"Lesson {number}", "One.")
        ids.append(repo.json("edit", f"r{number}", "--body", "Two.")["proposal"])
        repo.record(f"r{number}", f"Lesson {number}", "Three.")
    for proposal_id in ids:
        page = visit(id=proposal_id)
    selected = re.findall(r'name="selected" value="([^"]+)"', page)
    answer = visit("decide", {"selected": selected, "verdict": "accept"})
    for number, proposal_id in enumerate(ids):
        assert re.search(rf"Not accepted: “Lesson {number}” \({proposal_id}\).*r{number}", answer)


def test_a_proposal_that_has_gone_is_named_and_no_other_is_opened_for_editing(repo, visit):
    otters = repo.memory.propose("Otters").proposal
    repo.memory.propose("Herons")
    visit()
    repo.run("reject", otters)
    page = visit(id=otters, edit=1)
    assert "“Otters” is no longer pending." in page
    assert "<h1>Herons</h1>" in page
    assert "<textarea" not in page


def test_a_rival_with_the_same_text_is_not_taken_for_a_repeat(repo, visit):
    first = repo.memory.propose("Otters", type="bug", forbid=["swim()"]).proposal
    repo.memory.propose("Otters", type="decision", forbid=["dive()"])
    assert "1 of 2" in visit()
    repo.run("reject", first)
    assert "“Otters” is no longer pending." in visit(id=first)


def test_an_outdated_reopen_does_not_undo_a_later_accept(repo, visit):
    otters = repo.memory.propose("Otters").proposal
    repo.run("reject", otters)
    repo.run("undo", otters, "--yes")
    repo.run("accept", otters, "--yes")
    assert "taken back already" in visit("take-back", {"id": otters, "verdict": "rejected"})
    assert [record.title for record in repo.memory.records()] == ["Otters"]


def test_a_committed_accept_is_taken_back_by_a_proposal(repo, visit):
    repo.add("Otters")
    repo.commit()
    change = re.search(r'name="id" value="(\w+)"', visit("decided"))[1]
    assert "its reversal waits here" in visit("take-back", {"id": change})
    assert [proposal.kind for proposal in repo.memory.inbox()] == ["undo"]


def test_a_trial_shows_todays_matches_and_the_commits_that_it_would_have_stopped(repo, visit):
    repo.write("a.py", "x = 1\n")
    repo.commit()
    repo.write("a.py", "x = 1\nprint(x)\n")
    repo.commit("Show the total")
    repo.memory.propose("No printing", forbid=["print(...)"])
    trial = visit().partition('class="file trial"')[2].partition("</section>")[0]
    for expected in ("a.py:2", "print(x)", "Show the total"):
        assert expected in trial


def test_undoing_an_accept_by_a_command_returns_its_proposal(repo, visit):
    otters = repo.memory.propose("Otters", reason="Seen twice.").proposal
    before = repo.memory.inbox()
    repo.run("accept", otters, "--yes")
    change = re.search(r'name="id" value="(\w+)"', visit("decided"))[1]
    assert "<h1>Otters</h1>" in visit("take-back", {"id": change})
    assert repo.memory.inbox() == before
    assert repo.ids() == []


def test_a_kept_trial_follows_the_code_and_the_history(repo, visit):
    repo.write("a.py", "print(1)\n")
    repo.commit()
    repo.memory.propose("No printing", forbid=["print(...)"])
    assert "It matches 1 place today" in visit()
    for count in (2, 3):
        repo.write("a.py", "print(1)\n" * count)
        assert f"It matches {count} places today" in visit()
    repo.commit("Say more")
    assert "Say more" in visit()


def test_an_obstacle_names_no_command(repo, visit):
    name = repo.add("Otters")["id"]
    change = re.search(r'name="id" value="(\w+)"', visit("decided"))[1]
    (repo.root / repo.memory.get(name).path).write_text("# Herons\n")
    assert "or edit or retire the record." in visit("take-back", {"id": change})


def test_an_undo_by_a_command_is_restored(repo, visit):
    repo.add("Otters")
    repo.run("undo", "--yes")
    change = re.search(r'value="(\w+)" aria-label="Restore Otters"', visit("decided"))[1]
    assert "Restored “Otters”." in visit("take-back", {"id": change})
    assert [record.title for record in repo.memory.records()] == ["Otters"]
