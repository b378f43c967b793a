import pytest


@pytest.mark.parametrize("typed", ["", "y\n"])
def test_no_terminal_and_no_flag_is_no_yes(repo, typed):
    assert repo.error("add", "A", typed=typed)["code"] == "not-confirmed"
    (pending,) = repo.memory.inbox()
    assert repo.error("accept", pending.id, typed=typed)["code"] == "not-confirmed"
    repo.run("accept", "--yes", status=2)
    assert repo.files() == {}


def test_one_unknown_id_decides_nothing(repo):
    proposal = repo.memory.propose("A").proposal
    assert repo.error("accept", proposal, "../x", "--yes")["code"] == "not-found"
    assert repo.error("reject", proposal, "abc")["code"] == "not-found"
    assert len(repo.memory.inbox()) == 1


def test_a_conflict_holds_back_only_its_own_proposal(repo):
    repo.record("a", "A", "One.")
    stale = repo.json("edit", "a", "--body", "Two.")["proposal"]
    fine = repo.memory.propose("B").proposal
    repo.record("a", "A", "By hand.")
    result = repo.json("accept", stale, fine, "--yes", status=1)
    assert [item["proposal"] for item in result["accepted"]] == [fine]
    assert [(item["proposal"], item["path"]) for item in result["conflicts"]] == [
        (stale, "lore/a.md")
    ]
    assert repo.memory.get("a").body == "By hand." and [
        pending.id for pending in repo.memory.inbox()
    ] == [stale]


def test_separate_edits_merge_and_stay_approved(repo):
    record = repo.add("A", "--body", "One.")
    ids = [
        repo.json("edit", record["id"], *flags)["proposal"]
        for flags in (["--tag", "x"], ["--body", "Two."])
    ]
    repo.run("accept", *ids, "--yes")
    shown = repo.memory.get(record["id"])
    assert (shown.tags, shown.body, shown.review) == (["x"], "Two.", "approved")


def test_a_yes_does_not_vouch_for_a_later_hand_edit(repo):
    record = repo.add("A", "--body", "One.")
    proposal = repo.json("edit", record["id"], "--tag", "x")["proposal"]
    repo.write(record["path"], (repo.read(record["path"]) + "Unseen.\n").replace("\n", "\r\n"))
    repo.run("accept", proposal, "--yes")
    shown = repo.memory.get(record["id"])
    assert (shown.tags, shown.body, shown.review) == (["x"], "One.\nUnseen.", "edited")
    assert "tags: [x]\r\n" in repo.read(record["path"])


def test_two_replacements_of_one_record_do_not_both_land(repo):
    repo.record("old", "Old")
    ids = [repo.memory.propose(title, supersedes=["old"]).proposal for title in "AB"]
    assert (
        "already superseded"
        in repo.json("accept", *ids, "--yes", status=1)["conflicts"][0]["message"]
    )


def test_accepted_means_on_disk(repo):
    path = repo.apply("propose", "A")["path"]
    repo.commit()
    assert repo.git("ls-files").split() == [path]


def test_undo_walks_back_to_the_exact_bytes_and_can_be_redone(repo):
    repo.write("lore/a.md", "# Ä\r\n\nmixed\r\nends".encode("utf-16"))
    repo.commit()
    states = []
    for command in (
        ["edit", "a", "--tag", "x"],
        ["edit", "a", "--rename", "t/b"],
        ["retire", "b", "--delete"],
    ):
        states.append(repo.files())
        repo.apply(*command)
    assert repo.error("undo")["code"] == "not-confirmed"
    for state in reversed(states):
        undone = repo.json("undo", "--yes")
        assert repo.files() == state
    assert repo.error("undo", "--yes")["code"] == "not-found"
    assert not (repo.root / "lore/t").exists()
    repo.run("undo", undone["change"], "--yes")
    assert repo.files() == states[1]


def test_undo_refuses_after_an_edit(repo):
    path = repo.add("A")["path"]
    repo.write(path, repo.read(path) + "Mine.\n")
    assert repo.error("undo", "--yes")["code"] == "conflict"
    assert repo.read(path).endswith("Mine.\n")


def test_a_committed_change_is_reversed_by_a_proposal(repo):
    repo.add("A")
    repo.commit()
    result = repo.json("undo", "--yes")
    assert result["state"] == "pending" and len(repo.ids()) == 1
    repo.run("accept", result["proposal"], "--yes")
    assert repo.ids() == []


def test_observations_and_tags_from_separate_proposals_all_land(repo):
    repo.add("A", "--body", "Text.")
    edits = [["--observe", "One."], ["--observe", "Two."], ["--tag", "x"], ["--tag", "y"]]
    repo.run("accept", *(repo.json("edit", "a", *flags)["proposal"] for flags in edits), "--yes")
    record = repo.memory.get("a")
    assert (record.tags, record.review) == (["x", "y"], "approved")
    assert [line[-4:] for line in record.body.split("\n")] == ["ext.", "", "One.", "Two."]


def test_rejecting_an_outdated_proposal_does_not_ban_its_text(repo):
    repo.record("old", "Old")
    stale = repo.memory.propose("New", supersedes=["old"]).proposal
    repo.apply("edit", "old", "--rename", "moved")
    repo.run("reject", stale)
    assert repo.memory.propose("New", supersedes=["moved"]).state == "pending"
