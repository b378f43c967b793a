import os
import shutil
from pathlib import Path

import pytest

FOLDER = ".serena/memories"
STORES = Path(os.environ.get("REAL_STORES") or Path(__file__).resolve().parents[3] / "shared" / "stores")


def test_index_files_are_not_records_but_lend_their_keywords(repo):
    repo.write(f"{FOLDER}/memory-index.md", "# Index\n\n[Git]\n|walrus tusk: [a](git/a.md) (12), [b](git/b.md) (0)\n")
    repo.write(f"{FOLDER}/skills-git-index.md", "| Keywords | File |\n|---|---|\n| narwhal | git/b |\n")
    repo.write(f"{FOLDER}/database-index.md", "# Why the orders table has two indexes\n")
    for name in "ab":
        repo.write(f"{FOLDER}/git/{name}.md", "Words.")
    assert repo.ids() == ["serena:database-index", "serena:git/a", "serena:git/b"]
    assert sorted(repo.found("walrus")) == ["serena:git/a", "serena:git/b"]
    assert repo.found("narwhal") == ["serena:git/b"]


def test_every_form_of_link_in_both_directions(repo):
    repo.write(
        f"{FOLDER}/t/a.md",
        "[b](b.md), `mem:t/c`, [link:refines](d), [gone](gone.md)\n\n- **supersedes**: [e]\n\n```\n`mem:t/f`\n```\n",
    )
    for name in "bcdef":
        repo.write(f"{FOLDER}/t/{name}.md", "Words.")
    assert {(link.relation, link.record) for link in repo.memory.get("t/a").links} == {
        *[("links_to", "serena:t/b"), ("links_to", "serena:t/c"), ("links_to", None)],
        *[("refines", "serena:t/d"), ("supersedes", "serena:t/e")],
    }
    assert [link.record for link in repo.memory.get("t/c").backlinks] == ["serena:t/a"]
    assert repo.memory.get("t/e").status == "deprecated"


def test_a_memory_is_replaced_from_lore_without_touching_it(repo):
    repo.write(f"{FOLDER}/queue.md", "# Use Celery\n")
    assert repo.error("edit", "queue", "--tag", "x")["code"] == "read-only-shelf"
    new = repo.add("Use Dramatiq", "--supersedes", "queue")
    assert repo.found("Celery") == [new["id"]]
    assert repo.read(f"{FOLDER}/queue.md") == "# Use Celery\n"


@pytest.mark.skipif(not STORES.is_dir(), reason="set REAL_STORES to a folder with the stores in docs/benchmarks.md")
@pytest.mark.parametrize(
    ("store", "records", "query", "expected", "lesson", "asked"),
    [
        ("large", 982, "push rejected after rebase", "costs-two-cycles", "Otters guard the queue", "otter"),
        ("russian", 23, "модальное окно", "modal-windows-architecture", "Выдры охраняют очередь", "выдра"),
        ("chinese", 7, "菜单开发", "menu_development_guide", "水獭守护队列", "水獭"),
    ],
)
def test_the_main_loop_on_a_real_store(repo, store, records, query, expected, lesson, asked):
    for source in (STORES / f"serena-{store}").rglob("*.md"):
        shutil.copyfile(source, repo.write(source.relative_to(STORES / f"serena-{store}"), ""))
    repo.commit()
    assert any(hit["id"].endswith(expected) for hit in repo.json("search", query)["hits"][:3])
    assert len(repo.ids()) == records
    repo.run("propose", lesson)
    assert repo.git("status", "--porcelain", "--ignored") == ""
    repo.run("review", typed="a\n")
    assert repo.json("search", asked)["hits"][0]["title"] == lesson
