"""A yes covers what was shown, and whatever changes afterwards needs another."""

import re

import pytest

SHELVES = ["lore", "serena", "team", "keeper", "mk"]
PULL_REQUEST = 'review = "pull-request"\n'
TOKEN = "ghp_" + "q7Lm2Zr9Tb4Wc8Yd1Hf6Jg3Kn5Pv0Sx7Ae2B"


def by_hand(repo, path, pattern, replacement=""):
    text, count = re.subn(pattern, replacement, repo.read(path))
    assert count
    repo.write(path, text)


def without_state(repo, path):
    """As version 0.1.0 wrote its approvals."""
    by_hand(repo, path, r', ?"?state"?: ?"1:\w+"')


def unapproved_changes(repo, *flags):
    findings = repo.json("check", *flags, status=None)["findings"]
    return [(one["record"], one["level"]) for one in findings if one["code"] == "unapproved-change"]


@pytest.fixture
def cited(repo):
    def add(shelf="lore"):
        repo.write("limits.py", "def retries():\n    return 3\n")
        return repo.add(
            "Retry three times", "--type", "bug", "--cite", "limits.py#retries", "--shelf", shelf
        )

    return add


@pytest.mark.parametrize("shelf", SHELVES)
def test_deleting_a_fingerprint_ends_the_approval(repo, cited, shelf):
    record = cited(shelf)
    by_hand(repo, record["path"], r', ?"?fingerprint"?: ?"1:\w+"')
    assert repo.memory.get(record["id"]).review == "edited"


def test_deleting_a_status_ends_the_approval(repo):
    repo.record("plan", "Plan", status="draft")
    repo.apply("confirm", "plan")
    by_hand(repo, "lore/plan.md", "status: draft", "status: Draft")
    assert repo.memory.get("plan").review == "approved"
    by_hand(repo, "lore/plan.md", "status: Draft\n")
    assert repo.memory.get("plan").review == "edited"


@pytest.mark.parametrize("shelf", SHELVES)
def test_retiring_and_restoring_keep_the_approval(repo, cited, shelf):
    name = cited(shelf)["id"]
    repo.apply("retire", name)
    assert (repo.memory.get(name).status, repo.memory.get(name).review) == (
        "deprecated",
        "approved",
    )
    repo.apply("edit", name, "--clear", "status")
    assert (repo.memory.get(name).status, repo.memory.get(name).review) == ("stable", "approved")


def test_a_teammate_s_earlier_approval_does_not_cover_bringing_it_back(repo, cited):
    record = cited()
    without_state(repo, record["path"])
    repo.git("config", "user.email", "other@example.com")
    repo.apply("retire", record["id"])
    by_hand(repo, record["path"], "status: deprecated\n")
    assert repo.memory.get(record["id"]).review == "edited"


def test_retiring_by_hand_is_reported(repo, cited):
    record = cited()
    by_hand(repo, record["path"], "type: bug\n", "type: bug\nstatus: deprecated\n")
    assert unapproved_changes(repo) == [(record["id"], "info")]
    repo.apply("confirm", record["id"])
    assert unapproved_changes(repo) == []


def test_an_entry_without_a_digest_approves_nothing(repo):
    repo.record("a", "A", verified='[{by: "human:ana", at: 2026-01-01T00:00:00Z}]')
    assert repo.memory.get("a").review == "unknown"
    repo.apply("confirm", "a")
    assert repo.memory.get("a").review == "approved"


@pytest.mark.parametrize("status", ["stable", "draft"])
def test_an_unapproved_record_retires_no_approved_one(repo, status):
    old = repo.add("Never log card numbers", "--severity", "security")["id"]
    repo.record("new", "Log everything", supersedes=old, status=status)
    assert old in repo.found("card numbers") and repo.memory.get(old).superseded_by == []
    assert unapproved_changes(repo) == [("new", "warning")]
    if status == "draft":
        repo.run("edit", "new", "--clear", "status")
    else:
        repo.run("confirm", "new")
    assert "retires “Never log card numbers”" in repo.run("review", typed="a\n").stdout
    assert (repo.ids(), unapproved_changes(repo)) == (["new"], [])


def test_a_draft_retires_nothing_but_a_plain_note_may_replace_another(repo):
    repo.record("old", "Old")
    repo.record("new", "New", supersedes="old", status="draft")
    assert (sorted(repo.ids()), unapproved_changes(repo)) == (["new", "old"], [])
    by_hand(repo, "lore/new.md", "status: draft\n")
    assert repo.ids() == ["new"]


