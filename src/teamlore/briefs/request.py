"""What a brief is wanted for, and what the agent has had. A hook may hand it to a child."""

import zlib
from collections.abc import Collection, Sequence

from teamlore.index.query import Filter
from teamlore.system.project import Project

# Every host takes at least this much from one hook call: 10,000 characters, or 2,500 tokens.
MOST_TOKENS_A_CALL = 2300
_MOST_TOKENS_AT_THE_START = 1600
_MOST_TOKENS_LATER = 700
# The room for records that are sent whole, unless `brief_budget` is set. It holds about 700 words.
_TOKENS_FOR_BODIES = 1400


class Request:
    """A request for a brief.

    `kind` is `start`, `prompt`, `read`, `edit`, `gate`, `error` or `possible-error`. The last is
    for a call that has not failed, and does not use up the record for one that does.
    `budget` is in tokens, and `body_budget` takes its place for records that are sent whole.
    `text` is the prompt or the tool's output, and `echoed` is input that the output may repeat.
    `edits` has the steps of `hosts.edits` for each path at the gate.
    `seen` holds the marks that earlier briefs have left in the agent's context.
    `host` names the agent's program, which is not sent the rules that it loads by itself.
    """

    def __init__(
        self,
        kind: str,
        budget: int,
        text: str = "",
        paths: Sequence[str] = (),
        seen: Collection[str] = (),
        body_budget: int = 0,
        echoed: str = "",
        edits: dict[str, list[list[str]]] | None = None,
        host: str = "",
    ):
        self.kind = kind
        self.budget = budget
        self.text = text
        self.paths = list(paths)
        self.seen = list(seen)
        self.body_budget = body_budget or budget
        self.echoed = echoed
        self.edits = edits or {}
        self.host = host

    def allowed(self, project: Project) -> Filter:
        """Return the filter for the records that this agent may be sent."""
        folder = project.relative(project.directory) or ""
        return Filter(host=self.host, folder=folder).as_delivered(project)


def budget_for(project: Project, kind: str) -> int:
    """Return how many tokens a brief of this kind may take."""
    if kind == "start":
        return min(project.settings.start_budget, _MOST_TOKENS_AT_THE_START)
    return min(project.settings.brief_budget, _MOST_TOKENS_LATER)


def body_budget_for(project: Project) -> int:
    """Return how many tokens a brief may take if it has records that are sent whole."""
    if project.settings.is_brief_budget_set:
        return min(project.settings.brief_budget, _TOKENS_FOR_BODIES)
    return _TOKENS_FOR_BODIES


def mark(name: str) -> str:
    """Return a short stand-in for any name, which is safe to use as a file's name."""
    data = name.encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def sent_whole(record_id: str) -> str:
    """Return the name of the mark which says that the agent has had all of a record."""
    return f"whole {record_id}"


def sent_for(kind: str, record_id: str) -> str:
    """Return the name of the mark which says that a brief of this kind has had the record."""
    return f"{kind} {record_id}"


def sent_text(record_id: str, text: str) -> str:
    """Return the name of the mark which says that the agent has had this part of a record."""
    return f"text {record_id} {text}"
