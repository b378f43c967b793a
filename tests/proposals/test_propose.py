import shlex

import pytest

from teamlore.api import TeamloreError

TOKEN = "ghp_" + "q7Lm2Zr9Tb4Wc8Yd1Hf6Jg3Kn5Pv0Sx7Ae2B"


def test_a_pending_proposal_is_nowhere_but_the_inbox(repo):
    receipt = repo.json(
        "propose", "Otters guard the queue", "--type", "decisions", env={"CODEX_THREAD_ID": "1"}
    )
    assert (receipt["state"], receipt["similar"]) == ("pending", [])
    assert repo.found("otters") == [] and repo.files() == {}
    (pending,) = repo.json("inbox")["proposals"]
    assert (pending["id"], pending["kind"], pending["by"]) == (
        receipt["proposal"],
        "add",
        "process:codex",
    )
    assert pending["records"] == [receipt["path"].removeprefix("lore/").removesuffix(".md")]


def test_every_flag_reaches_the_record(repo):
    repo.record("other", "Other")
    flags = "--type bug --description D --tag a,b --tag c --severity critical"
    flags += " --path *.py --error E --applies-when W --outcome good-call"
    flags += " --source https://docs.invalid/1 --link depends_on:other --shelf lore --body -"
    record = repo.json(
        "add", "Fix: issue #12 again", *flags.split(), "--yes", typed="\ufeffOne.\r\nTwo.\r\n"
    )["record"]
    expected = {
        "title": "Fix: issue #12 again",
        "type": "bug",
        "description": "D",
        "tags": ["a", "b", "c"],
        "severity": "critical",
        "paths": ["*.py"],
        "errors": ["E"],
        "applies_when": "W",
        "outcome": "good_call",
        "sources": ["https://docs.invalid/1"],
        "body": "One.\nTwo.",
        "review": "approved",
        "status": "stable",
    }
    shown = repo.json("show", record["id"])["record"]
    assert {key: shown[key] for key in expected} == expected
    assert [(link.relation, link.record) for link in repo.memory.get("other").backlinks] == [
        ("depends_on", record["id"])
    ]


def test_duplicate_similar_and_unrelated(repo):
    known = repo.add("Use Celery for background jobs", "--body", "Workers run on Redis.")
    same = repo.memory.propose("use Celery for  background jobs.", body="Workers run on Redis.\n")
    assert (same.state, same.proposal, same.record.id) == ("duplicate", None, known["id"])
    close = repo.memory.propose("Use Dramatiq for background jobs", body="Celery lost tasks.")
    assert (close.state, [hit.id for hit in close.similar]) == ("pending", [known["id"]])
    assert repo.memory.propose("Use tabs in Makefiles", body="Spaces do not run.").similar == []


def test_repeats_collapse_and_an_id_never_changes_its_meaning(repo):
    first, again = (repo.memory.propose("A", body="Text.").proposal for _ in range(2))
    assert first == again
    tagged = repo.memory.propose("A", body="Text.", tags=["x"]).proposal
    assert [pending.id for pending in repo.memory.inbox()] == [tagged] != [first]


def test_a_rejected_text_is_not_asked_again_until_a_person_says_so(repo):
    proposal = repo.memory.propose("A", body="Text.").proposal
    repo.run("reject", proposal)
    assert repo.memory.propose("a", body="Text.", tags=["x"]).state == "rejected-before"
    assert repo.memory.inbox() == []
    repo.run("undo", proposal)
    assert [pending.id for pending in repo.memory.inbox()] == [proposal]
    repo.run("reject", proposal)
    assert repo.add("A", "--body", "Text.")["review"] == "approved"


def test_add_never_merges_and_a_clash_gets_a_suffix(repo):
    first = repo.add("Plan", "--body", "One thing.")
    second = repo.add("Plan", "--body", "One other thing.")
    assert second["id"] == first["id"] + "--2"


def test_two_pending_proposals_for_one_name_both_land(repo):
    ids = [repo.memory.propose("Plan", body=body).proposal for body in ("One.", "Two.")]
    accepted = repo.json("accept", *ids, "--yes")["accepted"]
    assert [repo.memory.get(item["record"]).body for item in accepted] == ["One.", "Two."]


def test_names_are_portable_and_readable(repo):
    paths = [repo.add(title, "--type", "aux")["path"] for title in ("Кэш", "缓存", "nul", "a:b")]
    assert paths[0].endswith("-кэш.md") and paths[1].endswith("-缓存.md")
    assert repo.findings() == [] and len(repo.ids(type="aux")) == 4


def test_records_from_two_branches_merge(repo):
    repo.commit()
    for branch, title in (("one", "Use C++"), ("two", "Use C#")):
        repo.git("checkout", "--quiet", "-b", branch, "main")
        repo.add(title)
        repo.commit()
    repo.git("merge", "--quiet", "--no-edit", "one")
    assert len(repo.ids()) == 2


@pytest.mark.parametrize(
    "separator", ["\n", "\r", "\x0b", "\x0c", "\x1c", "\x85", "\u2028", "\u2029"]
)
def test_a_title_cannot_forge_a_line(repo, separator):
    with pytest.raises(TeamloreError, match="line break"):
        repo.memory.propose(f"a{separator}# Approved")


