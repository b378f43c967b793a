"""The inbox, in both browsers."""

import pytest
from browser.driving import press, titles
from playwright.sync_api import expect


@pytest.fixture(params=["chromium", "firefox"])
def browser_name(request):
    return request.param


def test_twenty_proposals_take_twenty_keys(repo, page, address):
    for number in range(20):
        repo.memory.propose(f"Lesson {number:02}")
    page.goto(address)
    press(page, *"aars" * 5)
    accepted = [f"Lesson {number:02}" for number in range(20) if number % 4 < 2]
    skipped = [f"Lesson {number:02}" for number in range(3, 20, 4)]
    assert titles(repo) == accepted
    assert [proposal.title for proposal in repo.memory.inbox()] == skipped


def test_select_several_and_undo(repo, page, address):
    for title in ("Otters", "Herons", "Badgers"):
        repo.memory.propose(title)
    page.goto(address)
    page.get_by_label("Select Herons").press("Enter")
    press(page, "m", "i")
    page.keyboard.press("x")
    press(page, "j", "j")
    page.keyboard.press("x")
    expect(page.get_by_role("button", name="Accept 2 selected")).to_be_visible()
    press(page, "a")
    assert titles(repo) == ["Badgers", "Otters"]
    press(page, "r")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    press(page, "u", "u")
    assert repo.files() == {}
    assert len(repo.memory.inbox()) == 3
    press(page, "a")
    assert titles(repo) == ["Otters"]


def test_an_edit_that_is_refused_is_kept_until_it_is_right(repo, page, address):
    repo.memory.propose("Otters", body="They swim.")
    page.goto(address)
    press(page, "e")
    text = page.get_by_role("textbox").input_value().replace("swim", "are rare")
    page.get_by_role("textbox").fill(text.replace("type:", "type: ["))
    press(page, "Control+Enter")
    expect(page.locator(".notice.bad")).to_be_visible()
    assert "are rare" in page.get_by_role("textbox").input_value()
    page.get_by_role("textbox").fill(text)
    press(page, "Control+Enter", "a")
    (record,) = repo.memory.records()
    assert record.review == "approved"
    assert repo.read(record.path).endswith("\nThey are rare.\n")


@pytest.mark.parametrize("away", ["j", "b"])
def test_going_back_to_a_tick_does_not_accept_a_newer_version(repo, page, address, away):
    for title in ("Otters", "Herons", "Badgers"):
        repo.memory.propose(title)
    page.goto(address)
    page.keyboard.press("x")
    press(page, away)
    repo.memory.propose("Otters", severity="critical")
    page.go_back()
    ticked = page.locator(":checked").all()
    assert [box.get_attribute("aria-label") for box in ticked] == ["Select Otters"]
    press(page, "a")
    expect(page.locator(".notice.bad")).to_contain_text("changed after this page showed it")
    assert titles(repo) == []


def test_ticks_in_the_list_are_shown_one_by_one_before_they_are_accepted(repo, page, address):
    for title in ("Otters", "Herons", "Badgers"):
        repo.memory.propose(title)
    page.goto(address)
    for title in ("Herons", "Badgers"):
        page.get_by_label(f"Select {title}").check()
    for title in ("Herons", "Badgers"):
        press(page, "a")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        assert titles(repo) == []
    press(page, "a")
    assert titles(repo) == ["Badgers", "Herons"]


def test_a_double_click_accepts_one_proposal(repo, page, address):
    for title in ("Otters", "Herons", "Badgers"):
        repo.memory.propose(title)
    page.goto(address)
    accept = page.get_by_role("button", name="Accept")
    for _ in range(2):
        with page.expect_navigation():
            accept.click()
        box = accept.bounding_box()
        page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.reload()
    assert titles(repo) == ["Herons", "Otters"]
