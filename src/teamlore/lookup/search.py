"""Ranked search. `answer` is the whole operation, and `search` only its ranked records."""

import contextlib
import functools
import os
import re
import sqlite3
from dataclasses import dataclass

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.verify import Verifier
from teamlore.index import fulltext, query, rank, terms
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.lookup import resolve, views
from teamlore.model.episode import LOCAL_FOLDER, TEAM_FOLDERS
from teamlore.model.errors import UsageError
from teamlore.model.messages import Message
from teamlore.system.project import Project

USUAL_LIMIT = 10
_MOST_EPISODES = 3
# The notice of withheld records is given if one would have been among this many best hits.
_WITHHELD_AMONG_THE_BEST = 3
# This much of a missed query is cleared of secrets, and then this much is logged.
_MISS_SCRUBBED_LENGTH = 2000
_MISS_LOGGED_LENGTH = 200
_LAST_WORD = r"[^\W_]{2,40}$"
# The index holds stems, which a half-typed word may already be longer than. So a completion looks
# up only this much of the word, and reads this many of the records that have it.
_PREFIX_LENGTH = 5
_RECORDS_FOR_A_COMPLETION = 20


@dataclass(frozen=True)
class Explanation:
    """Before scaling, the score is the sum of `parts` times each of `factors`.

    `words` stand together in the record with the id `matched`.
    """

    matched: str
    words: list[str]
    parts: dict[str, float]
    factors: dict[str, float]


@dataclass(frozen=True)
class ExplainedHit(views.Hit):
    explanation: Explanation


@dataclass(frozen=True)
class Answer:
    """`episodes` is empty unless no record is a good match."""

    hits: list[views.Hit]
    episodes: list[views.Hit]


def answer(
    project: Project,
    text: str,
    wanted: Filter,
    limit: int = USUAL_LIMIT,
    *,
    explain: bool = False,
    surely_an_agent: bool = False,
) -> Answer:
    """Search the records, and the episodes too if no record is a good match.

    What a strict team keeps from its agents is left out. An agent's search that finds no record
    is noted as a miss. Unless it is `surely_an_agent`, the environment tells who is asking.
    """
    allowed = wanted.as_delivered(project)
    _refuse_low_limit(limit)

    # One read serves both questions, since each read looks at every file.
    def read(verifier: Verifier, db: sqlite3.Connection) -> tuple[list[views.Hit], bool]:
        best = _best_records(verifier, db, text, allowed, limit, explain)
        return best, _falls_back_on_episodes(project, db, text, allowed)

    hits, falls_back = views.read(project, read)
    hits = _with_wanted_episodes(project, hits, text, allowed, limit)
    episodes = []
    if falls_back:
        episodes = _best_episodes(project, text, allowed, _MOST_EPISODES)
    if not hits:
        if surely_an_agent or not _is_run_by_a_person(project):
            note_miss(project, text, allowed)
    return Answer(hits, episodes)


def search(
    project: Project, text: str, wanted: Filter, limit: int = USUAL_LIMIT
) -> list[views.Hit]:
    """Return the best records. Episodes follow them, but only if their type is asked for."""
    _refuse_low_limit(limit)

    def read(verifier: Verifier, db: sqlite3.Connection) -> list[views.Hit]:
        return _best_records(verifier, db, text, wanted, limit, explain=False)

    return _with_wanted_episodes(project, views.read(project, read), text, wanted, limit)


def _refuse_low_limit(limit: int) -> None:
    if limit < 1:
        message = Message("The limit is {limit}.", limit=limit)
        raise UsageError(message, Message("Ask for at least one hit."))


def _best_records(
    verifier: Verifier, db: sqlite3.Connection, text: str, wanted: Filter, limit: int, explain: bool
) -> list[views.Hit]:
    project = verifier.project
    resolve.mention_unreadable(project, db)
    question = Question(db, text)
    checker = FreshnessChecker(project, verifier)
    is_doubtful = functools.partial(checker.is_in_high_doubt, db)
    best_first = rank.ranked(db, question, wanted, limit, checker.freshness, project, is_doubtful)
    if wanted.only_approved:
        _mention_withheld(project, db, question, wanted)
    hits = []
    for ranked in best_first:
        share_of_the_best = ranked.score / (best_first[0].score or 1)
        hit = views.hit(verifier, db, ranked.record, text, share_of_the_best)
        if explain:
            hit = ExplainedHit(**vars(hit), explanation=explanation(ranked))
        hits.append(hit)
    return hits