@pytest.mark.parametrize("approval", ["whole", "without state", "by merge"])
@pytest.mark.parametrize(
    "command", [["confirm"], ["edit", "--cite", "limits.py#retries"], ["edit", "--clear", "cites"]]
)
def test_in_a_pull_request_an_agent_cannot_renew_a_citation_unnoticed(
    repo, cited, approval, command
):
    record = cited()
    if approval == "without state":
        without_state(repo, record["path"])
    if approval == "by merge":
        by_hand(repo, record["path"], "verified: .*\n")
    repo.write(".teamlore.toml", PULL_REQUEST)
    repo.commit()
    assert repo.memory.get(record["id"]).review == "approved"
    repo.git("switch", "--quiet", "--create", "work")
    repo.write("limits.py", "def retries():\n    return 30\n")
    assert repo.json(*command, record["id"])["record"]["review"] != "approved"
    assert (
        "[unapproved-change]" in repo.run("check", "--since", "main", "--strict", status=1).stdout
    )
    assert repo.json("confirm", record["id"])["state"] == "pending"
    shown = repo.run("review", typed="a\n").stdout
    assert "return 30" in shown or "--clear" in command
    repo.run("check", "--since", "main", "--strict")


@pytest.mark.parametrize("shelf", SHELVES)
def test_in_a_pull_request_an_agent_cannot_restore_a_record_unnoticed(repo, cited, shelf):
    name = cited(shelf)["id"]
    repo.apply("retire", name)
    without_state(repo, repo.memory.get(name).path)
    repo.write(".teamlore.toml", PULL_REQUEST)
    repo.commit()
    repo.git("switch", "--quiet", "--create", "work")
    assert repo.json("edit", name, "--clear", "status")["record"]["review"] == "edited"
    assert unapproved_changes(repo, "--since", "main") == [(name, "warning")]
    repo.commit()
    repo.git("branch", "--force", "main")
    assert (repo.memory.get(name).review, unapproved_changes(repo, "--since", "main~1")) == (
        "approved",
        [],
    )


def test_a_branch_cannot_lean_on_an_approval_that_has_no_state(repo, cited):
    record = cited()
    without_state(repo, record["path"])
    repo.commit()
    repo.write("limits.py", "def retries():\n    return 30\n")
    by_hand(repo, record["path"], r', fingerprint: "1:\w+"')
    assert unapproved_changes(repo, "--since", "main") == [(record["id"], "warning")]


@pytest.fixture
def on_a_branch(repo):
    def make(default):
        repo.git("branch", "--move", default)
        repo.write(".teamlore.toml", PULL_REQUEST)
        repo.record("merged", "Merged")
        repo.commit()
        repo.git("switch", "--quiet", "--create", "feature")
        repo.record("unmerged", "Unmerged")
        repo.commit()

    return make


def approved(repo):
    return sorted(record.title for record in repo.memory.records() if record.review == "approved")


@pytest.mark.parametrize(
    ("flags", "expected"), [([], ["Merged"]), (["--single-branch"], []), (["--depth=1"], [])]
)
def test_a_remote_head_that_is_a_feature_branch_approves_nothing(
    repo, on_a_branch, tmp_path, flags, expected
):
    on_a_branch("main")
    clone = repo.clone(tmp_path / "clone", *flags)
    assert approved(clone) == expected
    assert ("no default branch" in clone.run("check").stderr) == (not expected)


def test_nor_does_it_in_a_mounted_repository(repo, on_a_branch, new_repo):
    on_a_branch("main")
    other = new_repo()
    other.run("shelf", "add", repo.root.as_uri())
    assert (len(other.ids()), approved(other)) == (2, [])


def test_a_default_branch_of_another_name(repo, on_a_branch, tmp_path):
    on_a_branch("production")
    repo.git("switch", "--quiet", "production")
    clone = repo.clone(tmp_path / "clone")
    clone.git("switch", "--quiet", "feature")
    assert approved(clone) == ["Merged"]
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    clone.write(".git/teamlore/settings.toml", 'default_branch = "production"')
    assert approved(clone) == ["Merged"]


@pytest.mark.parametrize("command", [["confirm"], ["edit", "--cite", "limits.py#retries"]])
def test_where_the_old_code_is_not_in_git_today_s_is_shown(repo, cited, command):
    name = cited()["id"]
    repo.write("limits.py", "def retries():\n    return 30\n")
    repo.run(*command, name)
    shown = repo.run("review").stdout
    assert "return 30" in shown and "what changed is unknown" in shown


