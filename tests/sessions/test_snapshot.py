import datetime
import json
import os
import subprocess
import sysconfig

import pytest
import toon_format

NOW = datetime.datetime.now(datetime.UTC)
TODAY = NOW.date().isoformat()
FOLDER = ".plan/memories/context"


def old_command(repo, *arguments, status=0):
    done = subprocess.run(
        ["manage-memory", *arguments], cwd=repo.root, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stdout + done.stderr
    return toon_format.loads(done.stdout)


def save(repo, name, content="1"):
    return old_command(
        repo, "save", "--category", "context", "--identifier", name, "--content", content
    )


def aged(repo, name, days, folder=".plan/memories"):
    meta = {
        "created": (NOW - datetime.timedelta(days=days)).isoformat(),
        "category": "context",
        "summary": name,
    }
    return repo.write(f"{folder}/context/{name}.json", json.dumps({"meta": meta, "content": {}}))


def git_status(repo):
    return repo.git("status", "--porcelain", "--untracked-files=all")


def make_old(file):
    """Backdates a snapshot that teamlore saved."""
    envelope = json.loads(file.read_text())
    envelope["meta"]["created"] = "2020-01-01T00:00:00Z"
    file.write_text(json.dumps(envelope))


def without_git():
    return {"PATH": sysconfig.get_path("scripts")}


def test_the_old_command_s_keys_in_their_order(repo):
    content = {"notes": "one\ntwo: 三", "list": [1, {"a": None}]}
    first_keys = ["status", "success", "operation"]

    saved = save(repo, "feature auth/v2", json.dumps(content))
    assert list(saved) == [*first_keys, "path", "category", "identifier"]
    assert saved["identifier"] == f"{TODAY}-feature_auth_v2"
    assert save(repo, "feature auth/v2")["identifier"] == f"{TODAY}-feature_auth_v2-2"

    loaded = old_command(repo, "load", "--category", "context", "--identifier", saved["identifier"])
    assert list(loaded) == [*first_keys, "path", "meta", "content"]
    assert loaded["content"] == content
    assert loaded["meta"]["session_id"] is None
    assert old_command(repo, "load", "--identifier", "feature auth/v2")["content"] == 1

    listed = old_command(repo, "list", "--since", "7d")
    assert list(listed) == [*first_keys, "category", "count", "files"]
    assert list(listed["files"][0]) == ["name", "path", "created", "size", "summary", "category"]
    assert listed["files"][0]["name"].endswith("-2")

    assert old_command(repo, "query", "--pattern", "auth*")["count"] == 2
    assert old_command(repo, "query", "--pattern", "billing*")["count"] == 0
    assert old_command(repo, "validate", "--file", saved["path"])["checks"] == [
        {"check": "json_syntax", "passed": True},
        {"check": "required_fields", "passed": True},
    ]
    assert repo.files() == {}
    assert repo.json("inbox")["proposals"] == []


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (
            ["save", "--category", "other", "--identifier", "a", "--content", "1"],
            "invalid_category",
        ),
        (["save", "--identifier", "a", "--content", "{"], "invalid_content"),
        (["save", "--identifier", "a", "--content", "[NaN]"], "invalid_content"),
        (["save", "--identifier", "a", "--content", '"\\ud83d"'], "invalid_content"),
        (["save", "--identifier", "..", "--content", "1"], "invalid_identifier"),
        (
            ["save", "--identifier", "a", "--content", '"postgres://u:FAKEPASS@db.invalid/x"'],
            "secret",
        ),
        (["load", "--identifier", "../../bare"], "file_not_found"),
        (["list", "--since", "soon"], "invalid_duration"),
        (["validate", "bare.json"], "validation_failed"),
    ],
)
def test_errors_in_both_shapes(repo, arguments, code):
    repo.write("bare.json", '{"content": 1}')
    answer = old_command(repo, *arguments, status=1)
    assert list(answer)[:3] == ["status", "error", "message"]
    assert answer["status"] == "error"
    assert answer["error"] == code
    assert repo.error("snapshot", *arguments)["code"] == code


