"""A record's page, and the form that edits it or writes a new one."""

from browser.driving import press, titles
from playwright.sync_api import expect

CODE = "def post():\n    return 'IMMEDIATE'\n\n\ndef read():\n    return 2\n"
SAVE = "Control+Enter"


def at(address, path):
    """Return the address of a path that has a query."""
    return address.replace("/?", f"{path}&")


def click(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name).click()


def answer_dialogs(page, *, yes):
    """Answer each question of the page, and return the list of their kinds so far."""
    asked = []

    def answer(dialog):
        asked.append(dialog.type)
        if yes:
            dialog.accept()
        else:
            dialog.dismiss()

    page.on("dialog", answer)
    return asked


def test_an_edit_changes_only_what_was_typed(repo, page, address):
    repo.write("a.py", CODE)
    repo.record("a", "'Lock <b>'", "One.  \n\tTwo\u200b.", tags="[ x ,y ]", paths="[a.py, b.py]")
    repo.commit()
    page.goto(at(address, "/record?id=a"))
    press(page, "e")
    page.get_by_label("Severity").select_option("critical")
    page.locator("[data-list=paths]").get_by_role("button", name="Remove").last.click()
    page.locator("[name=forbid]").last.fill("print(...)")
    page.locator("[name=forbid]").last.fill("exit(...)")
    press(page, SAVE)
    page.go_back()
    expect(page.locator("main")).to_contain_text("A change to it waits in the inbox")
    click(page, "link", "A change to it waits")
    press(page, "a")
    record = repo.memory.get("a")
    assert (record.severity, record.forbid) == ("critical", ["print(...)", "exit(...)"])
    assert [line for line in repo.diff()["lore/a.md"] if line[0] == "-"] == ["-paths: [a.py, b.py]"]


def test_a_bad_value_is_marked_and_the_rest_outlasts_back_and_reload(repo, page, address):
    repo.record("a", "Lock")
    answer_dialogs(page, yes=True)
    page.goto(at(address, "/edit?id=a"))
    page.get_by_label("Text").fill("My words.")
    page.get_by_label("Stale after").fill("soon")
    press(page, SAVE)
    expect(page.get_by_label("Stale after")).to_be_focused()
    expect(page.locator(".fault")).to_contain_text("Write a real day as YYYY-MM-DD")
    page.reload()
    click(page, "link", "Cancel")
    page.go_back()
    expect(page.get_by_label("Text")).to_have_value("My words.")
    page.get_by_label("Stale after").fill("2099-01-01")
    press(page, SAVE, "a")
    assert repo.memory.get("a").body == "My words."


def test_a_record_that_changed_meanwhile_keeps_both_sides(repo, page, address):
    repo.record("a", "Lock", "Old words.")
    page.goto(at(address, "/edit?id=a"))
    page.get_by_label("Text").fill("My words.")
    repo.record("a", "Their title", "Their words.")
    press(page, SAVE)
    assert repo.memory.inbox() == []
    expect(page.locator(".notice.bad")).to_contain_text("has changed since you opened it")
    expect(page.locator(".clash")).to_contain_text("Their words.")
    press(page, SAVE, "a")
    record = repo.memory.get("a")
    assert (record.title, record.body) == ("Their title", "My words.")


def test_the_text_for_a_deleted_record_can_be_a_new_one(repo, page, address):
    file = repo.record("a", "Lock")
    page.goto(at(address, "/edit?id=a"))
    page.get_by_label("Text").fill("My words.")
    file.unlink()
    press(page, SAVE)
    expect(page.get_by_label("Text")).to_have_value("My words.")
    press(page, SAVE, "a")
    assert titles(repo) == ["Lock"]


def test_leaving_asks_once_and_only_with_unsaved_changes(repo, page, address):
    repo.record("a", "Lock")
    asked = answer_dialogs(page, yes=False)
    page.goto(at(address, "/edit?id=a&back=/browse%3Fq%3Dlock"))
    press(page, "Escape")
    assert "/browse?" in page.url and "q=lock" in page.url
    page.go_back()
    page.get_by_label("Text").press_sequentially("Mine")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Health").click()
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    expect(page.get_by_label("Text")).to_have_value("Mine")
    assert asked == ["confirm", "confirm", "beforeunload"]
    press(page, SAVE, "a")
    assert repo.memory.get("a").body == "Mine"


