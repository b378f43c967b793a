"""Doubt in records that cite nothing, on real repositories."""

import subprocess
import sys

import pytest

from teamlore.citations.verify import Verifier
from teamlore.doubt import uncited
from teamlore.doubt.evidence import Claim
from teamlore.doubt.uncited import database
from teamlore.model.messages import Message
from teamlore.system.project import Project

ROTATE = "def rotate_keys(vault):\n    vault.open()\n    vault.turn()\n    return vault\n"
ABOUT_THE_SCRIPT = "Rotating keys\nRun `bin/rotate.py` each month."
ABOUT_THE_FUNCTION = "Rotating keys\nCall `rotate_keys` each month."
FILLER = "Keys must be long, and nobody may write them down anywhere at all.\n\n" * 10


@pytest.fixture
def repo(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.write("bin/rotate.py", ROTATE)
    repo.write("src/vault.py", "import hvac\n\ndef open_vault():\n    return hvac.read_secret()\n")
    repo.commit()
    return repo


def doubts(repo, text, seconds=60):
    with Verifier(Project(str(repo.root)), seconds) as verifier:
        return uncited.doubts(verifier, Claim("lore/a.md", text, []))


def said(repo, text, **options):
    return [(doubt.level, doubt.reason) for doubt in doubts(repo, text, **options)]


def levels(repo, text):
    return [doubt.level for doubt in doubts(repo, text)]


def cached(repo, text):
    found = uncited.cached(Project(str(repo.root)), Claim("lore/a.md", text, []))
    return [doubt.level for doubt in found]


def commit(repo):
    repo.commit()
    return repo.git("rev-parse", "HEAD")[:7]


def remove(repo, *paths):
    repo.git("rm", "-r", "--quiet", *paths)
    return commit(repo)


@pytest.mark.parametrize("name", ["bin/rotate.py", "`rotate.py`", "./bin/rotate.py:12"])
def test_a_removed_file(repo, name):
    text = f"Rotating keys\nRun {name} each month."
    assert said(repo, text) == []
    removal = remove(repo, "bin")
    [doubt] = doubts(repo, text)
    assert (doubt.level, doubt.reason) == ("high", f"`bin/rotate.py` was removed in {removal}")
    assert (doubt.path, doubt.commit[:7]) == ("bin/rotate.py", removal)
    assert isinstance(doubt.reason, Message)


def test_a_removed_identifier(repo):
    repo.write("bin/rotate.py", "print('nothing')\n")
    repo.write("CHANGES.md", "Dropped rotate_keys.\n")
    reason = f"`rotate_keys` was removed from `bin/rotate.py` in {commit(repo)}"
    assert said(repo, ABOUT_THE_FUNCTION) == [("high", reason)]


@pytest.mark.parametrize(
    ("path", "code", "name"),
    [
        ("a.go", "func (s *Store) FlushAll() error {", "FlushAll"),
        ("a.ts", "export const retryLimit = 3", "retryLimit"),
        ("a.js", "export default async function loadUser(id) {", "loadUser"),
        ("a.rs", "pub(crate) fn parse_glob(x: &str) {", "parse_glob"),
        ("A.java", "    public List<User> findUsers(int n) {", "findUsers"),
        ("a.c", "static int *grow_table(int n) {", "grow_table"),
        ("a.rb", "  def self.purge_all", "purge_all"),
        ("a.py", "MAX_RETRIES = 3", "MAX_RETRIES"),
        ("a.ps1", "function Get-Vault {", "Get-Vault"),
    ],
)
def test_definitions_in_each_language(repo, path, code, name):
    repo.write(path, f"{code}\n")
    repo.commit()
    remove(repo, path)
    assert levels(repo, f"A lesson\nAlways use {name}() here.") == ["high"]


def test_an_identifier_that_went_to_another_file_is_not_lost(repo):
    remove(repo, "bin")
    assert levels(repo, ABOUT_THE_FUNCTION) == ["high"]
    repo.write("src/keys.py", ROTATE)
    repo.commit()
    assert levels(repo, ABOUT_THE_FUNCTION) == []


def test_a_lost_technology(repo):
    text = "Testing scripts\nLoad each PowerShell script once before you push."
    repo.write("a.ps1", "one\n")
    repo.write("b.ps1", "two\n")
    repo.commit()
    remove(repo, "a.ps1")
    assert said(repo, text) == []
    reason = (
        f"no PowerShell file is left: the last, `b.ps1`, was removed in {remove(repo, 'b.ps1')}"
    )
    assert said(repo, text) == [("high", reason)]
    assert levels(repo, "Vaults\nsrc/vault.py also runs under PowerShell.") == ["low"]


def test_a_lost_dependency(repo):
    repo.write("requirements.txt", "redis==5.0\nmoment>=1\nhvac\n")
    repo.commit()
    repo.write("requirements.txt", "flask\n")
    reason = f"`redis` was removed from `requirements.txt` in {commit(repo)}"
    assert said(repo, "Sessions live in Redis\nThey expire hourly.") == [("high", reason)]
    assert said(repo, "Deploys\nWait a moment after each.") == []
    assert said(repo, "Secrets\nWe use `hvac` for them.") == []


@pytest.mark.parametrize(
    "text",
    [
        "Keys\n`bin/rotate.py` was deleted, so use the console.",
        "Keys\nWe no longer\nhave `bin/rotate.py`. Its `rotate_keys` was slow.",
        "Keys\nName a script by its job, e.g. rotate.py.",
        "Keys\nThe upstream project has a `bin/rotate.py`.",
        "Keys\nSee https://example.org/bin/rotate.py or /usr/bin/rotate.py.",
        "Keys\nCall `boto.rotate_keys` and `read_secret`, or `never_there`.",
        "Keys\nPut tests in `foo.py` and settings in `config.json`, as in `bin/<name>.py`.",
        "Keys\nRotate them.\n\n**Evidence**: `bin/rotate.py` failed once.",
        "Keys\nRotate them.\n\n## History\n\n### May\n\n`bin/rotate.py` failed.",
        "Keys\n`bin/rotate.py` turned them. It was deleted in May.",
        "Keys\nUse the console instead of `bin/rotate.py`.",
        "Keys\n> **Superseded** by the console.\n\nRun `bin/rotate.py`.",
        "Session 12\nRan `bin/rotate.py`.",
        "Keys\nThe build writes `out/keys.json`.",
    ],
)
def test_what_gives_no_doubt(repo, text):
    for path in ("foo.py", "tools/config.json", "out/keys.json"):
        repo.write(path, f"{path}\n")
    repo.commit()
    repo.write(".gitignore", "out/\n")
    remove(repo, "bin", "src", "foo.py", "tools", "out")
    assert said(repo, text) == []


@pytest.mark.parametrize(
    "line",
    [
        "`bin/rotate.py` is used to turn them.",
        "Old keys are removed by the nightly `bin/rotate.py`.",
        "Run `bin/rotate.py` and read `removed.txt`.",
        "The cron job was replaced by `bin/rotate.py`.",
        "Run **bin/rotate.py** instead of the console, e.g. each month.",
    ],
)
def test_words_of_removal_that_are_about_something_else(repo, line):
    remove(repo, "bin")
    assert levels(repo, f"Keys\n{line}") == ["high"]


def test_a_passing_mention_is_low_unless_little_else_is_left(repo):
    remove(repo, "bin")
    assert levels(repo, f"Keys\n{FILLER}src/vault.py and bin/rotate.py read them.") == ["low"]
    assert levels(repo, f"Keys\n{FILLER}`rotate_keys` in bin/rotate.py does it.") == ["high"] * 2


def test_a_rename_says_where_it_went(repo):
    repo.git("mv", "bin", "tools")
    first = commit(repo)
    repo.git("mv", "tools/rotate.py", "tools/turn.py")
    repo.commit()
    reason = f"`bin/rotate.py` was renamed in {first}, and is now `tools/turn.py`"
    assert said(repo, ABOUT_THE_SCRIPT) == [("low", reason)]

    repo.write("tools/turn.py", ROTATE.replace("rotate_keys", "turn_keys"))
    reason = f"`rotate_keys` was renamed in {commit(repo)}, and is now `turn_keys`"
    assert said(repo, ABOUT_THE_FUNCTION) == [("low", reason)]

    remove(repo, "tools")
    assert levels(repo, ABOUT_THE_SCRIPT) == levels(repo, ABOUT_THE_FUNCTION) == ["high"]


def test_uncommitted_changes(repo):
    assert levels(repo, ABOUT_THE_SCRIPT) == levels(repo, ABOUT_THE_FUNCTION) == []
    repo.write("bin/rotate.py", "pass\n")
    assert [doubt.commit for doubt in doubts(repo, ABOUT_THE_FUNCTION)] == [None]
    repo.write("bin/rotate.py", ROTATE)
    assert levels(repo, ABOUT_THE_FUNCTION) == []

    (repo.root / "bin/rotate.py").unlink()
    reason = "`bin/rotate.py` was removed in the working tree"
    assert said(repo, ABOUT_THE_SCRIPT) == [("high", reason)]
    repo.write("bin/rotate.py", ROTATE)
    assert levels(repo, ABOUT_THE_SCRIPT) == []


def test_a_move_that_git_was_not_told_of(repo):
    (repo.root / "bin/rotate.py").rename(repo.root / "src/turn.py")
    assert levels(repo, ABOUT_THE_SCRIPT) == ["low"]
    assert levels(repo, ABOUT_THE_FUNCTION) == []


def test_another_branch_has_its_own_losses(repo):
    text = "Keys\nRun `bin/extra.py`."
    repo.git("checkout", "--quiet", "-b", "side")
    repo.write("bin/extra.py", "pass\n")
    repo.commit()
    remove(repo, "bin/extra.py")
    assert levels(repo, text) == ["high"]
    repo.git("checkout", "--quiet", "-")
    assert levels(repo, text) == []


def test_it_goes_on_after_running_out_of_time(repo):
    remove(repo, "bin")
    assert said(repo, ABOUT_THE_SCRIPT, seconds=0) == []
    assert not uncited.is_current(Project(str(repo.root)))
    assert levels(repo, ABOUT_THE_SCRIPT) == ["high"]
    assert uncited.is_current(Project(str(repo.root)))


def test_a_warm_cache_needs_no_git(repo, monkeypatch):
    remove(repo, "bin")
    text = "Keys\n`rotate_keys` in bin/rotate.py calls `open_vault` in src/vault.py."
    first = said(repo, text)
    assert len(first) == 2
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("git was started"))
    assert said(repo, text) == first


