"""The MCP reference server's memory.jsonl: each entity is a record, and its relations are links. Read only."""

import dataclasses
import json
import re
from collections import defaultdict

from teamlore.layouts import extra_keys, loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.markdown import prose
from teamlore.markdown.fields import as_list, as_text
from teamlore.markdown.frontmatter import FrontMatter, Value, plain_key
from teamlore.model import limits
from teamlore.model.errors import Unreadable
from teamlore.model.finding import Finding
from teamlore.model.record import Link, RecordText, StoredRecord

Item = dict[str, Value]


class Layout(Readable):
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        entities: defaultdict[str, list[tuple[int, Item]]] = defaultdict(list)
        links: defaultdict[str, list[Link]] = defaultdict(list)
        findings, lines = [], text.split("\n")
        for number, line in enumerate(lines, 1):
            item = _item(line)
            kind, name = (
                as_text(item.get("type") or item.get("_type", "")),
                as_text(item.get("name", "")),
            )
            if name and (
                kind == "entity" or (not kind and ("entityType" in item or "observations" in item))
            ):
                entities[name].append((number, item))
            elif (
                kind in ("relation", "")
                and item.get("from")
                and item.get("to")
                and (kind or "relationType" in item)
            ):
                relation = plain_key(as_text(item.get("relationType", ""))) or "related_to"
                links[as_text(item["from"])].append(Link(relation, as_text(item["to"]), number))
            elif line.strip():
                message = "This line is neither an entity nor a relation, so it is skipped."
                findings.append(Finding("unclear-value", "warning", None, path, number, message))
        if len(entities) > limits.RECORDS:
            message = f"The file holds {len(entities):,} entities; the limit is {limits.RECORDS:,}."
            raise Unreadable(1, message, "Move some to another repository.", "too-large")
        if findings and not entities and not links:
            message = f"It is not an MCP memory graph. To ignore it: teamlore shelf remove {self.shelf.name}"
            return Reading(
                findings=[Finding("other-format", "info", None, path, 1, message)], role="skipped"
            )
        for name in links.keys() - entities.keys():
            message = f"A relation starts at `{name}`, which is no entity."
            findings.append(
                Finding("broken-link", "info", None, path, links[name][0].line, message)
            )
        records = [
            self._record(path, lines, name, items, links.get(name, []))
            for name, items in entities.items()
        ]
        return Reading(records, findings)

    def _record(
        self,
        path: str,
        lines: list[str],
        name: str,
        items: list[tuple[int, Item]],
        links: list[Link],
    ) -> StoredRecord:
        """Entities of one name are one record."""
        line, first = items[0]
        seen = dict.fromkeys(
            as_text(text) for _, item in items for text in as_list(item.get("observations", ""))
        )
        day = re.match(r"\d{4}-\d\d-\d\d", as_text(first.get("createdAt", "")))
        raw = RecordText(
            path, name, "\n".join(f"- {text}" for text in seen), line=line, is_entry=True
        )
        values = {
            "title": name,
            "type": as_text(first.get("entityType", "")),
            "date": day[0] if day else "",
        }
        record = loose.record(
            self.shelf,
            raw,
            FrontMatter(),
            "fact",
            description=prose.headline(next(iter(seen), ""), 200),
            **values,
        )
        return dataclasses.replace(
            record,
            links=tuple({(link.relation, link.target): link for link in links}.values()),
            mentions=tuple((mentioned, line) for mentioned, _ in record.mentions),
            raw=raw._replace(text=lines[line - 1]),
        )


def _item(line: str) -> Item:
    try:
        item = extra_keys.as_value(json.loads(line))
    except (ValueError, RecursionError):
        return {}
    return item if isinstance(item, dict) else {}