def test_a_record_whose_code_is_gone_offers_what_works(repo, page, address):
    repo.write("a.py", CODE)
    repo.write("b.py", "LIMIT = 3\n")
    repo.write("c.py", "def wipe(everything):\n    everything.clear()\n")
    name = repo.add("Lock", "--cite", "b.py", "--cite", "c.py#wipe")["id"]
    repo.commit()
    there = at(address, f"/record?id={name}")
    page.goto(there)
    repo.git("rm", "--quiet", "b.py", "c.py")
    repo.commit()
    press(page, "c")
    expect(page.locator(".notice.bad")).to_contain_text("re-point or drop that citation")
    expect(page.get_by_role("button", name="Confirm")).to_have_count(0)
    expect(page.get_by_label("Doubt")).to_contain_text("the file is gone")

    with page.expect_navigation():
        page.get_by_role("button", name="Drop this citation").first.click()
    press(page, "a")
    page.goto(there)
    click(page, "link", "Re-point")
    expect(page.locator(".state")).to_contain_text("missing")
    expect(page.locator("[name=cites]").first).to_be_focused()
    page.locator("[name=cites]").first.fill("a.py#post")
    press(page, SAVE, "a")
    assert [(one.now, one.state) for one in repo.memory.get(name).citations] == [
        ("a.py#post", "holds")
    ]


def test_retiring_takes_a_reason_and_can_be_taken_back(repo, page, address):
    repo.record("a", "Lock")
    page.goto(at(address, "/record?id=a"))
    page.get_by_label("Reason to retire it").fill("We use a queue now.")
    press(page, "Enter")
    assert repo.memory.inbox()[0].reason == "We use a queue now."
    press(page, "a")
    assert titles(repo) == []
    page.goto(at(address, "/record?id=a"))
    page.reload()
    press(page, "u", "a")
    assert titles(repo) == ["Lock"]


def test_a_new_record_starts_from_its_address(repo, page, address):
    repo.write("a.py", CODE)
    repo.record("old", "Old")
    query = "title=Lock&body=First.&type=bug&cite=a.py%23pots&path=a.py&supersedes=old"
    page.goto(at(address, f"/new?{query}"))
    press(page, SAVE)
    expect(page.locator(".fault")).to_contain_text("Did you mean: a.py#post")
    page.locator("[name=cites]").first.fill("a.py#post")
    press(page, SAVE, "a")
    (name,) = repo.ids()
    record = repo.memory.get(name)
    assert (record.type, record.body, record.paths) == ("bug", "First.", ["a.py"])
    assert record.freshness == "current"
    page.goto(at(address, f"/record?id={name}"))
    press(page, "n")
    expect(page.get_by_label("Title")).to_have_value("")


def test_a_read_only_record_says_why_and_can_be_replaced(repo, page, address):
    repo.write("docs/adr/0001-pip.md", "# 1. Pip\n\n## Status\n\nAccepted\n\n## Decision\n\nPip.\n")
    page.goto(at(address, "/edit?id=adr:0001-pip"))
    expect(page.locator("main")).to_contain_text("It cannot be edited here")
    press(page, "e")
    page.get_by_label("Title").fill("Use uv")
    page.get_by_label("Text").fill("It is faster.")
    press(page, SAVE, "a")
    assert titles(repo) == ["Use uv"]


def test_a_constraint_shows_whether_it_binds_and_what_it_caught(repo, page, address):
    repo.record("a", "Use pnpm", forbid_command="[npm]")
    page.goto(at(address, "/record?id=a"))
    expect(page.locator(".enforcement")).to_contain_text("Nobody has approved")
    press(page, "c", "a")
    repo.hook("claude", "before-tool", tool_name="Bash", tool_input={"command": "npm i"})
    page.goto(at(address, "/record?id=a"))
    expect(page.locator(".enforcement")).to_have_text("in force")
    expect(page.locator(".catches li")).to_contain_text(["A command was refused in claude"])
