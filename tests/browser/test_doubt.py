import pytest
from browser.driving import press, titles
from playwright.sync_api import expect

NAMES = ("alpha", "beta", "gamma")


@pytest.fixture
def queue(repo, page, address):
    """Open the queue, with three records in doubt."""
    for name in NAMES:
        repo.write(f"{name}.py", f"def {name}():\n    return wait(30)\n")
        cites = f"[{{path: {name}.py, symbol: {name}}}]"
        repo.record(name, name.title(), "It waits for 30 seconds.", cites=cites)
    repo.commit()
    for name in NAMES:
        repo.write(f"{name}.py", f"def {name}():\n    return wait(5)\n")
    page.goto(address.replace("?", "doubt?"))


def decide(page, key):
    """After a decision, the keys come back only after a pause."""
    page.wait_for_selector(f"button[data-key={key}]")
    press(page, key)


def doubted(repo):
    return [record.id for record in repo.memory.records(doubtful=True)]


def test_one_key_decides_and_undo_takes_it_back(repo, page, queue):
    before = repo.files()
    heading = page.locator("h1")
    press(page, "k", "j", "j")
    page.reload()
    expect(heading).to_have_text("Beta")
    expect(page.locator(".said")).to_contain_text("It waits for 30 seconds.")
    expect(page.locator(".sides td.new").last).to_contain_text("wait(5)")
    decide(page, "c")
    expect(heading).to_have_text("Gamma")
    decide(page, "r")
    page.reload()
    expect(heading).to_have_text("Alpha")
    assert (doubted(repo), titles(repo)) == (["alpha"], ["Alpha", "Beta"])

    page.go_back()
    expect(page.get_by_role("status")).to_contain_text("gamma is not in high doubt")
    decide(page, "u")
    expect(heading).to_have_text("Gamma")
    decide(page, "u")
    expect(heading).to_have_text("Beta")
    assert (repo.files(), repo.memory.inbox()) == (before, [])


def test_a_second_press_or_click_does_not_reach_the_next_record(repo, page, queue):
    page.set_viewport_size({"width": 420, "height": 800})
    # The pause never ends, however slow the machine is.
    page.add_init_script("window.setTimeout = () => 0")
    confirm = page.get_by_role("button", name="Confirm")
    box = confirm.bounding_box()
    press(page, "c")
    assert confirm.bounding_box() == box
    assert page.evaluate("document.documentElement.scrollWidth") <= 420
    page.keyboard.press("c")
    page.mouse.click(box["x"] + 10, box["y"] + 10)
    press(page, "j")
    assert doubted(repo) == ["beta", "gamma"]


def test_a_key_on_an_outdated_page_shows_the_new_change(repo, page, queue):
    repo.write("alpha.py", "def alpha():\n    return wait(99)\n")
    decide(page, "c")
    expect(page.get_by_role("status")).to_contain_text("Nothing was done")
    expect(page.locator(".sides td.new").last).to_contain_text("wait(99)")
    assert doubted(repo) == list(NAMES)


def test_an_edit_that_is_cancelled_leads_back_to_the_queue(page, queue):
    press(page, "j", "e")
    assert "/edit?id=beta" in page.url
    press(page, "Escape")
    expect(page.locator("main.doubt h1")).to_have_text("Beta")
