from browser.driving import press, titles
from playwright.sync_api import expect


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
