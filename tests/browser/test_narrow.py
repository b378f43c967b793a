import pytest
from browser.driving import press

PATHS = ("", "decided", "browse", "record", "map", "folders", "health", "gaps", "episodes", "cost")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_narrow_window(repo, page, address, scheme):
    table = f"| a | b |\n|:-|-:|\n| {'x' * 200} | ![i](https://example.org/i.png) |"
    body = f"{table}\n\n<script>alert(1)</script>"
    repo.add("Wide", "--body", body)
    repo.memory.propose("Wider", body=body)
    repo.run("read", typed="We decided on OPS-12.")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 380, "height": 700})
    for path in PATHS:
        page.goto(address.replace("?", f"{path}?id=wide&"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, path


def test_the_inbox_buttons_stay_put_at_every_width(repo, page, address):
    repo.memory.propose("A title that is long enough to wrap in its notice " * 2)
    repo.memory.propose("Otters")

    def places(*names):
        found = []
        for width in (380, 420, 700, 820, 1160, 1400):
            page.set_viewport_size({"width": width, "height": 700})
            found += [page.locator(f".actions .{name}").bounding_box() for name in names]
        return found

    page.goto(address)
    at_first = places("accept", "reject", "undo")
    undo_at_first = places("undo")
    press(page, "a")
    page.keyboard.press("x")
    assert places("accept", "reject", "undo") == at_first
    press(page, "r")
    assert places("undo") == undo_at_first
