"""What a draft does to a record's keys and body, whichever layout stores them."""

from collections.abc import Mapping
from typing import TypeAlias

from teamlore.markdown import prose
from teamlore.markdown.fields import as_citation, as_list, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model.citation import Citation
from teamlore.model.record import RELATIONS, Draft

_SINGLES = (
    "type",
    "title",
    "description",
    "severity",
    "applies_when",
    "outcome",
    "date",
    "status",
    "stale_after",
)
Changes: TypeAlias = dict[str, "Value | None"]


def of_draft(draft: Draft, before: Mapping[str, Value]) -> Changes:
    """The keys that the draft sets, or with None removes. A list keeps the items that it has."""
    current = {key: value for key, value in before.items() if key not in draft.clear}
    values: Changes = dict.fromkeys(key for key in draft.clear if key != "observations")
    values |= {key: value for key in _SINGLES if (value := getattr(draft, key)) is not None}
    if draft.severity == "standard" and "severity" not in current:
        values["severity"] = None
    lists = {"tags": draft.tags, "paths": draft.paths, "errors": draft.errors}
    for key, items in (
        lists | {relation: draft.targets(relation) for relation in RELATIONS}
    ).items():
        written = current.get(key, "")
        if new := [item for item in dict.fromkeys(items) if item not in as_texts(key, written)]:
            values[key] = [
                *(written if isinstance(written, list) else as_texts(key, written)),
                *new,
            ]
    if draft.citations:
        new_cites: dict[str, Value] = {str(cited): cite_value(cited) for cited in draft.citations}
        kept = [
            new_cites.pop(str(as_citation(item)), item)
            for item in as_list(current.get("cites", ""))
        ]
        values["cites"] = [*kept, *new_cites.values()]
    # An observation's own line names the first source.
    if new_sources := draft.sources[1:] if draft.observe else draft.sources:
        sources = as_list(current.get("sources", ""))
        added: list[Value] = [{"resource": source} for source in new_sources]
        values["sources"] = [*sources, *(source for source in added if source not in sources)]
    return {
        key: value for key, value in values.items() if (value or None) != (before.get(key) or None)
    }


def cite_value(cited: Citation) -> dict[str, Value]:
    return {key: value for key, value in cited._asdict().items() if value}


def recited(written: Value, renewed: Mapping[Citation, Citation]) -> list[Value]:
    items = list(as_list(written))
    for number, item in enumerate(items):
        if (cited := as_citation(item)) in renewed and renewed[cited] != cited:
            others = item.items() if isinstance(item, dict) else ()
            unknown = {
                key: value for key, value in others if key not in (*Citation._fields, "line")
            }
            items[number] = cite_value(renewed[cited]) | unknown
    return items


def replaced_body(title: str, old: str, new: str) -> str:
    """A new body keeps the old one's title heading, and its dated observations unless it is about those.

    It is about them if it has any itself, or if leaving them out is all that it does.
    """
    heading = f"# {title}"
    if old.partition("\n")[0].rstrip() == heading and not new.startswith("# "):
        new = f"{heading}\n\n{new}"
    if prose.observations(new) or new.split() == prose.without_observations(old).split():
        return new.strip("\n")
    for observation in prose.observations(old):
        new = prose.with_observation(new, observation)
    return new.strip("\n")
