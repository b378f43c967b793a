import pytest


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
