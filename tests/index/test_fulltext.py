import pytest

from teamlore.index import current, fulltext, query
from teamlore.system.project import Project


@pytest.mark.parametrize("leaders", [1, 2, 4, 7, 8])
def test_the_order_of_matches_does_not_depend_on_how_many_are_taken_first(
    repo, monkeypatch, leaders
):
    monkeypatch.setattr(fulltext, "_LEADERS", leaders)
    # They are indexed in the reverse of the order of their ids.
    for name, times in [("z", 3), ("y", 2), ("x", 2), ("w", 2), ("v", 1), ("u", 1), ("t", 3)]:
        repo.record(name, "Animals", "otter " * times + "seal " * (3 - times))
        repo.ids()

    def ids_in_order(db):
        id_by_number = {record.number: record.id for record in query.records(db)}
        return [id_by_number[number] for number, _ in fulltext.best_first(db, "otter", 0.5)]

    assert current.read(Project(str(repo.root)), ids_in_order) == list("tzwxyuv")
