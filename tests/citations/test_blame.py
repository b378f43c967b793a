"""`check --since` blames a branch only for what it broke, in any kind of clone."""

import pytest
from citations.histories import (
    BLOBLESS,
    CITED_FILE,
    CLOSE,
    LEDGER,
    SHALLOW,
    TREELESS,
    checked,
    cite,
    commit,
)


@pytest.fixture
def branched(origin):
    origin.write(CITED_FILE, LEDGER)
    origin.write("src/limits.py", "LIMIT = 1\n")
    cite(origin, [f"{CITED_FILE}#post"])
    origin.commit()
    origin.git("checkout", "--quiet", "-b", "feature")
    return origin


def on_main(origin, *changes):
    origin.git("checkout", "--quiet", "main")
    for files in changes:
        commit(origin, files)
    origin.git("checkout", "--quiet", "feature")


def test_a_branch_is_not_blamed_for_what_main_has_mended_since(branched, clone):
    commit(branched, {CITED_FILE: CLOSE})
    branched.git("branch", "--force", "main")
    commit(branched, {"README.md": "New.\n"})
    on_main(branched, {CITED_FILE: LEDGER})
    assert checked(branched, "main") == ([], [])
    shallow = clone(SHALLOW, "--no-single-branch")
    unknown = [("branch", "shallow-clone"), ("finding", "shallow-clone")]
    assert checked(shallow, "origin/main") == ([], unknown)
    output = shallow.run("check", "--since", "origin/main", "--strict").stdout
    assert "Could not check the commits since origin/main, the cause of 1 finding: " in output
    assert "it is no longer in the file" in output


def test_a_false_merge_base_is_not_trusted(branched, clone):
    fork = branched.git("rev-parse", "HEAD").strip()
    commit(branched, {CITED_FILE: CLOSE})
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
    commit(branched, {CITED_FILE: CLOSE})
    shallow = clone(SHALLOW, "--no-single-branch")
    assert checked(shallow, "origin/main") == (["citation-missing"], [])


@pytest.mark.parametrize("kind", [SHALLOW, TREELESS])
def test_without_the_base_uncommitted_work_is_still_checked(branched, clone, kind):
    commit(branched, {"README.md": "New.\n"})
    on_main(branched, {"a.txt": "1"})
    partial = clone(kind, "--no-single-branch")
    partial.write(CITED_FILE, CLOSE)
    codes, unchecked = checked(partial, "origin/main")
    assert codes == ["citation-missing"]
    assert [what for what, _ in unchecked] == ["branch"]


def test_a_blobless_clone_does_not_blame_old_rot_in_a_touched_file(branched, clone):
    commit(branched, {CITED_FILE: CLOSE})
    branched.git("branch", "--force", "main")
    commit(branched, {CITED_FILE: CLOSE.replace("1", "2")})
    assert checked(clone(BLOBLESS), "origin/main") == ([], [("finding", "partial-clone")])


@pytest.mark.parametrize("committed", [LEDGER.replace("3", "4"), CLOSE])
def test_a_blobless_clone_does_not_take_a_citation_to_have_held_once(origin, clone, committed):
    origin.write(CITED_FILE, LEDGER)
    cite(origin, [f"{CITED_FILE}#post"])
    commit(origin, {CITED_FILE: committed})
    origin.git("checkout", "--quiet", "-b", "feature")
    commit(origin, {CITED_FILE: f"{committed}LIMIT = 1\n"})
    assert checked(origin, "main") == ([], [])
    assert checked(clone(BLOBLESS), "origin/main") == ([], [("finding", "partial-clone")])


def test_touching_an_old_copy_does_not_make_old_rot_the_change_s(origin):
    commit(origin, {CITED_FILE: LEDGER, "legacy/ledger.py": LEDGER})
    cite(origin, [f"{CITED_FILE}#post"])
    origin.commit()
    commit(origin, {CITED_FILE: CLOSE})
    origin.write("legacy/ledger.py", f"{LEDGER}LIMIT = 1\n")
    assert checked(origin, "HEAD") == ([], [])


def test_a_path_that_the_branch_removed_is_dead_at_a_depth_of_one(branched, clone):
    branched.record("a", "A", "See src/limits.py.")
    branched.commit()
    branched.git("branch", "--force", "main")
    commit(branched, {"src/limits.py": None})
    assert checked(clone(SHALLOW, "--no-single-branch"), "origin/main") == (["dead-path"], [])
