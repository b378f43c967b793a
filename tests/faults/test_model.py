"""Seeded walks through review, hand edits and git.

They are held against a model in which a checkout is a dictionary.
"""

import random
from dataclasses import dataclass, field

import pytest

from teamlore.index import current, query
from teamlore.system.project import Project

from . import steps, world
from .driver import attempt, run


@dataclass
class Checkout:
    """The model of one checkout.

    `records` maps an id to its one-line body. `changes` holds what can be undone, each as
    (proposal, id, old, new).
    """

    repo: object
    records: dict
    base: dict = field(default_factory=dict)
    changes: list = field(default_factory=list)


def bodies(db):
    return {row.id: query.body(db, row).strip() for row in query.records(db)}


class Walk:
    def __init__(self, repo, place, seed):
        self.dice = random.Random(seed)
        self.place = place
        self.count = 0
        self.main = self.here = Checkout(repo, {})
        self.checkouts = [self.main]
        self.pending = {}
        self.rejected = {}
        self.met = set()
        for _ in range(3):
            self.write_by_hand()
        repo.commit()

    def fresh(self):
        self.count += 1
        return f"w{self.count}x"

    def some(self, values):
        return self.dice.choice(list(values)) if values else None

    def propose(self):
        receipt = run(self.here.repo, "propose", self.fresh(), "--body", body := self.fresh())
        self.pending[receipt["proposal"]] = (
            receipt["path"].removeprefix("lore/").removesuffix(".md"),
            None,
            body,
        )

    def propose_an_edit(self):
        if name := self.some(self.here.records):
            receipt = run(self.here.repo, "edit", name, "--body", body := self.fresh())
            self.pending[receipt["proposal"]] = (name, self.here.records[name], body)

    def accept(self, crash=False):
        if not (proposal := self.some(self.pending)):
            return
        (name, old, new) = self.pending[proposal]
        command = ("accept", proposal, "--yes")
        fits = self.here.records.get(name) == old
        if crash:
            steps.trial(self.here.repo, command, self.dice.randrange(1, 30))
            is_made = proposal not in world.pending(self.here.repo)
            assert fits or not is_made
            attempt(self.here.repo, "reject", "0")  # Any write recovers, even one that is refused.
        else:
            is_made = not attempt(self.here.repo, *command).failures
            assert is_made == fits
        self.met.add(("crash" if crash else "accept", is_made))
        if is_made:
            del self.pending[proposal]
            self.here.records[name] = new
            self.here.changes.append((proposal, name, old, new))

    def crash(self):
        self.accept(crash=True)

    def reject(self):
        if proposal := self.some(self.pending):
            run(self.here.repo, "reject", proposal)
            self.rejected[proposal] = self.pending.pop(proposal)

    def reopen(self):
        if proposal := self.some(self.rejected):
            run(self.here.repo, "undo", proposal, "--yes")
            self.pending[proposal] = self.rejected.pop(proposal)

    def undo(self):
        if not self.here.changes:
            return
        proposal, name, old, new = self.here.changes.pop()
        fits = self.here.records.get(name) == new
        outcome = attempt(self.here.repo, "undo", proposal, "--yes")
        self.met.add(("undo", fits))
        assert fits != bool(outcome.failures)
        if fits:
            assert outcome.result["state"] == "undone"
            if old:
                self.here.records[name] = old
            else:
                del self.here.records[name]

    def write_by_hand(self):
        self.here.repo.record(name := self.fresh(), name, body := self.fresh())
        self.here.records[name] = body

    def edit_by_hand(self):
        if name := self.some(self.here.records):
            path = f"lore/{name}.md"
            old = self.here.records[name]
            new = self.fresh()
            self.here.repo.write(path, self.here.repo.read(path).replace(old, new))
            self.here.records[name] = new

    def delete_by_hand(self):
        if name := self.some(self.here.records):
            (self.here.repo.root / f"lore/{name}.md").unlink()
            del self.here.records[name]

    def commit(self):
        self.here.repo.commit()
        self.here.changes.clear()

    def switch(self):
        self.here = self.some(self.checkouts)

    def add_a_worktree(self):
        if len(self.checkouts) < 3:
            self.here = self.main
            self.commit()
            self.here = Checkout(
                self.main.repo.worktree(self.place / self.fresh()), dict(self.main.records)
            )
            self.here.base = dict(self.main.records)
            self.checkouts.append(self.here)

    def merge(self):
        """Merge a worktree's branch and remove the worktree.

        Where both changed a record, the branch wins.
        """
        if not (other := self.some(self.checkouts[1:])):
            return
        self.here = other
        self.commit()
        self.here = self.main
        self.commit()
        theirs = [
            name
            for name in other.base | other.records
            if other.base.get(name) != other.records.get(name)
        ]
        clashes = [name for name in theirs if self.main.records.get(name) != other.base.get(name)]
        for name in clashes:
            (self.main.repo.root / f"lore/{name}.md").unlink(missing_ok=True)
            if name in other.records:
                self.main.repo.write(f"lore/{name}.md", other.repo.read(f"lore/{name}.md"))
        self.commit()
        self.main.repo.git(
            "merge", "--quiet", "--no-edit", "-srecursive", "-Xno-renames", other.repo.root.name
        )
        self.main.repo.git("worktree", "remove", str(other.repo.root))
        self.checkouts.remove(other)
        merged = self.main.records | {name: other.records.get(name) for name in theirs}
        self.main.records = {name: body for name, body in merged.items() if body}

    def check(self):
        for checkout in self.checkouts:
            repo = checkout.repo
            assert current.read(Project(str(repo.root)), bodies) == checkout.records
            assert sorted(repo.files()) == sorted(f"lore/{name}.md" for name in checkout.records)
        assert sorted(world.pending(self.here.repo)) == sorted(self.pending)


MOVES = {
    Walk.propose: 3,
    Walk.propose_an_edit: 4,
    Walk.accept: 5,
    Walk.crash: 2,
    Walk.reject: 1,
    Walk.reopen: 1,
    Walk.undo: 3,
    Walk.write_by_hand: 1,
    Walk.edit_by_hand: 3,
    Walk.delete_by_hand: 1,
    Walk.commit: 1,
    Walk.switch: 2,
    Walk.add_a_worktree: 1,
    Walk.merge: 1,
}


@pytest.mark.parametrize("seed", range(2))
def test_the_store_follows_the_model(repo, tmp_path, seed):
    walk = Walk(repo, tmp_path, seed)
    for move in walk.dice.choices(list(MOVES), list(MOVES.values()), k=100):
        print(move.__name__)
        move(walk)
        walk.check()
    assert walk.met >= {("accept", True), ("accept", False), ("undo", True), ("crash", True)}
