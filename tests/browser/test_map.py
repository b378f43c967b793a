from browser.driving import press
from playwright.sync_api import expect


def paths(page):
    return page.locator("tr[data-path]").evaluate_all("rows => rows.map(row => row.dataset.path)")


def test_the_tree_keeps_its_state_and_opens_a_low_row_in_sight(repo, page, address):
    for number in range(40):
        repo.write(f"part{number:02}/a.py", "x = 1\n")
    repo.write("src/pkg/send.py", "WAIT = 30\n")
    repo.record("wait", "Wait 30", cites="[{path: src/pkg/send.py}]")
    repo.commit()
    repo.write("src/pkg/send.py", "WAIT = 5\n")
    page.set_viewport_size({"width": 420, "height": 600})
    page.goto(address.replace("?", "folders?"))
    assert paths(page)[:2] == ["src/pkg", "src/pkg/send.py"]

    page.keyboard.press("j")
    press(page, "Enter")
    with page.expect_navigation():
        page.get_by_role("link", name="Path").click()
    assert paths(page)[-2:] == ["part39", "src/pkg"]
    with page.expect_navigation():
        page.get_by_role("link", name="src/pkg/").click()
    expect(page.get_by_role("link", name="src/pkg/")).to_be_focused()
    page.keyboard.press("j")
    press(page, "Enter")
    record = page.get_by_role("link", name="Wait 30")
    expect(record).to_be_in_viewport()
    chosen = paths(page)

    record.click()
    expect(page.locator("main.doubt h1")).to_have_text("Wait 30")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(record).to_be_in_viewport()
        assert paths(page) == chosen
    assert page.evaluate("document.documentElement.scrollWidth") <= 420


def test_a_record_in_doubt_leads_from_the_ring_to_the_queue(repo, page, address):
    repo.write("send.py", "WAIT = 30\n")
    repo.record("wait", "Wait 30", cites="[{path: send.py}]")
    repo.commit()
    repo.write("send.py", "WAIT = 5\n")
    page.goto(address.replace("?", "map?"))
    page.locator("circle.doubted").click()
    expect(page.locator("main.doubt h1")).to_have_text("Wait 30")
    page.go_back()
    expect(page.locator(".ring")).to_contain_text("in doubt")
