"""A shallow or partial clone gives the full clone's verdict, or `unknown`."""

import random

import pytest

from teamlore.system.project import Project
from teamlore.upkeep.check import check

POST = """\
def post(entry, database):
    database.begin("IMMEDIATE")
    database.insert(entry, retries=3)
    return database.commit()
"""
CLOSE = "def close():\n    return 1\n"
LEDGER = f"{POST}\n\n{CLOSE}"
HOME = "src/ledger.py"
TARGETS = [f"{HOME}#post", f"{HOME}:1-4", HOME]
SHALLOW, BLOBLESS, TREELESS = "--depth=1", "--filter=blob:none", "--filter=tree:0"
every_clone = pytest.mark.parametrize("kind", [SHALLOW, BLOBLESS, TREELESS])


@pytest.fixture
def origin(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.write("README.md", "Read me.\n")
    repo.commit()
    return repo


@pytest.fixture
def clone(origin, tmp_path_factory):
    return lambda *flags: origin.clone(tmp_path_factory.mktemp("clone"), *flags)


@pytest.fixture(autouse=True)
def records_are_written_at_once(scratch_home, monkeypatch):
    monkeypatch.setenv("TEAMLORE_REVIEW", "pull-request")


def cite(repo, targets=TARGETS):
    repo.memory.propose("Lock first", cites=targets)


def commit(repo, files):
    for path, text in files.items():
        if text is None:
            (repo.root / path).unlink()
        else:
            repo.write(path, text)
    repo.commit()


def states(repo):
    return [cited.state for record in repo.memory.records() for cited in record.citations]


def checked(repo, since=None):
    """Return the codes of the errors and warnings, and what was not checked."""
    report = check(Project(str(repo.root)), since)
    codes = [finding.code for finding in report.findings if finding.level != "info"]
    return codes, [(entry.kind, entry.cause) for entry in report.unchecked]


def fetch_all(repo, kind):
    """Do what the hint says."""
    (hint,) = {entry.hint for entry in check(Project(str(repo.root))).unchecked}
    assert ("--unshallow" in hint) == kind.startswith("--depth")
    repo.git(*hint.partition(": git ")[2].split())


@every_clone
def test_an_old_copy_is_unknown_until_the_history_is_fetched(origin, clone, kind):
    commit(origin, {HOME: LEDGER, "legacy/ledger.py": f"# Old.\n{LEDGER}"})
    cite(origin)
    origin.commit()
    commit(origin, {HOME: None})
    assert states(origin) == ["missing"] * 3
    partial = clone(kind)
    objects = partial.git("count-objects", "-v")
    assert states(partial) == states(partial) == ["unknown"] * 3
    assert partial.memory.records()[0].freshness == "unknown"
    assert partial.git("count-objects", "-v") == objects
    fetch_all(partial, kind)
    assert states(partial) == ["missing"] * 3


def test_a_copy_is_old_if_it_came_before_the_citation(origin):
    commit(origin, {HOME: LEDGER})
    commit(origin, {"legacy/ledger.py": LEDGER})
    cite(origin)
    origin.commit()
    commit(origin, {HOME: None})
    assert states(origin) == ["missing"] * 3


def test_a_move_in_two_steps_is_never_missing(origin, clone):
    origin.write(HOME, LEDGER)
    cite(origin)
    origin.commit()
    commit(origin, {"books/ledger.py": LEDGER})
    commit(origin, {HOME: None})
    assert states(origin) == states(clone("--depth=3")) == ["moved"] * 3
    assert states(clone("--depth=2")) == ["unknown"] * 3


def test_a_move_that_was_committed_before_its_record_is_a_move(origin):
    commit(origin, {HOME: LEDGER})
    cite(origin)
    origin.git("mv", HOME, "src/books.py")
    origin.git("commit", "--message", "Move")
    origin.commit()
    assert states(origin) == ["moved"] * 3


@every_clone
def test_every_clone_knows_a_move_in_its_own_work(origin, clone, kind):
    origin.write("legacy/ledger.py", LEDGER)
    origin.write(HOME, LEDGER)
    cite(origin)
    origin.commit()
    partial = clone(kind)
    partial.git("mv", HOME, "src/books.py")
    now = {cited.now.partition(".")[0] for cited in partial.memory.records()[0].citations}
    assert now == {"src/books"}
    partial.commit()
    assert states(partial) == ["moved"] * 3


def test_a_blobless_clone_follows_a_file_that_moved_and_was_edited_later(origin, clone):
    origin.write(HOME, LEDGER)
    cite(origin, TARGETS[:2])
    origin.commit()
    commit(origin, {HOME: None, "src/books.py": LEDGER})
    commit(origin, {"src/books.py": f"{LEDGER}LIMIT = 1\n"})
    assert states(clone(BLOBLESS)) == ["moved"] * 2


def test_a_shallow_clone_that_saw_the_citation_made_knows_an_old_copy(origin, clone):
    commit(origin, {HOME: LEDGER, "legacy/ledger.py": LEDGER})
    shallow = clone(SHALLOW)
    cite(shallow)
    commit(shallow, {HOME: None})
    assert states(shallow) == ["missing"] * 3


def test_a_first_commit_is_no_cut(repo, tmp_path):
    repo.write("legacy/ledger.py", LEDGER)
    repo.write(HOME, LEDGER)
    cite(repo)
    repo.record("a", "A", "See never/tracked.py.")
    repo.commit()
    shallow = repo.clone(tmp_path / "clone", SHALLOW)
    (shallow.root / HOME).unlink()
    assert checked(shallow) == (["citation-missing"] * 3, [])


@every_clone
def test_without_a_fingerprint_lost_history_is_neither_current_nor_missing(origin, clone, kind):
    origin.write("src/old.py", "def settle(account):\n    return account.total()\n")
    origin.write(HOME, LEDGER)
    origin.record("a", "A", cites=f'["{HOME}#post", "src/old.py#settle", "{HOME}#close"]')
    origin.commit()
    origin.git("mv", "src/old.py", "src/new.py")
    origin.write("lore/a.md", origin.read("lore/a.md") + "More words.\n")
    commit(origin, {HOME: POST.replace("3", "4")})
    assert states(origin) == ["changed", "moved", "missing"]
    partial = clone(kind)
    assert states(partial) == ["unknown", "unknown", "missing"]
    fetch_all(partial, kind)
    assert states(partial) == ["changed", "moved", "missing"]


def random_history(origin, chance):
    """Copy, move, edit and delete the code, with the citations made somewhere on the way."""
    origin.write(HOME, LEDGER)
    others = ["legacy/ledger.py", "src/books.py", "src/other.py"]
    cited_at = chance.randrange(3)
    for step in range(6):
        if step == cited_at:
            origin.write(HOME, LEDGER)
            cite(origin)
            origin.record("plain", "Plain", cites=f'["{HOME}#post", "{HOME}:2-3"]')
        other = chance.choice(others)
        action = chance.choice(["copy", "copy", "move", "cut", "delete", "edit", "drop", "rest"])
        if action in ("copy", "move"):
            origin.write(other, chance.choice([LEDGER, POST]))
        if action == "cut":
            origin.write(HOME, CLOSE)
        if action in ("move", "delete"):
            (origin.root / HOME).unlink(missing_ok=True)
        if action == "edit":
            origin.write(chance.choice([HOME, other]), LEDGER.replace("3", str(step + 4)))
        if action == "drop":
            (origin.root / other).unlink(missing_ok=True)
        if step == 0 or chance.random() < 0.8:
            origin.commit()
    origin.commit()


@pytest.mark.parametrize("seed", range(4))
def test_any_clone_agrees_with_the_full_one_or_does_not_know(origin, clone, seed):
    chance = random.Random(seed)
    random_history(origin, chance)
    truth = states(origin)
    blamed, _ = checked(origin, "HEAD~1")
    for kind in (SHALLOW, f"--depth={chance.randint(2, 4)}", BLOBLESS, TREELESS):
        partial = clone(kind)
        for state, true_state in zip(states(partial), truth, strict=True):
            assert state in (true_state, "unknown"), kind
        if kind != SHALLOW:
            found, unchecked = checked(partial, "HEAD~1")
            assert all(found.count(code) <= blamed.count(code) for code in found), kind
            assert unchecked or found == blamed, kind


@pytest.fixture
def branched(origin):
    origin.write(HOME, LEDGER)
    origin.write("src/limits.py", "LIMIT = 1\n")
    cite(origin, [f"{HOME}#post"])
    origin.commit()
    origin.git("checkout", "--quiet", "-b", "feature")
    return origin


def on_main(origin, *changes):
    origin.git("checkout", "--quiet", "main")
    for files in changes:
        commit(origin, files)
    origin.git("checkout", "--quiet", "feature")


def test_a_branch_is_not_blamed_for_what_main_has_mended_since(branched, clone):
    commit(branched, {HOME: CLOSE})
    branched.git("branch", "--force", "main")
    commit(branched, {"README.md": "New.\n"})
    on_main(branched, {HOME: LEDGER})
    assert checked(branched, "main") == ([], [])
    shallow = clone(SHALLOW, "--no-single-branch")
    unknown = [("branch", "shallow-clone"), ("finding", "shallow-clone")]
    assert checked(shallow, "origin/main") == ([], unknown)
    shown = shallow.run("check", "--since", "origin/main", "--strict").stdout
    assert "Could not check the commits since origin/main, the cause of 1 finding: " in shown
    assert "it is no longer in the file" in shown


def test_a_false_merge_base_is_not_trusted(branched, clone):
    fork = branched.git("rev-parse", "HEAD").strip()
    commit(branched, {HOME: CLOSE})
    branched.git("branch", "--force", "main")
    on_main(branched, {"a.txt": "1"}, {"a.txt": "2"}, {"a.txt": "3"})
    commit(branched, {"README.md": "New.\n"})
    branched.git("checkout", "--quiet", "-b", "side", fork)
    commit(branched, {"b.txt": "1"})
    branched.git("checkout", "--quiet", "main")
    branched.git("merge", "--quiet", "--no-edit", "side")
    branched.git("branch", "--delete", "side")
    branched.git("checkout", "--quiet", "feature")
    shallow = clone("--depth=3", "--no-single-branch")
    assert shallow.git("merge-base", "HEAD", "origin/main").strip() == fork
    assert checked(branched, "main") == ([], [])
    assert checked(shallow, "origin/main") == ([], [("branch", "shallow-clone")])


def test_a_depth_of_one_is_enough_where_main_is_the_parent(branched, clone):
    commit(branched, {HOME: CLOSE})
    shallow = clone(SHALLOW, "--no-single-branch")
    assert checked(shallow, "origin/main") == (["citation-missing"], [])


@pytest.mark.parametrize("kind", [SHALLOW, TREELESS])
def test_without_the_base_uncommitted_work_is_still_checked(branched, clone, kind):
    commit(branched, {"README.md": "New.\n"})
    on_main(branched, {"a.txt": "1"})
    partial = clone(kind, "--no-single-branch")
    partial.write(HOME, CLOSE)
    found, unchecked = checked(partial, "origin/main")
    assert found == ["citation-missing"]
    assert [what for what, _ in unchecked] == ["branch"]


def test_a_blobless_clone_does_not_blame_old_rot_in_a_touched_file(branched, clone):
    commit(branched, {HOME: CLOSE})
    branched.git("branch", "--force", "main")
    commit(branched, {HOME: CLOSE.replace("1", "2")})
    assert checked(clone(BLOBLESS), "origin/main") == ([], [("finding", "partial-clone")])


@pytest.mark.parametrize("committed", [LEDGER.replace("3", "4"), CLOSE])
def test_a_blobless_clone_does_not_take_a_citation_to_have_held_once(origin, clone, committed):
    origin.write(HOME, LEDGER)
    cite(origin, [f"{HOME}#post"])
    commit(origin, {HOME: committed})
    origin.git("checkout", "--quiet", "-b", "feature")
    commit(origin, {HOME: f"{committed}LIMIT = 1\n"})
    assert checked(origin, "main") == ([], [])
    assert checked(clone(BLOBLESS), "origin/main") == ([], [("finding", "partial-clone")])


def test_touching_an_old_copy_does_not_make_old_rot_the_change_s(origin):
    commit(origin, {HOME: LEDGER, "legacy/ledger.py": LEDGER})
    cite(origin, [f"{HOME}#post"])
    origin.commit()
    commit(origin, {HOME: CLOSE})
    origin.write("legacy/ledger.py", f"{LEDGER}LIMIT = 1\n")
    assert checked(origin, "HEAD") == ([], [])


def test_dead_paths(origin, clone):
    commit(origin, {"old.py": LEDGER, "same.sh": "true\n"})
    origin.record("a", "A", "See `old.py` and `same.sh`.")
    origin.git("mv", "same.sh", "s.sh")
    commit(origin, {"old.py": None, "new.py": f"{LEDGER}x = 1\n"})
    assert checked(clone(SHALLOW)) == ([], [("path", "shallow-clone")] * 2)
    assert checked(clone(TREELESS)) == ([], [("path", "partial-clone")] * 2)
    assert checked(clone("--depth=2")) == (["dead-path"] * 2, [])
    messages = [finding.message.partition(" in ")[0] for finding in clone(BLOBLESS).memory.check()]
    assert messages == ["old.py was removed or renamed", "same.sh was renamed to s.sh"]


def test_a_path_that_the_branch_removed_is_dead_at_a_depth_of_one(branched, clone):
    branched.record("a", "A", "See src/limits.py.")
    branched.commit()
    branched.git("branch", "--force", "main")
    commit(branched, {"src/limits.py": None})
    assert checked(clone(SHALLOW, "--no-single-branch"), "origin/main") == (["dead-path"], [])


def test_reversed_decisions(origin, clone):
    origin.record("a", "Use Redis", type="decision", date="2020-01-01")
    origin.commit()
    origin.git("checkout", "--quiet", "-b", "side")
    origin.commit()
    origin.git("checkout", "--quiet", "main")
    origin.git("merge", "--no-ff", "--message", "Replace Redis with Valkey", "side")
    shallow = clone(SHALLOW)
    assert origin.memory.check() == shallow.memory.check() == []
    assert checked(shallow) == ([], [("decision", "shallow-clone")])
    shallow.commit("Drop Redis")
    assert [finding.code for finding in shallow.memory.check()] == ["reversed-decision"]
    assert checked(shallow) == ([], [])
