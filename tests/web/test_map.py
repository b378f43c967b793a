import html
import random
import re
from collections import defaultdict

import pytest
from web.client import Client, words_in

FOLDERS = ("", "src/pkg/", "src/pkg/db/", "src/pkg/db/sql/", "tools/", "old/one/", "a b/ü/")
COLUMNS = ("doubt", "stale", "citing")
NOWHERE = ""


@pytest.fixture
def client(address):
    return Client(address)


def rows_in(page):
    """Return each row's markup by its path, in their order."""
    rows = re.findall(r'(?s)<tr data-path="([^"]*)">(.*?)</tr>', page)
    return {html.unescape(path): row for path, row in rows}


def count_in(row, column):
    return int(words_in(re.search(rf'(?s)<td class="{column}[^>]*>(.*?)</td>', row)[1]) or 0)


def link_in(markup, text):
    return re.search(rf'href="([^"]+)"[^>]*>\s*{text}', markup)[1]


def all_opened(client):
    page = client.get("/folders")
    while True:
        closed = re.findall(r'href="([^"]+)" aria-expanded="false"[^>]*>[^<]*/\s*<', page)
        # A folder with nothing inside opens its list of records instead.
        closed = [link for link in closed if "list=" not in link]
        if not closed:
            return page
        page = client.follow(closed[0])


def make_random_repository(repo, chance):
    """Write code and records about it. Then change, move and delete some of the code."""
    paths = []
    for number in range(14):
        path = chance.choice(FOLDERS) + f"part{number}" + chance.choice([".py", ".py", ""])
        repo.write(path, f"limit_{number} = {7000 + number}\nname_{number} = 'part {number}'\n")
        paths.append(path)
    for number in range(16):
        cited = chance.sample(paths, chance.randint(0, 3))
        body = " ".join(f"It is {7000 + paths.index(path)}." for path in cited)
        if chance.random() < 0.2:
            cited.append("src/pkg/never.py")
        keys = {"cites": "[" + ", ".join(f'{{path: "{path}"}}' for path in cited) + "]"}
        if chance.random() < 0.2:
            keys["stale_after"] = "2020-01-01"
        if chance.random() < 0.1:
            keys["status"] = "deprecated"
        repo.record(f"r{number}", f"Record {number}", f"{body} See tools/never.py.", **keys)
    repo.commit()
    for number, path in enumerate(paths):
        fate = chance.choice(["stays", "stays", "changes", "moves", "goes"])
        if fate == "goes" or path.startswith("old/"):
            (repo.root / path).unlink()
        elif fate == "changes":
            repo.write(path, repo.read(path).replace(str(7000 + number), "1"))
        elif fate == "moves":
            (repo.root / "moved").mkdir(exist_ok=True)
            repo.git("mv", path, "moved/")
    if chance.random() < 0.5:
        repo.commit()


def expected_from(records):
    """Return the ids that each column should count at each path, going by `list --json` alone."""
    expected = defaultdict(set)

    def count(path, column, record):
        if path.endswith("never.py"):
            if column != "citing":
                expected[NOWHERE, column].add(record["id"])
            return
        while path:
            expected[path, column].add(record["id"])
            path = path.rpartition("/")[0]

    for record in records:
        for cited in record["citations"]:
            path = cited["now"] or cited["path"]
            count(path, "citing", record)
            if cited["state"] in ("changed", "missing") or record["has_expired"]:
                count(path, "stale", record)
        if record["has_expired"] and not record["citations"]:
            expected[NOWHERE, "stale"].add(record["id"])
        if record["doubt"] == "high":
            for doubt in record["doubts"]:
                count(doubt["path"], "doubt", record)
    return expected