def _with_wanted_episodes(
    project: Project, hits: list[views.Hit], text: str, wanted: Filter, limit: int
) -> list[views.Hit]:
    if "episode" not in wanted.types or wanted.only_approved:
        return hits
    return [*hits, *_best_episodes(project, text, wanted, limit)][:limit]


def _best_episodes(project: Project, text: str, wanted: Filter, limit: int) -> list[views.Hit]:
    from teamlore.lookup import episodes  # Most searches need none of it.

    return episodes.search(project, text, wanted, limit)


def every_match(
    checker: FreshnessChecker,
    db: sqlite3.Connection,
    text: str,
    wanted: Filter,
    ranked_closely: int,
) -> list[IndexedRecord]:
    """Return the hits of a search for `ranked_closely` records, and then all the other matches.

    A search with a higher limit would reorder the first hits, so pages would skip and repeat some.
    """
    question = Question(db, text)
    is_doubtful = functools.partial(checker.is_in_high_doubt, db)
    hits = rank.ranked(
        db, question, wanted, ranked_closely, checker.freshness, checker.project, is_doubtful
    )
    best = [hit.record for hit in hits]
    return list(dict.fromkeys(best + rank.every_match(db, question, wanted)))


def explanation(hit: rank.Ranked) -> Explanation:
    parts = {name: round(value, 3) for name, value in hit.parts.items()}
    return Explanation(
        matched=hit.matched.id, words=hit.evidence.words, parts=parts, factors=hit.factors
    )


def note_miss(project: Project, text: str, wanted: Filter) -> None:
    """Log that an agent found nothing, unless a filter may be why. Enough misses are a gap."""
    is_filtered = wanted.types or wanted.tags or wanted.since or wanted.shelves
    if is_filtered or not terms.words(text):
        return
    # A search that finds something should not pay for these imports.
    from teamlore.model import secrets
    from teamlore.store import events

    scrubbed = secrets.scrubbed(text[:_MISS_SCRUBBED_LENGTH])
    with contextlib.suppress(OSError):
        events.log(project, "miss", message=scrubbed[:_MISS_LOGGED_LENGTH])


def completed(db: sqlite3.Connection, text: str) -> str:
    """Complete text that is still being typed.

    A last word that no record has becomes the commonest word that starts so.
    """
    last_word = re.search(_LAST_WORD, text)
    if not last_word:
        return text
    return text[: last_word.start()] + _completion(db, last_word[0])


def _completion(db: sqlite3.Connection, typed: str) -> str:
    start = typed.casefold()
    if fulltext.has_phrase(db, start):
        return typed
    records = fulltext.with_prefix(db, start[:_PREFIX_LENGTH], _RECORDS_FOR_A_COMPLETION)
    text = " ".join(query.whole_text(db, record) for record in records).casefold()
    words = re.findall(rf"\b{re.escape(start)}[^\W_]*", text)
    return max(words, key=words.count, default=typed)


def _mention_withheld(
    project: Project, db: sqlite3.Connection, question: Question, wanted: Filter
) -> None:
    approved_or_not = wanted.with_approval(required=False)
    best = rank.ranked(db, question, approved_or_not, _WITHHELD_AMONG_THE_BEST)
    if any(not hit.record.is_approved for hit in best):
        notice = Message(
            "Records that nobody has approved are left out. A person sees them with: teamlore list"
        )
        project.notify(notice)


def _is_run_by_a_person(project: Project) -> bool:
    from teamlore.system import actors  # Only needed after a miss.

    return actors.is_person(actors.proposer(project))


def _falls_back_on_episodes(
    project: Project, db: sqlite3.Connection, text: str, wanted: Filter
) -> bool:
    """Say whether there may be episodes to offer, and no record is a good match."""
    if wanted.types or wanted.shelves or wanted.only_approved:
        return False
    return _has_episode_folder(project) and not _has_good_record(db, text, wanted)


def _has_episode_folder(project: Project) -> bool:
    folders = [project.at(folder) for folder in TEAM_FOLDERS]
    folders.append(os.path.join(project.state, LOCAL_FOLDER))
    return any(os.path.isdir(folder) for folder in folders)


def _has_good_record(db: sqlite3.Connection, text: str, wanted: Filter) -> bool:
    """Say whether the best record has every word, or one matches well enough for a hook to send."""
    from teamlore.briefs import relevance  # Most searches need none of it.

    best = rank.ranked(db, Question(db, text), wanted, limit=1)
    if best and len(best[0].evidence.words) >= len(terms.words(text)):
        return True
    relevant = relevance.weigh(db, text, Filter()).relevant
    return any(wanted.admits(candidate.hit.record) for candidate in relevant)
