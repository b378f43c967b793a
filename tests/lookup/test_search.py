import pytest


@pytest.mark.parametrize(
    ("stored", "other", "query"),
    [
        ("Run pre-commit first", "Commit before the pre flight", "pre-commit"),
        ("Look in src/app.py", "The app has py files in src", "src/app.py"),
        ("You can't do that", "Unrelated", "can't"),
        ("Leave it open", "Unrelated", '"open'),
        ("Do NOT retry", "Unrelated", "NOT"),
        ("Written in C++", "Written in C#", "C++"),
        ("Written in C#", "Written in C++", "c#"),
        ("We retry uploads three times", "Why do we do it", "why do we retry uploads"),
        ("清理缓存之后重启redis服务", "重新保存", "缓存"),
        ("清理缓存之后重启redis服务", "重新保存", "redis"),
        ("清理缓存", "重启服务", "存"),
        ("キャッシュを削除する", "再起動", "キャッシュ"),
        ("캐시를 삭제합니다", "다시 시작", "캐시"),
        ("Очистка кэша после развёртывания", "Другое", "развертывание КЭШ"),
        ("Le café est fermé", "Unrelated", "cafe ferme"),
        ("Le cafe est ferme", "Unrelated", "cafe\u0301"),
        ("Die Straße in Łódź", "Unrelated", "strasse lodz"),
        ("Call getUserName here", "Unrelated", "user name"),
        ("Call get_user_name here", "Name the user to get", "getUserName"),
        ("Call parseHTTPResponse", "Unrelated", "parse_http_response"),
        ("Call getUserName here", "Unrelated", "getusername"),
        ("OAuth2 refresh", "Unrelated", "oauth"),
        ("डेटाबेस कैश", "दूसरा", "कैश"),
    ],
)
def test_finds(repo, stored, other, query):
    repo.write("lore/z1.md", f"# Note\n\n{stored}\n")
    repo.write("lore/q2.md", f"# Note\n\n{other}\n")
    hit = repo.memory.search(query)[0]
    assert (hit.id, hit.snippet) == ("z1", stored)


@pytest.mark.parametrize(
    "query",
    ["", " ", '"', "*", "(", "-", "x:", "NEAR(", "^", "\0", "\ud800", "\u0301", "zq " * 9000],
)
def test_no_text_is_syntax(repo, query):
    repo.record("a", "Alpha")
    assert repo.found(query) == []


def test_only_the_first_ten_thousand_characters_count(repo):
    repo.record("a", "Alpha")
    assert repo.found(" " * 9990 + "alpha") == ["a"]
    assert repo.found(" " * 10_000 + "alpha") == []


def test_the_snippet_is_the_matching_part_of_a_long_body(repo):
    repo.record(
        "a",
        "Notes",
        "Filler words here. " * 80 + "The walrus sleeps at noon. " + "More filler. " * 80,
    )
    snippet = repo.memory.search("sleeping walrus")[0].snippet
    assert "The walrus sleeps" in snippet
    assert len(snippet) < 200


def test_filters_apply_before_the_limit(repo):
    for number in range(12):
        repo.record(f"n{number}", "Cache cache", date="2020-01-01")
    repo.record("bug/wanted", "Other", "cache", type="bug", tags="[Redis, db]", date="2026-02-02")
    for options in ({"type": "bugs"}, {"tags": ["redis", "db"]}, {"since": "2026-02-02"}):
        assert repo.found("cache", limit=1, **options) == ["bug/wanted"]
    assert repo.found("cache", tags=["redis", "nope"]) == []


def test_old_wording_leads_along_the_chain_to_the_current_record(repo):
    repo.record("one", "Use Celery")
    repo.record("two", "Use RQ", supersedes="[one]")
    repo.record("three", "Use Dramatiq", supersedes="two")
    (hit,) = repo.memory.search("Celery")
    assert (hit.id, {old.title for old in hit.replaces}) == ("three", {"Use Celery", "Use RQ"})
    assert [(h.id, h.superseded_by) for h in repo.memory.search("Celery", all=True)] == [
        ("three", []),
        ("one", ["three"]),
    ]


def test_two_live_successors_are_disputed(repo):
    repo.record("old", "Use Celery")
    repo.record("a", "Use RQ", supersedes="[old]")
    repo.record("b", "Use Dramatiq", supersedes="[old]")
    assert [(hit.id, hit.disputed) for hit in repo.memory.search("Celery")] == [
        ("a", True),
        ("b", True),
    ]
    assert repo.findings() == [("disputed", "lore/old.md", None)]


def test_grep_lists_lines_by_file_with_totals(repo):
    repo.record("a", "Cache.*", "one\nthe CACHE.* again")
    repo.record("b", "Other", "caches")
    repo.write(".serena/memories/c.md", "x\r\nКЭШ cache.*\r\n")
    result = repo.json("search", "--grep", "cache.*")
    line_numbers = {}
    for hit in result["hits"]:
        line_numbers[hit["path"]] = [line["line"] for line in hit["lines"]]
    assert line_numbers == {"lore/a.md": [3, 7], ".serena/memories/c.md": [2]}
    assert "3 matches in 2 files" in repo.run("search", "--grep", "cache.*").stdout
    assert repo.json("search", "--grep", "кэш")["matches"] == 1


def test_list_is_by_type_then_newest_first(repo):
    repo.record("a", "A", date="2020-01-01")
    repo.record("b", "B", date="2021-01-01")
    repo.record("c", "C")
    repo.record("d", "D", type="bug")
    repo.record("e", "E", status="deprecated")
    repo.write("lore/index.md", "# Reserved")
    assert repo.ids() == ["d", "b", "a", "c"]
    assert "e" in repo.ids(all=True)


def test_words_that_stand_together_outrank_scattered_ones(repo):
    filler = "Unrelated filler text. " * 40
    repo.record("a", "Notes", f"Walrus. {filler} Tusk. {filler}")
    repo.record("b", "Notes", f"Walrus tusk. {filler} {filler}")
    assert repo.found("tusk walrus") == ["b", "a"]


@pytest.mark.parametrize("named", ["in March 2026", "on 4 Mar 2026", "March 4th, 2026", "2026-03"])
def test_a_date_in_the_query_favours_records_of_that_time(repo, named):
    repo.record("x", "Outage", date="2026-03-04")
    repo.record("y", "Outage", date="2026-09-01")
    assert repo.found("outage") == ["y", "x"]
    assert repo.found(f"outage {named}") == ["x", "y"]


def test_severity_and_a_link_from_the_best_hit_decide_between_equals(repo):
    repo.record("best", "Walrus tusks", "[[z]]")
    repo.record("x", "Notes", "A walrus, among other animals.")
    repo.record("y", "Notes", "A walrus, among other animals.", severity="critical")
    repo.record("z", "Notes", "A walrus, among other animals.")
    first, *between, last = repo.found("walrus tusk")
    assert (first, sorted(between), last) == ("best", ["y", "z"], "x")


@pytest.mark.parametrize(
    ("text", "is_a_date"), [("dec 2026", True), ("December 2026", True), ("decisions 2026", False)]
)
def test_only_a_month_s_name_is_a_month(repo, text, is_a_date):
    repo.record("a", "Decisions of December 2026", date="2026-12-01")
    (hit,) = repo.json("search", text, "--explain")["hits"]
    assert ("date" in hit["explanation"]["parts"]) == is_a_date
