import datetime

import pytest

from teamlore.proposals.serena import changes
from teamlore.system.project import Project

FOLDER = ".serena/memories"
TODAY = datetime.datetime.now(datetime.UTC).date().isoformat()


def test_index_files_are_not_records_but_lend_their_keywords(repo):
    repo.write(
        f"{FOLDER}/memory-index.md",
        "# Index\n\n[Git]\n|walrus tusk: [a](git/a.md) (12), [b](git/b.md) (0)\n",
    )
    repo.write(
        f"{FOLDER}/skills-git-index.md", "| Keywords | File |\n|---|---|\n| narwhal | git/b |\n"
    )
    repo.write(f"{FOLDER}/database-index.md", "# Why the orders table has two indexes\n")
    for name in "ab":
        repo.write(f"{FOLDER}/git/{name}.md", "Words.")
    assert repo.ids() == ["serena:database-index", "serena:git/a", "serena:git/b"]
    assert sorted(repo.found("walrus")) == ["serena:git/a", "serena:git/b"]
    assert repo.found("narwhal") == ["serena:git/b"]


def test_every_form_of_link_in_both_directions(repo):
    repo.write(
        f"{FOLDER}/t/a.md",
        "[b](b.md), `mem:t/c`, [link:refines](d), [gone](gone.md)\n\n"
        "- **supersedes**: [e]\n\n```\n`mem:t/f`\n```\n",
    )
    for name in "bcdef":
        repo.write(f"{FOLDER}/t/{name}.md", "Words.")
    assert {(link.relation, link.record) for link in repo.memory.get("t/a").links} == {
        *[("links_to", "serena:t/b"), ("links_to", "serena:t/c"), ("links_to", None)],
        *[("refines", "serena:t/d"), ("supersedes", "serena:t/e")],
    }
    assert [link.record for link in repo.memory.get("t/c").backlinks] == ["serena:t/a"]
    assert repo.memory.get("t/e").status == "deprecated"


def test_a_new_memory_gets_its_topic_its_id_and_both_index_rows(repo, stocked):
    stocked("serena")
    repo.add(
        "Pool the sockets",
        "--tag",
        "net",
        "--body",
        "One each.",
        "--source",
        "ADR-7",
        "--shelf",
        "serena",
    )
    diff, link = repo.diff(), "[net/pool-the-sockets](net/pool-the-sockets.md)"
    assert diff.pop(f"{FOLDER}/memory-index.md") == [f"+|net pool sockets: {link} (0)"]
    assert diff.pop(f"{FOLDER}/skills-net-index.md") == [f"+| net pool sockets | {link} |"]
    (lines,) = diff.values()
    assert {
        "+**Entity ID**: net-pool-the-sockets",
        f"+[{TODAY}] [decision:ADR-7]: First recorded.",
    } <= set(lines)
    assert repo.read(f"{FOLDER}/skills-net-index.md").endswith(f"{link} |\n")
    assert f"(12)\n|net pool sockets: {link} (0)\n\n[Other]" in repo.read(
        f"{FOLDER}/memory-index.md"
    )


def test_a_flat_store_stays_flat_and_gets_no_index(repo):
    repo.write(f"{FOLDER}/project_overview.md", "An app.")
    assert repo.add("Use uv", "--tag", "tools", "--shelf", "serena")["id"] == "serena:use_uv"
    assert len(repo.files()) == 2


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("user", "user"),
        ("codex/1.2", "codex"),
        ("docs/a.md", "doc:docs/a.md"),
        ("https://a.example/b", "ext:https://a.example/b"),
    ],
)
def test_an_observation_is_one_dated_line(repo, stocked, source, written):
    known = stocked("serena")
    repo.apply("edit", known.id, "--observe", "Again.", "--source", source)
    assert repo.diff() == {known.path: ["+", f"+[{TODAY}] [{written}]: Again."]}


def test_a_rename_mends_every_kind_of_link_and_a_deletion_its_rows(repo, stocked):
    links = "[net/uploads](../net/uploads.md#a) `mem:net/uploads` [link:refines](uploads)\n"
    links += "- **depends_on**: [net/uploads]\n"
    other = repo.write(f"{FOLDER}/t/other.md", f"Stays.\n{links}")
    repo.apply("edit", stocked("serena").id, "--rename", "io/put")
    assert other.read_text() == f"Stays.\n{links}".replace("net/uploads", "io/put").replace(
        "(uploads)", "(io/put)"
    )
    assert repo.diff()[f"{FOLDER}/memory-index.md"][1] == "+|bucket: [io/put](io/put.md) (12)"
    repo.apply("retire", "io/put", "--delete")
    assert repo.read(f"{FOLDER}/skills-net-index.md") == "| Keywords | File |\n|---|---|\n"
    assert "bucket" not in repo.read(f"{FOLDER}/memory-index.md")


def test_review_marks_and_banners(repo):
    banner = "# A\n\n> **SUPERSEDED 2026-01-02**: see below.\n\n"
    repo.write(f"{FOLDER}/unsure.md", "# A\n\n[2026-01-02] [user]: [REVIEW] Perhaps.\n")
    repo.write(f"{FOLDER}/struck.md", f"{banner}~~Old\ntext.~~\n")
    repo.write(f"{FOLDER}/partly.md", f"{banner}~~Old.~~ New.\n")
    assert [repo.memory.get(name).status for name in ("unsure", "struck", "partly")] == [
        "draft",
        "deprecated",
        "stable",
    ]
    repo.apply("retire", "unsure"), repo.apply("edit", "unsure", "--clear", "status")
    assert repo.memory.get("unsure").status == "draft"
    repo.apply("edit", "unsure", "--clear", "status")
    assert repo.read(f"{FOLDER}/unsure.md") == "# A\n\n[2026-01-02] [user]: Perhaps.\n"


def test_a_key_that_is_in_front_matter_changes_there(repo):
    repo.write(f"{FOLDER}/a.md", "---\ntags: [one]\nowner: ops  # ask\n---\nText.\n")
    repo.commit()
    repo.apply("edit", "a", "--tag", "two")
    assert repo.diff() == {f"{FOLDER}/a.md": ["-tags: [one]", "+tags: [one, two]"]}


@pytest.mark.parametrize("order", [1, -1])
def test_an_agent_s_own_index_row_is_the_only_one(repo, order):
    index = "[Db]\n|locks: [db/locks](db/locks.md) (0)\n"
    row = "|pool size: [db/pool](db/pool.md) (0)\n"
    repo.write(".serena/memories/memory-index.md", index)
    repo.write(".serena/memories/db/locks.md", "# Locks\n")
    project = Project(str(repo.root))
    made = [
        changes.write_memory(
            project, "process:test", "db/pool", "# Connections\n\nTwenty."
        ).proposal,
        changes.write_memory(project, "process:test", "memory-index", index + row).proposal,
    ]
    repo.run("accept", *made[::order], "--yes")
    assert repo.read(".serena/memories/memory-index.md") == index + row
