"""What is pruned of episodes and conversations' marks, and what must stay."""

import os
import time

from teamlore.sessions import old_episodes
from teamlore.store import contexts
from teamlore.system.project import Project

LOCKED = "sqlite3.OperationalError: database table is locked"


def prune(repo):
    old_episodes.prune(Project(str(repo.root)))


def backdate(file, days):
    moment = time.time() - days * 24 * 3600
    os.utime(file, (moment, moment))
    return file


def episode_of(chat, days):
    return backdate(chat.repo.root / chat.reflect()["path"], days)


def test_only_old_local_episodes_go(repo, talk):
    old = episode_of(talk().ask("Paint the walrus").answer(), days=91)
    young = episode_of(talk().ask("Young").answer(), days=89)
    shared = repo.write(".agents/memory/episodes/episode-2020-01-01-a.json", '{"task": "Ours"}')
    backdate(shared, 999)
    prune(repo)
    assert [file.exists() for file in (old, young, shared)] == [False, True, True]
    assert repo.json("search", "--type", "episode", "walrus", status=None)["hits"] == []


def test_an_episode_stays_while_its_lesson_is_unreviewed(repo, talk):
    files = [episode_of(talk().overcomes(LOCKED), days=400) for _ in range(2)]
    (proposal,) = repo.json("inbox")["proposals"]
    repo.run("reflect", "--done", files[0].stem)
    prune(repo)
    assert [file.exists() for file in files] == [True, True]

    repo.run("reject", proposal["id"])
    prune(repo)
    # Nobody has been told of the second yet.
    assert [file.exists() for file in files] == [False, True]
    assert not (repo.state / "episodes/noted" / files[0].stem).exists()


def test_an_error_that_was_overcome_is_remembered_for_a_year(repo, talk):
    file = episode_of(talk().overcomes(LOCKED), days=364)
    repo.run("reflect", "--done", file.stem)
    prune(repo)
    assert file.exists()


def test_the_marks_of_idle_conversations_go(repo):
    old = backdate(repo.write(".git/teamlore/contexts/old/mark", "").parent, 31)
    young = backdate(repo.write(".git/teamlore/contexts/young/mark", "").parent, 29)
    contexts.prune(Project(str(repo.root)))
    assert (old.exists(), young.exists()) == (False, True)
