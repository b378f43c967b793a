import pytest

FOLDER = ".serena/memories"
TABLE = "| Keywords | File |\n|---|---|\n"


@pytest.fixture
def counting(tmp_path):
    """A stand-in for tiktoken, whose tokens are words. It notes each load of its vocabulary."""
    (tmp_path / "tiktoken.py").write_text(
        "import types\n"
        "def list_encoding_names(): return ['cl100k_base_offline']\n"
        "def get_encoding(name):\n"
        f"    open({str(tmp_path / 'loads')!r}, 'a').write('x')\n"
        "    return types.SimpleNamespace(encode=lambda text, disallowed_special: text.split())\n"
    )
    return {"PYTHONPATH": str(tmp_path)}


def test_moved_links_are_one_proposal(repo, tidied):
    repo.write("docs/old.md", "A guide that is long enough to be followed by git.\n")
    for name in ("t/moved", "t/twice", "u/twice"):
        repo.write(f"{FOLDER}/{name}.md", "Text.")
    text = (
        "[moved](moved.md#top) [twice](twice.md) [gone](gone.md) "
        "[doc](../../docs/old.md) `[code](x.md)`\r\n"
    )
    for name in "ab":
        repo.write(f"{FOLDER}/{name}.md", text)
    repo.commit()
    repo.git("mv", "docs/old.md", "docs/new.md")
    repo.commit()
    (proposal,) = tidied("--code", "broken-link")
    assert (proposal["findings"], proposal["records"]) == (4, ["serena:a", "serena:b"])
    assert repo.read(f"{FOLDER}/a.md") == text.replace("(moved", "(t/moved").replace(
        "old.md", "new.md"
    )
    assert (
        tidied("--code", "broken-link"),
        len(repo.json("check", "--code", "broken-link")["findings"]),
    ) == ([], 4)


def test_an_orphan_is_offered_its_like(repo, tidied):
    repo.record(
        "a", "Exports time out behind the proxy", "The proxy closes idle export connections."
    )
    repo.record(
        "b", "Raise the proxy timeout for exports", "Sixty seconds is too little for big files."
    )
    repo.record("c", "Otters hold hands")
    assert len(tidied("--limit", "1")) == 1
    assert [(f.record, f.fix) for f in repo.memory.check()] == [("c", None)]


def test_indexes_are_mended_kind_by_kind(repo, tidied):
    for name in ("git/a", "git/b", "git/c", "git/d", "ci/e", "ci/f", "ci/g", "lone"):
        repo.write(f"{FOLDER}/{name}.md", f"# About {name}\n")
    repo.write(
        f"{FOLDER}/memory-index.md",
        "[Git]\n|git: [git-index](git-index.md) (7), [x](x.md) (1)\n|bad row\n",
    )
    repo.write(
        f"{FOLDER}/git-index.md",
        "| Keywords | File |\n| one | git/a |\n|---|---|\n"
        "| two | [b](b.md) |\n| three | [c](git/c.md) |\n",
    )
    codes = [
        proposal["code"] for proposal in repo.json("tidy", "--dry-run", "--limit", "0")["proposals"]
    ]
    assert codes == ["index-malformed", "index-dead-row", "index-bare-name", "unlisted"]
    while proposals := repo.json("tidy", "--limit", "0")["proposals"]:
        repo.run("accept", *(proposal["id"] for proposal in proposals), "--yes", status=None)
    rows = [
        "| one | [git/a](git/a.md) |",
        "| two | [git/b](git/b.md) |",
        "| three | [c](git/c.md) |",
        "| git d | [git/d](git/d.md) |",
    ]
    assert repo.read(f"{FOLDER}/git-index.md") == TABLE + "\n".join(rows) + "\n"
    assert repo.read(f"{FOLDER}/ci-index.md").count("](ci/") == 3
    assert repo.read(f"{FOLDER}/memory-index.md").endswith(
        "(7)\n|bad row\n\n[Index Catalog]\n"
        "|general: [general-index](general-index.md) (0)\n|ci: [ci-index](ci-index.md) (0)\n"
    )
    assert [finding[0] for finding in repo.findings() if finding[0] != "orphan"] == [
        "index-malformed"
    ]


def test_token_counts_are_judged_only_when_they_can_be_counted(repo, counting, tmp_path):
    repo.write(f"{FOLDER}/a.md", "One two three.")
    repo.write(f"{FOLDER}/memory-index.md", "|a: [a](a.md) (0)\n" + "\n" * 200 + "[End]\n")
    assert [finding[0] for finding in repo.findings()] == ["index-over-budget"]
    assert repo.json("status")["size"]["counted_by"] == "estimate"
    (proposal,) = repo.json("tidy", env=counting)["proposals"]
    repo.run("accept", proposal["id"], "--yes")
    assert repo.read(f"{FOLDER}/memory-index.md").startswith("|a: [a](a.md) (3)\n")
    loads = (tmp_path / "loads").read_text()
    size = repo.json("status", env=counting)["size"]
    assert (size["tokens"], size["counted_by"], (tmp_path / "loads").read_text()) == (
        3,
        "cl100k_base",
        loads,
    )


def test_a_team_memory_index_is_brought_in_step(repo, tidied):
    readme = "docs/harness/memory/README.md"
    repo.write(
        "docs/harness/memory/todos/2026-01-02-later.md", "# Later\n\n## Summary\n\nSome day.\n"
    )
    repo.write(
        readme,
        "## Index\n\n### bugs\n| Date | File | Summary |\n|-|-|-|\n"
        "| 2026-01-01 | 2026-01-01-gone.md | Gone |\n",
    )
    tidied("--code", "index-dead-row"), tidied()
    assert repo.read(readme).startswith("## Index\n\n### todos\n| Date | File | Summary |\n")
    assert ("Some day." in repo.read(readme), repo.findings()) == (True, [])


def test_past_a_thousand_a_record_s_broken_links_are_counted(repo):
    repo.write(f"{FOLDER}/t/moved.md", "Text.")
    gone = "".join(f"[gone](gone-{number}.md)\n" for number in range(1200))
    repo.write(f"{FOLDER}/a.md", f"{gone}[moved](moved.md)\n")
    findings = repo.json("check", "--code", "broken-link")["findings"]
    assert len(findings) == 1002
    assert findings[0]["message"] == "It has 200 more links that lead nowhere."
    assert findings[-1]["fix"] == "relink"
    assert repo.json("status")["links"]["broken"] == 1201
