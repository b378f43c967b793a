"""Undo walks back through a person's decisions, wherever they were made."""

import json
import random
from dataclasses import dataclass

import pytest

from teamlore.proposals import accept, inbox, reject, undo
from teamlore.system.project import Project

TITLES = ("Otters", "Herons", "Badgers", "Walrus")


@dataclass(eq=False)
class Decision:
    """`name` is the id that undoes it, and `redo` the id that makes an undone accept again."""

    title: str
    is_a_yes: bool
    name: str
    redo: str = ""


class Walk:
    """Makes random moves, and keeps a plain list of the decisions that should stand."""

    def __init__(self, repo, seed):
        self.repo = repo
        self.dice = random.Random(seed)
        self.ids = {title: repo.memory.propose(title).proposal for title in TITLES}
        self.pending = set(TITLES)
        self.stack = []
        self.undone = []
        self.on_the_page = []

    @property
    def project(self):
        return Project(str(self.repo.root))

    def standing(self, title):
        return next((one for one in self.stack if one.title == title), None)

    def decide(self):
        if not self.pending:
            return
        count = self.dice.randint(1, min(2, len(self.pending)))
        titles = self.dice.sample(sorted(self.pending), count)
        ids = [self.ids[title] for title in titles]
        proposals = inbox.load_all(self.project, ids)
        is_a_yes = self.dice.random() < 0.5
        is_on_the_page = self.dice.random() < 0.5

        names = ids
        if is_a_yes and is_on_the_page:
            names = [one.change for one in accept.accept(self.project, proposals).accepted]
        elif is_a_yes:
            names = [one["change"] for one in self.repo.json("accept", *ids, "--yes")["accepted"]]
        elif is_on_the_page:
            reject.reject(self.project, ids)
        else:
            self.repo.run("reject", *ids)

        for title, name, proposal in zip(titles, names, proposals, strict=True):
            decision = Decision(title, is_a_yes, name)
            self.stack.append(decision)
            self.pending.remove(title)
            if is_on_the_page:
                self.on_the_page.append((decision, proposal))

    def undo_the_last(self):
        if not self.stack:
            assert self.repo.error("undo", "--yes")["code"] == "not-found"
            return
        self.note_undone(self.stack[-1], self.repo.json("undo", "--yes"))

    def undo_by_id(self):
        if self.stack:
            decision = self.dice.choice(self.stack)
            name = self.dice.choice([decision.name, self.ids[decision.title]])
            self.note_undone(decision, self.repo.json("undo", name, "--yes"))

    def note_undone(self, decision, answer):
        assert answer["title"] == decision.title
        self.stack.remove(decision)
        if decision.is_a_yes:
            decision.redo = answer["change"]
            self.undone.append(decision)
        else:
            self.pending.add(decision.title)

    def undo_on_the_page(self):
        """The page remembers its decisions, also those that a command has taken back since."""
        if not self.on_the_page:
            return
        decision, proposal = self.on_the_page.pop()
        project = self.project
        done = undo.undo(project, undo.find(project, decision.name), reopening=proposal)

        standing = self.standing(decision.title)
        # A rejection goes by its proposal's id, which means the last decision on it.
        if standing and (standing is decision or not decision.is_a_yes):
            self.note_undone(standing, vars(done))
            self.pending.add(decision.title)
        elif decision.is_a_yes and not standing:
            self.pending.add(decision.title)

    def redo(self):
        free = [one for one in self.undone if not self.standing(one.title)]
        if free:
            decision = self.dice.choice(free)
            self.repo.run("undo", decision.redo, "--yes")
            self.undone.remove(decision)
            self.stack.append(decision)
            self.pending.discard(decision.title)

    def propose_again(self):
        title = self.dice.choice(TITLES)
        standing = self.standing(title)
        receipt = self.repo.memory.propose(title)
        if standing is None:
            assert (receipt.state, receipt.proposal) == ("pending", self.ids[title])
            self.pending.add(title)
        elif standing.is_a_yes:
            assert receipt.state == "duplicate"
        else:
            assert receipt.state == "rejected-before"

    def check(self):
        saved = {one.title for one in self.stack if one.is_a_yes}
        assert {record.title for record in self.repo.memory.records()} == saved
        assert sorted(one.title for one in self.repo.memory.inbox()) == sorted(self.pending)


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_decisions_unwinds_as_a_stack(repo, seed):
    walk = Walk(repo, seed)
    undos = [walk.undo_the_last, walk.undo_by_id, walk.undo_on_the_page]
    moves = [walk.decide, walk.decide, walk.decide, *undos, walk.redo, walk.propose_again]
    for _ in range(40):
        walk.dice.choice(moves)()
        walk.check()
    while walk.stack:
        walk.undo_the_last()
        walk.check()
    walk.undo_the_last()
    assert repo.files() == {}


def waiting(repo):
    return [proposal.title for proposal in repo.memory.inbox()]


def test_a_rejection_after_an_undone_accept_can_be_taken_back(repo):
    proposal = repo.memory.propose("Otters").proposal
    repo.run("accept", proposal, "--yes")
    repo.run("undo", "--yes")
    assert repo.error("undo", proposal)["code"] == "undone"
    assert repo.memory.propose("Otters").proposal == proposal
    repo.run("reject", proposal)
    repo.run("undo", proposal)
    assert waiting(repo) == ["Otters"]
    assert "is pending" in repo.error("undo", proposal)["message"]


def test_a_bare_undo_takes_the_rejection_and_names_what_is_next(repo):
    repo.add("Otters")
    repo.run("reject", repo.memory.propose("Herons").proposal)
    said = repo.run("undo").stdout
    assert "back in the inbox: Herons" in said and "Another undo takes back: Otters" in said
    assert len(repo.ids()) == 1 and waiting(repo) == ["Herons"]


def test_a_bare_undo_leaves_another_worktrees_rejection(repo, tmp_path):
    repo.commit()
    tree = repo.worktree(tmp_path / "feature")
    repo.add("Otters")
    tree.run("reject", tree.memory.propose("Herons").proposal)
    assert repo.json("undo", "--yes")["title"] == "Otters"
    assert repo.error("undo", "--yes")["code"] == "not-found"
    assert tree.json("undo")["title"] == "Herons"


def test_a_rejection_that_was_stored_without_its_place_is_undone_by_id(repo):
    proposal = repo.memory.propose("Herons").proposal
    repo.run("accept", proposal, "--yes")
    repo.run("undo", "--yes")
    repo.add("Otters")
    repo.run("reject", repo.memory.propose("Herons").proposal)
    (file,) = (repo.state / "rejected").iterdir()
    fields = json.loads(file.read_text())
    del fields["rejection"]
    file.write_text(json.dumps(fields))

    assert repo.json("undo", "--yes")["title"] == "Otters"
    repo.run("undo", proposal)
    assert waiting(repo) == ["Herons"]
