"""How much a gap matters, and where in memory it would go."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.layouts import gap_lists
from teamlore.layouts.memory_keeper import routes
from teamlore.model.messages import Message
from teamlore.model.shelf import Shelf
from teamlore.sources import attendees
from teamlore.sources.claims import Memory
from teamlore.sources.keywords import keywords
from teamlore.sources.mentions import Mention
from teamlore.sources.mentions.artifacts import ARTIFACT_KINDS
from teamlore.sources.statements import Statement, tells_of_a_decision
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_URGENT = re.compile(
    r"(?i)(?<!not )(?<!n't )(?<!not a )\b(?:(?:top|high|highest|first) priority|P0|urgent)\b"
)
# These files of a keeper shelf describe its person's work.
_PROFILE_FILES = ("role", "scope", "day-to-day", "colleagues")
# A section whose short heading has the word STEM, as in "Top priorities" or "VIPs".
_SECTION = r"(?ims)^#+ [^\n]{0,16}\bSTEM(?:ies|s|(?<=vip))\b[^\n]{0,16}\n(.*?)(?=^#|\Z)"
_BULLET_TEXT = re.compile(r"(?m)^ *(?:[-*]|\d+\.) +([^\n\[<]{3,200})")
_CAPITALISED_WORD = re.compile(r"[A-Z]\w+")
# This much of a record's title counts as the heading of its body.
_TITLE_CHARACTERS = 30
# A statement must cover this much of a claim for the gap to get that record's topic.
_LEAST_TOPIC_SHARE = 0.15
# A statement is about a priority if it has half of its keywords, and at least this many.
_LEAST_PRIORITY_KEYWORDS = 2
# A longer passage goes from one point to the next.
_MOST_SENTENCES_ON_ONE_POINT = 3
_IN_BRACKETS = re.compile(r"\([^()]*\)")
# For example: " has approved the plan", or " met and decided to wait". Not " was approved".
_DECIDES = re.compile(
    r"(?: has| have| also| \w+ly| .* and)? "
    r"(?:decided|agreed|approved|voted|resolved|signed off|settled|killed) (?!by\b|for\b)"
)


class _Route(NamedTuple):
    """This is a row of a keeper's routing table."""

    topic_keywords: frozenset[str]
    path: str


class Ranker:
    """This judges the mentions of one source, by the team's routes, VIPs and priorities."""

    def __init__(
        self,
        project: Project,
        memory: Memory,
        statements: Sequence[Statement],
        mentions: Sequence[Mention],
    ) -> None:
        self._memory = memory
        self._statements = statements
        self._participants = attendees.participants_in(statements)
        self._deciders = {
            mention.text
            for mention in mentions
            if _decides(mention, statements[mention.statement_number])
        }
        self._passage_lengths = Counter(statement.passage_number for statement in statements)
        self._routes: list[_Route] = []
        pages = []
        if keeper := gap_lists.keeper(project):
            self._routes = _routing_table(project, keeper)
            # A keeper's entries are records of their own, which do not know the heading above.
            pages = [_text_of(project, f"{keeper.prefix}{name}.md") for name in _PROFILE_FILES]
        for record, body in memory.records_with_bodies:
            pages.append(f"# {record.title[:_TITLE_CHARACTERS]}\n{body}")
        self._vips = _first_names_of_vips(memory, pages)
        self._priorities = _keywords_of_priorities(memory, pages)

    def route(self, mention: Mention) -> str | None:
        """Return the file in the routing table, or without one the nearest record's topic."""
        statement = self._statements[mention.statement_number]
        words = keywords(f"{statement.text} {mention.text}")
        if not self._routes:
            return self._nearest_topic(words, statement)
        if mention.kind == "person":
            words |= keywords("colleague people person")
        if tells_of_a_decision(statement):
            words |= keywords("decision")
        best = max(self._routes, key=lambda route: len(route.topic_keywords & words))
        if not best.topic_keywords & words:
            return None
        return best.path

    def _nearest_topic(self, words: frozenset[str], statement: Statement) -> str | None:
        touched = self._memory.touched_by(words, context=keywords(statement.heading))
        if not touched or touched[0].share < _LEAST_TOPIC_SHARE:
            return None
        return self._memory.topic_of(touched[0].claim.record)

    def why_critical(self, mention: Mention) -> Message | None:
        """Return the reason why this mention is critical, or None if it is not."""
        statement = self._statements[mention.statement_number]
        if attendees.is_among(mention, self._participants) or _is_an_aside(mention, statement):
            return None
        if self._is_next_to_a_decision(mention) and mention.text not in self._deciders:
            return Message("next to a decision")
        words = re.findall(r"\w+", f"{statement.speaker} {statement.text}")
        if vips := self._vips.intersection(words):
            return Message("tied to {name}, a VIP", name=min(vips))
        if _URGENT.search(" ".join(statement.asserted)) or self._is_about_a_priority(statement):
            return Message("tied to a priority")
        return None

    def _is_next_to_a_decision(self, mention: Mention) -> bool:
        """Look at the statement, and at those of its neighbours that are about the same thing."""
        number = mention.statement_number
        passage_number = self._statements[number].passage_number
        is_short = self._passage_lengths[passage_number] <= _MOST_SENTENCES_ON_ONE_POINT
        if is_short:
            nearby = self._statements[max(0, number - 1) : number + 2]
        elif mention.kind in ARTIFACT_KINDS:
            # Where to read more is said after the decision.
            nearby = self._statements[max(0, number - 1) : number + 1]
        else:
            nearby = [self._statements[number]]
        return any(
            statement.passage_number == passage_number and tells_of_a_decision(statement)
            for statement in nearby
        )

    def _is_about_a_priority(self, statement: Statement) -> bool:
        words = keywords(statement.text)
        for priority in self._priorities:
            needed = max(_LEAST_PRIORITY_KEYWORDS, len(priority) / 2)
            if priority <= words or len(priority & words) >= needed:
                return True
        return False

    def is_noise(self, mention: Mention, route: str | None, times_named: int) -> bool:
        """Say whether the mention is not worth a place in the queue.

        With a routing table, that is whatever has no row. Without one, it is a bare name that
        comes up once and touches no record.
        """
        if route:
            return False
        if self._routes:
            return True
        return mention.kind == "name" and times_named == 1


