"""A refresh resolves only the links that a change can affect, and misses none of them."""

import contextlib
import random

import pytest

from teamlore.index import current, link_targets, refresh
from teamlore.layouts.shelves import shelves
from teamlore.model.record import Link
from teamlore.system.project import Project

FOLDERS = ["lore", "lore/t", ".serena/memories", ".serena/memories/t", "docs/adr"]
NAMES = ["otter", "Sea_Lion", "2026-01-02-otter", "0007-queues", "adr-7-kelp", "v1.2"]
ALIASES = ["Big fish", "seal"]
TARGETS = [
    *NAMES,
    *("t/otter", "serena:otter", "sea_lion", "otter.md", "big-fish", "seal", "ADR-007", "adr 7"),
    *("lore/t/v1.2", "../otter", "adr:0007-queues"),
]
RECORDS = "SELECT id, path, status, review, keywords FROM records"
LINKS = """
    SELECT path, relation, target, links.line, coalesce(resolved, '')
    FROM links JOIN records USING (n)
"""


def random_text(dice):
    keys = [
        f"supersedes: ['{dice.choice(TARGETS)}']",
        f"superseded_by: '{dice.choice(TARGETS)}'",
        f"aliases: [{dice.choice(ALIASES)}]",
        "status: draft",
    ]
    front_matter = "\n".join(["type: decision", *dice.sample(keys, dice.randrange(3))])
    named = " ".join(f"[[{target}]]" for target in dice.sample(TARGETS, 4))
    by_path = " ".join(f"[x](<{target}.md>)" for target in dice.sample(TARGETS, 4))
    return f"---\n{front_matter}\n---\n# Note {dice.random()}\n\n{named} {by_path}\n"


def change_at_random(repo, dice):
    path = repo.root / dice.choice(FOLDERS) / f"{dice.choice(NAMES)}.md"
    action = dice.choice(["delete", "delete", "merge", "unmerge", "list", *["write"] * 6])
    if action == "delete":
        path.unlink(missing_ok=True)
    elif action == "merge":
        repo.write("code.txt", str(dice.random()))
        repo.commit()
        repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    elif action == "unmerge":
        earlier = dice.choice(repo.git("rev-list", "HEAD").split())
        repo.git("update-ref", "refs/remotes/origin/main", earlier)
    elif action == "list":
        row = f"|{dice.choice(ALIASES)}: [x]({path.name}) (0)\n"
        repo.write(".serena/memories/memory-index.md", row)
    else:
        repo.write(path, random_text(dice))


def contents(db):
    return [sorted(map(tuple, db.execute(sql))) for sql in (RECORDS, LINKS)]


def assert_no_target_was_overlooked(project, db):
    """Resolve each link among all records, and not only among those with its rough name."""
    by_name = {shelf.name: shelf for shelf in shelves(project)}
    targets = link_targets.Targets(db, by_name, "1")
    sql = "SELECT * FROM links JOIN records USING (n) WHERE relation = 'links_to'"
    for row in db.execute(sql).fetchall():
        link = Link(row["relation"], row["target"], by_path=row["by_path"])
        assert row["resolved"] == targets.of(by_name[row["shelf"]], row["path"], link)


@pytest.mark.parametrize("seed", range(2))
def test_a_refreshed_index_equals_one_built_from_nothing(repo, seed):
    dice = random.Random(seed)
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.record("first", "The first")
    repo.commit()
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    reviews = set()
    for _ in range(40):
        for _ in range(dice.randint(1, 3)):
            change_at_random(repo, dice)
        project = Project(str(repo.root))
        with contextlib.closing(refresh.in_memory(project)) as fresh:
            assert current.read(project, contents) == contents(fresh)
            assert_no_target_was_overlooked(project, fresh)
            reviews.update(review for (review,) in fresh.execute("SELECT review FROM records"))
    assert "approved" in reviews
    assert len(reviews) > 1


@pytest.fixture
def chain(repo):
    """Thirty indexed records, of which each links to the next."""
    for number in range(30):
        repo.record(f"note-{number}", f"Note {number}", f"See [[note-{number + 1}]].")
    repo.ids()
    return repo


def test_a_change_resolves_only_the_links_from_and_to_its_record(chain, monkeypatch):
    resolved = []
    of = link_targets.Targets.of

    def noting(targets, shelf, path, link):
        resolved.append(link.target)
        return of(targets, shelf, path, link)

    monkeypatch.setattr(link_targets.Targets, "of", noting)
    chain.record("note-5", "Edited", "See [[note-20]].")
    chain.record("note-30", "Added")
    (chain.root / "lore/note-10.md").unlink()
    current.read(Project(str(chain.root)), contents)
    assert sorted(resolved) == ["note-10", "note-20", "note-30", "note-5"]


def test_a_refresh_that_is_cut_short_remembers_what_was_unsettled(chain, monkeypatch):
    def interrupt(done, total):
        raise KeyboardInterrupt

    monkeypatch.setattr(refresh, "_BATCH", 1)
    chain.record("note-30", "Added")
    (chain.root / "lore/note-10.md").unlink()
    with pytest.raises(KeyboardInterrupt):
        current.read(Project(str(chain.root), progress=interrupt), contents)
    project = Project(str(chain.root))
    with contextlib.closing(refresh.in_memory(project)) as fresh:
        assert current.read(project, contents) == contents(fresh)
