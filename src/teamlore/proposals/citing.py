"""Citations on their way through the gate: made, offered, and checked again before a yes."""

import dataclasses
from collections.abc import Iterator, Sequence

from teamlore.citations import cite, suggest
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import Worktree
from teamlore.layouts.shelves import shelves
from teamlore.model import limits
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.system.project import Project


def fingerprinted(project: Project, draft: Draft) -> Draft:
    refuse_too_many(len(draft.cites))
    tree = Worktree(project)
    made = {str(cited): cited for cited in (cite.cite(tree, typed) for typed in draft.cites)}
    for path in {cited.path for cited in made.values()}:
        if tree.is_ignored(path):
            project.notify(
                Message("git ignores {path}, so teammates cannot check that citation.", path=path)
            )
    return dataclasses.replace(draft, citations=tuple(made.values()))


def refuse_too_many(count: int) -> None:
    if count > limits.CITATIONS:
        message = Message(
            "That makes {count} citations; the limit for a record is {citations}.",
            count=count,
            citations=limits.CITATIONS,
        )
        raise TeamloreError(
            "too-large", message, Message("Cite whole files, or cover a folder with --path.")
        )


def offered(project: Project, texts: Sequence[str], cited: Sequence[Citation]) -> list[str]:
    text = "\n".join(texts)[: limits.QUERY_CHARACTERS]
    return suggest.suggestions(project, text, cited, [shelf.place for shelf in shelves(project)])


def of(record: StoredRecord | None) -> Sequence[Citation]:
    """A retired record's citations no longer matter."""
    return record.cites if record and record.status != "deprecated" else ()


def warnings(code: Verifier, records: Sequence[StoredRecord]) -> Iterator[str]:
    """Their citations that do not hold in this checkout."""
    for record in records:
        for cited in of(record):
            verdict = code.verdict(cited, record.path)
            if verdict.state in ("changed", "missing"):
                yield f"{record.id if record.raw.is_entry else record.path} cites {cited}, but {verdict.reason}."
