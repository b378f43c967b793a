"""Findings, gaps and leads are decided, and taken back, on the page."""

import pytest
from browser.driving import press, titles
from playwright.sync_api import expect

CODE = "def upload(bucket, payload):\n    bucket.send_everything(payload)\n"
FIX = "    bucket.flush_buffers(force=True)\n"
WHY = "The bucket drops the last block otherwise, which corrupts the <b>upload</b>."


@pytest.fixture
def visit(page, address):
    def go(path, query=""):
        page.goto(address.replace("?", f"{path}?{query}&"))

    return go


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()


def gap_states(repo):
    return [(gap["status"], gap["skips"]) for gap in repo.json("gaps", "--all")["gaps"]]


def test_a_finding_is_muted_listed_and_unmuted(repo, page, visit):
    repo.record("a", "First", "See [b](gone.md).")
    visit("health", "code=broken-link")
    click(page, "Mute")
    page.reload()
    expect(page.locator(".rows > li")).to_have_count(0)
    press(page, "u")
    expect(page.locator(".rows > li")).to_contain_text("gone.md")
    page.go_back()
    expect(page.locator(".done")).to_have_count(0)

    (key,) = [one.key for one in repo.memory.check() if one.code == "broken-link"]
    repo.run("mute", key, "--shared")
    visit("muted")
    expect(page.locator(".rows > li")).to_contain_text("gone.md")
    click(page, "Unmute")
    assert repo.json("mute")["muted"] == []
    press(page, "u")
    assert repo.json("mute")["muted"] == [{"key": key, "origin": "shared"}]


def test_one_fix_is_proposed_rejected_and_proposed_again(repo, page, visit):
    for name in ("otters", "herons"):
        repo.record(name, f"About {name}", stale_after="2020-01-01")
    visit("health", "code=expired")
    click(page, "Propose the fix")
    (proposal,) = repo.memory.inbox()
    assert proposal.records == ["herons"]
    press(page, "r")
    visit("muted")
    expect(page.locator(".rows > li")).to_contain_text("Its fix was rejected")
    click(page, "Propose it again")
    press(page, "a")
    assert repo.ids() == ["otters"]


def test_a_contradiction_is_settled_without_a_command(repo, page, visit):
    repo.record("a", "Invoices", "Keep the invoices of every customer for 7 years in the vault.")
    repo.record("b", "Invoices", "Keep the invoices of every customer for 10 years in the vault.")
    visit("health", "code=contradiction")
    expect(page.locator("main")).not_to_contain_text("teamlore edit")
    click(page, "This one is right")
    press(page, "a")
    assert repo.ids() == ["a"]


def test_changed_code_offers_the_editor_the_doubt_and_a_confirmation(repo, page, visit):
    repo.write("a.py", "def limit():\n    return 30\n")
    repo.commit()
    repo.add("`limit` returns 30", "--cite", "a.py#limit")
    repo.write("a.py", "def limit():\n    return 90\n")
    visit("health", "code=citation-changed")
    expect(page.locator('.rows a[href^="/edit?id="]')).to_have_count(1)
    expect(page.locator('.rows a[href^="/doubt?id="]')).to_have_count(1)
    click(page, "Confirm")
    assert [proposal.kind for proposal in repo.memory.inbox()] == ["confirm"]


def test_skips_and_mutes_are_announced_and_undone(repo, page, visit):
    repo.run("read", typed="See OPS-12.")
    visit("gaps")
    click(page, "Skip")
    repo.run("gaps", "skip", "OPS-12")
    click(page, "Skip")
    expect(page.locator(".notice")).to_contain_text("Nothing was done")
    click(page, "Skip and mute")
    page.reload()
    assert gap_states(repo) == [("muted", 3)]
    press(page, "u")
    assert gap_states(repo) == [("needs-link", 2)]
    click(page, "Mute")
    visit("gaps", "closed=1")
    expect(page.locator(".rows > li")).to_contain_text("It was muted.")
    click(page, "Reopen")
    assert gap_states(repo) == [("needs-link", 2)]
    press(page, "u")
    page.go_back()
    assert gap_states(repo) == [("muted", 2)]


