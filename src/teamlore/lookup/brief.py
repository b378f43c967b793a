"""What a hook would push, for a person to see and for the hook itself when it needs the slow path."""

import sqlite3
from dataclasses import dataclass

from teamlore.briefs import compose, handoff, relevance, wording
from teamlore.briefs.compose import Brief, Request
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.verify import Verifier
from teamlore.index import current, query
from teamlore.lookup import resolve, search, views
from teamlore.model.errors import UsageError
from teamlore.system import default_branch, git
from teamlore.system.project import Project

_MOST_FILES = 2000
# The hook stops waiting soon after, so by then a citation has to be `unknown`.
_HOOK_SECONDS = 1.5


@dataclass(frozen=True)
class Briefing:
    """`text` is what the agent would read, and `tokens` an estimate of its size."""

    hits: list[views.Hit]
    omitted: int
    text: str
    tokens: int


@dataclass(frozen=True)
class Considered:
    """A `strength` of 1 is just enough to speak. `outcome` is `sent`, `too-weak`, `outshone` or `no-room`."""

    record: str
    title: str
    strength: float
    outcome: str
    explanation: search.Explanation


def brief(project: Project, prompt: str | None = None, budget: int | None = None) -> Briefing:
    """For a prompt, or without one for the start. Nothing is logged as delivered."""
    if budget is not None and budget < 1:
        raise UsageError(f"The budget is {budget}.", "Give a number of tokens, such as 400.")
    if prompt is None:
        saved = handoff.offer(project)
        saved *= wording.tokens(saved) < (budget := budget or compose.budget_for(project, "start"))
        request = Request("start", budget - wording.tokens(saved) - bool(saved))
    else:
        saved = ""
        request = Request("prompt", budget or compose.budget_for(project, "prompt"), prompt)

    def shown(code: Verifier, db: sqlite3.Connection) -> Briefing:
        resolve.mention_unreadable(project, db)
        made = _composed(code, db, request)
        rows = [row for record in made.lines if (row := query.by_id(db, record))]
        hits = [views.hit(code, db, row, request.text, 1 / at) for at, row in enumerate(rows, 1)]
        text = "\n\n".join(filter(None, (made.text(request.kind), saved)))
        return Briefing(hits, made.omitted, text, wording.tokens(text))

    return views.read(project, shown)


def explain(project: Project, prompt: str, made: Briefing) -> list[Considered]:
    """Each record that was weighed for the prompt, and what became of it."""
    sent, allowed = {hit.id for hit in made.hits}, query.Filter().as_delivered(project)

    def outcome(candidate: relevance.Candidate) -> str:
        if candidate.is_relevant:
            return "sent" if candidate.hit.row.id in sent else "no-room"
        return "too-weak" if candidate.strength < 1 else "outshone"

    return [
        Considered(
            c.hit.row.id,
            c.hit.row.title,
            round(c.strength, 2),
            outcome(c),
            search.explanation(c.hit),
        )
        for c in current.read(project, lambda db: relevance.considered(db, prompt, allowed))
    ]


def for_hook(project: Project, request: Request) -> Brief:
    return views.read(project, lambda code, db: _composed(code, db, request), _HOOK_SECONDS)


def _composed(code: Verifier, db: sqlite3.Connection, request: Request) -> Brief:
    if request.kind == "start":
        request.paths = _at_hand(code)
    return compose.compose(FreshnessChecker(code.project, code), db, request)


def _at_hand(code: Verifier) -> list[str]:
    """The branch's changed files, then those under the working directory, unless that is the root."""
    project = code.project
    target = default_branch.commit(project)
    base = (target and git.line(project, "merge-base", target, "HEAD")) or "HEAD"
    changed = git.fields(
        git.run(project, "diff-index", "--cached", "-z", "--name-only", "--no-renames", base, "--")
    )
    changed += git.fields(
        git.run(project, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
    )
    folder = project.relative(project.directory)
    nearby = (
        [folder, *(path for path in code.tree.files if path.startswith(f"{folder}/"))]
        if folder
        else []
    )
    return list(dict.fromkeys(changed + nearby))[:_MOST_FILES]
