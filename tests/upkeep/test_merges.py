"""What git's own merge does with two branches' records, and what `tidy` does with the rest."""

import subprocess

import pytest

SHELVES = ["lore", "serena", "team", "keeper", "mk"]


def merged(repo, ours, theirs):
    """Runs each on a branch, and merges them. Returns whether git managed alone."""
    repo.commit()
    for branch, work in (("theirs", theirs), ("ours", ours)):
        repo.git("switch", "--quiet", "--create", branch, "main")
        work()
        repo.commit()
    return (
        subprocess.run(["git", "merge", "theirs"], cwd=repo.root, capture_output=True).returncode
        == 0
    )


def unions(repo):
    return [one["id"] for one in repo.json("tidy")["proposals"] if one["kind"] == "union"]


def test_different_titles_never_conflict(repo):
    long = "A title that is a good deal longer than the forty characters of a slug, "
    pairs = [
        ("Use C++", "Use C#"),
        (long + "one", long + "two"),
        ("Кэш", "缓存"),
        ("Plan 2", "Plan-2"),
        ("!", "?"),
    ]

    def adding(side):
        return lambda: [repo.add(pair[side], "--type", "decision") for pair in pairs]

    assert merged(repo, adding(0), adding(1))
    assert len(repo.ids()) == 10 and not (repo.root / ".gitattributes").exists()


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("shelf", SHELVES)
def test_two_observations_and_two_records_are_united(repo, shelf, style):
    repo.git("config", "merge.conflictStyle", style)
    if shelf == "serena":
        repo.write(".serena/memories/memory-index.md", "[Decision]\n")
    name = repo.add(
        "Lock the ledger first", "--type", "decision", "--body", "It deadlocks.", "--shelf", shelf
    )["id"]

    def work(place, title):
        repo.apply("edit", name, "--observe", f"Seen in {place}.")
        repo.add(title, "--type", "decision", "--body", "The same reason.", "--shelf", shelf)

    assert not merged(
        repo, lambda: work("exports", "Use uv"), lambda: work("imports", "Deploy on Mondays")
    )
    before = repo.files()
    (proposal,) = unions(repo)
    assert repo.files() == before
    assert "+" in repo.run("review", typed="s\n").stdout
    repo.run("accept", proposal, "--yes")
    record = repo.memory.get(name)
    assert (
        "Seen in exports." in record.body
        and "Seen in imports." in record.body
        and record.frequency == 3
    )
    assert [one.review for one in repo.memory.records()] == [
        "approved"
    ] * 3 and repo.findings() == []
    repo.run("undo", "--yes")
    assert repo.files() == before


def test_two_new_sections_of_an_index(repo):
    repo.add("Use uv", "--type", "decision", "--shelf", "team")

    def adding(kind):
        return lambda: repo.add(f"A {kind} of ours", "--type", kind, "--shelf", "team")

    assert not merged(repo, adding("bug"), adding("pattern"))
    repo.run("accept", *unions(repo), "--yes")
    sections = repo.read("docs/harness/memory/README.md").split("### ")[2:]
    assert [(one.split()[0], one.count("](")) for one in sections] == [("bugs", 1), ("patterns", 1)]
    assert all(f"]({one.split()[0]}/" in one for one in sections)


SEEN = "- [2026-01-0{}] [user]: Seen.\r\n"


@pytest.mark.parametrize(
    ("ours", "theirs", "is_united"),
    [
        (SEEN.format(1) + SEEN.format(2), SEEN.format(1) + SEEN.format(3), True),
        (SEEN.format(1) + "Always.\r\n", SEEN.format(1) + "Never.\r\n", False),
        (SEEN.format(1) + SEEN.format(2), SEEN.format(1) + SEEN.format(3) + "Never.\r\n", False),
        (SEEN.format(1) + SEEN.format(2), SEEN.format(3), False),
    ],
)
def test_anything_else_is_left_to_a_person(repo, ours, theirs, is_united):

    def writing(end):
        return lambda: repo.write("lore/a.md", "# A\r\n\r\n" + end)

    writing(SEEN.format(1))()
    assert not merged(repo, writing(ours), writing(theirs))
    assert [(f.code, f.level) for f in repo.memory.check()] == [("conflict-markers", "error")]
    found = unions(repo)
    assert len(found) == is_united
    for proposal in found:
        repo.run("accept", proposal, "--yes")
        assert repo.read("lore/a.md") == "# A\r\n\r\n" + "".join(map(SEEN.format, (1, 2, 3)))


def test_two_changes_to_one_row_are_left_to_a_person(repo):
    repo.write(".serena/memories/a.md", "# A\n")

    def row(words):
        return lambda: repo.write(
            ".serena/memories/x-index.md", f"| K | F |\n|-|-|\n| {words} | [a](a.md) |\n"
        )

    row("old")()
    assert not merged(repo, row("mine"), row("yours"))
    assert (
        "conflict-markers" in [finding.code for finding in repo.memory.check()]
        and unions(repo) == []
    )
