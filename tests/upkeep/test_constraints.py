"""`check` holds a change to the constraints, and says when one does not apply."""

import json

import pytest

from teamlore.constraints import today
from teamlore.model import limits
from teamlore.system.project import Project
from teamlore.upkeep.check import check
from teamlore.upkeep.tidy import tidy

OLD = "def run(job):\n    print('starting')\n    return job.start()\n"
NEW_PRINT = OLD + "\n\ndef stop(job):\n    print(job.name)\n"
POST = "def post(entry):\n    with lock(entry):\n        store(entry, retries=3)\n"
UNLOCKED = "def post(entry):\n    store(entry, retries=3)\n"
WHY = "Prints are lost in production."


def branch(repo):
    repo.commit()
    repo.git("checkout", "--quiet", "-b", "feature")


def found(repo, *flags, code="constraint-broken", **options):
    report = repo.json("check", *flags, status=None, **options)
    chosen = [finding for finding in report["findings"] if finding["code"] == code]
    return [(finding["level"], finding["path"], finding["line"]) for finding in chosen]


def broken(repo, **options):
    return found(repo, "--since", "main", **options)


def weakened(repo, *fields):
    listed = repo.json("check", "--since", "main", status=None)["weakened"]
    return [tuple(one[field] for field in fields) for one in listed]


def hand_edit(repo, path, old, new):
    assert old in repo.read(path)
    repo.write(path, repo.read(path).replace(old, new))


@pytest.fixture
def rule(repo):
    """An approved `forbid` with one old match, on main. The checkout is on a branch."""
    repo.write("src/jobs.py", OLD)
    record = repo.add("Use the logger", "--body", WHY, "--forbid", "print(...)", "--path", "src/**")
    branch(repo)
    return record


@pytest.fixture
def lock(repo):
    repo.write("src/ledger.py", POST)
    record = repo.add("Lock first", "--cite", "src/ledger.py#post", "--require", "lock(entry)")
    branch(repo)
    return record


def test_new_forbidden_code_fails_on_its_line_in_every_format(repo, rule):
    repo.write("src/jobs.py", NEW_PRINT)
    assert broken(repo) == [("error", "src/jobs.py", 7)]

    def shown(*flags, **options):
        return repo.run("check", "--since", "main", *flags, status=1, **options).stdout

    assert "src/jobs.py:7: error: This adds `print(job.name)`, but “Use the logger”" in shown()
    markdown = shown("--format", "markdown")
    assert "**error** `src/jobs.py:7` Use the logger" in markdown
    assert markdown.count(WHY) == 1
    annotation = shown(env={"GITHUB_ACTIONS": "true"}).splitlines()[0]
    assert annotation.startswith("::error file=src/jobs.py,line=7,title=Use the logger")
    assert WHY in annotation
    result = json.loads(shown("--format", "sarif"))["runs"][0]["results"][0]
    assert (result["ruleId"], result["level"]) == ("constraint-broken", "error")
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 7}
    repo.run("check", "--since", "main", "--code", "orphan")


def test_a_plain_check_counts_old_matches_and_never_fails(repo, rule):
    repo.write("src/jobs.py", NEW_PRINT)
    assert found(repo) == [("info", "src/jobs.py", 2)]
    assert "have it already: 2" in repo.run("check", "--strict").stdout


def test_no_mute_silences_the_error(repo, rule):
    repo.write("src/jobs.py", NEW_PRINT)
    assert "still fails" in repo.run("mute", "constraint-broken", "--shared").stderr
    assert found(repo) == []
    assert broken(repo) == [("error", "src/jobs.py", 7)]
    assert repo.error("mute", "constraint-weakened")["code"] == "not-mutable"


def test_moved_files_pass_also_when_the_paths_follow_them(repo, rule):
    repo.git("mv", "src/jobs.py", "src/work.py")
    assert broken(repo) == []
    repo.git("mv", "src", "lib")
    assert found(repo, "--since", "main", code="constraint-inactive") == [
        ("warning", rule["path"], None)
    ]
    repo.apply("edit", rule["id"], "--clear", "paths", "--path", "lib/**")
    assert broken(repo) == []
    repo.write("lib/work.py", NEW_PRINT)
    assert broken(repo) == [("error", "lib/work.py", 7)]


def test_a_constraint_that_the_change_adds_is_broken_only_by_new_code(repo):
    repo.write("src/jobs.py", OLD)
    branch(repo)
    repo.add("Use the logger", "--forbid", "print(...)")
    repo.write("src/jobs.py", NEW_PRINT)
    assert broken(repo) == [("error", "src/jobs.py", 7)]
    assert weakened(repo, "how") == []


