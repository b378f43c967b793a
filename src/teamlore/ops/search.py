"""Ranked search."""

import sqlite3
from dataclasses import dataclass

from teamlore.briefs.code import Code
from teamlore.citations.verify import Verifier
from teamlore.index import rank
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.model.errors import UsageError
from teamlore.ops import lookup, views
from teamlore.system.project import Project

DEFAULT_LIMIT = 10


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
    project: Project, text: str, wanted: Filter, limit: int = DEFAULT_LIMIT, explain: bool = False
) -> list[views.Hit]:
    if limit < 1:
        raise UsageError(f"The limit is {limit}.", "Ask for at least one hit.")

    def hits(code: Verifier, db: sqlite3.Connection) -> list[views.Hit]:
        lookup.mention_unreadable(project, db)
        found = rank.ranked(db, Question(db, text), wanted, limit, Code(project, code).freshness)
        shown = [views.hit(code, db, hit.row, text, hit.score / found[0].score) for hit in found]
        if not explain:
            return shown
        return [
            ExplainedHit(**vars(view), explanation=explanation(hit)) for view, hit in zip(shown, found, strict=True)
        ]

    return views.read(project, hits)


def explanation(hit: rank.Ranked) -> Explanation:
    parts = {name: round(value, 3) for name, value in hit.parts.items()}
    return Explanation(hit.matched["id"], hit.evidence.words, parts, hit.factors)
