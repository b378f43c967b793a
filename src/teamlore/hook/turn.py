"""One hook call: its project, what its context has seen, and the delivery of records to it."""

import time
from functools import cached_property

from teamlore.briefs import wording
from teamlore.briefs.request import MOST_TOKENS_A_CALL, Request, body_budget_for, budget_for
from teamlore.hook import projects, recall
from teamlore.hook.marks import Marks
from teamlore.hosts.contract import Call
from teamlore.layouts.rules import places
from teamlore.model.errors import TeamloreError
from teamlore.store import events
from teamlore.system.project import Project

BRIEF_IS_DUE = "\0brief is due"
_START_MARKS = "\0the marks that the start brief left"
# The room that the start brief leaves for the line about sessions that await reflection.
_UNREFLECTED_TOKENS = 60
# A session's id comes from the host, so the log keeps only this much of it.
_SESSION_CHARACTERS = 100
# The event log has one word for the records about a file, and one for those about an error.
_LOGGED_KINDS = {"read": "files", "edit": "files", "possible-error": "error"}


class Turn:
    """`context` has the marks of what the model sees now, and `conversation` those that last.

    A sub-agent has a context of its own, and compaction empties one.
    """

    def __init__(self, project: Project, host: str, call: Call) -> None:
        self.project = project
        self.host = host
        self.call = call
        self.began = time.monotonic()
        self.context = Marks(project, f"{call.session}\0{call.agent}")
        self.conversation = Marks(project, call.session)
        # The briefs of one call share what the host takes from it.
        self.tokens_left = MOST_TOKENS_A_CALL

    @cached_property
    def has_records(self) -> bool:
        return projects.has_records(self.project)

    @cached_property
    def may_have_something_to_say(self) -> bool:
        """Rule files are delivered too, but a team that has only those is not asked for records."""
        if self.has_records:
            return True
        return bool(self.project.git_dir) and places.may_have_any(self.project)

    def request(self, kind: str, text: str = "", paths: list[str] | None = None) -> Request:
        """Return a request that knows this context's marks and this call's room."""
        return Request(
            kind=kind,
            budget=min(budget_for(self.project, kind), self.tokens_left),
            text=text,
            paths=paths or (),
            seen=self.context.all(),
            body_budget=min(body_budget_for(self.project), self.tokens_left),
            host=self.host,
        )

    def deliver(self, request: Request) -> str:
        """Return a brief without what this context has had, and note that it has had it now."""
        if not self.may_have_something_to_say:
            return ""
        brief = recall.brief(self.project, request)
        if brief.problem:
            self.log_an_error(request.kind, brief.problem)
        for record_id, names in brief.marks.items():
            claims = [self.context.claim(name) for name in names]
            # Another hook that runs at the same time may have delivered it since. But an edit that
            # was made together with a refused one was made without the record too.
            if not claims[0] and request.kind != "gate":
                del brief.lines[record_id]
        if request.kind == "start":
            self.context.add_note(_START_MARKS, brief.marks)
        text = brief.text(request.kind)
        if text:
            self.tokens_left -= wording.tokens(text)
            self.log(_LOGGED_KINDS.get(request.kind, request.kind), list(brief.lines), text)
        return text

    def forget_start_brief(self) -> None:
        for marks_by_record in self.context.take_notes(_START_MARKS):
            for names in marks_by_record.values():
                for name in names:
                    self.context.take(name)

    def knows_the_error(self, output: str) -> bool:
        """Say whether a record explains an error, even one that this context has had."""
        if not self.has_records:
            return False
        brief = recall.brief(self.project, Request("error", MOST_TOKENS_A_CALL, output))
        return bool(brief.lines)

    def deliver_start_brief(self) -> str:
        """Return the start brief if it is due, and else an empty text.

        It stays due while the host takes no context or the index is being built.
        """
        if not self.call.takes_context or not self.context.take(BRIEF_IS_DUE):
            return ""
        try:
            if self.call.agent:
                return self.deliver(self.request("start"))
            return self._start_brief_with_reminders()
        except TeamloreError:
            self.context.claim(BRIEF_IS_DUE)
            raise

    def _start_brief_with_reminders(self) -> str:
        """Add what only the main agent is told: a saved snapshot, gaps, and earlier sessions."""
        from teamlore.briefs import earlier, gaps, handoff  # An ordinary prompt needs none.
        from teamlore.hook import optional

        snapshot_offer = optional.text(self, "the latest snapshot", handoff.offer)
        has_unreflected = bool(self.project.state_files(earlier.UNREFLECTED, ""))
        open_gaps = optional.text(self, "the gaps", gaps.for_today)
        spent = wording.tokens(snapshot_offer + open_gaps)
        if has_unreflected:
            spent += _UNREFLECTED_TOKENS
        self.tokens_left -= spent
        request = self.request("start")
        request.budget -= spent
        parts = [self.deliver(request), snapshot_offer, open_gaps]
        if has_unreflected:
            parts.append(optional.text(self, "earlier conversations", earlier.unreflected))
        return join_paragraphs(parts)

    def log(self, kind: str, record_ids: list[str], text: str) -> None:
        """Note in the event log that this text went to the agent."""
        self._log(
            "delivery",
            hook=kind,
            session=self.call.session[:_SESSION_CHARACTERS],
            records=record_ids,
            tokens=wording.tokens(text),
        )

    def log_a_catch(self, hook: str, record_ids: list[str]) -> None:
        """Note in the event log that these records' constraints have stopped something."""
        session = self.call.session[:_SESSION_CHARACTERS]
        self._log("catch", hook=hook, session=session, records=record_ids)

    def log_a_fence(self, commits: list[str], text: str) -> None:
        """Note in the event log that the agent was told these commits' reasons."""
        session = self.call.session[:_SESSION_CHARACTERS]
        tokens = wording.tokens(text)
        self.tokens_left -= tokens
        self._log("fence", session=session, commits=commits, tokens=tokens)

    def log_an_error(self, hook: str, message: str) -> None:
        self._log("error", hook=hook, message=message)

    def _log(self, kind: str, **fields: object) -> None:
        try:
            events.log(self.project, kind, host=self.host, **fields)
        except OSError:
            return  # The agent's answer matters more than the note of it.


def join_paragraphs(texts: list[str]) -> str:
    """Join the texts that are not empty, with a blank line between them."""
    return "\n\n".join(text for text in texts if text)