def test_a_file_that_is_no_part_of_a_commit_does_not_stop_it(repo, rule):
    repo.write("src/scratch.py", "print(1)\n")
    assert broken(repo, env={"PRE_COMMIT": "1"}) == []
    repo.git("add", "src/scratch.py")
    assert broken(repo, env={"PRE_COMMIT": "1"}) == [("error", "src/scratch.py", 1)]


def test_required_code_may_move_but_not_go(repo, lock):
    repo.git("mv", "src/ledger.py", "src/books.py")
    assert (broken(repo), found(repo)) == ([], [])
    repo.git("mv", "src/books.py", "src/ledger.py")
    repo.write("src/ledger.py", UNLOCKED)
    assert broken(repo) == [("error", "src/ledger.py", 2)]
    assert found(repo) == [("warning", lock["path"], None)]
    assert found(repo, code="constraint-inactive") == []


def test_a_companion_is_asked_of_a_change_and_not_of_a_rename(repo):
    repo.write("src/jobs.py", OLD)
    repo.add("Note each change", "--path", "src/**", "--changes-with", "CHANGES.md")
    branch(repo)
    repo.git("mv", "src/jobs.py", "src/work.py")
    assert broken(repo) == []
    repo.git("mv", "src/work.py", "src/jobs.py")
    repo.write("src/jobs.py", OLD.replace("start()", "begin()"))
    assert broken(repo) == [("error", "src/jobs.py", 3)]
    repo.write("CHANGES.md", "Jobs begin.\n")
    assert broken(repo) == []


def test_a_partial_clone_lists_what_it_cannot_compare(repo, rule, tmp_path):
    repo.write("src/jobs.py", OLD + "x = 1\n")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "partial", "--filter=blob:none")
    report = clone.json("check", "--since", "origin/main")
    assert [(one["kind"], one["path"], one["cause"]) for one in report["unchecked"]] == [
        ("constraint", "src/jobs.py", "partial-clone")
    ]


def test_a_mounted_constraint_applies_and_its_loss_is_named(repo, new_repo, tmp_path):
    company = new_repo(tmp_path / "company")
    company.add("Use the logger", "--forbid", "print(...)")
    company.record("wish", "Never exit", forbid="[exit(...)]")
    company.commit()
    repo.run("shelf", "add", company.root.as_uri(), "--name", "company", "--shared")
    assert found(repo, code="constraint-inactive") == [("info", ".teamlore.toml", None)]
    branch(repo)
    repo.write("jobs.py", OLD + "exit(1)\n")
    assert broken(repo) == [("error", "jobs.py", 2)]

    repo.commit()
    unsynced = repo.clone(tmp_path / "ci").run("check", "--since", "origin/main").stdout
    assert "Could not check the constraints of `company`" in unsynced
    repo.write(".teamlore.toml", "")
    assert weakened(repo, "kind", "title", "now") == [("shelf", "mounts.company", None)]


def test_in_pull_request_mode_touching_the_record_does_not_switch_it_off(repo):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.record("logger", "Use the logger", WHY, forbid="[print(...)]")
    branch(repo)
    repo.write("jobs.py", OLD)
    hand_edit(repo, "lore/logger.md", "production", "a deployment")
    assert (broken(repo), weakened(repo, "how")) == ([("error", "jobs.py", 2)], [])

    repo.git("checkout", "lore/logger.md")
    repo.record("new", "Print freely", supersedes="[logger]")
    assert (broken(repo), weakened(repo, "how")) == ([], [("superseded",)])
    (repo.root / "lore/new.md").unlink()
    repo.write(".teamlore.toml", "")
    assert weakened(repo, "how") == [("unapproved",)]


