"""How much a gap matters, and where in memory it would go."""

import re
from collections.abc import Iterator, Sequence

from teamlore.layouts import gap_lists
from teamlore.layouts.memory_keeper import routes
from teamlore.sources.mentions import Mention
from teamlore.sources.pairing import Memory
from teamlore.sources.statements import Statement
from teamlore.sources.wording import telling
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_DECISION = re.compile(
    r"(?i)\b(?<!not )(?<!nothing )(?<!no )(?:decid(?:ed|es)|decisions?|agreed|going with|go with|signed off"
    r"|approved|we chose|settled on|killed)\b"
)
_URGENT = re.compile(r"(?i)\b(?:(?:top|high|highest|first) priority|P0|urgent)\b")
_BOILERPLATE = re.compile(
    r"(?i)unsubscribe|zoom\.us/|meet\.google\.|teams\.microsoft\.|/privacy|giphy\.|linkedin\.com|\.gif\b|\bimage\d+\.|utm_"
)
_PROFILE = ("role", "scope", "day-to-day", "colleagues")
_SECTION = r"(?ims)^#+ [^\n]{{0,16}}\b{}(?:ies|s|(?<=vip))\b[^\n]{{0,16}}\n(.*?)(?=^#|\Z)"


class Ranker:
    def __init__(self, project: Project, memory: Memory, found: Sequence[Statement]) -> None:
        self.memory, self.found = memory, found
        shelf = gap_lists.keeper(project)

        def text_of(path: str) -> str:
            return decode_loosely(files.read_code(project, path))

        rows = routes.table(shelf, text_of) if shelf else []
        self.routes = [
            (telling(topic), f"{shelf.prefix}{name}.md")
            for topic, name in rows
            if shelf and "<" not in name
        ]
        # A keeper's entries are records of their own, which do not know the heading above them.
        own = (
            [files.read_code(project, f"{shelf.prefix}{name}.md") for name in _PROFILE]
            if shelf
            else []
        )
        self.pages = [
            *map(decode_loosely, own),
            *(f"# {row.title[:30]}\n{body}" for row, body in memory.records),
        ]
        self.vips = {
            name
            for line in self._marked("VIP")
            for name in re.findall(r"[A-Z]\w+(?: [A-Z]\w+)?", line)[:1]
        }
        self.vips = {name.split()[0] for name in self.vips if not name.startswith("VIP")}
        self.priorities = [
            words
            for line in self._marked("priorit")
            if (words := telling(line) - telling("priority priorities top"))
        ]

    def _marked(self, mark: str) -> Iterator[str]:
        """The lines of such a section, and the titles of records that are tagged or, for a person, described so."""
        for row, body in self.memory.records:
            is_said = mark == "VIP" and row.type == "person" and re.search(r"\bVIP\b", body)
            is_critical = mark != "VIP" and row.severity == "critical"
            if is_said or is_critical or mark.lower() in "\n".join(row.tags):
                yield row.title
        for page in (page for page in self.pages if mark.lower() in page.lower()):
            for section in re.findall(_SECTION.format(mark), page):
                yield from re.findall(r"(?m)^ *(?:[-*]|\d+\.) +([^\n\[<]{3,200})", section)

    def route(self, mention: Mention) -> str | None:
        statement = self.found[mention.at]
        words = telling(f"{statement.text} {mention.text}")
        if self.routes:
            words |= telling("colleague people person") if mention.kind == "person" else frozenset()
            words |= telling("decision") if _DECISION.search(statement.text) else frozenset()
            about, path = max(self.routes, key=lambda route: len(route[0] & words))
            return path if about & words else None
        touched = self.memory.touched(words, telling(statement.heading))
        return (
            self.memory.topic_of(touched[0][0].row) if touched and touched[0][1] >= 0.15 else None
        )

    def why_critical(self, mention: Mention) -> str | None:
        statement = self.found[mention.at]
        near = [
            other
            for other in self.found[max(0, mention.at - 1) : mention.at + 2]
            if other.passage == statement.passage
        ]
        labels = f"{statement.speaker} {statement.heading * (len(statement.heading) < 25)}"
        if _DECISION.search(
            " ".join((labels, *(clause for other in near for clause in other.asserted)))
        ):
            return "next to a decision"
        if vips := self.vips & set(re.findall(r"\w+", f"{statement.speaker} {statement.text}")):
            return f"tied to {min(vips)}, a VIP"
        words = telling(statement.text)
        if _URGENT.search(statement.text) or any(
            len(one & words) >= max(min(2, len(one)), len(one) / 2) for one in self.priorities
        ):
            return "tied to a priority"
        return None

    def is_noise(self, mention: Mention, route: str | None, times: int) -> bool:
        """With a routing table, whatever has no row. Without one, a bare name that comes up once, about nothing."""
        if _BOILERPLATE.search(mention.text):
            return True
        return not route and (bool(self.routes) or (mention.kind == "name" and times == 1))
