"""A proposal's citations: made, suggested, and checked again before a yes."""

import dataclasses
from collections.abc import Sequence

from teamlore.citations import cite, kept, suggest
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import Worktree
from teamlore.layouts.shelves import shelves
from teamlore.model import limits
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals.planning import steps
from teamlore.proposals.receipt import Receipt
from teamlore.system.project import Project

# The states of a citation that no longer holds.
OUTDATED = ("changed", "missing")


def add_fingerprints(project: Project, draft: Draft) -> Draft:
    """Return the draft with a citation of today's code for each place that it cites."""
    refuse_too_many(len(draft.cites))
    worktree = Worktree(project)
    by_place = {}
    for typed in draft.cites:
        cited = cite.cite(worktree, typed)
        kept.keep(worktree, cited)
        by_place[str(cited)] = cited
    for path in {cited.path for cited in by_place.values()}:
        if worktree.is_ignored(path):
            project.notify(
                Message("git ignores {path}, so teammates cannot check that citation.", path=path)
            )
    return dataclasses.replace(draft, citations=tuple(by_place.values()))


def refuse_too_many(count: int) -> None:
    if count > limits.CITATIONS:
        message = Message(
            "That makes {count} citations; the limit for a record is {limit}.",
            count=count,
            limit=limits.CITATIONS,
        )
        hint = Message("Cite whole files, or cover a folder with --path.")
        raise TeamloreError("too-large", message, hint)


def suggest_for_receipt(project: Project, draft: Draft, receipt: Receipt) -> list[str]:
    """Return the code that the draft could cite, if it makes a new record in this repository."""
    if receipt.state not in ("pending", "written") or project.is_separate(receipt.path):
        return []
    texts = [draft.title or "", draft.description or "", draft.body or ""]
    return _suggest(project, texts, draft.citations)


def suggest_for_record(project: Project, record: StoredRecord) -> list[str]:
    """Return the code that the record mentions and does not cite."""
    return _suggest(project, [record.title, record.description, record.body], record.cites)


def _suggest(project: Project, texts: Sequence[str], cited: Sequence[Citation]) -> list[str]:
    text = "\n".join(texts)[: limits.QUERY_CHARACTERS]
    shelf_places = [shelf.place for shelf in shelves(project)]
    return suggest.suggestions(project, text, cited, shelf_places)


def live_citations(record: StoredRecord) -> Sequence[Citation]:
    """Return the record's citations, or none if it is retired, since they no longer matter."""
    if record.status == "deprecated":
        return ()
    return record.cites


def outdated_warnings(verifier: Verifier, records: Sequence[StoredRecord]) -> list[str]:
    """Return a warning for each of their citations that does not hold in this checkout."""
    warnings = []
    for record in records:
        for cited in live_citations(record):
            verdict = verifier.verdict(cited, record.path)
            if verdict.state in OUTDATED:
                name = steps.name_for_people(record)
                warnings.append(describe_outdated(name, cited, verdict.reason))
    return warnings


def describe_outdated(record_name: str, cited: Citation, reason: str) -> str:
    return Message(
        "{record} cites {cited}, but {reason}.", record=record_name, cited=cited, reason=reason
    )
