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


def rows(page):
    return page.locator("#results li > a")


def leave_the_search_box(page):
    page.get_by_role("searchbox").press("Escape")


def test_back_and_reload_keep_the_place(repo, page, address):
    for number in range(90):
        repo.record(f"otter-{number}", f"Otter {number}", "It swims.", type="lesson")
    repo.record("heron", "Heron", "It flies.", type="lesson")
    repo.record("otter-fact", "Otter fact", "It swims.")
    page.goto(address)
    press(page, "b")
    page.get_by_role("searchbox").fill("otter")
    page.get_by_label("Type").select_option("lesson")
    expect(page.locator("#results .caption")).to_contain_text("1 to 50 of 90 records, best first")
    page.get_by_role("link", name="Next").click()
    expect(rows(page).first).to_be_focused()

    row = rows(page).nth(30)
    row.evaluate("link => link.scrollIntoView({block: 'center'})")
    title = row.inner_text()
    scrolled = page.evaluate("scrollY")
    assert scrolled > 1000
    row.click()
    expect(page.locator("h1")).to_have_text(title)
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.get_by_role("searchbox")).to_have_value("otter")
        expect(page.get_by_label("Type")).to_have_value("lesson")
        expect(page.locator("#results .caption")).to_contain_text("51 to 90 of 90")
        expect(page.locator(":focus")).to_have_text(title)
        expect(row).to_be_in_viewport()
        assert abs(page.evaluate("scrollY") - scrolled) < 2


def test_back_to_a_query_that_was_just_typed(repo, page, address):
    repo.record("otter", "Otter")
    repo.record("heron", "Heron")
    page.goto(address)
    press(page, "b")
    page.keyboard.type("heron")
    expect(rows(page)).to_have_text(["Heron"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Heron")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("heron")
    expect(rows(page)).to_have_text(["Heron"])
    expect(rows(page)).to_be_focused()


def test_the_pages_of_a_search_have_each_match_once(repo, page, address):
    for number in range(110):
        repo.record(f"n{number}", f"Note {number}", "Otters swim. " * (1 + number % 7))
    page.goto(address.replace("/?", "/browse?q=otters&"))
    leave_the_search_box(page)
    seen = rows(page).all_inner_texts()
    assert seen == [hit.title for hit in repo.memory.search("otters", limit=50)]
    for _ in range(2):
        press(page, "]")
        seen += rows(page).all_inner_texts()
    assert sorted(seen) == titles(repo)
    expect(page.get_by_role("link", name="Next")).to_have_count(0)
    page.goto(address.replace("/?", "/browse?q=otters&start=900&"))
    expect(rows(page)).to_have_count(10)


def test_doubt_is_marked_and_filtered(repo, page, address):
    repo.write("ledger.py", "def post():\n    return 1\n")
    repo.add("Post takes the lock", "--cite", "ledger.py#post")
    repo.add("Otters swim")
    repo.commit()
    (repo.root / "ledger.py").unlink()
    page.goto(address)
    press(page, "b")
    expect(page.locator("#results li", has_text="high doubt")).to_have_count(1)
    page.get_by_label("Doubt").select_option(label="high doubt (1)")
    expect(rows(page)).to_have_text(["Post takes the lock"])
    page.reload()
    expect(page.get_by_label("Doubt")).to_have_value("high")
    expect(rows(page)).to_have_text(["Post takes the lock"])
    new_record = page.get_by_role("link", name="New record")
    assert new_record.get_attribute("href").startswith("/new?")
    expect(new_record).to_have_attribute("data-key", "n")


def test_a_suggestion_can_be_clicked(repo, page, address):
    repo.record("bugs/locks", "Locks hang")
    repo.record("notes/locks", "Locks in general")
    page.goto(address.replace("/?", "/record?id=locks&"))
    page.get_by_role("link", name="Locks hang").click()
    expect(page.locator("h1")).to_have_text("Locks hang")
    page.go_back()
    expect(page.locator(".suggestions a")).to_have_count(2)


def test_links_lead_to_a_heading_and_a_line_and_a_dead_one_says_so(repo, page, address):
    repo.write("ledger.py", "".join(f"step_{number} = 0\n" for number in range(1, 301)))
    repo.record("long", "Long", "Words.\n\n" * 100 + "## The end")
    repo.record("start", "Start", "[[long#The end]], [the code](../ledger.py#L200) and [[lost]].")
    repo.commit()
    page.goto(address.replace("/?", "/record?id=start&"))
    mark = page.locator(".dead").evaluate("link => getComputedStyle(link, '::after').content")
    assert mark == '"broken link"'
    page.get_by_role("link", name="long#The end").click()
    expect(page.get_by_role("heading", name="The end")).to_be_in_viewport()
    page.go_back()
    page.get_by_role("link", name="the code").click()
    marked = page.locator(".source [aria-current]")
    expect(marked).to_contain_text("step_200")
    expect(marked).to_be_in_viewport()
    page.reload()
    expect(marked).to_be_in_viewport()
    page.locator(".trail a").click()
    page.get_by_role("link", name="lore/").click()
    page.get_by_role("link", name="start.md").click()
    expect(page.locator(".prose .dead")).to_have_text("lost")
