"""Ranked search."""

import contextlib
import os
import re
import sqlite3
from dataclasses import dataclass

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.verify import Verifier
from teamlore.index import current, fulltext, query, rank, terms
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.lookup import resolve, views
from teamlore.model.episode import LOCAL_FOLDER, TEAM_FOLDERS
from teamlore.model.errors import UsageError
from teamlore.model.messages import Message
from teamlore.system.project import Project

USUAL_LIMIT = 10
_MOST_EPISODES = 3


@dataclass(frozen=True)
class Explanation:
    """Before scaling, the score is the sum of `parts` times each of `factors`. `words` stand together in `matched`."""

    matched: str
    words: list[str]
    parts: dict[str, float]
    factors: dict[str, float]


@dataclass(frozen=True)
class ExplainedHit(views.Hit):
    explanation: Explanation


def search(
    project: Project, text: str, wanted: Filter, limit: int = USUAL_LIMIT, explain: bool = False
) -> list[views.Hit]:
    if limit < 1:
        raise UsageError(
            Message("The limit is {limit}.", limit=limit), Message("Ask for at least one hit.")
        )

    def hits(code: Verifier, db: sqlite3.Connection) -> list[views.Hit]:
        resolve.mention_unreadable(project, db)
        found = rank.ranked(
            db, Question(db, text), wanted, limit, FreshnessChecker(project, code).freshness
        )
        if wanted.only_approved:
            _mention_withheld(project, db, text, wanted)
        shown = [views.hit(code, db, hit.row, text, hit.score / found[0].score) for hit in found]
        if not explain:
            return shown
        return [
            ExplainedHit(**vars(view), explanation=explanation(hit))
            for view, hit in zip(shown, found, strict=True)
        ]

    found = views.read(project, hits)
    if "episode" not in wanted.types or wanted.only_approved:
        return found
    from teamlore.lookup import episodes  # Most searches need none of it.

    return [*found, *episodes.search(project, text, wanted, limit)][:limit]


def _mention_withheld(project: Project, db: sqlite3.Connection, text: str, wanted: Filter) -> None:
    anything = Filter(wanted.types, [*wanted.tags], wanted.since, wanted.retired, wanted.shelves)
    if any(
        hit.row.review != "approved" for hit in rank.ranked(db, Question(db, text), anything, 3)
    ):
        project.notify(
            Message(
                "Records that nobody has approved are left out. A person sees them with: teamlore list"
            )
        )


def completed(project: Project, text: str) -> str:
    """For text that is still being typed: a last word that no record has becomes the usual one that starts so."""
    if not (last := re.search(r"[^\W_]{2,40}$", text)):
        return text
    start = last[0].casefold()

    def usual(db: sqlite3.Connection) -> str:
        if fulltext.has_phrase(db, start):
            return last[0]
        # The index holds stems, which a half-typed word may already be longer than.
        rows = fulltext.with_prefix(db, start[:5], 20)
        words = re.findall(
            rf"\b{re.escape(start)}[^\W_]*",
            " ".join(query.whole_text(db, row) for row in rows).casefold(),
        )
        return max(words, key=words.count, default=last[0])

    return text[: last.start()] + current.read(project, usual)


def note_miss(project: Project, text: str, wanted: Filter) -> None:
    """An agent found nothing. Enough of these are a gap."""
    if not (wanted.types or wanted.tags or wanted.since or wanted.shelves) and terms.words(text):
        from teamlore.model import secrets
        from teamlore.store import events

        with contextlib.suppress(OSError):
            events.log(project, "miss", message=secrets.scrubbed(text[:2000])[:200])


def second_tier(project: Project, text: str, wanted: Filter) -> list[views.Hit]:
    """Matching episodes, where no record matches well enough for a hook to send it."""
    folders = (*map(project.at, TEAM_FOLDERS), os.path.join(project.state, LOCAL_FOLDER))
    if (
        wanted.types
        or wanted.shelves
        or wanted.only_approved
        or not any(map(os.path.isdir, folders))
    ):
        return []
    from teamlore.briefs import relevance
    from teamlore.lookup import episodes

    def has_a_good_record(db: sqlite3.Connection) -> bool:
        best = rank.ranked(db, Question(db, text), wanted, 1)
        has_every_word = bool(best) and len(best[0].evidence.words) >= len(terms.words(text))
        return has_every_word or any(
            one.is_relevant and wanted.admits(one.hit.row)
            for one in relevance.considered(db, text, Filter())
        )

    return (
        []
        if current.read(project, has_a_good_record)
        else episodes.search(project, text, wanted, _MOST_EPISODES)
    )


def explanation(hit: rank.Ranked) -> Explanation:
    parts = {name: round(value, 3) for name, value in hit.parts.items()}
    return Explanation(hit.matched.id, hit.evidence.words, parts, hit.factors)
