import pytest

HAND_WRITTEN = (
    "\ufeff---\r\nTitle:  Queue A  # short\r\nowner: ops\r\n"
    "# keep\r\nstatus: stable\r\n---\r\nBody.  \r\n"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_retiring_changes_only_the_status_line(repo, encoding):
    file = repo.write("lore/a.md", HAND_WRITTEN.encode(encoding))
    repo.apply("retire", "a")
    assert file.read_bytes() == HAND_WRITTEN.replace("stable", "deprecated").encode(encoding)
    assert repo.found("queue") == [] and repo.found("queue", all=True) == ["a"]
    assert repo.json("retire", "a")["state"] == "duplicate"
    repo.apply("edit", "a", "--clear", "status")
    assert repo.found("queue") == ["a"]


def test_an_edit_keeps_other_keys_and_approves(repo):
    repo.write("lore/a.md", HAND_WRITTEN)
    repo.apply("edit", "a", "--title", "Queue: B")
    text = repo.read("lore/a.md")
    assert 'Title: "Queue: B"  # short\r\nowner: ops\r\n# keep\r\n' in text and text.endswith(
        "---\r\nBody.  \r\n"
    )
    assert repo.memory.get("a").review == "approved"
    repo.write("lore/a.md", text.replace("\r\n", "\n"))
    assert repo.memory.get("a").review == "approved"
    repo.write("lore/a.md", text + "More.")
    assert repo.memory.get("a").review == "edited"


def test_lists_grow_unless_cleared(repo):
    repo.record("a", "A", tags="x, y")
    repo.apply("edit", "a", "--tag", "z", "--tag", "x")
    assert repo.memory.get("a").tags == ["x", "y", "z"]
    repo.apply("edit", "a", "--clear", "tags", "--tag", "y")
    assert repo.memory.get("a").tags == ["y"]


def test_a_new_body_keeps_the_heading_and_the_observations(repo):
    repo.write("lore/bug/a.md", "# Otters\n\nOld.\n")
    repo.apply("edit", "a", "--observe", "Hit again.", "--source", "user")
    repo.apply("edit", "a", "--body", "New.")
    record = repo.memory.get("a")
    assert record.body.startswith("# Otters\n\nNew.\n\n- [20") and record.body.endswith(
        "] [user]: Hit again."
    )
    assert repo.read("lore/bug/a.md").startswith("---\ntype: bug\n")


def test_a_near_name_is_suggested_and_never_picked(repo):
    repo.record("queue-a", "Queue A")
    repo.record("x/same", "One")
    repo.record("y/same", "Two")
    error = repo.error("edit", "Queue B", "--body", "x")
    assert error["code"] == "not-found" and "queue-a" in error["hint"]
    assert repo.error("retire", "same")["code"] == "ambiguous"
    assert repo.memory.inbox() == []


def test_a_rename_mends_links_both_ways(repo):
    repo.record("fact/2026-01-01-old", "Old", "See [c](c.md).")
    repo.record(
        "fact/c", "C", "[old](2026-01-01-old.md#top), [[old|it]], `[code](2026-01-01-old.md)`"
    )
    approved = repo.add("B", "--link", "related_to:old")["id"]
    assert repo.apply("edit", "old", "--rename", "bug/new name")["record"] == "bug/new name"
    assert (
        repo.memory.get("c").body
        == "[old](../bug/new%20name.md#top), [[bug/new name|it]], `[code](2026-01-01-old.md)`"
    )
    moved = repo.memory.get("new name")
    assert [link.record for link in moved.links] == ["fact/c"]
    assert {link.record for link in moved.backlinks} == {"fact/c", approved}
    assert (repo.memory.get(approved).review, repo.memory.get("c").review) == (
        "approved",
        "unreviewed",
    )


def test_a_rename_of_case_alone_leaves_one_record(repo):
    repo.record("api", "A")
    repo.apply("edit", "api", "--rename", "API")
    assert list(repo.files()) == ["lore/API.md"]


def test_names_cannot_leave_the_shelf(repo, tmp_path):
    repo.record("2026-01-01-a", "A")
    repo.record("b", "B")
    for name in ("../x", str(tmp_path / "sibling/x"), "aux/x", "a:b", ".git/x", "x/index"):
        assert repo.error("edit", "01-a", "--rename", name)["code"] == "bad-name"
    assert repo.error("add", "X", "--type", "../x", "--yes")["code"] == "bad-name"
    assert repo.error("edit", "b", "--rename", "2026-01-01-A")["code"] == "name-taken"
    assert [path.name for path in tmp_path.iterdir()] == ["project"]
    assert repo.apply("edit", "01-a", "--rename", "v1..v2")["record"] == "2026-01-01-v1..v2"


def test_superseding_retires_in_the_same_change(repo):
    old = repo.add("Use Celery")
    before = repo.files()
    new = repo.add("Use Dramatiq", "--supersedes", "use-celery")
    assert "status: deprecated" in repo.read(old["path"])
    assert "replaces “Use Celery”" in repo.run("search", "Celery").stdout
    assert new["id"] in repo.error("propose", "Use RQ", "--supersedes", "use-celery")["hint"]
    assert repo.error("edit", "use-celery", "--supersedes", "use-dramatiq")["code"] == "cycle"
    repo.run("undo", "--yes")
    assert repo.files() == before


def test_an_unreadable_file_is_not_edited(repo):
    repo.write("lore/a.md", "---\ntitle: a: b\n---\n")
    assert "lore/a.md:2" in repo.error("edit", "a", "--tag", "x")["message"]


def test_a_change_needs_whole_words_of_the_name(repo):
    repo.record("unsafe-mode", "A")
    assert repo.memory.get("safe-mode").id == "unsafe-mode"
    assert repo.error("retire", "safe-mode", "--delete")["code"] == "not-found"


def test_a_superseded_record_cannot_simply_be_restored(repo):
    repo.record("old", "Old", status="deprecated")
    repo.record("new", "New", supersedes="old")
    assert "edit new --clear supersedes" in repo.error("edit", "old", "--clear", "status")["hint"]


@pytest.mark.parametrize("heading", ["# Cache for an hour", "Cache for an hour\n====="])
def test_a_new_title_replaces_the_heading_that_was_the_old_one(repo, heading):
    file = repo.write("lore/a.md", f"{heading}\n\nPrices change rarely.\n")
    repo.apply("edit", "a", "--title", "Cache for a day")
    assert "hour" not in file.read_text()
    assert heading.replace("an hour", "a day") in file.read_text()


def test_a_link_from_the_root_is_left_alone_when_its_record_moves(repo):
    repo.record("fact/otters", "Otters")
    repo.record("fact/herons", "Herons", "See [one](lore/fact/otters.md) and [two](otters.md).")
    repo.apply("edit", "fact/herons", "--rename", "birds/herons")
    moved = repo.read("lore/birds/herons.md")
    assert "[one](lore/fact/otters.md) and [two](../fact/otters.md)" in moved


def test_links_to_code_still_lead_there_when_their_record_moves(repo):
    for path in ("src/app.py", "docs/guide.md", "README.md", "lore/fact/map 1.png"):
        repo.write(path, "x")
    kept = (
        "[a](src/app.py#L3) [b](docs/guide.md) [c](README.md) [d](/src/app.py) [e](docs/gone.md)"
        " [f](https://example.org/a.py) [g](#top) `[h](../../src/app.py)`"
    )
    relative = "[i]({0}../src/app.py#L3) [j]({0}../src/) ![k]({1}map%201.png)\n\n[l]: {0}../src"
    repo.record("fact/herons", "Herons", f"{kept} {relative.format('../', '')}")
    repo.apply("edit", "fact/herons", "--rename", "birds/grey/herons")
    moved = repo.read("lore/birds/grey/herons.md")
    assert f"{kept} {relative.format('../../', '../../fact/')}" in moved
