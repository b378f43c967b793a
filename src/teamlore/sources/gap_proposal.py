"""Turns a gap into a proposal: a new record, or an observation on the record that drifted."""

import dataclasses

from teamlore.index import current, query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import capabilities
from teamlore.layouts.shelves import holder, shelves
from teamlore.markdown import prose
from teamlore.model.errors import UsageError
from teamlore.model.gap import Gap
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals import edit, propose
from teamlore.proposals.receipt import Receipt
from teamlore.sources import committed
from teamlore.system.project import Project

# A record names at most this many of the sources that its gap was seen in.
_MOST_SOURCES = 3


def propose_for(project: Project, gap: Gap, draft: Draft, by: str | None) -> Receipt:
    """Propose the draft, completed from the gap.

    A draft without a title quotes the source, and for drift it does so as an observation on the
    old record. With a title or a body, drift replaces its record.
    """
    sources = _sources_of(gap)
    is_private = not committed.has_all(project, gap, [gap.text, _quote_of(gap), *sources])
    place = ", ".join(sources)
    default_reason = Message(
        "From the gap {key}. Its words come from {place}, so check them.", key=gap.key, place=place
    )
    draft = dataclasses.replace(
        draft,
        sources=[*draft.sources, place.replace("]", ")")],
        reason=draft.reason or default_reason,
    )
    if gap.record and not draft.title and not draft.body:
        observation = Message("A source disagrees: “{text}”", text=gap.text)
        draft = dataclasses.replace(draft, observe=observation)
        return edit.edit(project, gap.record, draft, by, is_private=is_private)

    draft = _draft_new_record(project, gap, place, draft)
    receipt = propose.propose(project, draft, by, is_private=is_private)
    # That it resembles the record which it replaces is no news.
    similar = [hit for hit in receipt.similar if hit.id not in draft.supersedes]
    return dataclasses.replace(receipt, similar=similar)


def _sources_of(gap: Gap) -> list[str]:
    """Return the sources that a record made of this gap names."""
    if gap.status == "auto-read" and gap.link:
        return [gap.link]
    return [str(source) for source in gap.sources[:_MOST_SOURCES]]


def _quote_of(gap: Gap) -> str:
    """Return the words that a record made of this gap quotes."""
    news = ""
    if gap.status == "auto-read":
        # The note is like: New to memory: “Large exports are split.”
        _, _, after_opening_quote = gap.note.partition("“")
        news = after_opening_quote.removesuffix("”")
    return gap.save or news or gap.quote or gap.text


def _draft_new_record(project: Project, gap: Gap, place: str, draft: Draft) -> Draft:
    """Return the draft with what the person left out filled in from the gap."""
    title = prose.headline(gap.text)
    if gap.record and draft.body:
        title = prose.headline(draft.body)
    if not draft.title and not draft.body:
        if gap.kind == "search":
            hint = Message("Give the answer: teamlore gaps ingest {key} TITLE", key=gap.key)
            raise UsageError(Message("A search holds nothing to save."), hint)
        draft = dataclasses.replace(draft, body=gap.save or f"{place} says: “{_quote_of(gap)}”")
    if gap.record and not draft.supersedes:
        draft = dataclasses.replace(draft, supersedes=[gap.record])
    drifted = current.read(project, lambda db: query.by_id(db, gap.record or ""))
    return dataclasses.replace(
        draft,
        title=draft.title or title,
        type=draft.type or _default_type(gap, drifted),
        tags=draft.tags or _default_tags(gap),
        shelf=draft.shelf or _default_shelf(project, gap, drifted),
    )


def _default_type(gap: Gap, drifted: IndexedRecord | None) -> str | None:
    if drifted:
        return drifted.type
    if gap.kind == "person":
        return "person"
    return None


def _default_tags(gap: Gap) -> list[str]:
    """Return the topic that the gap is routed to, since a keeper shelf files a record by tag."""
    if not gap.route or "/topics/" not in gap.route:
        return []
    _, _, file_name = gap.route.rpartition("/")
    return [file_name.removesuffix(".md")]


def _default_shelf(project: Project, gap: Gap, drifted: IndexedRecord | None) -> str | None:
    """Return the shelf of the drifted record or of the route, or None for the project's default.

    It is returned only if it files by topic, or is in a repository of its own.
    """
    path = gap.route or ""
    if drifted:
        path = drifted.path
    shelf = holder(shelves(project), path)
    if shelf and (capabilities.of(shelf).files_by_topic or shelf.repository):
        return shelf.name
    return None
