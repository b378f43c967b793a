"""Works out what a draft does to a record's keys and body, whichever layout stores them."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from teamlore.markdown import prose
from teamlore.markdown.fields import as_citation, as_list, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model.citation import Citation
from teamlore.model.record import CONSTRAINTS, RELATIONS, Draft

# The keys that hold one value. A draft has a field of the same name for each.
_SINGLE_VALUE_KEYS = (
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
_CITATION_KEYS = (*Citation._fields, "line")
# The new value of each key, or None for a key to remove.
Changes: TypeAlias = dict[str, "Value | None"]


def of_draft(draft: Draft, before: Mapping[str, Value]) -> Changes:
    """Return the keys that the draft changes. A list keeps its items, unless it is cleared."""
    kept = {key: value for key, value in before.items() if key not in draft.clear}
    wanted: Changes = {key: None for key in draft.clear if key != "observations"}

    for key in _SINGLE_VALUE_KEYS:
        value = getattr(draft, key)
        if value is not None:
            wanted[key] = value
    if draft.severity == "standard" and "severity" not in kept:
        wanted["severity"] = None  # The default is not written down.

    for key, items in _lists_of(draft).items():
        if longer_list := _with_new_items(key, kept.get(key, ""), items):
            wanted[key] = longer_list
    if draft.citations:
        wanted["cites"] = _with_citations(kept.get("cites", ""), draft.citations)
    sources = draft.sources
    if draft.observe:
        sources = sources[1:]  # The observation's own line names the first source.
    if sources:
        wanted["sources"] = _with_sources(kept.get("sources", ""), sources)

    return {key: value for key, value in wanted.items() if differs(value, before.get(key))}


def differs(new: "Value | None", old: "Value | None") -> bool:
    """Return whether two values of a key differ. An empty value is the same as none."""
    if not new and not old:
        return False
    return new != old


def _lists_of(draft: Draft) -> dict[str, Sequence[str]]:
    lists = {"tags": draft.tags, "paths": draft.paths, "errors": draft.errors}
    for kind in CONSTRAINTS:
        lists[kind] = getattr(draft, kind)
    for relation in RELATIONS:
        lists[relation] = draft.targets(relation)
    return lists


def _with_new_items(key: str, written: Value, items: Sequence[str]) -> list[Value] | None:
    """Return the list with the items that it lacks, or None if it has them all."""
    present = as_texts(key, written)
    new_items = [item for item in dict.fromkeys(items) if item not in present]
    if not new_items:
        return None
    if isinstance(written, list):
        return [*written, *new_items]
    return [*present, *new_items]


def _with_citations(written: Value, citations: Sequence[Citation]) -> list[Value]:
    """Return the items of `cites` with these added. One for the same code takes the old place."""
    new_items: dict[str, Value] = {str(cited): cite_value(cited) for cited in citations}
    items = []
    for old_item in as_list(written):
        cited_code = str(as_citation(old_item))
        items.append(new_items.pop(cited_code, old_item))
    return [*items, *new_items.values()]


def _with_sources(written: Value, sources: Sequence[str]) -> list[Value]:
    old_items = as_list(written)
    new_items: list[Value] = [{"resource": source} for source in sources]
    return old_items + [item for item in new_items if item not in old_items]


def cite_value(cited: Citation) -> dict[str, Value]:
    """Return the citation as an item of `cites`."""
    return {key: value for key, value in cited._asdict().items() if value}


def recited(written: Value, renewed: Mapping[Citation, Citation]) -> list[Value]:
    """Return the items of `cites` with each renewed one replaced. Its unknown keys are kept."""
    items = []
    for item in as_list(written):
        old = as_citation(item)
        new = renewed.get(old, old)
        if new == old:
            items.append(item)
        else:
            items.append(cite_value(new) | _unknown_keys(item))
    return items


def _unknown_keys(item: Value) -> dict[str, Value]:
    if not isinstance(item, dict):
        return {}
    unknown = {key: value for key, value in item.items() if key not in _CITATION_KEYS}
    if "owner" in item and not as_citation(item).owner:
        unknown["owner"] = item["owner"]  # Somebody has used the key for something else.
    return unknown


def retitled_body(body: str, old_title: str, new_title: str) -> str:
    """Return the body with the new title in its heading, if that heading is the old title."""
    heading = prose.title_heading(prose.outside_fences(body))
    if heading is None or prose.heading_text(heading) != old_title:
        return body
    start, end = prose.heading_span(heading)
    return body[:start] + new_title + body[end:]


def replaced_body(title: str, old: str, new: str) -> str:
    """Return the new body with the old one's title heading and dated observations.

    The old observations are dropped if the new body has any itself, or if leaving them out is
    all that it does.
    """
    heading = f"# {title}"
    old_first_line = old.partition("\n")[0].rstrip()
    if old_first_line == heading and not new.startswith("# "):
        new = f"{heading}\n\n{new}"
    only_drops_observations = new.split() == prose.without_observations(old).split()
    if prose.observations(new) or only_drops_observations:
        return new.strip("\n")
    for observation in prose.observations(old):
        new = prose.with_observation(new, observation)
    return new.strip("\n")