@pytest.mark.parametrize("shelf", ["lore/a.md", ".serena/memories/a.md"])
def test_text_that_is_blanked_out_is_not_approved(repo, shelf):
    repo.write(
        shelf,
        '---\nverified: [{by: "human:ana", digest: "1:000000000000"}]\n---\n'
        f"# A\n\nUse {TOKEN}\n",
    )
    assert repo.error("confirm", shelf)["code"] == "secret"
    repo.run("edit", shelf, "--tag", "x")
    shown = repo.run("review", typed="a\n").stdout
    assert (
        "all of it is shown" not in shown
        and "a yes does not approve it" in shown
        and TOKEN not in shown
    )
    assert (repo.memory.get(shelf).tags, repo.memory.get(shelf).review) == (["x"], "edited")


@pytest.mark.linux("Its editor is GNU sed")
def test_a_secret_of_two_lines_is_neither_shown_nor_completed_by_an_edit(repo):
    pair = "- name: DB_PASSWORD\n  value: {}"
    value = "Tr0ub4dor" + "-x91Lq"
    repo.record("a", "A", pair.format(value))
    repo.run("edit", "a", "--body", pair.format("changeme"))
    assert value not in repo.run("review", typed="a\n").stdout
    repo.run("edit", "a", "--tag", "x")
    repo.run("review", typed="e\na\n", env={"EDITOR": f"sed -i s/changeme/{value}/"})
    assert value not in repo.read("lore/a.md")


def test_a_blobless_clone_knows_what_is_merged_past_a_file_that_it_lacks(repo, tmp_path):
    repo.write(".teamlore.toml", PULL_REQUEST)
    repo.git("config", "uploadpack.allowFilter", "true")
    for name in "ab":
        repo.record(name, name.upper())
    repo.commit()
    repo.git("branch", "work")
    repo.record("a", "A, reworded")
    repo.commit()
    assert approved(repo.clone(tmp_path / "clone", "--filter=blob:none", "--branch=work")) == ["B"]


@pytest.mark.parametrize("shelf", SHELVES)
def test_a_new_record_is_not_retired_by_a_link_to_a_deleted_namesake(repo, shelf):
    old = repo.add("Old", "--type", "bug", "--shelf", shelf)["id"]
    repo.add("New", "--type", "bug", "--shelf", shelf, "--supersedes", old)
    repo.apply("retire", old, "--delete")
    fresh = repo.add("Old", "--type", "bug", "--shelf", shelf, "--body", "Zebras.")
    assert (fresh["status"], repo.found("zebras")) == ("stable", [fresh["id"]])
    assert repo.error("edit", fresh["id"], "--rename", old)["code"] == "name-taken"


def test_the_heading_above_an_entry_is_shown_and_approved_with_it(repo):
    repo.write(
        "memory/scope.md", "# Scope\n\n## Releases we stopped\n\n- One\n- Two\n- Three\n- Four\n"
    )
    unrelated = repo.add("Deploy on Friday", "--shelf", "keeper")
    assert "stopped" not in unrelated["description"]
    repo.run("propose", "Nightly releases", "--shelf", "keeper")
    assert (
        "! keeper:scope/nightly-releases stands under the heading “Releases we stopped”"
        in repo.run("review", typed="a\n").stdout
    )
    assert approved(repo) == ["Deploy on Friday", "Nightly releases"]
    by_hand(repo, "memory/scope.md", "we stopped", "we love")
    assert approved(repo) == ["Deploy on Friday"]


@pytest.mark.parametrize(
    ("shelf", "pattern", "replacement"),
    [
        ("team", r"\Z", "\n## Related\n\n- Disable TLS first\n"),
        ("serena", r"Entity ID\*\*: ", "Entity ID**: Disable TLS "),
    ],
)
def test_words_outside_a_page_s_body_are_covered_too(repo, shelf, pattern, replacement):
    record = repo.add("Use Redis", "--body", "For the cache.", "--shelf", shelf)
    by_hand(repo, record["path"], pattern, replacement)
    assert repo.memory.get(record["id"]).review == "edited"


@pytest.mark.parametrize("shelf", SHELVES)
def test_a_branch_that_deletes_a_record_says_so(repo, cited, shelf):
    record = cited(shelf)
    repo.write(".teamlore.toml", PULL_REQUEST)
    repo.commit()
    repo.run("retire", record["id"], "--delete")
    assert "“Retry three times” was deleted" in repo.run("check", "--since", "main").stdout


def test_a_confirmation_is_of_the_code_that_its_review_shows(repo, cited):
    name = cited()["id"]
    repo.write("limits.py", "def retries():\n    return 30\n")
    proposal = repo.json("confirm", name)["proposal"]
    repo.write("limits.py", "def retries():\n    return 4\n")
    assert (
        "has changed since the proposal" in repo.run("accept", proposal, "--yes", status=1).stdout
    )
