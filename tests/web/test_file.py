"""The viewer shows the project's own files, and nothing else."""

import pytest
from web.crawling import Site

# Joined here, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "Zq8Lw3Xv7Nc2Rt5Yb9Km4Hd6Jf1Gs0PaEuTi"


@pytest.fixture
def site(address):
    return Site(address)


def test_code_has_its_line_marked_and_its_records_beside_it(repo, site):
    repo.write("src/ledger.py", "first = 1\nsecond = '<b>'\n")
    repo.add("Take the lock first", "--cite", "src/ledger.py")
    repo.add("Otters swim")
    repo.commit()
    html = site.get("/file", path="src/ledger.py", line=2).html
    assert '"location"><td class="n">2</td><td>second = &#39;&lt;b&gt;&#39;' in html
    assert "Take the lock first" in html and "Otters" not in html
    assert "There is no line 9" in site.get("/file", path="src/ledger.py", line=9).html
    for folder in ("src", "src/", ""):
        assert "Take the lock first" in site.get("/file", path=folder).html

    (repo.root / "src/ledger.py").unlink()
    gone = site.get("/file", path="src/ledger.py")
    assert gone.status == 200
    assert "Nothing to show" in gone.html and "Take the lock first" in gone.html


def test_markdown_is_rendered_with_its_links(repo, site):
    repo.record("locks", "Locks")
    repo.write("docs/a.md", "---\nowner: ops\n---\n# A\n\n[r](../lore/locks.md) [up](..) [x](x.md)")
    repo.commit()
    page = site.get("/file", path="docs/a.md")
    assert (page.places, page.dead) == ({"r": "locks", "up": "/", "x": ""}, ["x"])
    assert "owner: ops" in page.words
    assert "[up](..)" in site.get("/file", path="docs/a.md", line=6).html
    assert "Records in this file" in site.get("/file", path="lore/locks.md").html


def test_only_what_is_tracked_or_on_a_shelf_is_shown(repo, site, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "a.txt").write_text("Private words")
    repo.write(".gitignore", ".env\nlore/ignored.md\n")
    repo.write(".env", "Private words")
    repo.write("real.txt", "Public words")
    repo.write("swapped/a.txt", "Public words")
    repo.record("ignored", "Mine", "Private words")
    links = {"out": outside / "a.txt", "to-env": ".env", "to-git": ".git/HEAD", "in": "real.txt"}
    for name, target in links.items():
        (repo.root / name).symlink_to(target)
    repo.commit()
    (repo.root / "swapped").rename(repo.root / "untracked")
    (repo.root / "swapped").symlink_to(outside)
    repo.record("new", "New", "Public words, and [not these](../.env).")

    for path in ("real.txt", "in", "lore/new.md"):
        assert "Public words" in site.get("/file", path=path).html
    withheld = [".env", "lore/ignored.md", "out", "to-env", "to-git", ".git", ".git/HEAD"]
    withheld += ["untracked/a.txt", "swapped/a.txt", "swapped", "../outside/a.txt", "..", "a\0b"]
    withheld += [str(outside / "a.txt"), "nowhere", "x" * 5000]
    for path in withheld:
        html = site.get("/file", path=path).html
        assert "Nothing to show" in html and "Private words" not in html, path
    assert site.get("/file", path="nowhere").status == 404
    listing = site.get("/file").html + site.get("/file", path="lore").html
    assert "new.md" in listing
    assert not any(name in listing for name in (".env", "untracked", "ignored.md", "path=out"))
    assert site.get("/record", id="new").places == {"not these": ""}


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe", "This is a binary file"),
        (b"line" * 300_000, "too large to show"),
        (b"\n" * 60_000, "too large to show"),
        (b"", "This file is empty"),
        ("Wide letters".encode("utf-16"), "Wide letters"),
        (b"caf\xe9 au lait", "au lait"),
        (f"token = '{TOKEN}'".encode(), "[redacted]"),
    ],
    ids=["binary", "huge", "long", "empty", "utf-16", "latin-1", "secret"],
)
def test_what_cannot_be_shown_as_it_is(repo, site, content, shown):
    repo.write("data", content)
    repo.commit()
    html = site.get("/file", path="data").html
    assert shown in html and TOKEN not in html


def test_the_results_show_no_secret(repo, site):
    repo.record("a", "Deploy", f"Deploy with {TOKEN} today.")
    for query in ("", "deploy"):
        html = site.get("/browse", q=query).html
        assert "[redacted]" in html and TOKEN not in html
