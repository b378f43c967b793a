import pytest


@pytest.mark.parametrize(
    ("store", "records", "query", "expected"),
    [
        ("serena-large", 982, "push rejected after rebase", "costs-two-cycles"),
        ("serena-russian", 23, "модальное окно", "modal-windows-architecture"),
        ("serena-chinese", 7, "菜单开发", "menu_development_guide"),
        ("meowkit", 10, "grep alternation on macOS", "gnu-grep-bre-macos"),
        ("meowkit-v1", 0, "lessons", None),
        ("adr-madr", 19, "list marker", "0011-use-asterisk-as-list-marker"),
        ("adr-nygard", 38, "DNS definitions for hosts and services", "0015-dns-infrastructure"),
        ("cline", 5, "sprint goals", "activeContext"),
        ("auto-memory", 19, "actor send protocol", "actor-model"),
        ("mcp-graph", 66, "host_processor_info", "cpu_implementation"),
        ("okf", 9, "gross margin", "metrics/gross-margin"),
    ],
)
def test_each_lists_and_searches_and_accounts_for_every_file(
    repo, real, store, records, query, expected
):
    real(store)
    if store == "okf":
        repo.run("shelf", "add", ".")
    hits, found = repo.found(query, limit=3), repo.memory.records(all=True)
    assert any(hit.endswith(expected) for hit in hits) if expected else hits == []
    assert len(found) == records
    others = [
        file for shelf in repo.json("shelf", "list")["shelves"] for file in shelf["other_files"]
    ]
    assert {file["role"] for file in others} <= {"index", "template", "stub", "log"}
    assert {
        *(record.path for record in found),
        *(file["path"] for file in others),
    } == repo.files().keys()
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("store", "lesson", "asked"),
    [("russian", "Выдры охраняют очередь", "выдра"), ("chinese", "水獭守护队列", "水獭")],
)
def test_the_main_loop_in_other_scripts(repo, real, store, lesson, asked):
    real(f"serena-{store}")
    repo.run("propose", lesson, "--shelf", "serena")
    assert repo.git("status", "--porcelain", "--ignored") == ""
    repo.run("review", typed="a\n")
    assert repo.json("search", asked)["hits"][0]["title"] == lesson


@pytest.mark.parametrize("target", ["lore", "serena", "team", "keeper", "mk"])
def test_a_store_of_decisions_is_copied_whole(repo, real, target):
    real("adr-nygard")
    done = repo.json("shelf", "copy", "adr", target, "--all")
    repo.run("accept", done["proposal"], "--yes")
    repo.run("shelf", "remove", "adr")
    copies = {copy["record"]: repo.memory.get(copy["copy"]) for copy in done["copies"]}
    assert (len(copies), len(repo.ids())) == (38, 37)
    old, new = (
        copies["adr:0004-dns-definitions-for-hosts-and-services"],
        copies["adr:0015-dns-infrastructure"],
    )
    assert (old.superseded_by, old.date, repo.findings()) == ([new.id], "2017-07-14", [])