def test_a_weakened_constraint_comes_first_with_the_code_that_it_lets_through(repo, rule):
    repo.apply("edit", rule["id"], "--path", "!src/jobs.py")
    repo.write("src/jobs.py", NEW_PRINT)
    repo.write("src/other.py", "print(2)\n")
    stopped = [{"path": "src/jobs.py", "line": 7, "code": "print(job.name)"}]
    was = "forbid `print(...)`, paths `src/**`"
    assert weakened(repo, "was", "now", "would_have_stopped") == [
        (was, f"{was} `!src/jobs.py`", stopped)
    ]

    def shown(*flags, **options):
        return repo.run("check", "--since", "main", *flags, status=1, **options).stdout

    assert shown().startswith("Constraints that this change weakens\n  Use the logger")
    assert "stopped this change, at src/jobs.py:7." in shown()
    assert shown("--format", "markdown").startswith("## teamlore\n\n### Constraints that")
    assert shown(env={"GITHUB_ACTIONS": "true"}).startswith("::warning file=src/jobs.py,line=7")
    results = json.loads(shown("--format", "sarif"))["runs"][0]["results"]
    assert results[0]["ruleId"] == "constraint-weakened"

    repo.write("src/other.py", "x = 2\n")
    assert repo.json("check", "--since", "main", "--strict")["changes"][0]["action"] == "edited"
    shown("--fail-on", "constraint-weakened")


@pytest.mark.parametrize(
    ("keys", "how"),
    [
        ({"forbid": "[]"}, "removed"),
        ({"forbid": "['os.system(x)']"}, "changed"),
        ({"paths": "['src/**/*.py']"}, "narrowed"),
        ({"paths": "['src/**', '!*.{gen,pb}.go']"}, "narrowed"),
        ({"status": "deprecated"}, "retired"),
        ({"status": "draft"}, "draft"),
        ({"stale_after": "2020-01-01"}, "expired"),
        ({"stale_after": "2999-01-01"}, "expired"),
        ({"forbid": "[os.system]"}, None),
        ({"forbid": "['os . system( ... )', exit]"}, None),
        ({"paths": "[]"}, None),
        ({"paths": "['src/**', 'lib/**', '!lib/gen/**']"}, None),
    ],
)
def test_what_counts_as_weakening(repo, keys, how):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.write("src/jobs.py", OLD)
    stated = {"forbid": "['os.system(...)']", "paths": "['src/**']"}
    repo.record("shell", "No shell", **stated)
    branch(repo)
    repo.record("shell", "No shell", **(stated | keys))
    assert weakened(repo, "how") == ([(how,)] if how else [])


def test_a_record_that_is_edited_by_hand_or_deleted_is_named(repo, rule):
    hand_edit(repo, rule["path"], "production", "a deployment")
    assert weakened(repo, "how") == [("unapproved",)]
    (repo.root / rule["path"]).unlink()
    assert weakened(repo, "how", "record") == [("deleted", rule["id"])]


def test_a_new_name_or_a_successor_weakens_nothing(repo, rule):
    renamed = repo.apply("edit", rule["id"], "--rename", "logging")["record"]
    assert weakened(repo, "how") == []
    repo.add("Log with structlog", "--supersedes", renamed, "--forbid", "print(...)")
    assert weakened(repo, "how") == []


def test_deleting_a_record_that_was_superseded_before_weakens_nothing(repo):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    old = repo.record("logger", "Use the logger", forbid="[print(...)]")
    repo.record("new", "Print freely", supersedes="[logger]")
    branch(repo)
    old.unlink()
    assert weakened(repo, "how") == []


def test_dropping_a_citation_weakens_a_require_and_following_the_code_does_not(repo):
    repo.write("ledger.py", POST + "\n\ndef void(entry):\n    lock(entry).cancel()\n")
    cites = ("--cite", "ledger.py#post", "--cite", "ledger.py#void")
    record = repo.add("Lock first", *cites, "--require", "lock(entry)")
    branch(repo)
    repo.git("mv", "ledger.py", "books.py")
    repo.apply("confirm", record["id"])
    assert (weakened(repo, "how"), broken(repo)) == ([], [])
    repo.apply("edit", record["id"], "--uncite", "books.py#void")
    assert weakened(repo, "how") == [("uncited",)]


def test_removing_a_shelf_is_named_only_if_it_has_constraints(repo):
    shelf = 'shelves.{0} = {{ layout = "lore", path = "{0}" }}\n'
    repo.write(".teamlore.toml", shelf.format("rules") + shelf.format("notes"))
    repo.write("rules/logger.md", "---\ntitle: Use the logger\nforbid: [print]\n---\n")
    repo.write("notes/tea.md", "---\ntitle: Tea is at four\n---\n")
    branch(repo)
    repo.write(".teamlore.toml", "")
    assert weakened(repo, "title") == [("shelves.rules",)]