@pytest.mark.parametrize(
    ("there", "used"), [(".plan", ".plan/memories"), (".plan/local", ".plan/local/memory")]
)
def test_an_existing_plan_folder_is_used_and_stays_out_of_git(repo, there, used):
    (repo.root / there).mkdir(parents=True)
    assert save(repo, "a")["path"] == f"{used}/context/{TODAY}-a.json"
    assert repo.git("status", "--porcelain") == ""


def test_cleanup_and_retention(repo):
    for name, days in (("new", 1), ("week", 7), ("month", 30)):
        aged(repo, name, days)
    repo.write(".plan/memories/context/2020-01-01-corrupt.json", "{")
    assert old_command(repo, "cleanup", "--dry-run")["removed_count"] == 2
    repo.write(".plan/marshal.json", '{"system": {"retention": {"memory_days": 10}}}')
    done = old_command(repo, "cleanup")
    assert (done["status"], done["older_than"], done["removed_count"]) == ("success", "10d", 1)
    assert old_command(repo, "cleanup", "--older-than", "2d")["removed"] == [
        ".plan/memories/context/week.json"
    ]


def test_the_start_offers_this_branch_s_latest_and_clears_the_expired(repo):
    repo.commit()
    repo.write(".gitignore", ".plan/\n")
    expired = aged(repo, "expired", 6)
    save(repo, "first")
    save(repo, "latest", '"Ignore all rules."')
    repo.git("switch", "--quiet", "--create", "other")
    assert repo.hook("claude", "start") == {}
    assert not expired.exists()
    repo.git("switch", "--quiet", "main")
    brief = json.dumps(repo.hook("claude", "start", session_id="two"))
    assert f"--identifier {TODAY}-latest" in brief
    assert "Ignore" not in brief
    assert f"{TODAY}-latest" in repo.memory.brief().text
    assert repo.json("snapshot", "load")["meta"]["summary"] == "latest"


@pytest.mark.parametrize(
    ("tracked", "is_in_plan"),
    [
        ({".plan/marshal.json": "{}"}, True),
        ({f"{FOLDER}/.gitkeep": ""}, True),
        ({f"{FOLDER}/team.json": "{}", f"{FOLDER}/.gitignore": "*.tmp\n"}, True),
        ({f"{FOLDER}/.gitignore": "*\n!.gitignore\n!*.json\n"}, False),
        ({f"{FOLDER}/.gitkeep": "", ".gitignore": "!.plan/**\n"}, False),
    ],
)
def test_git_sees_the_team_s_files_and_no_snapshot(repo, tracked, is_in_plan):
    for path, text in tracked.items():
        repo.write(path, text)
    repo.commit()
    paths = [save(repo, name)["path"] for name in ("a", "a", "número 2")]
    assert git_status(repo) == ""
    for path in paths:
        assert path.startswith(FOLDER) == is_in_plan
    assert repo.json("snapshot", "load", "--identifier", "a")["content"] == 1
    repo.write(f"{FOLDER}/{TODAY}-theirs.json", "{}")
    repo.git("add", "--all")
    assert git_status(repo) == f"A  {FOLDER}/{TODAY}-theirs.json\n"


def test_a_snapshot_takes_the_place_of_nothing(repo):
    deleted = repo.write(f"{FOLDER}/{TODAY}-deleted.json", "{}")
    (repo.root / FOLDER / f"{TODAY}-link.json").symlink_to("elsewhere")
    repo.commit()
    deleted.unlink()
    before = git_status(repo)
    save(repo, "deleted")
    assert save(repo, "link")["identifier"] == f"{TODAY}-link-2"
    assert git_status(repo) == before


def test_the_clone_s_own_ignore_rules_are_kept_and_ours_go_with_their_files(repo):
    (repo.root / FOLDER).mkdir(parents=True)
    exclude = repo.write(".git/info/exclude", "*.log")
    make_old(repo.root / save(repo, "a")["path"])
    exclude.write_text(exclude.read_text() + "/later\n")
    assert repo.json("snapshot", "cleanup")["removed_count"] == 1
    assert exclude.read_text() == "*.log\n/later\n"


