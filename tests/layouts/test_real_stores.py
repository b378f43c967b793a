import pytest


@pytest.mark.parametrize(
    ("store", "count", "query", "expected"),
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
    repo, real, store, count, query, expected
):
    real(store)
    if store == "okf":
        repo.run("shelf", "add", ".")
    hits = repo.found(query, limit=3)
    if expected:
        assert any(hit.endswith(expected) for hit in hits)
    else:
        assert hits == []

    records = repo.memory.records(all=True)
    assert len(records) == count
    other_files = []
    for shelf in repo.json("shelf", "list")["shelves"]:
        other_files += shelf["other_files"]
    assert {file["role"] for file in other_files} <= {"index", "template", "stub", "log"}
    record_paths = {record.path for record in records}
    other_paths = {file["path"] for file in other_files}
    assert record_paths | other_paths == repo.files().keys()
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
    receipt = repo.json("shelf", "copy", "adr", target, "--all")
    repo.run("accept", receipt["proposal"], "--yes")
    repo.run("shelf", "remove", "adr")
    copies = {copy["record"]: repo.memory.get(copy["copy"]) for copy in receipt["copies"]}
    assert len(copies) == 38
    assert len(repo.ids()) == 37
    old = copies["adr:0004-dns-definitions-for-hosts-and-services"]
    new = copies["adr:0015-dns-infrastructure"]
    assert old.superseded_by == [new.id]
    assert old.date == "2017-07-14"
    assert repo.findings() == []
