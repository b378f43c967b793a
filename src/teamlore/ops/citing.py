"""Citations on their way through the gate: made, offered, and checked again before a yes."""

import dataclasses
from collections.abc import Iterator, Sequence

from teamlore.citations import cite, history, suggest
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import OutOfTime, Worktree
from teamlore.layouts.shelves import shelves
from teamlore.model import limits
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange
from teamlore.model.record import Draft
from teamlore.ops import plans
from teamlore.system.project import Project


def fingerprinted(project: Project, draft: Draft) -> Draft:
    refuse_too_many(len(draft.cites))
    tree = Worktree(project)
    made = {str(cited): cited for cited in (cite.cite(tree, typed) for typed in draft.cites)}
    for path in {cited.path for cited in made.values()}:
        if tree.is_ignored(path):
            project.notify(f"git ignores {path}, so teammates cannot check that citation.")
    return dataclasses.replace(draft, citations=tuple(made.values()))


def refuse_too_many(count: int) -> None:
    if count > limits.CITATIONS:
        message = f"That makes {count} citations; the limit for a record is {limits.CITATIONS}."
        raise TeamloreError("too-large", message, "Cite whole files, or cover a folder with --path.")


def offered(project: Project, texts: Sequence[str], cited: Sequence[Citation]) -> list[str]:
    text = "\n".join(texts)[: limits.QUERY_CHARACTERS]
    return suggest.suggestions(project, text, cited, [shelf.folder for shelf in shelves(project)])


def in_file(project: Project, path: str, data: bytes | None) -> Sequence[Citation]:
    """A retired record's citations no longer matter."""
    record = plans.parse(project, path, data) if data else None
    return record.cites if record and record.status != "deprecated" else ()


def code_diff(code: Verifier, cited: Citation, record: str) -> str | None:
    verdict = code.verdict(cited, record)
    if verdict.state not in ("changed", "missing"):
        return None
    try:
        return history.diff(code.tree, code.with_fingerprint(cited, record)[0], verdict)
    except OutOfTime:
        return None


def doubts(code: Verifier, changes: Sequence[FileChange]) -> Iterator[str]:
    """The citations in these files that do not hold in this checkout."""
    for change in changes:
        for cited in in_file(code.project, change.path, change.new):
            verdict = code.verdict(cited, change.path)
            if verdict.state in ("changed", "missing"):
                yield f"{change.path} cites {cited}, but {verdict.reason}."
