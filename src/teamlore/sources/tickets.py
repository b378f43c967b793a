"""Says whether two names are of one ticket, such as "api#431" and the link to that issue."""

import re
from typing import NamedTuple

# For example: "github.com/acme/api/pull/431/files" or "gitlab.com/acme/api/-/issues/431".
_FORGE_LINK = re.compile(
    r"(?:https?://)?[\w.-]+/(?P<project>[\w./-]+?)/(?:-/)?"
    r"(?:issues|pulls?|pull-requests|merge_requests|discussions)/(?P<number>\d+)\b"
)
# For example: "acme/api#431", "PR #431" or "MR 431".
_NUMBERED = re.compile(r"(?:(?P<project>[\w.-]+/[\w.-]+)#|(?:PR|MR) #?|#)(?P<number>\d+)")
_KEYED = re.compile(r"[A-Z][A-Z0-9]{1,9}-\d+")
# For example: "example.com/browse/OPS-12" or "example.com/issue/OPS-12/slow-exports".
_TRACKER_LINK = re.compile(r"(?:/browse/|/issues?/|/tickets?/|[iI]ssue=)([A-Z][A-Z0-9]{1,9}-\d+)\b")


class Ticket(NamedTuple):
    """`number` is like "431" or "OPS-12". `project` is "" where the name does not give one."""

    number: str
    project: str = ""

    def may_be(self, other: "Ticket") -> bool:
        if self.number != other.number:
            return False
        return not self.project or not other.project or self.project == other.project


def named_by(text: str) -> Ticket | None:
    """Return the ticket that this name or link stands for, if any."""
    if _KEYED.fullmatch(text):
        return Ticket(text)
    if keyed := _TRACKER_LINK.search(text):
        return Ticket(keyed[1])
    if numbered := _NUMBERED.fullmatch(text) or _FORGE_LINK.match(text):
        return Ticket(numbered["number"], (numbered["project"] or "").lower())
    return None


class Names:
    """This holds names and links, to find those that stand for the same ticket as another."""

    def __init__(self) -> None:
        self._by_number: dict[str, dict[str, Ticket]] = {}

    def add(self, text: str) -> None:
        if ticket := named_by(text):
            self._by_number.setdefault(ticket.number, {})[text] = ticket

    def same_as(self, text: str) -> list[str]:
        """Return the names of this ticket, or none if its number is used by two projects."""
        ticket = named_by(text)
        if ticket is None:
            return []
        namesakes = self._by_number.get(ticket.number, {})
        matching = {name: other for name, other in namesakes.items() if ticket.may_be(other)}
        projects = {other.project for other in matching.values() if other.project}
        if len(projects) > 1:
            return []
        return list(matching)
