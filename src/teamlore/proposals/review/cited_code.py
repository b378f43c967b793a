"""Shows the code that a yes to a citation vouches for: how it changed, or how it is today."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from teamlore.citations.code_diff import code_diff
from teamlore.citations.source import Source
from teamlore.citations.verify import Verifier
from teamlore.model import citation, secrets
from teamlore.model.citation import Citation, Verdict
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.proposals import citing
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.review import file_diffs
from teamlore.proposals.review.file_diffs import Diff
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

# How much of today's code stands in for a diff.
_MOST_LINES = 200
# How much code the review page quotes beside a record.
_MOST_EXCERPTS = 10
_EXCERPT_LINES = 24
_EXCERPT_COLUMNS = 300
# Like git, take a file for binary if it has a NUL this near its start.
_BINARY_PROBE_BYTES = 8000
_OLD_IS_UNKNOWN = Message(
    "the cited code as it is today; git does not have the old code, so what changed is unknown"
)


@dataclass(frozen=True)
class Excerpt:
    """The start of some cited code. `lines` are numbered, and `more` counts those left out."""

    cited: str
    state: str
    lines: list[tuple[int, str]]
    more: int


class _Passage(NamedTuple):
    first_line: int
    lines: list[str]


def diffs(verifier: Verifier, vouched: Sequence[Step], is_a_confirmation: bool) -> Iterator[Diff]:
    """Yield the code behind each citation that the steps renew, drop or confirm."""
    for old, new in vouched:
        if not old or not new or verifier.project.is_separate(old.path):
            continue
        for cited in citing.live_citations(old):
            if cited not in citing.live_citations(new):
                yield from _behind_replaced_citation(verifier, cited, old, new)
            elif is_a_confirmation and old.review != "approved":
                # Nothing says who made this fingerprint, or for which code.
                yield from _as_of_today(
                    verifier, cited, old, Message("the cited code as it is today")
                )


def _behind_replaced_citation(
    verifier: Verifier, cited: Citation, old: StoredRecord, new: StoredRecord
) -> Iterator[Diff]:
    verdict = verifier.verdict(cited, old.path)
    diff_text = code_diff(verifier, cited, old.path)
    if diff_text:
        yield Diff(str(cited), Message("the cited code"), diff_text)
    elif diff_text is not None:
        # Lines that have gone to another function or section read as they did.
        label = Message("the cited code reads the same, but {reason}", reason=verdict.reason)
        yield from _as_of_today(verifier, cited, old, label)
    elif verdict.renamed_to:
        yield from _as_of_today(verifier, cited, old, _OLD_IS_UNKNOWN)
    elif verdict.state == "missing":
        yield Diff(str(cited), Message("the cited code is gone, and git does not have it"), "")
    elif verdict.state not in ("holds", "moved") or not cited.fingerprint:
        for renewed in citing.live_citations(new):
            if renewed not in old.cites and str(renewed) in (str(cited), verdict.now):
                yield from _as_of_today(verifier, renewed, new, _OLD_IS_UNKNOWN)


def _as_of_today(
    verifier: Verifier, cited: Citation, record: StoredRecord, label: str
) -> Iterator[Diff]:
    verdict = verifier.verdict(cited, record.path)
    place = verdict.now or verdict.renamed_to
    if place:
        passage = _read_passage(verifier.project, citation.parse(place))
        yield file_diffs.of_text(place, label, file_diffs.shorten(passage.lines, _MOST_LINES))


def excerpts(project: Project, record: StoredRecord) -> list[Excerpt]:
    """Return the start of the code at each of the record's first citations."""
    if project.is_separate(record.path):
        return []
    with Verifier(project) as verifier:
        return [
            _excerpt(project, cited, verifier.verdict(cited, record.path))
            for cited in record.cites[:_MOST_EXCERPTS]
        ]


def excerpt_at(project: Project, cited: Citation) -> Excerpt:
    """Return the start of the code at a place that no record cites yet."""
    return _excerpt(project, cited, Verdict("holds"))


def _excerpt(project: Project, cited: Citation, verdict: Verdict) -> Excerpt:
    if verdict.now:
        cited = citation.parse(verdict.now)
    if verdict.state == "unknown" and cited.symbol:
        return Excerpt(str(cited), verdict.state, lines=[], more=0)

    passage = _read_passage(project, cited)
    numbered = []
    if passage.lines:
        safe_text = secrets.redacted("\n".join(passage.lines[:_EXCERPT_LINES]))
        for number, line in enumerate(safe_text.split("\n"), passage.first_line):
            numbered.append((number, line[:_EXCERPT_COLUMNS]))
    return Excerpt(str(cited), verdict.state, numbered, more=len(passage.lines[_EXCERPT_LINES:]))


def _read_passage(project: Project, cited: Citation) -> _Passage:
    """Return the cited lines. A binary file has none."""
    data = files.read_code(project, cited.path)
    if not data or b"\0" in data[:_BINARY_PROBE_BYTES]:
        return _Passage(1, [])
    file_lines = decode_loosely(data).removesuffix("\n").split("\n")
    if cited.symbol:
        source = Source(cited.path, data)
        spans = [source.span_of(symbol) for symbol in source.named(cited.symbol)]
        if not spans:
            return _Passage(1, [])
        first, _ = spans[0]
        _, last = spans[-1]
    elif cited.lines:
        first, last = cited.span
    else:
        return _Passage(1, file_lines)
    return _Passage(first, file_lines[first - 1 : last])
