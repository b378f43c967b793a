"""Searches or lists the records under a few filters, and counts what each filter could be."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.index.query import Filter
from teamlore.lookup import records, search, views
from teamlore.model import names
from teamlore.system.project import Project

PAGE_SIZE = 50
# Shelf and freshness are filtered after a search, which then asks for this many hits.
_HITS_BEFORE_FILTERING = 300
# Only this many of the commonest tags are offered.
_MOST_TAGS = 200


@dataclass(frozen=True)
class Selection:
    """This is what a person has typed and picked. An empty value does not filter."""

    text: str
    type: str
    tag: str
    shelf: str
    freshness: str
    retired: bool

    @property
    def is_narrowed(self) -> bool:
        return any([self.text, self.type, self.tag, self.shelf, self.freshness])


@dataclass(frozen=True)
class Listing:
    """`choices` has, for each filter, how many of all the records have each value."""

    records: list[views.Record]
    choices: dict[str, dict[str, int]]


def browse(project: Project, selection: Selection, with_choices: bool) -> Listing:
    """Return the selected records: the best first if there is text, and else the newest first."""
    candidates = _candidates(project, selection)
    selected = [record for record in candidates if _has_shelf_and_freshness(record, selection)]
    if not with_choices:
        return Listing(selected, choices={})
    every_record = selected
    if selection.is_narrowed:
        every_record = records.records(project, Filter(retired=selection.retired))
    return Listing(selected, _count_choices(every_record))


def _candidates(project: Project, selection: Selection) -> Sequence[views.Record]:
    """Return the records that fit all of the selection but its shelf and freshness."""
    wanted = _filter_for(selection)
    if not selection.text:
        listed = records.records(project, wanted)
        return sorted(listed, key=lambda record: record.date or "", reverse=True)
    limit = PAGE_SIZE
    if selection.shelf or selection.freshness:
        limit = _HITS_BEFORE_FILTERING
    return search.search(project, search.completed(project, selection.text), wanted, limit)


def _filter_for(selection: Selection) -> Filter:
    types = []
    if selection.type:
        types.append(selection.type)
    tags = []
    if selection.tag:
        tags.append(names.folded(selection.tag))
    return Filter(types=types, tags=tags, retired=selection.retired)


def _has_shelf_and_freshness(record: views.Record, selection: Selection) -> bool:
    if selection.shelf and record.shelf != selection.shelf:
        return False
    return not selection.freshness or record.freshness == selection.freshness


def _count_choices(every_record: Sequence[views.Record]) -> dict[str, dict[str, int]]:
    tags: Counter[str] = Counter()
    for record in every_record:
        tags.update(record.tags)
    return {
        "type": Counter(record.type for record in every_record),
        "tag": dict(tags.most_common(_MOST_TAGS)),
        "shelf": Counter(record.shelf for record in every_record),
        "freshness": Counter(record.freshness for record in every_record),
    }
