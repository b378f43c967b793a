"""The inbox, in both browsers."""

import subprocess
import sys

import pytest
from browser.driving import press, titles
from playwright.sync_api import expect


@pytest.fixture(params=["chromium", "firefox"])
def browser_name(request):
    return request.param


def propose(repo, *titles):
    return [repo.memory.propose(title).proposal for title in titles]


def heading(page):
    return page.get_by_role("heading", level=1)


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
    propose(repo, "Otters", "Herons", "Badgers")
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
    propose(repo, "Otters", "Herons", "Badgers")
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
    propose(repo, "Otters", "Herons", "Badgers")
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
    propose(repo, "Otters", "Herons", "Badgers")
    page.goto(address)
    accept = page.get_by_role("button", name="Accept")
    for _ in range(2):
        with page.expect_navigation():
            accept.click()
        # The system counts the clicks, so the second one says so however late the page is.
        accept.dispatch_event("click", {"detail": 2})
    press(page, "j")
    assert titles(repo) == ["Herons", "Otters"]


def test_a_repeat_with_a_new_id_and_key_stays_open_and_ticked(repo, page, address):
    first = repo.memory.propose("Otters", forbid=["swim()"]).proposal
    propose(repo, "Herons")
    page.goto(address)
    page.keyboard.press("x")
    assert repo.memory.propose("Otters", forbid=["dive()"]).proposal != first
    page.reload()
    expect(heading(page)).to_have_text("Otters")
    expect(page.locator(".notices")).to_contain_text("proposed again")
    expect(page.get_by_label("Select Otters")).to_be_checked()
    press(page, "a")
    expect(page.locator(".notice.bad")).to_contain_text("changed after this page showed it")
    press(page, "a")
    assert titles(repo) == ["Otters"]


def test_ticks_outlast_ones_own_edit_a_reload_and_back(repo, page, address):
    propose(repo, "Otters", "Herons", "Badgers")
    page.goto(address)
    page.keyboard.press("x")
    press(page, "j")
    page.keyboard.press("x")
    press(page, "e")
    editor = page.get_by_role("textbox")
    editor.fill(editor.input_value().replace("Herons", "Egrets"))
    press(page, "Control+Enter")
    page.reload()
    press(page, "j")
    page.go_back()
    expect(page.get_by_role("button", name="Accept 2 selected")).to_be_visible()
    press(page, "a")
    assert titles(repo) == ["Egrets", "Otters"]


def test_no_way_out_of_an_edit_discards_it_unasked(repo, page, address):
    propose(repo, "Otters", "Herons")
    page.goto(address)
    press(page, "e", "Escape", "e")
    editor = page.get_by_role("textbox")
    editor.press_sequentially("Rare")
    questions = []

    def stay(dialog):
        questions.append(dialog.type)
        dialog.dismiss()

    page.on("dialog", stay)
    for name in ("Cancel", "Herons", "Browse"):
        page.get_by_role("link", name=name).click()
    editor.press("Escape")
    assert questions == ["confirm"] * 4
    for script in ("location.reload()", "history.back()"):
        with page.expect_event("dialog"):
            page.evaluate(f"() => {{ setTimeout(() => {script}) }}")
        assert "Rare" in editor.input_value()
    assert questions[4:] == ["beforeunload"] * 2

    page.remove_listener("dialog", stay)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Escape")
    expect(editor).to_have_count(0)


def test_an_empty_inbox_notices_a_proposal(repo, page, address):
    page.goto(address)
    propose(repo, "Otters")
    expect(page.get_by_role("link", name="Inbox 1")).to_be_visible()
    expect(page.get_by_role("link", name="Otters")).to_be_visible()
    expect(page.get_by_text("Nothing is waiting")).to_be_hidden()
    press(page, "j", "a")
    assert titles(repo) == ["Otters"]


def test_news_marks_the_rows_and_leaves_an_edit_alone(repo, page, address):
    _otters, herons = propose(repo, "Otters", "Herons")
    page.goto(address)
    press(page, "e")
    editor = page.get_by_role("textbox")
    editor.fill("My own words")
    repo.run("reject", herons)
    repeat = repo.memory.propose("Otters", severity="critical").proposal
    propose(repo, "Badgers", "Voles")
    expect(page.locator(".queue .state")).to_have_text(["changed", "decided", "new", "new"])
    expect(page.get_by_role("link", name="Inbox 3")).to_be_visible()
    expect(page.get_by_text("This proposal has changed")).to_be_visible()

    repo.run("reject", repeat)
    expect(page.get_by_text("This proposal was decided elsewhere")).to_be_visible()
    expect(editor).to_have_value("My own words")
    press(page, "Control+Enter")
    expect(page.get_by_label("Your edit")).to_have_value("My own words")
    expect(heading(page)).to_have_text("Badgers")


def test_a_hand_edit_of_the_open_proposals_file_is_noticed(repo, page, address):
    repo.record("a", "Otters", "One.\n\nTwo.")
    repo.run("edit", "a", "--tag", "river")
    page.goto(address)
    page.keyboard.press("x")
    repo.record("a", "Otters", "One.\n\nThree.")
    expect(page.get_by_text("This proposal has changed")).to_be_visible()
    press(page, "n", "a")
    assert repo.memory.get("a").tags == ["river"]


def test_the_page_says_when_the_server_has_stopped(repo, browser):
    command = [sys.executable, "-m", "teamlore", "ui", "--no-open"]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, text=True) as server:
        page = browser.new_page()
        errors = []
        page.on("console", lambda message: errors.append(message.text))
        try:
            page.goto(server.stdout.readline())
            expect(page.locator("#position")).to_have_text("0 waiting")
        finally:
            server.terminate()
    with page:
        expect(page.get_by_text("The server has stopped")).to_be_visible()
    assert errors == []


def test_a_commands_decisions_are_taken_back_on_the_page(repo, page, address):
    repo.add("Otters")
    repo.run("reject", *propose(repo, "Herons"))
    page.goto(address)
    press(page, "u")
    page.get_by_role("button", name="Undo Otters").press("Enter")
    expect(heading(page)).to_have_text("Otters")
    page.reload()
    assert titles(repo) == []
    press(page, "a", "z")
    assert titles(repo) == ["Otters"]
    page.get_by_role("button", name="Reopen Herons").press("Enter")
    expect(heading(page)).to_have_text("Herons")
    page.go_back()
    expect(heading(page)).to_have_text("Decided")
