import contextlib
import itertools
import os
import shutil
import sqlite3
from typing import NamedTuple

import pytest

from teamlore.briefs.request import Request
from teamlore.hook import child
from teamlore.lookup import brief
from teamlore.model import dates
from teamlore.system import actors

from . import driver, steps, world

TODAY = dates.now()
CASES = {}


class Case(NamedTuple):
    repo: object
    arguments: tuple
    before: world.Side
    after: world.Side
    stops: list


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """Skip syncing, which matters only to a power cut, and run the hook's child in this process."""
    connect = sqlite3.connect

    def unsynced(*arguments, **options):
        db = connect(*arguments, **options)
        with contextlib.suppress(sqlite3.DatabaseError):
            db.execute("PRAGMA synchronous = OFF")
        return db

    monkeypatch.setattr(sqlite3, "connect", unsynced)
    monkeypatch.setattr(actors, "person", lambda project: "human:dev")
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(
        child, "run", lambda project, _, request: vars(brief.for_hook(project, Request(**request)))
    )


@pytest.fixture
def copy_of(new_repo, tmp_path_factory):
    place = tmp_path_factory.mktemp("copies")
    numbers = itertools.count()
    unused = shutil.ignore_patterns("hooks", "logs", "info", "branches", "tags", "marks", "events")
    return lambda repo: new_repo(
        shutil.copytree(repo.root, place / str(next(numbers)), ignore=unused), init=False
    )


@pytest.fixture
def case(request, new_repo, copy_of, monkeypatch):
    """Return an operation that is ready to run.

    The clock stands still, so that each run writes the same bytes.
    """
    monkeypatch.setattr(dates, "now", lambda: TODAY)
    if request.param not in CASES:
        arguments = request.param(repo := new_repo())
        repo.git("repack", "-adq")
        driver.run(done := copy_of(repo), *arguments)
        before = world.side(repo)
        after = world.side(done)
        assert before.seen != after.seen and (before.seen.pushed or after.seen.pushed)
        CASES[request.param] = Case(repo, arguments, before, after, [])
    return CASES[request.param]


@pytest.fixture
def stops(case, copy_of):
    """Return the repository as each stop left it, and what the hook pushed there.

    Tests share these, so they use copies. The hook is asked in place, because in a copy no file
    looks as it was indexed.
    """
    if not case.stops:
        trials = steps.at_every_step(copy_of, case.repo, case.arguments)
        case.stops.extend([(copy_of(trial.repo), world.pushed(trial.repo)) for trial in trials])
    return case.stops


@pytest.fixture
def crashes(stops, copy_of):
    """A copy of each different state that has a change cut short in its journal."""
    found = {world.shape(repo): repo for repo, _ in stops if world.entries(repo, "unfinished")}
    assert len(found) > 3
    return [copy_of(repo) for repo in found.values()]