def test_the_hook_judges_an_unseen_text(repo):
    remove(repo, "bin")
    assert cached(repo, ABOUT_THE_SCRIPT) == []
    doubts(repo, ABOUT_THE_FUNCTION)
    assert cached(repo, ABOUT_THE_SCRIPT) == cached(repo, ABOUT_THE_FUNCTION) == ["high"]
    repo.write("bin/rotate.py", ROTATE)
    assert cached(repo, ABOUT_THE_SCRIPT) == cached(repo, ABOUT_THE_FUNCTION) == []


def test_the_hook_imports_nothing_heavy():
    code = (
        "import sys; before = set(sys.modules); import teamlore.doubt.uncited.weigh;"
        "print(*set(sys.modules) - before)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = {"typing", "dataclasses", "pathlib", "subprocess", "teamlore.citations"}
    assert "teamlore.doubt.uncited.weigh" in modules
    assert not heavy.intersection(modules)


def test_a_damaged_cache(repo):
    remove(repo, "bin")
    doubts(repo, ABOUT_THE_SCRIPT)
    with open(database.location(Project(str(repo.root))), "wb") as file:
        file.write(b"not a database" * 100)
    assert cached(repo, ABOUT_THE_SCRIPT) == []
    assert levels(repo, ABOUT_THE_SCRIPT) == ["high"]


@pytest.mark.parametrize(
    ("flag", "expected"),
    [("--depth=1", []), ("--filter=tree:0", []), ("--filter=blob:none", ["high"])],
)
def test_clones_that_lack_history(repo, tmp_path_factory, flag, expected):
    remove(repo, "bin")
    clone = repo.clone(tmp_path_factory.mktemp("clone"), flag)
    objects = clone.git("count-objects", "-v")
    assert levels(clone, ABOUT_THE_SCRIPT) == expected
    assert levels(clone, ABOUT_THE_FUNCTION) == []
    assert clone.git("count-objects", "-v") == objects


def test_a_partial_clone_takes_no_edited_rename_for_a_loss(repo, tmp_path_factory):
    repo.write("bin/turn.py", f"{ROTATE}x = 1\n")
    remove(repo, "bin/rotate.py")
    clone = repo.clone(tmp_path_factory.mktemp("clone"), "--filter=blob:none")
    assert levels(clone, ABOUT_THE_SCRIPT) == []


def test_a_clone_that_gets_its_history_later(repo, tmp_path_factory):
    remove(repo, "bin")
    clone = repo.clone(tmp_path_factory.mktemp("clone"), "--depth=1")
    assert levels(clone, ABOUT_THE_SCRIPT) == []
    clone.git("fetch", "--quiet", "--unshallow")
    assert levels(clone, ABOUT_THE_SCRIPT) == ["high"]


def test_a_sparse_checkout_has_lost_nothing(repo):
    repo.git("sparse-checkout", "set", "src")
    assert levels(repo, ABOUT_THE_SCRIPT) == levels(repo, ABOUT_THE_FUNCTION) == []


def test_without_git_or_commits(new_repo):
    assert said(new_repo(init=False), ABOUT_THE_SCRIPT) == []
    assert said(new_repo(), ABOUT_THE_SCRIPT) == []


@pytest.mark.parametrize(
    ("path", "declaration"),
    [("types/editor.d.ts", "export class EditorPane {\n"), ("editor.pyi", "class EditorPane:\n")],
)
def test_a_name_outlives_the_file_that_only_declared_it(repo, path, declaration):
    repo.write(path, declaration)
    repo.commit()
    remove(repo, path)
    assert said(repo, "Panes\nExtend `EditorPane` for each view.") == []


def test_the_finding(repo):
    repo.record("bare", "Rotating keys", "Run `rotate.py` each month.")
    repo.record("full", "Monthly chores", "Start with `bin/rotate.py`.")
    repo.commit()
    removal = remove(repo, "bin")
    bare, full = repo.json("check", "--code", "outdated")["findings"]
    assert (bare["record"], full["record"]) == ("bare", "full")
    assert bare["message"] == f"It may be outdated: `bin/rotate.py` was removed in {removal}."

    repo.run("check", "--code", "outdated", "--strict")
    repo.run("check", "--fail-on", "outdated", status=1)
    assert len(repo.json("check", "--code", "outdated", "--since", "HEAD~1")["findings"]) == 2
    assert repo.json("check", "--code", "outdated", "--since", "HEAD")["findings"] == []
    repo.run("mute", bare["key"])
    repo.run("mute", full["key"])
    repo.run("check", "--fail-on", "outdated")


def test_confirming_ends_the_finding_and_starts_no_other(repo):
    repo.record("bare", "Rotating keys", "Run `rotate.py` each month.")
    repo.commit()
    remove(repo, "bin")
    codes = ("--code", "outdated", "--code", "dead-path")
    assert len(repo.json("check", *codes)["findings"]) == 1
    repo.apply("confirm", "--doubtful")
    assert repo.json("check", *codes)["findings"] == []
