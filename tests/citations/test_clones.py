"""A shallow or partial clone gives the full clone's verdict, or `unknown`."""

import random

import pytest
from citations.histories import (
    BLOBLESS,
    CITED_FILE,
    CLOSE,
    LEDGER,
    POST,
    SHALLOW,
    TARGETS,
    TREELESS,
    checked,
    cite,
    commit,
    states,
)

from teamlore.citations import causes
from teamlore.citations.verify import Verifier
from teamlore.model.citation import Citation
from teamlore.system.project import Project
from teamlore.upkeep.check import check

every_clone = pytest.mark.parametrize("kind", [SHALLOW, BLOBLESS, TREELESS])


def fetch_all(repo, kind):
    """Do what the hint says."""
    (hint,) = {entry.hint for entry in check(Project(str(repo.root))).unchecked}
    assert ("--unshallow" in hint) == kind.startswith("--depth")
    repo.git(*hint.partition(": git ")[2].split())


@every_clone
def test_an_old_copy_is_unknown_until_the_history_is_fetched(origin, clone, kind):
    commit(origin, {CITED_FILE: LEDGER, "legacy/ledger.py": f"# Old.\n{LEDGER}"})
    cite(origin)
    origin.commit()
    commit(origin, {CITED_FILE: None})
    assert states(origin) == ["missing"] * 3
    partial = clone(kind)
    objects = partial.git("count-objects", "-v")
    assert states(partial) == states(partial) == ["unknown"] * 3
    assert partial.memory.records()[0].freshness == "unknown"
    assert partial.git("count-objects", "-v") == objects
    fetch_all(partial, kind)
    assert states(partial) == ["missing"] * 3


def test_a_copy_is_old_if_it_came_before_the_citation(origin):
    commit(origin, {CITED_FILE: LEDGER})
    commit(origin, {"legacy/ledger.py": LEDGER})
    cite(origin)
    origin.commit()
    commit(origin, {CITED_FILE: None})
    assert states(origin) == ["missing"] * 3


def test_a_move_in_two_steps_is_never_missing(origin, clone):
    origin.write(CITED_FILE, LEDGER)
    cite(origin)
    origin.commit()
    commit(origin, {"books/ledger.py": LEDGER})
    commit(origin, {CITED_FILE: None})
    assert states(origin) == states(clone("--depth=3")) == ["moved"] * 3
    assert states(clone("--depth=2")) == ["unknown"] * 3


def test_a_move_that_was_committed_before_its_record_is_a_move(origin):
    commit(origin, {CITED_FILE: LEDGER})
    cite(origin)
    origin.git("mv", CITED_FILE, "src/books.py")
    origin.git("commit", "--message", "Move")
    origin.commit()
    assert states(origin) == ["moved"] * 3


@every_clone
def test_every_clone_knows_a_move_in_its_own_work(origin, clone, kind):
    origin.write("legacy/ledger.py", LEDGER)
    origin.write(CITED_FILE, LEDGER)
    cite(origin)
    origin.commit()
    partial = clone(kind)
    partial.git("mv", CITED_FILE, "src/books.py")
    now = {cited.now.partition(".")[0] for cited in partial.memory.records()[0].citations}
    assert now == {"src/books"}
    partial.commit()
    assert states(partial) == ["moved"] * 3


def test_a_blobless_clone_follows_a_file_that_moved_and_was_edited_later(origin, clone):
    origin.write(CITED_FILE, LEDGER)
    cite(origin, TARGETS[:2])
    origin.commit()
    commit(origin, {CITED_FILE: None, "src/books.py": LEDGER})
    commit(origin, {"src/books.py": f"{LEDGER}LIMIT = 1\n"})
    assert states(clone(BLOBLESS)) == ["moved"] * 2


def test_a_shallow_clone_that_saw_the_citation_made_knows_an_old_copy(origin, clone):
    commit(origin, {CITED_FILE: LEDGER, "legacy/ledger.py": LEDGER})
    shallow = clone(SHALLOW)
    cite(shallow)
    commit(shallow, {CITED_FILE: None})
    assert states(shallow) == ["missing"] * 3


def test_a_first_commit_is_no_cut(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("TEAMLORE_REVIEW", "pull-request")
    repo.write("legacy/ledger.py", LEDGER)
    repo.write(CITED_FILE, LEDGER)
    cite(repo)
    repo.record("a", "A", "See never/tracked.py.")
    repo.commit()
    shallow = repo.clone(tmp_path / "clone", SHALLOW)
    (shallow.root / CITED_FILE).unlink()
    assert checked(shallow) == (["citation-missing"] * 3, [])


@every_clone
def test_without_a_fingerprint_lost_history_is_neither_current_nor_missing(origin, clone, kind):
    origin.write("src/old.py", "def settle(account):\n    return account.total()\n")
    origin.write(CITED_FILE, LEDGER)
    origin.record(
        "a", "A", cites=f'["{CITED_FILE}#post", "src/old.py#settle", "{CITED_FILE}#close"]'
    )
    origin.commit()
    origin.git("mv", "src/old.py", "src/new.py")
    origin.write("lore/a.md", origin.read("lore/a.md") + "More words.\n")
    commit(origin, {CITED_FILE: POST.replace("3", "4")})
    assert states(origin) == ["changed", "moved", "missing"]
    partial = clone(kind)
    assert states(partial) == ["unknown", "unknown", "missing"]
    fetch_all(partial, kind)
    assert states(partial) == ["changed", "moved", "missing"]


def random_history(origin, chance):
    """Copy, move, edit and delete the code, with the citations made somewhere on the way."""
    origin.write(CITED_FILE, LEDGER)
    others = ["legacy/ledger.py", "src/books.py", "src/other.py"]
    cited_at = chance.randrange(3)
    for step in range(6):
        if step == cited_at:
            origin.write(CITED_FILE, LEDGER)
            cite(origin)
            origin.record("plain", "Plain", cites=f'["{CITED_FILE}#post", "{CITED_FILE}:2-3"]')
        other = chance.choice(others)
        action = chance.choice(["copy", "copy", "move", "cut", "delete", "edit", "drop", "rest"])
        if action in ("copy", "move"):
            origin.write(other, chance.choice([LEDGER, POST]))
        if action == "cut":
            origin.write(CITED_FILE, CLOSE)
        if action in ("move", "delete"):
            (origin.root / CITED_FILE).unlink(missing_ok=True)
        if action == "edit":
            origin.write(chance.choice([CITED_FILE, other]), LEDGER.replace("3", str(step + 4)))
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
            codes, unchecked = checked(partial, "HEAD~1")
            assert all(codes.count(code) <= blamed.count(code) for code in codes), kind
            assert unchecked or codes == blamed, kind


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


def test_the_reason_for_a_missing_fingerprint_can_be_translated(origin, clone):
    origin.write(CITED_FILE, LEDGER)
    origin.record("a", "A", cites=f'["{CITED_FILE}#post"]')
    origin.commit()
    with Verifier(Project(str(clone(SHALLOW).root))) as verifier:
        reason = verifier.verdict(Citation(CITED_FILE, "post"), "lore/a.md").reason
    assert reason == "it has no fingerprint, and this shallow clone lacks the history"
    assert reason.values["reason"] is causes.SHALLOW.reason