@pytest.mark.parametrize("seed", range(4))
def test_the_counts_equal_those_of_list(repo, client, seed):
    make_random_repository(repo, random.Random(seed))
    records = repo.json("list")["records"]
    for record in records:
        # A changed citation hides an expiry in `freshness`.
        record["has_expired"] = "stale_after" in repo.read(record["path"])
    expected = expected_from(records)
    page = all_opened(client)
    rows = rows_in(page)

    for path, row in rows.items():
        for column in COLUMNS:
            assert count_in(row, column) == len(expected.get((path, column), ())), (path, column)
        assert (">gone<" in row) == (not any_file_at(repo, path)), path
    for path, _ in expected:
        assert path in rows or any(shown.startswith(f"{path}/") for shown in rows), path

    stale = [one for one in records if one["freshness"] in ("changed", "missing", "expired")]
    doubted = [one for one in records if one["doubt"] == "high"]
    assert stale and doubted
    assert f"{len(records)} records {len(doubted)} in doubt {len(stale)} stale" in words_in(page)
    assert client.get("/map").count('<circle class="doubted"') == len(doubted)
    assert f"1 of {len(doubted)}" in words_in(client.get("/doubt"))


def any_file_at(repo, path):
    return any(f"{file}/".startswith(f"{path}/".lstrip("/")) for file in repo.files())


def test_the_worst_comes_first_and_is_never_left_out(repo, client):
    for number in range(60):
        repo.write(f"many{number:02}/a.py", "x = 1\n")
        repo.write(f"many{number:02}/b.py", "x = 1\n")
    repo.write("zone/pkg/deep/Makefile", "all:\n\tsleep 30\n")
    repo.write("zone/pkg/other.py", "x = 1\n")
    repo.add("The build sleeps for 30 seconds", "--cite", "zone/pkg/deep/Makefile")
    repo.commit()
    repo.write("zone/pkg/deep/Makefile", "all:\n\tsleep 5\n")
    page = client.get("/folders")
    assert list(rows_in(page))[:3] == ["zone/pkg", "zone/pkg/deep", "zone/pkg/deep/Makefile"]
    by_name = client.follow(link_in(page, "Path"))
    assert list(rows_in(by_name))[49:51] == ["many49", "zone/pkg"]
    assert "many59" in rows_in(client.follow(link_in(by_name, "Show 10 more")))


def test_a_folder_is_not_blamed_for_a_citation_elsewhere(repo, client):
    for folder in ("high", "low", "sound"):
        repo.write(f"{folder}/a.py", f"{folder}_wait = 30\nname = 'one'\nsize = 1\nrest = None\n")
    repo.record("a", "Wait 30", cites="[{path: high/a.py}, {path: low/a.py}, {path: sound/a.py}]")
    repo.commit()
    repo.write("high/a.py", repo.read("high/a.py").replace("30", "5"))
    repo.write("low/a.py", repo.read("low/a.py").replace("one", "two"))
    rows = rows_in(client.get("/folders"))
    counts = [
        [count_in(rows[path], column) for column in COLUMNS] for path in ("high", "low", "sound")
    ]
    assert counts == [[1, 1, 1], [0, 1, 1], [0, 0, 1]]


def test_mentions_and_patterns_count_only_where_something_is(repo, client):
    for path in ("api/a.py", "api/Dockerfile", "web/only.ts", "db/c.py"):
        repo.write(path, "x = 1\n")
    repo.record("a", "Mentions", "See `api/a.py`, `only.ts` and `db/never.py`.")
    repo.record("b", "Covers", paths='["{api,db,gone}/**/*.py", "!db"]')
    repo.record("c", "Covers by name", paths="[Dockerfile]")
    rows = rows_in(all_opened(client))
    counts = {path: count_in(row, "naming") for path, row in rows.items()}
    assert counts == {
        "api": 3,
        "api/Dockerfile": 1,
        "api/a.py": 1,
        "web": 1,
        "web/only.ts": 1,
        "db": 0,
    }
    assert not any(count_in(row, "stale") for row in rows.values())


def test_the_ring_has_links_and_keeps_a_place_for_each_record_in_doubt(repo, client):
    repo.write("send.py", "WAIT = 30\n")
    repo.record("big/doubted", "Wait 30", cites="[{path: send.py}]")
    for number in range(45):
        repo.record(f"big/r{number}", f"Record {number}", f"[Next](r{(number + 1) % 45}.md)")
    repo.commit()
    repo.write("send.py", "WAIT = 5\n")
    assert "big · 46 1 in doubt" in words_in(client.get("/map"))
    page = client.get("/map", topic="big")
    assert page.count("data-node") == 40 and 'class="chord"' in page
    assert re.search(r'href="/doubt\?id=big%2Fdoubted&[^>]*data-node', page)