def test_each_record_whose_constraint_does_not_apply_gets_one_next_step(repo, rule):
    two = "[print, exit]"
    hand_edit(repo, rule["path"], "production", "a deployment")
    repo.record("hand", "By hand", forbid=two)
    repo.record("draft", "A draft", forbid=two, status="draft")
    repo.record("past", "Expired", forbid=two, stale_after="2020-01-01")
    repo.record("alone", "No paths", changes_with="[CHANGES.md]")
    repo.record("retired", "Retired", forbid=two, status="deprecated")
    repo.write("src/new.py", "print(1)\n")
    findings = repo.json("check", "--since", "main", "--code", "constraint-inactive")["findings"]
    expected = {
        rule["id"]: "changed since it was approved",
        "hand": "teamlore confirm hand",
        "draft": "--clear status",
        "past": "--clear stale_after",
        "alone": "can never apply",
    }
    assert sorted(finding["record"] for finding in findings) == sorted(expected)
    assert all(expected[finding["record"]] in finding["message"] for finding in findings)
    assert broken(repo) == []


def test_a_merge_is_not_blamed_for_what_the_other_branch_had(repo):
    branch(repo)
    repo.commit("Other work")
    repo.git("checkout", "--quiet", "main")
    repo.write("jobs.py", OLD)
    repo.add("Use the logger", "--forbid", "print(...)")
    repo.commit()
    repo.git("checkout", "--quiet", "feature")
    repo.git("merge", "--quiet", "--no-commit", "main")
    assert found(repo, "--since", "HEAD") == []
    repo.write("jobs.py", NEW_PRINT)
    assert found(repo, "--since", "HEAD") == [("error", "jobs.py", 7)]


def test_renewing_a_citation_of_lines_does_not_hide_that_required_code_went(repo):
    repo.write("ledger.py", POST + "    audit(entry)\n    return entry\n")
    record = repo.add("Audit", "--cite", "ledger.py:1-5", "--require", "audit(entry)")
    branch(repo)
    repo.write("ledger.py", "import os\n\n\n" + POST + "    return entry\n")
    repo.apply("confirm", record["id"])
    assert [level for level, _, _ in broken(repo)] == ["error"]


def test_clones_that_lack_a_part_give_no_false_error(repo, rule, tmp_path):
    repo.write("src/old/work.py", "def work():\n    print('working')\n")
    repo.write("src/old/ledger.py", "x = 1\n")
    repo.write("src/new/ledger.py", POST)
    repo.add("Lock first", "--cite", "src/new/ledger.py#post", "--require", "lock(entry)")
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.write("src/new/work.py", repo.read("src/old/work.py"))
    repo.write("src/old/work.py", "x = 1\n")
    repo.write("src/old/ledger.py", POST)
    repo.write("src/new/ledger.py", "x = 1\n")
    repo.commit()
    repo.commit("More work")
    shallow = repo.clone(tmp_path / "shallow", "--depth=1", "--no-single-branch")
    assert found(shallow, "--since", "origin/main") == []
    repo.git("sparse-checkout", "set", "lore", "src/new")
    assert broken(repo) == []
    assert "constraints in 2 files" in repo.run("check", "--since", "main", status=None).stdout


def test_a_forbidden_command_is_weakened_by_paths_and_not_by_fewer_words(repo):
    record = repo.add("Use pnpm", "--forbid-command", "npm install")
    branch(repo)
    repo.apply("edit", record["id"], "--clear", "forbid_command", "--forbid-command", "npm")
    assert weakened(repo, "how") == []
    repo.apply("edit", record["id"], "--path", "web/**")
    assert weakened(repo, "how", "now") == [("narrowed", "forbid_command `npm`, paths `web/**`")]


def test_the_error_offers_an_exception_for_that_very_file(repo):
    record = repo.add("Use the logger", "--forbid", "print(...)")
    branch(repo)
    repo.write("cli.py", OLD)
    report = repo.run("check", "--since", "main", status=1).stdout
    assert f"teamlore edit {record['id']} --path '!/cli.py' --reason WHY" in report


def test_the_count_of_old_matches_stops_in_time_and_says_so(repo, rule, monkeypatch):
    monkeypatch.setattr(limits, "OLD_MATCHES_SECONDS", -1)
    unchecked = check(Project(str(repo.root))).unchecked
    assert [(one.path, one.cause) for one in unchecked] == [("src/jobs.py", "out-of-time")]


def test_tidy_does_not_search_the_code(repo, rule, monkeypatch):
    monkeypatch.setattr(today, "matches", lambda *_: pytest.fail("It searched."))
    assert tidy(Project(str(repo.root))).proposals == []
