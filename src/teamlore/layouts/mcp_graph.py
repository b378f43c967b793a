"""The MCP reference server's memory.jsonl. An entity is a record, a relation a link. Read only."""

import dataclasses
import json
import re
from typing import NamedTuple

from teamlore.layouts import extra_keys, loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.markdown import prose
from teamlore.markdown.fields import as_list, as_text
from teamlore.markdown.frontmatter import FrontMatter, Value, plain_key
from teamlore.model import limits
from teamlore.model.errors import Unreadable
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.model.record import Link, RecordText, StoredRecord

# How much of the first observation serves as the description.
_DESCRIPTION_CHARACTERS = 200


class _Entity(NamedTuple):
    """This is one line that describes an entity. Several lines may have one name."""

    line: int
    text: str
    values: dict[str, Value]


class _Graph(NamedTuple):
    """These are a file's entities and links by entity name, and the lines that are neither."""

    entities: dict[str, list[_Entity]]
    links: dict[str, list[Link]]
    other_lines: list[int]


class Layout(Readable):
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        graph = _parse(text)
        _refuse_too_many(len(graph.entities))
        if graph.other_lines and not graph.entities and not graph.links:
            message = Message(
                "It is not an MCP memory graph. To ignore it: teamlore shelf remove {shelf}",
                shelf=self.shelf.name,
            )
            finding = Finding("other-format", "info", None, path, 1, message)
            return Reading(findings=[finding], role="skipped")
        records = []
        for name, entities in graph.entities.items():
            records.append(self._record(path, name, entities, graph.links.get(name, [])))
        return Reading(records, _findings(path, graph))

    def _record(
        self, path: str, name: str, entities: list[_Entity], links: list[Link]
    ) -> StoredRecord:
        """Return the one record that all the entities of this name make."""
        first = entities[0]
        observations = _observations(entities)
        body = "\n".join(f"- {observation}" for observation in observations)
        raw = RecordText(path, name, body, line=first.line, is_entry=True)
        opening = observations[0] if observations else ""
        record = loose.read_record(
            self.shelf,
            raw,
            FrontMatter(),
            default_type="fact",
            description=prose.headline(opening, _DESCRIPTION_CHARACTERS),
            title=name,
            type=as_text(first.values.get("entityType", "")),
            date=_day_created(first),
        )
        distinct_links = {(link.relation, link.target): link for link in links}
        # The body is made up here. In the file, all of it is on the entity's own line.
        return dataclasses.replace(
            record,
            links=tuple(distinct_links.values()),
            mentions=tuple((mentioned, first.line) for mentioned, _ in record.mentions),
            raw=raw._replace(text=first.text),
        )


def _parse(text: str) -> _Graph:
    graph = _Graph(entities={}, links={}, other_lines=[])
    for number, line in enumerate(text.split("\n"), 1):
        values = _values_in(line)
        kind = _kind(values)
        name = as_text(values.get("name", ""))
        if name and _is_an_entity(kind, values):
            graph.entities.setdefault(name, []).append(_Entity(number, line, values))
        elif _is_a_relation(kind, values):
            relation = plain_key(as_text(values.get("relationType", ""))) or "related_to"
            link = Link(relation, as_text(values["to"]), number)
            graph.links.setdefault(as_text(values["from"]), []).append(link)
        elif line.strip():
            graph.other_lines.append(number)
    return graph


def _values_in(line: str) -> dict[str, Value]:
    """Return the JSON object on this line, which is empty if the line holds anything else."""
    try:
        values = extra_keys.as_value(json.loads(line))
    except (ValueError, RecursionError):
        return {}
    if not isinstance(values, dict):
        return {}
    return values


def _kind(values: dict[str, Value]) -> str:
    """Return what the line says that it is. Where it does not say, its keys must tell."""
    return as_text(values.get("type") or values.get("_type", ""))


def _is_an_entity(kind: str, values: dict[str, Value]) -> bool:
    if kind:
        return kind == "entity"
    return "entityType" in values or "observations" in values


def _is_a_relation(kind: str, values: dict[str, Value]) -> bool:
    if not values.get("from") or not values.get("to"):
        return False
    if kind:
        return kind == "relation"
    return "relationType" in values


def _refuse_too_many(count: int) -> None:
    if count > limits.RECORDS:
        message = Message(
            "The file holds {count:,} entities; the limit is {limit:,}.",
            count=count,
            limit=limits.RECORDS,
        )
        raise Unreadable(1, message, Message("Move some to another repository."), "too-large")


def _findings(path: str, graph: _Graph) -> list[Finding]:
    findings = []
    for line in graph.other_lines:
        message = Message("This line is neither an entity nor a relation, so it is skipped.")
        findings.append(Finding("unclear-value", "warning", None, path, line, message))
    for name, links in graph.links.items():
        if name not in graph.entities:
            message = Message("A relation starts at `{name}`, which is no entity.", name=name)
            findings.append(Finding("broken-link", "info", None, path, links[0].line, message))
    return findings


def _observations(entities: list[_Entity]) -> list[str]:
    """Return the observations of all these entities, each only once."""
    observations = []
    for entity in entities:
        for observation in as_list(entity.values.get("observations", "")):
            # Forks of the server keep each as an object, with a time and a version beside it.
            if isinstance(observation, dict):
                observation = observation.get("text") or observation.get("content") or observation
            observations.append(as_text(observation))
    return list(dict.fromkeys(observations))


def _day_created(entity: _Entity) -> str:
    day = re.match(r"\d{4}-\d\d-\d\d", as_text(entity.values.get("createdAt", "")))
    if day is None:
        return ""
    return day[0]
