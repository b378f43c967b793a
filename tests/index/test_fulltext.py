import random

import pytest

from teamlore.index import current, fulltext, query
from teamlore.index.question import Question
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


@pytest.mark.parametrize("leaders", [3, 200])
def test_a_shortcut_changes_no_score_and_no_place(repo, monkeypatch, leaders):
    monkeypatch.setattr(fulltext, "_LEADERS", leaders)
    monkeypatch.setattr(fulltext, "_FEWEST_SPARED", 1)
    dice = random.Random(0)
    words = ["otter", "seal", "walrus", "narwhal", "orca", "krill", "kelp", "water"]
    for number in range(80):
        body = dice.choices(words, [1, 2, 3, 5, 8, 12, 20, 200], k=dice.choice([3, 10, 60]))
        repo.record(f"note-{number}", "Animals", " ".join(body))

    def compare(db):
        shortcuts = 0
        for _ in range(40):
            question = Question(db, " ".join([*dice.sample(words, 4), "krill-kelp"]))
            cut = fulltext.shortcut(question.searched, question.phrases, question.record_count)
            shortcuts += cut is not None
            quick = fulltext.best_first(db, question.expression, 0.5, cut)
            plain = fulltext.best_first(db, question.expression, 0.5)
            assert list(map(tuple, quick)) == list(map(tuple, plain))
        return shortcuts

    assert current.read(Project(str(repo.root)), compare) > 20
