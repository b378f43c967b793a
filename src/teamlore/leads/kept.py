"""Gathers leads in the background, and keeps them for as long as the code stays as it is.

What is kept is only what the sources found. Which of that is new is worked out at each look.
"""

import sqlite3
import threading
from dataclasses import dataclass
from typing import NamedTuple

from teamlore.citations.worktree import Worktree
from teamlore.index import current
from teamlore.leads import known, learn
from teamlore.leads.lead import Candidate, Lead, Place
from teamlore.model import citation
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.proposals.review import cited_code, code_state
from teamlore.proposals.review.cited_code import Excerpt
from teamlore.system.project import Project

# So many leads can be decided before the sources have to be asked again.
_SPARE = 40
_MOST_PLACES = 3
_CONTEXT_LINES = 2


class Request(NamedTuple):
    """`source` is empty for the usual ones."""

    source: str
    limit: int


class Step(NamedTuple):
    """How far the reading has come. `noun` is the plural of what is being read."""

    noun: str
    done: int
    total: int


@dataclass(frozen=True)
class Illustrated:
    """A lead, with the code that it is about."""

    lead: Lead
    code: list[Excerpt]


class Gathering:
    """One run over the sources, in a thread of its own. Read its results once it is finished."""

    def __init__(self, root: str, request: Request, code_state: list[str], answered: set[str]):
        self.request = request
        self.code_state = code_state
        self.answered = answered
        self.step = Step("", 0, 0)
        self.notices: list[str] = []
        self.error: TeamloreError | None = None
        self.finished = threading.Event()
        self._candidates: list[Candidate] = []
        self._illustrated: dict[str, Illustrated] = {}
        threading.Thread(target=self._run, args=[root], daemon=True).start()

    def leads(self, project: Project) -> list[Illustrated]:
        """Return the best leads that nobody has answered by now."""

        def choose(db: sqlite3.Connection) -> list[Candidate]:
            answered = known.answered_keys(project, db)
            return learn.best(db, self._candidates, answered, self.request.limit)

        tree = Worktree(project)
        chosen = current.read(project, choose)
        for candidate in chosen:
            if candidate.key not in self._illustrated:
                self._illustrated[candidate.key] = _illustrate(project, tree, candidate)
        return [self._illustrated[candidate.key] for candidate in chosen]

    def shown(self, key: str) -> Lead | None:
        """Return the lead as `leads` gave it, or None if it never did."""
        if key not in self._illustrated:
            return None
        return self._illustrated[key].lead

    def fits(self, code_state: list[str], answered: set[str]) -> bool:
        """Say whether the sources would still give the same. They leave out answered leads."""
        if code_state != self.code_state or not self.answered <= answered:
            return False
        return len(answered - self.answered) <= _SPARE

    def _run(self, root: str) -> None:
        sources = [self.request.source] if self.request.source else []
        try:
            project = Project(root, notify=self.notices.append)
            self._candidates = learn.gather(
                project,
                Worktree(project),
                self.answered,
                sources,
                wanted=self.request.limit + _SPARE,
                progress=self._report,
            )
            self.leads(project)  # This parses the cited files, which a first look should not await.
        except TeamloreError as error:
            self.error = error
        except Exception:
            message = Message("Reading the sources failed. The terminal has the details.")
            self.error = TeamloreError("failed", message)
            raise
        finally:
            self.finished.set()

    def _report(self, noun: str, done: int, total: int) -> None:
        self.step = Step(noun, done, total)


class KeptLeads:
    """The last gathering for each request."""

    def __init__(self) -> None:
        self._gatherings: dict[Request, Gathering] = {}
        self._lock = threading.Lock()

    def last(self, request: Request) -> Gathering | None:
        """Return what was last gathered, however old it is. This starts nothing."""
        return self._gatherings.get(request)

    def current(self, project: Project, request: Request, afresh: bool = False) -> Gathering:
        """Return a gathering that is under way or still holds, and start one if there is none."""
        state = code_state.of(project)
        answered = current.read(project, lambda db: known.answered_keys(project, db))
        with self._lock:
            last = self.last(request)
            if last and not last.finished.is_set():
                return last
            if last and not afresh and last.fits(state, answered):
                return last
            self._gatherings[request] = Gathering(project.root, request, state, answered)
            return self._gatherings[request]


def _illustrate(project: Project, tree: Worktree, candidate: Candidate) -> Illustrated:
    """Quote the very lines, since the start of a long cited symbol may not have them."""
    lead = learn.lead_of(tree, candidate)
    cited_paths = {citation.parse(cited).path for cited in lead.cites}
    places = [place for place in candidate.places if place.path in cited_paths]
    code = [cited_code.excerpt_at(project, _with_context(place)) for place in places[:_MOST_PLACES]]
    return Illustrated(lead, code)


def _with_context(place: Place) -> Citation:
    if not place.first:
        return Citation(place.path)
    first = max(1, place.first - _CONTEXT_LINES)
    return Citation(place.path, lines=f"{first}-{place.last + _CONTEXT_LINES}")
