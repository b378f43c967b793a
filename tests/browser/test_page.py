"""The page in headless Chromium, by keyboard."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM, "these tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def is_a_problem(message):
    """The browser also logs the status 409, with which the server refuses an outdated decision."""
    return message.type == "error" and "409" not in message.text


@pytest.fixture
def page(browser, address):
    """Return a page that must log no error and ask no other server for anything."""
    problems = []
    own_server = address.partition("?")[0]

    def check_message(message):
        if is_a_problem(message):
            problems.append(message.text)

    def check_request(request):
        if not request.url.startswith(own_server):
            problems.append(request.url)

    with browser.new_page() as page:
        page.on("console", check_message)
        page.on("pageerror", problems.append)
        page.on("request", check_request)
        yield page
    assert problems == []


def press(page, *keys):
    """Press each key, and wait for the page that it leads to."""
    for key in keys:
        with page.expect_navigation():
            page.keyboard.press(key)


def titles(repo):
    return sorted(record.title for record in repo.memory.records())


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


def test_search_as_you_type_then_confirm_and_retire(repo, page, address):
    repo.write("ledger.py", "def post():\n    return 'IMMEDIATE'\n")
    repo.add("Take the lock first", "--cite", "ledger.py#post")
    repo.add("Lock the door", "--type", "convention")
    repo.add("Otters swim")
    repo.commit("Write it down")
    repo.write("ledger.py", "def post():\n    return 'DEFERRED'\n")
    page.goto(address)
    press(page, "b")
    page.get_by_role("searchbox").press_sequentially("loc")
    expect(page.locator("#results li")).to_have_count(2)
    page.get_by_label("Freshness").select_option("changed")
    expect(page.locator("#results li")).to_have_count(1)
    page.get_by_role("searchbox").press("ArrowDown")
    press(page, "Enter")
    expect(page.locator("td.old").last).to_contain_text("IMMEDIATE")
    expect(page.locator("td.new").last).to_contain_text("DEFERRED")
    expect(page.locator("aside")).to_contain_text("Write it down")
    there = page.url
    press(page, "c", "a")
    assert repo.memory.get("take-the-lock-first").freshness == "current"
    page.goto(there)
    press(page, "r", "a")
    assert titles(repo) == ["Lock the door", "Otters swim"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_narrow_window(repo, page, address, scheme):
    table = f"| a | b |\n|:-|-:|\n| {'x' * 200} | ![i](https://example.org/i.png) |"
    body = f"{table}\n\n<script>alert(1)</script>"
    repo.add("Wide", "--body", body)
    repo.memory.propose("Wider", body=body)
    repo.run("read", typed="We decided on OPS-12.")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 380, "height": 700})
    for path in ("", "browse", "record", "map", "folders", "health", "gaps", "episodes", "cost"):
        page.goto(address.replace("?", f"{path}?id=wide&"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, path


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
