"""What must hold of a repository, wherever a command was cut short."""

import os
from typing import NamedTuple

from teamlore.hook import prompt
from teamlore.hook.turn import Turn
from teamlore.hosts import claude
from teamlore.index import current, query
from teamlore.system.project import Project

from .driver import attempt
from .operations import PROMPT


class Seen(NamedTuple):
    """The records and the inbox, as one value.

    A proposal that is in both or in neither therefore matches no side.
    """

    pushed: str
    records: list
    texts: dict
    pending: list


class Side(NamedTuple):
    """A repository before or after a command that nothing disturbed."""

    seen: Seen
    files: dict
    changes: int


def side(repo):
    return Side(seen(repo), repo.files(), len(entries(repo, "journal")))


def pushed(repo):
    call = claude.read(
        {"session_id": os.urandom(8).hex(), "cwd": str(repo.root), "prompt": PROMPT}, "prompt"
    )
    return prompt.handle(Turn(Project(str(repo.root)), "claude", call)).context


def seen(repo):
    """The hook goes first, before another reader mends the index for it."""
    files = repo.files()
    project = Project(str(repo.root))
    view = Seen(
        pushed(repo),
        repo.memory.records(all=True),
        current.read(
            project, lambda db: {row.id: query.whole_text(db, row) for row in query.records(db)}
        ),
        pending(repo),
    )
    assert repo.files() == files, "Reading wrote to the checkout."
    return view


def pending(repo):
    return [proposal.id for proposal in repo.memory.inbox(all=True) if proposal.title != "Other"]


def entries(repo, folder):
    return sorted((repo.state / folder).glob("*.json"))


def next_write(repo):
    outcome = attempt(repo, "propose", "Other")
    assert not outcome.failures, outcome
    return outcome.notices


def drafts(repo):
    return list(repo.root.rglob(".teamlore-draft"))


def assert_settled(repo, expected):
    assert (drafts(repo), entries(repo, "unfinished")) == ([], [])
    assert side(repo) == expected


def assert_whole(repo, case):
    """Readers see one side, and the next write leaves exactly that one on disk. Returns it."""
    view = seen(repo)
    expected = case.after
    if view.pending == case.before.seen.pending and view != case.after.seen:
        expected = case.before
    assert view == expected.seen
    was_cut_short = bool(entries(repo, "unfinished"))
    assert ("Finished the interrupted" in next_write(repo)) == was_cut_short
    assert_settled(repo, expected)
    return expected


def shape(repo):
    """Equal for two repositories that differ only in their caches and random ids."""
    folders = sorted(
        folder.removeprefix(str(repo.root))
        for folder, _, _ in os.walk(repo.root)
        if ".git" not in folder
    )
    state = [
        len(list(repo.state.glob(f"{name}/*.json"))) for name in ("inbox", "unfinished", "journal")
    ]
    return repr((sorted(repo.files().items()), folders, state, len(drafts(repo))))