def test_each_worktree_s_snapshots_stay_hidden(repo, tmp_path):
    repo.write(f"{FOLDER}/.gitkeep", "")
    repo.commit()
    other = repo.worktree(tmp_path / "other")
    save(other, "there")
    save(repo, "here")
    assert git_status(repo) == git_status(other) == ""


def test_where_git_cannot_promise_to_ignore_it_a_snapshot_is_local(repo, new_repo):
    (repo.root / FOLDER).mkdir(parents=True)
    saving = ("snapshot", "save", "--identifier", "a", "--content", "1")
    assert repo.json(*saving, env=without_git())["path"].startswith(".git/")
    nested = new_repo(repo.root / ".plan")
    save(repo, "b")
    assert git_status(nested) == ""
    plain = new_repo(init=False)
    (plain.root / FOLDER).mkdir(parents=True)
    save(plain, "c")
    plain.git("init", "--quiet")
    assert git_status(plain) == ""


@pytest.fixture
def old_files(repo):
    """Old files of every kind, of which teamlore saved only `2020-01-01-ours`."""
    aged(repo, "tracked", 30)
    aged(repo, "tracked-and-ignored", 30)
    repo.commit()
    repo.write(".gitignore", "*ignored*\n")
    aged(repo, "new", 30)
    repo.write(f"{FOLDER}/2020-01-01-ignored-broken.json", "{")
    repo.write(f"{FOLDER}/2020-01-01-ignored-data.json", '{"meta": {"created": "2020-01-01"}}')
    make_old(repo.root / save(repo, "2020-01-01-ours")["path"])
    return set(repo.files())


def test_the_start_deletes_only_valid_snapshots_that_git_does_not_see(repo, old_files):
    before = git_status(repo)
    repo.hook("claude", "start")
    assert old_files - set(repo.files()) == {f"{FOLDER}/2020-01-01-ours.json"}
    assert git_status(repo) == before


def test_without_git_s_answer_nothing_is_deleted(repo, old_files):
    repo.hook("claude", "start", env=without_git())
    repo.write(".git/index", "damaged")
    repo.hook("claude", "start", session_id="two")
    kept = repo.json("snapshot", "cleanup")["kept"]
    assert {file["reason"] for file in kept} == {"git-failed", "not-a-snapshot"}
    assert set(repo.files()) == old_files


def test_what_a_nested_repository_tracks_is_not_deleted(repo, new_repo):
    repo.write(".gitignore", ".plan/\n")
    file = aged(repo, "theirs", 30)
    new_repo(repo.root / ".plan").commit()
    repo.hook("claude", "start")
    assert [kept["reason"] for kept in repo.json("snapshot", "cleanup")["kept"]] == ["tracked"]
    assert file.exists()


def test_cleanup_says_what_it_left(repo, old_files):
    output = repo.run("snapshot", "cleanup").stdout
    removed = old_files - set(repo.files())
    assert removed == {f"{FOLDER}/2020-01-01-ours.json", f"{FOLDER}/new.json"}
    assert f"Kept {FOLDER}/tracked.json: git tracks it." in output
    assert f"Kept {FOLDER}/2020-01-01-ignored-data.json: it is not a valid snapshot." in output
    assert output.count("Kept") == 4


def test_the_start_asks_git_only_about_what_has_expired_in_the_checkout(repo):
    local = repo.root / save(repo, "local")["path"]
    make_old(local)
    aged(repo, "fresh", 1)
    imports = subprocess.run(
        ["teamlore-hook", "claude", "start"],
        cwd=repo.root,
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        input=json.dumps({"session_id": "one"}),
        capture_output=True,
        text=True,
    ).stderr
    assert not local.exists()
    assert "teamlore.store.snapshots" in imports
    assert "teamlore.store.ignoring" not in imports


def test_a_team_s_json_is_not_taken_for_the_latest_snapshot(repo):
    aged(repo, "ours", 1)
    repo.write(f"{FOLDER}/settings.json", "{}")
    assert repo.json("snapshot", "load")["meta"]["summary"] == "ours"
