"""Taking decisions back, asking again after a rejection, and accepting what tidy proposes."""

import pytest
from browser.driving import press, titles
from playwright.sync_api import expect

LESSON = "Send bucket uploads in parts, because the proxy ends any request after a minute."


def waiting(repo):
    return sorted(proposal.title for proposal in repo.memory.inbox())


def visit(page, address, path):
    server, _, token = address.partition("/?")
    separator = "&" if "?" in path else "?"
    page.goto(f"{server}{path}{separator}{token}")


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def test_accept_undo_reject_undo(repo, page, address):
    repo.memory.propose("Otters")
    page.goto(address)
    press(page, "a", "u", "r", "u")
    expect(page.get_by_role("heading", name="Otters")).to_be_visible()
    expect(page.locator(".notice.bad")).to_have_count(0)
    page.reload()
    page.go_back()
    assert (titles(repo), waiting(repo)) == ([], ["Otters"])


def test_the_page_and_the_command_take_back_each_others_decisions(repo, page, address):
    for title in ("Otters", "Herons", "Badgers"):
        repo.memory.propose(title)
    page.goto(address)
    press(page, "a", "a", "r")
    assert repo.json("undo")["title"] == "Badgers"
    assert repo.json("undo", "--yes")["title"] == "Herons"
    assert titles(repo) == ["Otters"]

    page.reload()
    press(page, "u")
    expect(page.get_by_text("“Badgers” had been taken back already.")).to_be_visible()
    press(page, "u", "u")
    assert (titles(repo), waiting(repo)) == ([], ["Badgers", "Herons", "Otters"])


@pytest.mark.parametrize(
    ("path", "button"),
    [
        ("/record?id=a", "Confirm"),
        ("/record?id=a", "Retire"),
        ("/health?code=broken-link", "Propose fixes"),
    ],
)
def test_asking_again_reopens_what_was_rejected(repo, page, address, path, button):
    repo.record("a", "Otters", "See [herons](b.md).")
    repo.record("birds/b", "Herons", "They wade.")
    repo.memory.propose("Unrelated")
    visit(page, address, path)
    click(page, button)
    title = page.locator("article h1").inner_text()
    assert title != "Unrelated"
    press(page, "r")
    assert waiting(repo) == ["Unrelated"]

    visit(page, address, path)
    click(page, button)
    expect(page.locator("article h1")).to_have_text(title)
    page.go_back()
    page.go_forward()
    page.reload()
    expect(page.locator("article h1")).to_have_text(title)
    press(page, "a")
    assert waiting(repo) == ["Unrelated"]
    assert repo.json("undo", "--yes")["title"] == title


def test_a_fix_that_must_wait_leads_to_what_it_waits_for(repo, page, address):
    repo.record("a", "Uploads", LESSON)
    repo.record("b", "Uploads", LESSON)
    repo.memory.propose("Unrelated")
    repo.run("edit", "a", "--body", "Uploads may take an hour now.")
    visit(page, address, "/health?code=duplicate")
    click(page, "Propose fixes")
    expect(page.get_by_text("would clash with this proposal")).to_be_visible()
    expect(page.locator("article h1")).to_have_text("Uploads")


def test_all_that_tidy_proposes_is_accepted_from_last_to_first(repo, page, address):
    repo.record("a", "Otters", "See [herons](b.md).", stale_after="2020-01-01")
    repo.record("birds/b", "Herons", "They wade.")
    proposals = repo.json("tidy", "--code", "broken-link", "--code", "expired")["proposals"]
    assert len(proposals) == 2
    visit(page, address, f"/?id={proposals[-1]['id']}")
    press(page, "a", "a")
    assert (titles(repo), waiting(repo)) == (["Herons"], [])


def test_a_merge_shows_every_line_that_would_leave_recall(repo, page, address):
    lost = [f"Step {number} is only here." for number in range(5)]
    repo.record("a", "Uploads", "\n\n".join([LESSON, *lost]))
    repo.record("b", "Uploads", LESSON)
    repo.run("retire", "a", "--into", "b")
    page.goto(address)
    page.reload()
    expect(page.get_by_text("5 lines that only a has would leave recall")).to_be_visible()
    losses = page.locator("details.file").first
    for line in lost:
        expect(losses).to_contain_text(line)
