"""The list of decisions agrees with `undo` about what stands."""

from teamlore.proposals import decided
from teamlore.system.project import Project


def test_a_change_stands_whichever_of_its_undos_was_taken_back(repo):
    def undo(*name):
        return repo.json("undo", *name, "--yes")["change"]

    def rows():
        return [(row.title, row.is_undone) for row in decided.accepted(Project(str(repo.root)))]

    repo.add("Herons nest here")
    first_undo = undo()
    undo(first_undo)
    undo()
    assert rows() == [("Herons nest here", True)]
    undo(first_undo)
    assert len(repo.ids()) == 1
    assert rows() == [("Herons nest here", False)]
