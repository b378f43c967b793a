"""One hook call: its project, what its context has seen, and the delivery of records to it."""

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

BRIEF_IS_DUE = "\0brief is due"
# The room that the start brief leaves for the line about sessions that await reflection.
_UNREFLECTED_TOKENS = 60
# A session's id comes from the host, so the log keeps only this much of it.
_SESSION_CHARACTERS = 100


class Turn:
    """`context` has the marks of what the model sees now, and `conversation` those that last.

    A sub-agent has a context of its own, and compaction empties one.
    """

    def __init__(self, project: Project, host: str, call: Call) -> None:
        self.project = project
        self.host = host
        self.call = call
        self.context = Marks(project, f"{call.session}\0{call.agent}")
        self.conversation = Marks(project, call.session)

    @cached_property
    def has_records(self) -> bool:
        for shelf in shelves(self.project):
            # The personal shelf alone must not leave local state wherever an agent is started.
            if shelf.reach == "personal" and not self.project.keeps_state:
                continue
            if os.path.exists(self.project.at(shelf.place)):
                return True
        return False

    def deliver(
        self, kind: str, text: str = "", paths: list[str] | None = None, spent: int = 0
    ) -> str:
        """Return a brief without the records that this context has had, and log its delivery.

        `spent` is the number of tokens that other text takes from the brief's budget.
        """
        if not self.has_records:
            return ""
        request = Request(
            kind=kind,
            budget=budget_for(self.project, kind) - spent,
            text=text,
            paths=paths or (),
            seen=self.context.all(),
        )
        brief = recall.brief(self.project, request)
        # Another hook that runs at the same time may have delivered some of them since.
        new_lines = {}
        for record_id, line in brief.lines.items():
            if self.context.claim(record_id):
                new_lines[record_id] = line
        brief_text = Brief(new_lines, brief.omitted, brief.total).text(kind)
        if brief_text:
            self.log(kind, list(new_lines), brief_text)
        return brief_text

    def knows_the_error(self, output: str) -> bool:
        """Say whether a record explains an error, even one that this context has had."""
        if not self.has_records:
            return False
        brief = recall.brief(self.project, Request("error", MOST_TOKENS_LATER, output))
        return bool(brief.lines)

    def deliver_start_brief(self) -> str:
        """Return the start brief if it is due, and else an empty text.

        It stays due while the host takes no context or the index is being built.
        """
        if not self.call.takes_context or not self.context.take(BRIEF_IS_DUE):
            return ""
        try:
            if self.call.agent:
                return self.deliver("start")
            return self._start_brief_with_reminders()
        except TeamloreError:
            self.context.claim(BRIEF_IS_DUE)
            raise

    def _start_brief_with_reminders(self) -> str:
        """Add what only the main agent is told: a saved snapshot, gaps, and earlier sessions."""
        from teamlore.briefs import earlier, gaps, handoff  # An ordinary prompt needs none.

        snapshot_offer = handoff.offer(self.project)
        has_unreflected = bool(self.project.state_files(earlier.UNREFLECTED, ""))
        open_gaps = gaps.for_today(self.project)
        spent = wording.tokens(snapshot_offer + open_gaps)
        if has_unreflected:
            spent += _UNREFLECTED_TOKENS
        parts = [self.deliver("start", spent=spent), snapshot_offer, open_gaps]
        if has_unreflected:
            parts.append(earlier.unreflected(self.project))
        return join_paragraphs(parts)

    def log(self, kind: str, record_ids: list[str], text: str) -> None:
        """Note in the event log that this text went to the agent."""
        events.log(
            self.project,
            "delivery",
            host=self.host,
            hook=kind,
            session=self.call.session[:_SESSION_CHARACTERS],
            records=record_ids,
            tokens=wording.tokens(text),
        )


def join_paragraphs(texts: list[str]) -> str:
    """Join the texts that are not empty, with a blank line between them."""
    return "\n\n".join(text for text in texts if text)
