"""What a page needs beside a preview: the proposed record, its cited code, and a mark of what was shown."""

import contextlib
import hashlib
from dataclasses import dataclass

from teamlore.citations.verify import Verifier
from teamlore.markdown.fields import as_text
from teamlore.model import citation, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import StoredRecord
from teamlore.proposals import code_changes, diffs, steps
from teamlore.system import files
from teamlore.system.project import Project

_LINES = 24
_LINE_CHARACTERS = 300
_MOST_CITATIONS = 10
_IN_THE_HEADING = ("title", "type", "severity", "tags", "generated")


@dataclass(frozen=True)
class Excerpt:
    """`lines` are numbered, and `more` counts those left out."""

    cited: str
    state: str
    lines: list[tuple[int, str]]
    more: int


def mark(project: Project, proposal: Proposal) -> str:
    """It changes when the proposal does, or any file that it would write. Its start outlasts a revision."""
    digest = hashlib.sha256(ascii((proposal, project.branch())).encode())
    paths = [change.path for change in proposal.changes]
    with contextlib.suppress(TeamloreError):
        # A confirmation is about the code.
        made = steps.of_proposal(project, proposal) if proposal.kind == "confirm" else []
        paths += [cited.path for step in made for cited in step.record.cites]
    for path in paths:
        digest.update(ascii(_content(project, path)).encode())
    return f"{proposal.key}.{digest.hexdigest()[:16]}"


def _content(project: Project, path: str) -> bytes | None:
    with contextlib.suppress(TeamloreError):
        return (
            files.read(project, path)
            if project.is_separate(path)
            else files.read_code(project, path)
        )
    return None


def changed_since(project: Project, proposal: Proposal) -> list[diffs.Diff]:
    """What has happened to its files since it was made."""
    return diffs.of_changes(
        [FileChange(c.path, c.old, _content(project, c.path)) for c in proposal.changes]
    )


def subject(project: Project, proposal: Proposal) -> StoredRecord | None:
    with contextlib.suppress(TeamloreError):
        if proposal.kind in ("add", "edit") and (made := steps.of_proposal(project, proposal)):
            return made[0].record
    return None


def fields(project: Project, record: StoredRecord) -> list[tuple[str, str]]:
    """Return each key that the record sets, with its value, but for those that a page's heading has."""
    values = steps.writer(project, record).parts(record.raw).values
    found = []
    for key, value in values.items():
        if key == "cites":
            found.append((key, ", ".join(map(str, record.cites))))
        elif key == "sources":
            found.append((key, as_text(value).replace("resource: ", "")))
        elif key not in _IN_THE_HEADING:
            found.append((key, as_text(value)))
    return [
        (key.replace("_", " ").capitalize(), secrets.redacted(text)) for key, text in found if text
    ]


def cited_code(project: Project, record: StoredRecord) -> list[Excerpt]:
    if project.is_separate(record.path):
        return []
    with Verifier(project) as code:
        verdicts = [
            (cited, code.verdict(cited, record.path)) for cited in record.cites[:_MOST_CITATIONS]
        ]
    return [
        _excerpt(project, citation.parse(v.now) if v.now else cited, v.state)
        for cited, v in verdicts
    ]


def _excerpt(project: Project, cited: citation.Citation, state: str) -> Excerpt:
    first, lines = 1, list[str]()
    if state != "unknown" or not cited.symbol:
        first, lines = code_changes.numbered_lines(project, cited)
    safe = secrets.redacted("\n".join(lines[:_LINES])).split("\n") if lines else []
    shown = [line[:_LINE_CHARACTERS] for line in safe]
    return Excerpt(str(cited), state, list(enumerate(shown, first)), len(lines[_LINES:]))
