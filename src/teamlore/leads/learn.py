"""Asks each source for its candidates, and chooses the best that are new to the team."""

import contextlib
import importlib
import math
import sqlite3
import time
from collections import Counter
from collections.abc import Sequence

from teamlore.citations.cache import Cache
from teamlore.citations.worktree import Worktree
from teamlore.index import current
from teamlore.leads import citing, known
from teamlore.leads.commits import names
from teamlore.leads.lead import Candidate, Lead, key_of
from teamlore.leads.search import Progress, Search
from teamlore.lookup import resolve
from teamlore.markdown import prose
from teamlore.model import secrets, visible
from teamlore.model.errors import UsageError
from teamlore.model.messages import Message
from teamlore.system.project import Project

SOURCES = ("commits", "comments", "reviews", "transcripts")
# Reviews need the network and the person's account, so they are read only when named.
USUAL_SOURCES = ("commits", "comments", "transcripts")
USUAL_LIMIT = 20

# Each lead about a file makes the next count this much, so that no file fills the list.
_SAME_FILE_DISCOUNT = 0.94
# Some projects are mostly one file, and its good leads must still beat the others' weak ones.
_DEEPEST_DISCOUNT = 0.8
# Two leads whose places are this close tell one story, as a comment and the commit that added it.
_SAME_PLACE_LINES = 2
# So do two about one file that have this many telling words in common, and this share of them.
_SAME_WORDS = 5
_SAME_WORDS_SHARE = 1 / 3


def learn(
    project: Project,
    sources: Sequence[str] = (),
    since: str | None = None,
    limit: int = USUAL_LIMIT,
    progress: Progress | None = None,
    seconds: float = math.inf,
) -> list[Lead]:
    """Return the best leads that nobody has answered. Each source may take `seconds`."""
    if limit < 1:
        message = Message("The limit is {limit}.", limit=limit)
        raise UsageError(message, Message("Ask for at least one lead."))
    tree = Worktree(project)
    answered = current.read(project, lambda db: known.answered_keys(project, db))
    candidates = gather(project, tree, answered, sources, since, limit, progress, seconds)
    chosen = current.read(project, lambda db: best(db, candidates, answered, limit))
    return [lead_of(tree, candidate) for candidate in chosen]


def gather(
    project: Project,
    tree: Worktree,
    answered: set[str],
    sources: Sequence[str] = (),
    since: str | None = None,
    wanted: int = USUAL_LIMIT,
    progress: Progress | None = None,
    seconds: float = math.inf,
) -> list[Candidate]:
    """Ask each source for its candidates. This is the part that can take long."""
    _refuse_unknown(sources)
    first_day = resolve.first_day(since)
    candidates: list[Candidate] = []
    with contextlib.closing(Cache(project, "leads")) as cache:
        for name in dict.fromkeys(sources or USUAL_SOURCES):
            search = Search(
                project=project,
                tree=tree,
                since=first_day,
                wanted=wanted,
                is_answered=lambda identity: key_of(identity) in answered,
                cache=cache,
                progress=progress or _silent,
                deadline=time.monotonic() + seconds,
                is_named=name in sources,
            )
            candidates += importlib.import_module(f"teamlore.leads.{name}").find(search)
    return candidates


def _silent(noun: str, done: int, total: int) -> None:
    """Report no progress."""


def _refuse_unknown(sources: Sequence[str]) -> None:
    for name in sources:
        if name not in SOURCES:
            message = Message("There is no source `{name}`.", name=name)
            hint = Message("Use one of: {choices}.", choices=", ".join(SOURCES))
            raise UsageError(message, hint)


def best(
    db: sqlite3.Connection, candidates: list[Candidate], answered: set[str], limit: int
) -> list[Candidate]:
    """Return the best candidates that are new to the team, each story once."""
    chosen: list[Candidate] = []
    # An answered lead keeps its place taken, or its story would return from another source.
    told = [candidate for candidate in candidates if candidate.key in answered]
    for candidate in _best_first(candidates):
        if len(chosen) == limit:
            break
        if any(_is_the_same_story(candidate, other) for other in told):
            continue
        told.append(candidate)
        if not known.is_in_memory(db, candidate):
            chosen.append(candidate)
    return chosen


def _best_first(candidates: list[Candidate]) -> list[Candidate]:
    leads_by_file: Counter[str] = Counter()
    ranked = []
    for candidate in sorted(candidates, key=lambda one: (-one.score, one.identity)):
        score = candidate.score
        if candidate.places:
            path = candidate.places[0].path
            score *= max(_DEEPEST_DISCOUNT, _SAME_FILE_DISCOUNT ** leads_by_file[path])
            leads_by_file[path] += 1
        ranked.append((score, candidate))
    ranked.sort(key=lambda pair: -pair[0])
    return [candidate for _, candidate in ranked]


def _is_the_same_story(one: Candidate, other: Candidate) -> bool:
    if one.identity == other.identity or one.quote.split() == other.quote.split():
        return True
    if not one.places or not other.places:
        return False
    if one.kind == other.kind == "review":
        return False  # Reviewers may ask for two things on one line.
    here = one.places[0]
    there = other.places[0]
    if here.path != there.path or not here.first or not there.first:
        return False
    if _say_the_same(one.quote, other.quote):
        return True
    if one.kind == other.kind == "comment":
        return False  # Each of two neighbours has its own words, and so its own story.
    gap = max(here.first, there.first) - min(here.last, there.last)
    return gap <= _SAME_PLACE_LINES


def _say_the_same(one: str, other: str) -> bool:
    words = names.words_in(one)
    other_words = names.words_in(other)
    shared = len(words & other_words)
    average = (len(words) + len(other_words)) / 2
    return shared >= _SAME_WORDS and shared >= _SAME_WORDS_SHARE * average


def lead_of(tree: Worktree, candidate: Candidate) -> Lead:
    return Lead(
        key=candidate.key,
        kind=candidate.kind,
        # It is cut after its secrets are out, since half of one would no longer be recognised.
        title=prose.headline(" ".join(_safe(candidate.title).split())),
        quote=_safe(candidate.quote),
        source=_safe(candidate.source),
        cites=citing.citations(tree, candidate.places),
        date=candidate.date,
        note=_safe_note(candidate.note),
        type=candidate.type,
        errors=[_safe(error) for error in candidate.errors],
    )


def _safe(text: str) -> str:
    return secrets.scrubbed(visible.without_hidden(text))


def _safe_note(note: str) -> str:
    """Keep a note that needs no change as it is, since only then can it be translated."""
    safe = _safe(note)
    if safe == note:
        return note
    return safe
