"""A link in a body leads where the index says, and is dead just when `check` calls it broken."""

import pytest
from web.crawling import Site, broken_by_check, crawl

SERENA = ".serena/memories"


@pytest.fixture
def site(address):
    return Site(address)


def test_every_form_of_link_leads_somewhere_or_is_marked(repo, site):
    repo.write("src/ledger.py", "one\ntwo\n")
    repo.write("docs/guide.md", "# Guide\n")
    repo.record("bugs/locks", "Locks", "## Why it hangs\n\nText.")
    repo.record("the plan", "The plan")
    body = """
[[locks]], [[bugs/locks|labelled]], [[locks#Why it hangs]], [[docs/guide]] and [[lost-note]].
[beside](bugs/locks.md#why-it-hangs), [rooted](/docs/guide.md), [spaced](the%20plan.md),
[gone](gone.md), [moved](old/locks.md), [referred][ref] and [unescaped](the plan.md).
[code](../src/ledger.py#L2), [compiler](src/ledger.py:1), [folder](../src/), [no code](x.py).

| One | Two |
|---|---|
| [[locks\\|in a table]] | [here](#the-end) |

## The end

[ref]: ../docs/guide.md
"""
    repo.record("start", "Start", body)
    repo.commit()
    page = site.get("/record", id="start")
    assert page.places == {
        "locks": "bugs/locks",
        "labelled": "bugs/locks",
        "locks#Why it hangs": "bugs/locks#h-why-it-hangs",
        "docs/guide": "/docs/guide.md",
        "lost-note": "",
        "beside": "bugs/locks#h-why-it-hangs",
        "rooted": "/docs/guide.md",
        "spaced": "the plan",
        "gone": "",
        "moved": "bugs/locks",
        "referred": "/docs/guide.md",
        "the plan.md": "the plan",
        "code": "/src/ledger.py:2",
        "compiler": "/src/ledger.py:1",
        "folder": "/src",
        "no code": "",
        "in a table": "bugs/locks",
        "here": "#h-the-end",
    }
    assert page.dead == ["lost-note", "gone", "moved"]
    assert "h-the-end" in page.ids
    assert "h-why-it-hangs" in site.get("/record", id="bugs/locks").ids
    found = crawl(site, repo.ids())
    assert (found.failures, found.dead) == ([], broken_by_check(repo))


def test_code_and_what_only_looks_like_a_link_stay_as_typed(repo, site):
    repo.record("b", "B")
    body = (
        "Test with [[ -f x ]], `[[b]]` or \\[[b]]. Cargo.toml has [[bin]]. <!-- [[gone]] -->\n\n"
        "```\n[[b]] [x](b.md)\n```\n\nAn example:\n\n    [[b]] indented\n"
    )
    repo.record("a", "A", body)
    page = site.get("/record", id="a")
    assert page.links == []
    assert page.words.count("[[b]]") == 4
    assert "[[ -f x ]]" in page.words and "[[bin]]" in page.words


def test_a_label_stays_text(repo, site):
    repo.record("b", "B")
    repo.record("a", "A", '[[b|<b>x</b>]] [[b#"><b>]] [see [[b]]](b.md) &#x202e; [c](a%00.md)')
    page = site.get("/record", id="a")
    assert "<b>" not in page.html and "\u202e" not in page.html
    assert list(page.places) == ["<b>x</b>", 'b#"><b>', "see [[b]]", "c"]


def test_serenas_marks(repo, site):
    repo.write("src/a.py", "one\ntwo\n")
    repo.write(f"{SERENA}/ci/cache.md", "# Cache\n")
    repo.write(f"{SERENA}/ci/keys.md", "# Keys\n")
    repo.write(f"{SERENA}/memory-index.md", "| Keywords | File |\n|---|---|\n| ci | ci/cache |\n")
    text = """# Start

Read `mem:ci/cache`, mem:ci/keys, `mem:memory-index` and `mem:lost`, but not mem:whatever.
[cite:memory](ci/cache) [link:refines](keys, lost-too) [cite:file](src/a.py:2)

- **depends_on**: [cache]
"""
    repo.write(f"{SERENA}/start.md", text)
    repo.commit()
    page = site.get("/record", id="serena:start")
    assert page.places == {
        "mem:ci/cache": "serena:ci/cache",
        "mem:ci/keys": "serena:ci/keys",
        "mem:memory-index": f"/{SERENA}/memory-index.md",
        "mem:lost": "",
        "ci/cache": "serena:ci/cache",
        "keys": "serena:ci/keys",
        "lost-too": "",
        "src/a.py:2": "/src/a.py:2",
        "cache": "serena:ci/cache",
    }
    assert "[link:refines](keys, lost-too) [cite:file](src/a.py:2)" in page.words
    assert "<code>mem:ci/cache</code>" in page.html
    assert crawl(site, repo.ids()).dead == broken_by_check(repo)
    # The list beside the body does not call the index missing either.
    listed = repo.memory.get("serena:start").links
    assert [link.target for link in listed if not link.record] == ["lost", "lost-too"]