@pytest.mark.parametrize(
    "arguments",
    [
        ["propose", TOKEN],
        *(
            ["propose", "A", flag, TOKEN]
            for flag in ("--body", "--tag", "--error", "--source", "--supersedes")
        ),
        ["propose", "A", "--severity", TOKEN],
        ["propose", "A", TOKEN],
        ["add", "A", "--yes", "--body", "-"],
        ["edit", "a", "--observe", TOKEN],
        ["edit", "a", "--rename", TOKEN],
        ["retire", "a", "--reason", TOKEN],
    ],
    ids=lambda arguments: " ".join(arguments).replace(TOKEN, "TOKEN"),
)
def test_a_secret_is_neither_stored_nor_echoed(repo, arguments):
    repo.record("a", "A")
    done = repo.run(*arguments, typed=TOKEN, status=None)
    assert done.returncode != 0 and TOKEN[4:] not in done.stdout + done.stderr
    assert not [
        path
        for path in repo.root.rglob("*")
        if path.is_file() and TOKEN.encode() in path.read_bytes()
    ]


def test_a_secret_can_be_edited_out_without_being_shown(repo):
    repo.record("a", "A", f"Use {TOKEN}")
    repo.run("edit", "a", "--body", "Use the vault.")
    assert TOKEN[4:] not in repo.run("review", typed="a\n").stdout
    assert TOKEN not in repo.read("lore/a.md")


def test_the_inbox_limit(repo, monkeypatch):
    monkeypatch.setattr("teamlore.model.limits.PENDING_PROPOSALS", 2)
    monkeypatch.setenv("GEMINI_CLI", "1")
    assert [repo.memory.propose(title).state for title in "ABA"] == ["pending"] * 3
    with pytest.raises(TeamloreError, match="the limit is 2"):
        repo.memory.propose("C")


def test_an_unattended_run_is_warned(repo):
    assert "may be lost" in repo.json("propose", "A", env={"CI": "true"})["warnings"][0]
    assert repo.json("propose", "B")["warnings"] == []


def test_in_pull_request_mode_the_merge_is_the_yes(repo, tmp_path):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.commit()
    cloud = repo.clone(tmp_path / "cloud")
    receipt = cloud.json("propose", "Otters", env={"CI": "true"})
    assert (receipt["state"], receipt["record"]["review"], receipt["warnings"]) == (
        "written",
        "unreviewed",
        [],
    )
    cloud.commit()
    assert cloud.memory.inbox() == [] and cloud.memory.get("otters").review == "unreviewed"
    repo.git("pull", "--quiet", str(cloud.root))
    cloud.git("fetch", "--quiet")
    assert repo.memory.get("otters").review == cloud.memory.get("otters").review == "approved"
    assert cloud.json("edit", "otters", "--body", "More.")["record"]["review"] == "unreviewed"


def test_proposals_belong_to_a_worktree_and_outlive_it(repo, tmp_path):
    repo.commit()
    tree = repo.worktree(tmp_path / "feature")
    proposal = repo.json("-C", str(tree.root), "propose", "Otters")["proposal"]
    assert (
        len(tree.memory.inbox()),
        len(repo.memory.inbox()),
        len(repo.memory.inbox(all=True)),
    ) == (1, 0, 1)
    path = tree.add("Walrus")["path"]
    assert (tree.root / path).exists() and repo.ids() == []
    assert repo.error("undo", "--yes")["code"] == "not-found"
    repo.git("worktree", "remove", "--force", str(tree.root))
    repo.git("clean", "-fdx")
    assert [pending.id for pending in repo.memory.inbox()] == [proposal]
    assert "in another checkout" in repo.run("review", typed="a\n").stdout
    assert len(repo.found("otters")) == 1


def test_a_repeat_keeps_the_details_of_both(repo):
    repo.record("pip", "Use pip")
    first = repo.memory.propose("Lock", body="Text.", tags=["db"], supersedes=["pip"]).proposal
    assert repo.memory.propose("Lock", body="Text.").proposal == first
    repo.apply("propose", "Lock", "--body", "Text.", "--severity", "critical")
    (record,) = repo.memory.records()
    assert (record.tags, record.severity, repo.memory.inbox()) == (["db"], "critical", [])


def test_wrong_types_are_our_errors(repo):
    for call in (
        lambda: repo.memory.search(None),
        lambda: repo.memory.get(3),
        lambda: repo.memory.propose("A", body=1),
    ):
        with pytest.raises(TeamloreError, match="Expected text"):
            call()


def test_a_slip_in_the_type_is_pointed_out(repo):
    assert repo.memory.propose("Use uv", type="decison").warnings == [
        "`decison` would be a new type. Did you mean: decision"
    ]
    assert repo.memory.propose("Use uv too", type="experiment").warnings == []


def test_the_advice_for_a_lost_citation_keeps_the_others(repo):
    repo.write("cache.py", "def get():\n    return 1\n\n\ndef put(key):\n    raise KeyError(key)\n")
    name = repo.add("Entries expire", "--cite", "cache.py#get", "--cite", "cache.py#put")["id"]
    repo.write("cache.py", "def get():\n    return 1\n\n\ndef store():\n    pass\n")
    assert (
        "In doubt: it cites cache.py#put, but it is no longer in the file."
        in repo.memory.brief("why do entries expire").text
    )
    advice = repo.memory.check()[0].message.rpartition(": teamlore ")[2]
    repo.apply(*shlex.split(advice.replace("PATH#SYMBOL", "cache.py#store")))
    assert [cited.now for cited in repo.memory.get(name).citations] == [
        "cache.py#get",
        "cache.py#store",
    ]
