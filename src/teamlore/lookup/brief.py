"""What a hook would push, for a person to see, and for the hook when it needs the slow path."""

import sqlite3
from dataclasses import dataclass

from teamlore.briefs import compose, handoff, relevance, wording
from teamlore.briefs.compose import Brief
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.briefs.request import Request, budget_for
from teamlore.citations.verify import Verifier
from teamlore.index import current, query
from teamlore.lookup import resolve, search, views
from teamlore.model.errors import UsageError
from teamlore.model.messages import Message
from teamlore.system import default_branch, git
from teamlore.system.project import Project

# The start brief looks for records about at most this many files.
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
    """A record that was weighed for a prompt. A `strength` of 1 is just enough to speak.

    `outcome` is `sent`, `too-weak`, `outshone` or `no-room`.
    """

    record: str
    title: str
    strength: float
    outcome: str
    explanation: search.Explanation


@dataclass(frozen=True)
class ExplainedBriefing(Briefing):
    considered: list[Considered]


def brief(project: Project, prompt: str | None = None, budget: int | None = None) -> Briefing:
    """Return the brief for a prompt, or without one for the start. No delivery is logged."""
    if budget is not None and budget < 1:
        message = Message("The budget is {budget}.", budget=budget)
        raise UsageError(message, Message("Give a number of tokens, such as 400."))
    if prompt is not None:
        budget = budget or budget_for(project, "prompt")
        return _briefing(project, Request("prompt", budget, prompt))

    budget = budget or budget_for(project, "start")
    offer = handoff.offer(project)
    offer_tokens = wording.tokens(offer) + 1  # One more for the blank line before it.
    if offer and offer_tokens <= budget:
        return _briefing(project, Request("start", budget - offer_tokens), last_line=offer)
    return _briefing(project, Request("start", budget))


def explained(project: Project, prompt: str, budget: int | None = None) -> ExplainedBriefing:
    """Return the brief for a prompt, with each record that was weighed and what became of it."""
    briefing = brief(project, prompt, budget)
    sent_ids = {hit.id for hit in briefing.hits}
    allowed = query.Filter().as_delivered(project)
    candidates = current.read(project, lambda db: relevance.considered(db, prompt, allowed))
    considered = [_considered(candidate, sent_ids) for candidate in candidates]
    return ExplainedBriefing(**vars(briefing), considered=considered)


def for_hook(project: Project, request: Request) -> Brief:
    """Answer a hook's request with a refreshed index, and citations checked as time allows."""
    return views.read(project, lambda verifier, db: _compose(verifier, db, request), _HOOK_SECONDS)


def _briefing(project: Project, request: Request, last_line: str = "") -> Briefing:
    def read_briefing(verifier: Verifier, db: sqlite3.Connection) -> Briefing:
        resolve.mention_unreadable(project, db)
        composed = _compose(verifier, db, request)
        hits = []
        for position, record_id in enumerate(composed.lines, 1):
            record = query.by_id(db, record_id)
            assert record, "The brief was composed from this snapshot."
            hits.append(views.hit(verifier, db, record, request.text, score=1 / position))
        paragraphs = [composed.text(request.kind), last_line]
        text = "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
        return Briefing(hits=hits, omitted=composed.omitted, text=text, tokens=wording.tokens(text))

    return views.read(project, read_briefing)


def _considered(candidate: relevance.Candidate, sent_ids: set[str]) -> Considered:
    return Considered(
        record=candidate.hit.record.id,
        title=candidate.hit.record.title,
        strength=round(candidate.strength, 2),
        outcome=_outcome(candidate, sent_ids),
        explanation=search.explanation(candidate.hit),
    )


def _outcome(candidate: relevance.Candidate, sent_ids: set[str]) -> str:
    if candidate.strength < relevance.ENOUGH_STRENGTH:
        return "too-weak"
    if not candidate.is_relevant:
        return "outshone"
    if candidate.hit.record.id not in sent_ids:
        return "no-room"
    return "sent"


def _compose(verifier: Verifier, db: sqlite3.Connection, request: Request) -> Brief:
    if request.kind == "start":
        paths = _changed_on_this_branch(verifier.project) + _in_working_directory(verifier)
        request.paths = list(dict.fromkeys(paths))[:_MOST_FILES]
    return compose.compose(FreshnessChecker(verifier.project, verifier), db, request)


def _changed_on_this_branch(project: Project) -> list[str]:
    """Return the files that differ from where the branch began, committed or not."""
    base = "HEAD"
    default_tip = default_branch.commit(project)
    if default_tip:
        base = git.line(project, "merge-base", default_tip, "HEAD") or "HEAD"
    staged = git.run(
        project, "diff-index", "--cached", "-z", "--name-only", "--no-renames", base, "--"
    )
    unstaged = git.run(project, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
    return git.fields(staged) + git.fields(unstaged)


def _in_working_directory(verifier: Verifier) -> list[str]:
    """Return the working directory and the files under it, unless it is the root."""
    project = verifier.project
    folder = project.relative(project.directory)
    if not folder:
        return []
    files = [path for path in verifier.tree.files if path.startswith(f"{folder}/")]
    return [folder, *files]