def _is_an_aside(mention: Mention, statement: Statement) -> bool:
    """Say whether a name is only in brackets. What could be read is often cited so."""
    if mention.kind in ARTIFACT_KINDS or mention.text not in statement.text:
        return False
    return mention.text not in _IN_BRACKETS.sub("", statement.text)


def _decides(mention: Mention, statement: Statement) -> bool:
    """Say whether this is who decided, as opposed to what the decision is about."""
    if mention.kind in ARTIFACT_KINDS:
        return False
    return bool(_DECIDES.match(statement.text.partition(mention.text)[2]))


def _text_of(project: Project, path: str) -> str:
    return decode_loosely(files.read_code(project, path))


def _routing_table(project: Project, keeper: Shelf) -> list[_Route]:
    table = []
    for topic, name in routes.table(keeper, lambda path: _text_of(project, path)):
        is_a_placeholder = "<" in name
        if not is_a_placeholder:
            table.append(_Route(keywords(topic), f"{keeper.prefix}{name}.md"))
    return table


def _first_names_of_vips(memory: Memory, pages: list[str]) -> set[str]:
    """Look in the bullets under a heading of VIPs, and at records tagged or described so."""
    lines = list(_bullets_under("vip", pages))
    for record, body in memory.records_with_bodies:
        is_described_so = record.type == "person" and re.search(r"\bVIP\b", body)
        if is_described_so or any("vip" in tag for tag in record.tags):
            lines.append(record.title)
    first_names = set()
    for line in lines:
        name = _CAPITALISED_WORD.search(line)
        if name and not name[0].startswith("VIP"):
            first_names.add(name[0])
    return first_names


def _keywords_of_priorities(memory: Memory, pages: list[str]) -> list[frozenset[str]]:
    """Look in the bullets under a heading of priorities, and at critical or tagged records."""
    lines = list(_bullets_under("priorit", pages))
    for record, _body in memory.records_with_bodies:
        if record.severity == "critical" or any("priorit" in tag for tag in record.tags):
            lines.append(record.title)
    label_keywords = keywords("priority priorities top")
    priorities = [keywords(line) - label_keywords for line in lines]
    return [priority for priority in priorities if priority]


def _bullets_under(heading_stem: str, pages: list[str]) -> Iterator[str]:
    section_pattern = re.compile(_SECTION.replace("STEM", heading_stem))
    for page in pages:
        if heading_stem not in page.lower():
            continue
        for section in section_pattern.findall(page):
            yield from _BULLET_TEXT.findall(section)
