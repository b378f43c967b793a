"""What a hook would push, for a person to see, and for the hook when it needs the slow path."""

import sqlite3
from dataclasses import dataclass

from teamlore.briefs import compose, for_prompt, handoff, relevance, wording
from teamlore.briefs.compose import Brief
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.briefs.relevance import Weighing
from teamlore.briefs.request import Request, body_budget_for, budget_for
from teamlore.citations.verify import Verifier
from teamlore.doubt import uncited
from teamlore.hosts.contract import HOSTS
from teamlore.index import query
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

    `outcome` is `sent`, `too-weak`, `outshone`, `no-room`, or `unread` by the sentence model.
    `quick_strength` is what the quick test gave, and `closeness` what the sentence model said,
    if it read the record.
    """

    record: str
    title: str
    strength: float
    outcome: str
    explanation: search.Explanation
    quick_strength: float
    closeness: float | None


@dataclass(frozen=True)
class ExplainedBriefing(Briefing):
    """`asked` is the part of the prompt that was compared, and `step` is as in `Weighing`.

    `named` has the records that were sent for an error or a file in the prompt.
    """

    considered: list[Considered]
    asked: str
    step: str
    named: list[str]


def brief(
    project: Project, prompt: str | None = None, budget: int | None = None, host: str = ""
) -> Briefing:
    """Return the brief for a prompt, or without one for the start. No delivery is logged.

    With a `host`, the rules that it loads by itself are left out.
    """
    _refuse_bad_budget(budget)
    if host and host not in HOSTS:
        message = Message("There is no host `{name}`.", name=host)
        raise UsageError(message, Message("Use one of: {choices}.", choices=", ".join(HOSTS)))
    if prompt is not None:
        briefing, _ = _briefing(project, _request_for(project, prompt, budget, host))
        return briefing

    budget = budget or budget_for(project, "start")
    offer = handoff.offer(project)
    offer_tokens = wording.tokens(offer) + 1  # One more for the blank line before it.
    if not offer or offer_tokens > budget:
        offer = ""
        offer_tokens = 0
    briefing, _ = _briefing(
        project, Request("start", budget - offer_tokens, host=host), last_line=offer
    )
    return briefing


def explained(
    project: Project, prompt: str, budget: int | None = None, host: str = ""
) -> ExplainedBriefing:
    """Return the brief for a prompt, with each record that was weighed and what became of it."""
    _refuse_bad_budget(budget)
    request = _request_for(project, prompt, budget, host)
    briefing, weighing = _briefing(project, request)
    assert weighing, "Every prompt is weighed."
    sent_ids = [hit.id for hit in briefing.hits]
    relevant_ids = {candidate.hit.record.id for candidate in weighing.relevant}
    return ExplainedBriefing(
        **vars(briefing),
        considered=[_considered(candidate, sent_ids) for candidate in weighing.candidates],
        asked=for_prompt.asked_in(request.text),
        step=weighing.step,
        named=[record_id for record_id in sent_ids if record_id not in relevant_ids],
    )


def _refuse_bad_budget(budget: int | None) -> None:
    if budget is not None and budget < 1:
        message = Message("The budget is {budget}.", budget=budget)
        raise UsageError(message, Message("Give a number of tokens, such as 400."))


def _request_for(project: Project, prompt: str, budget: int | None, host: str) -> Request:
    return Request(
        "prompt",
        budget or budget_for(project, "prompt"),
        for_prompt.both_ends(prompt),
        body_budget=budget or body_budget_for(project),
        host=host,
    )


def for_hook(project: Project, request: Request) -> Brief:
    """Answer a hook's request with a refreshed index, and citations checked as time allows."""

    def read_brief(verifier: Verifier, db: sqlite3.Connection) -> Brief:
        composed, _ = _compose(verifier, db, request)
        # The conversation's later hooks only read what is known against each record.
        if request.kind == "start":
            if not uncited.is_current(project):
                uncited.refresh(verifier)
            FreshnessChecker(project, verifier).judge_ahead(db, query.cited(db))
        return composed

    return views.read(project, read_brief, _HOOK_SECONDS)


def _briefing(
    project: Project, request: Request, last_line: str = ""
) -> tuple[Briefing, Weighing | None]:
    def read_briefing(
        verifier: Verifier, db: sqlite3.Connection
    ) -> tuple[Briefing, Weighing | None]:
        resolve.mention_unreadable(project, db)
        composed, weighing = _compose(verifier, db, request)
        if composed.problem:
            project.notify(composed.problem)
        hits = []
        for position, record_id in enumerate(composed.lines, 1):
            record = query.by_id(db, record_id)
            assert record, "The brief was composed from this snapshot."
            hits.append(views.hit(verifier, db, record, request.text, score=1 / position))
        paragraphs = [composed.text(request.kind), last_line]
        text = "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
        return Briefing(hits, composed.omitted, text, wording.tokens(text)), weighing

    return views.read(project, read_briefing)


def _considered(candidate: relevance.Candidate, sent_ids: list[str]) -> Considered:
    return Considered(
        record=candidate.hit.record.id,
        title=candidate.hit.record.title,
        strength=round(candidate.strength, 2),
        outcome=_outcome(candidate, sent_ids),
        explanation=search.explanation(candidate.hit),
        quick_strength=round(candidate.quick_strength, 2),
        closeness=None if candidate.closeness is None else round(candidate.closeness, 2),
    )


def _outcome(candidate: relevance.Candidate, sent_ids: list[str]) -> str:
    if candidate.hit.record.id in sent_ids:
        return "sent"
    if candidate.is_passed_over and candidate.quick_strength >= relevance.CLEARLY_NOT:
        return "unread"
    if candidate.strength < relevance.ENOUGH_STRENGTH:
        return "too-weak"
    if not candidate.is_relevant:
        return "outshone"
    return "no-room"


def _compose(
    verifier: Verifier, db: sqlite3.Connection, request: Request
) -> tuple[Brief, Weighing | None]:
    if request.kind == "start":
        paths = _changed_on_this_branch(verifier.project) + _in_working_directory(verifier)
        request.paths = list(dict.fromkeys(paths))[:_MOST_FILES]
    checker = FreshnessChecker(verifier.project, verifier)
    weighing = compose.weighing_for(checker, db, request)
    return compose.compose_weighed(checker, db, request, weighing), weighing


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
