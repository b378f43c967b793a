"""One person's shelf, outside every repository."""

import os
from pathlib import Path

TERSE = ("Answer first, then give the reasoning", "--type", "preference", "--shelf", "personal")


def test_it_follows_the_person_and_leaves_no_trace(repo, new_repo):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.commit()
    assert repo.json("propose", *TERSE)["state"] == "pending"
    assert repo.ids() == []
    repo.run("review", typed="a\n")
    other = new_repo()
    (record,) = other.memory.records()
    assert record.shelf == "personal"
    assert record.review == "approved"
    file = (other.root / record.path).resolve()
    assert file.is_relative_to(Path.home() / ".local/share/teamlore/personal")
    answer = other.hook("claude", "start", source="startup")
    assert TERSE[0] in answer["hookSpecificOutput"]["additionalContext"]
    other.apply("edit", record.id, "--tag", "style")
    assert repo.memory.get(record.id).tags == ["style"]
    other.run("undo", "--yes")
    assert repo.memory.get(record.id).tags == []
    assert repo.git("status", "--porcelain") == other.git("status", "--porcelain") == ""


def test_not_even_where_the_home_folder_is_a_repository(new_repo):
    home = new_repo(os.environ["HOME"])
    home.commit()
    home.add(*TERSE)
    assert len(home.ids()) == 1
    assert home.git("status", "--porcelain") == ""
    assert home.memory.check() == []


def test_a_copy_waits_for_a_yes_in_every_mode(repo):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    private = repo.add("Priya is leaving in March", "--type", "person", "--shelf", "personal")
    repo.add("Priya owns billing", "--shelf", "personal", "--link", f"related_to:{private['id']}")
    copied = repo.json("shelf", "copy", "personal", "lore", "owns-billing")
    assert copied["state"] == "pending"
    assert "private" in copied["warnings"][0]
    assert len(repo.files()) == 1
    repo.run("accept", copied["proposal"], "--yes")
    assert len(repo.files()) == 2
    assert b"leaving" not in b"".join(repo.files().values())


def test_the_team_s_records_never_come_to_name_it(repo):
    record = ("Raj owns the billing service", "--type", "person")
    private = repo.add(*record, "--shelf", "personal")["id"]
    ours = repo.add(*record)["id"]
    for command in (
        ("propose", "T", "--supersedes", private),
        ("edit", ours, "--link", f"related_to:{private}"),
        ("edit", private, "--supersedes", ours),
        ("retire", private, "--into", ours),
    ):
        assert repo.error(*command)["code"] == "separate-shelf"
    assert repo.json("tidy", "--days", "0")["proposals"] == []
    repo.run("propose", "Raj owns the billing service now")
    screen = repo.run("review").stdout
    assert "replace #1" in screen
    assert "replace #2" not in screen


def test_drift_from_it_stays_out_of_a_committed_queue(repo):
    repo.add("Raj's one-to-one is on March 3", "--shelf", "personal")
    repo.write("memory/role.md", "# Role\n")
    repo.write("notes.md", "Raj's one-to-one is now on March 10.\n")
    assert repo.json("read", "notes.md")["drift"][0]["record"].startswith("personal:")
    assert b"March 3" not in b"".join(repo.files().values())


def test_it_can_be_hidden_and_is_guarded(repo):
    path = repo.add(*TERSE)["path"]
    answer = repo.hook(
        "claude", "before-tool", tool_name="Write", tool_input={"file_path": str(repo.root / path)}
    )
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    repo.run("shelf", "remove", "personal")
    assert repo.ids() == []
    repo.run("shelf", "add", "personal")
    assert len(repo.ids()) == 1


def test_a_hook_leaves_a_plain_folder_alone(repo, new_repo):
    repo.add(*TERSE)
    plain = new_repo(init=False)
    plain.hook("claude", "start", source="startup")
    assert plain.files() == {}


def test_a_link_in_its_text_does_not_give_another_away(repo):
    private = repo.add("Raj is on leave for surgery", "--shelf", "personal")["id"]
    repo.add("Ask Priya about billing", "--body", f"See [[{private}]].", "--shelf", "personal")
    copied = repo.json("shelf", "copy", "personal", "lore", "about-billing")
    assert copied["copies"] == []
    assert "private record" in copied["warnings"][0]


def test_an_agent_that_repeats_it_waits_for_a_yes(repo):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.add("Raj is on leave for surgery", "--shelf", "personal")
    receipt = repo.memory.propose("Raj is on leave for surgery")
    assert receipt.state == "pending"
    assert "private record" in receipt.warnings[0]
    assert repo.memory.propose("Invoices are numbered per country").state == "written"
