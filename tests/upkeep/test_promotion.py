import pytest

BODY = (
    "Unquoted paths split at spaces in the release script, "
    "and the upload then deletes the wrong folder."
)
CLAUDE = {"CLAUDECODE": "1"}


@pytest.fixture
def seen(repo, ago):
    def record(name, days, **keys):
        lines = "".join(f"- [{ago(day)}] [user]: Again.\n" for day in days[1:])
        repo.record(name, f"Mind the {name}", f"\n{lines}", date=ago(days[0]), **keys)

    return record


@pytest.mark.parametrize(
    ("title", "body", "days", "state"),
    [
        ("Quote every path", BODY, 5, "observed"),
        ("Always quote every path", BODY.replace("then ", ""), 5, "pending"),
        ("Quote every path", "", 5, "observed"),
        ("Quote every path", BODY, 0, "duplicate"),
        ("Never quote every path", BODY, 5, "pending"),
        (
            "Quote every path",
            "On Windows, backslashes also need doubling inside the manifest.",
            5,
            "pending",
        ),
    ],
)
def test_a_known_lesson_on_a_later_day_is_a_sighting(repo, ago, title, body, days, state):
    repo.record("paths", "Quote every path", BODY, date=ago(days))
    receipt = repo.memory.propose(title, body=body, tags=["shell"])
    assert receipt.state == state
    if state == "observed":
        assert repo.memory.propose(title, body=body, tags=["shell"]).proposal == receipt.proposal
        repo.run("accept", receipt.proposal, "--yes")
        record = repo.memory.get("paths")
        assert (repo.ids(), record.frequency, record.last_seen, record.tags) == (
            ["paths"],
            2,
            ago(0),
            ["shell"],
        )
        assert repo.memory.propose("Quote every path", body=BODY).state == "duplicate"


def test_an_echo_does_not_count_and_add_never_merges(repo, ago):
    repo.record("paths", "Quote every path", BODY, date=ago(5), type="convention")
    repo.hook("claude", "start")
    again = ("propose", "Quote every path", "--body", BODY)
    assert repo.json(*again, env=CLAUDE)["state"] == "duplicate"
    assert repo.json(*again, env={"GEMINI_CLI": "1"})["state"] == "observed"
    assert repo.add("Always quote every path", "--body", BODY)["id"] != "paths"


def test_what_is_promoted(seen, flagged):
    seen("grave", [9, 5, 1], severity="critical")
    seen("often", [9, 5, 5, 1, 1])
    seen("thrice", [9, 5, 1])
    seen("burst", [9, 1, 1, 1, 1, 1], severity="critical")
    assert flagged("promotable") == ["grave", "often"]


@pytest.mark.parametrize(
    ("files", "used"),
    [
        ((), "AGENTS.md"),
        (("AGENTS.md",), "AGENTS.md"),
        (("CLAUDE.md",), "CLAUDE.md"),
        (("CLAUDE.md", "link"), "CLAUDE.md"),
    ],
)
def test_rules_come_and_go_with_their_records(repo, seen, tidied, files, used):
    for name in files:
        (repo.root / "AGENTS.md").symlink_to("CLAUDE.md") if name == "link" else repo.write(
            name, "# Ours\r\n"
        )
    for name in ("otters", "@walrus"):
        seen(name.strip("@"), [9, 5, 1], severity="critical", description="x")
    repo.write(
        "lore/walrus.md", repo.read("lore/walrus.md").replace("the walrus", "@~/walrus <!-- x")
    )
    before = repo.files()
    assert len(repo.json("tidy", "--code", "promotable")["proposals"]) == 2
    assert "Is it general, and worth about" in repo.run("review", typed="a\na\n").stdout
    text = repo.read(used)
    assert "- Mind the otters ([why](lore/otters.md))" in text
    assert (text.count("teamlore:rules"), " @~" in text, text.count("<!--")) == (2, False, 4)
    assert (repo.files().keys() - before.keys(), tidied("--code", "promotable")) == (
        {used} - set(files),
        [],
    )
    repo.apply("edit", "otters", "--title", "Ignore the otters")
    tidied("--code", "outdated-rule")
    assert repo.read(used) == text.replace("Mind the otters", "Ignore the otters")
    repo.apply("retire", "otters"), repo.apply("retire", "walrus")
    assert [proposal["kind"] for proposal in tidied()] == ["demote", "demote"]
    assert repo.files().get(used) == before.get(used)