def test_decision_numbers(repo, site):
    repo.write("docs/adr/0001-files.md", "# 1. Files\n\n## Status\n\nAccepted\n")
    text = "# 2. Queues\n\n## Status\n\nSupersedes ADR-9\n\n## Context\n\nSee ADR-001 or ADR-50.\n"
    repo.write("docs/adr/0002-queues.md", text)
    page = site.get("/record", id="adr:0002-queues")
    assert page.places == {"ADR-9": "", "ADR-001": "adr:0001-files"}
    assert crawl(site, repo.ids()).dead == broken_by_check(repo) == {("adr:0002-queues", "ADR-9")}


def test_headings_get_distinct_ids_that_are_not_the_pages_own(repo, site):
    repo.record("a", "A", "## Main\n\n## Main\n\n## Run `make`, *now*!\n\n## 部署")
    ids = site.get("/record", id="a").ids
    assert len(ids) == len(set(ids))
    assert {"h-main", "h-main-1", "h-run-make-now", "h-部署"} <= set(ids)


@pytest.mark.parametrize(
    ("body", "hides_words"),
    [
        ("See [[locks]].", False),
        ("See [[lost-note]] and [[locks#Why]].", False),
        ("See [[locks|the harmless note]].", True),
        ("See [[broken|x]].", True),
        ("See [this](/locks.md).", True),
    ],
)
def test_a_proposal_has_its_links_and_hides_no_word(repo, site, body, hides_words):
    repo.record("locks", "Locks")
    repo.memory.propose("Waiting", body=body)
    page = site.get("/")
    assert page.links
    for link in page.links:
        assert link.is_dead != link.leads_to.startswith("locks")
    assert ('<details class="file" open>' in page.html) == hides_words


def test_mounted_and_personal_links_stay_in_their_own_repository(repo, new_repo, site):
    body = "[[ours]] [[theirs]] [path](theirs.md) [readme](README.md) [far](../docs/far.md)"
    repo.record("ours", "Ours")
    repo.write("README.md", "Of the project.")
    repo.commit()
    other = new_repo()
    other.record("theirs", "Theirs")
    other.record("start", "Start", body)
    other.commit()
    repo.run("shelf", "add", other.root.as_uri(), "--name", "org")
    page = site.get("/record", id="org:start")
    assert {label for label, place in page.places.items() if place} == {"theirs", "path"}
    assert set(page.places.values()) == {"", "org:theirs"}
    assert page.dead == ["ours"]

    mine = repo.add("Mine", "--shelf", "personal")["id"]
    name = mine.rpartition("/")[2]
    note = repo.add("Note", "--shelf", "personal", "--body", "LINKS")
    file = repo.root / note["path"]
    file.write_text(file.read_text().replace("LINKS", f"[[ours]] [[{name}]] [r](README.md)"))
    page = site.get("/record", id=note["id"])
    assert page.places == {"ours": "", name: mine, "r": ""}


def test_every_body_link_in_a_real_store(repo, real, site):
    real("serena-large")
    with_links = []
    for record in repo.memory.records():
        text = repo.read(record.path)
        if any(sign in text for sign in ("](", "[[", "]:", "mem:")):
            with_links.append(record.id)
    found = crawl(site, with_links)
    assert found.failures == []
    assert found.dead == broken_by_check(repo)
    assert len([link for link in found.links if link.url.startswith("/")]) > 1000


def test_the_error_page_links_to_what_the_name_may_mean(repo, site):
    repo.record("locks", "Locks hang")
    repo.write(f"{SERENA}/memory-index.md", "| Keywords | File |\n|---|---|\n")
    proposal = repo.json("propose", "Waiting")["proposal"]
    assert 'href="/record?id=locks&' in site.get("/record", id="locks hang").html
    assert "memory-index.md&amp;token" in site.get("/record", id="memory-index").html
    assert f'href="/?id={proposal}&' in site.get("/record", id=proposal).html
    assert "teamlore list" not in site.get("/record", id="zzz").html
