"""One hook call: its project, what its context has seen, and delivery."""

import os
from functools import cached_property

from teamlore.briefs import wording
from teamlore.briefs.compose import MOST_TOKENS_LATER, Brief, Request, budget_for
from teamlore.hook import recall
from teamlore.hook.marks import Marks
from teamlore.hosts.contract import Call
from teamlore.layouts.shelves import shelves
from teamlore.model.errors import TeamloreError
from teamlore.store import events
from teamlore.system.project import Project

_MENTION_TOKENS = 60
BRIEF_IS_DUE = "\0brief is due"


class Turn:
    """A sub-agent has a context of its own, and compaction empties one. `conversation` outlasts both."""

    def __init__(self, project: Project, host: str, call: Call) -> None:
        self.project = project
        self.host = host
        self.call = call
        self.context = Marks(project, f"{call.session}\0{call.agent}")
        self.conversation = Marks(project, call.session)

    @cached_property
    def has_records(self) -> bool:
        # The personal shelf alone must not leave local state in every folder that an agent is started in.
        found = (
            shelf
            for shelf in shelves(self.project)
            if shelf.reach != "personal" or self.project.keeps_state
        )
        return any(os.path.exists(self.project.at(shelf.place)) for shelf in found)

    def deliver(
        self, kind: str, text: str = "", paths: list[str] | None = None, spent: int = 0
    ) -> str:
        """The brief for the agent, without what this context has had. It is logged as delivered."""
        if not self.has_records:
            return ""
        budget = budget_for(self.project, kind) - spent
        brief = recall.brief(
            self.project, Request(kind, budget, text, paths or (), self.context.all())
        )
        lines = {record: line for record, line in brief.lines.items() if self.context.claim(record)}
        if worded := Brief(lines, brief.omitted, brief.total).text(kind):
            self.log(kind, list(lines), worded)
        return worded

    def knows_the_error(self, output: str) -> bool:
        """Whether a record explains it, even one that this context has had."""
        return self.has_records and bool(
            recall.brief(self.project, Request("error", MOST_TOKENS_LATER, output)).lines
        )

    def overdue_brief(self) -> str:
        """The start brief, if it is due. It stays due while the host takes no context or the index is being built."""
        if not self.call.takes_context or not self.context.take(BRIEF_IS_DUE):
            return ""
        try:
            from teamlore.briefs import earlier, gaps, handoff  # Not needed for a prompt.

            saved = "" if self.call.agent else handoff.offer(self.project)
            has_more = not self.call.agent and self.project.state_files(earlier.UNREFLECTED, "")
            missing = "" if self.call.agent else gaps.for_today(self.project)
            brief = self.deliver(
                "start", spent=wording.tokens(saved + missing) + _MENTION_TOKENS * bool(has_more)
            )
            return together(
                brief, saved, missing, earlier.unreflected(self.project) if has_more else ""
            )
        except TeamloreError:
            self.context.claim(BRIEF_IS_DUE)
            raise

    def log(self, kind: str, records: list[str], text: str) -> None:
        tokens = wording.tokens(text)
        events.log(
            self.project,
            "delivery",
            host=self.host,
            hook=kind,
            session=self.call.session[:100],
            records=records,
            tokens=tokens,
        )


def together(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