def test_a_question_takes_its_answer(repo, page, visit):
    repo.run("read", typed="We decided that Ada Quill signs every release.")
    visit("gaps")
    page.get_by_label("The answer").fill("She leads the release team.")
    click(page, "Propose")
    press(page, "a")
    (record,) = repo.memory.records()
    assert record.title == "Ada Quill"
    assert "She leads the release team." in repo.read(record.path)
    visit("gaps", "closed=1")
    click(page, "Reopen")
    assert gap_states(repo) == [("needs-user", 0)]
    press(page, "u")
    expect(page.locator(".rows > li")).to_contain_text(record.id)


def test_drift_takes_its_replacement_and_a_refusal_keeps_the_text(repo, page, visit):
    repo.record("timeout", "Export timeout", "Exports time out after 30 seconds.")
    repo.run("read", typed="Exports now time out after 90 seconds.")
    visit("gaps")
    field = page.get_by_label("What is true now")
    field.fill("Exports use ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8")
    click(page, "Replace the record")
    expect(page.locator(".notice.bad")).to_be_visible()
    assert field.input_value().startswith("Exports use")
    field.fill("Exports get 90 seconds")
    click(page, "Replace the record")
    press(page, "a")
    assert titles(repo) == ["Exports get 90 seconds"]


@pytest.fixture
def lead(repo):
    repo.write("upload.py", CODE)
    repo.commit("Start")
    repo.write("upload.py", CODE + FIX)
    repo.commit(f"Fix truncated uploads\n\n{WHY}")


def test_a_lead_is_dismissed_and_restored(repo, page, visit, lead):
    visit("leads")
    expect(page.locator("li.lead blockquote")).to_contain_text(WHY, timeout=30_000)
    expect(page.locator("li.lead .code")).to_contain_text("flush_buffers")
    click(page, "Dismiss")
    page.reload()
    expect(page.locator("li.lead")).to_have_count(0)
    assert repo.json("learn")["leads"] == [] == repo.memory.inbox()
    press(page, "u")
    page.go_back()
    expect(page.locator("li.lead")).to_have_count(1)
    assert len(repo.json("learn")["leads"]) == 1
    assert repo.memory.inbox() == []
    visit("leads", "source=comments")
    expect(page.locator("main")).to_contain_text("no new leads", timeout=30_000)


def test_a_lead_is_reworded_and_accepted(repo, page, visit, lead):
    visit("leads", "source=commits")
    page.get_by_text("Reword it first").click()
    page.get_by_label("Title").fill("Always flush")
    page.get_by_label("Text").fill("Flush after sending.")
    click(page, "Propose")
    press(page, "a")
    assert titles(repo) == ["Always flush"]
    assert repo.json("learn")["leads"] == []
    visit("leads", "source=commits")
    expect(page.locator("main")).to_contain_text("no new leads", timeout=30_000)


def test_leads_follow_the_history_and_a_decision_of_the_command(repo, page, visit, lead):
    repo.run("learn", "--propose")
    visit("leads")
    expect(page.locator("main")).to_contain_text("no new leads", timeout=30_000)
    page.locator(".decided summary").click()
    click(page, "Withdraw")
    expect(page.locator("li.lead")).to_have_count(1, timeout=30_000)
    repo.git("reset", "--hard", "HEAD~")
    page.reload()
    expect(page.locator("main")).to_contain_text("no new leads", timeout=30_000)


def test_github_is_asked_only_by_the_button(repo, page, visit, lead):
    visit("leads", "source=reviews")
    expect(page.locator(".notice")).to_have_count(0)
    click(page, "Ask GitHub")  # The tests' PATH has no gh.
    expect(page.locator(".notice.bad")).to_be_visible(timeout=30_000)


def test_leads_and_mutes_fit_a_narrow_window(repo, page, visit, lead):
    repo.run("mute", "orphan")
    page.set_viewport_size({"width": 380, "height": 700})
    for path in ("leads", "muted"):
        visit(path)
        expect(page.locator(".rows > li")).to_have_count(1, timeout=30_000)
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, path
