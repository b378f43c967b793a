"""The code that a yes to a renewed citation vouches for: how it changed, or else how it is today."""

from collections.abc import Iterator, Sequence

from teamlore.citations.code_diff import code_diff
from teamlore.citations.source import Source
from teamlore.citations.verify import Verifier
from teamlore.model import citation
from teamlore.model.citation import Citation
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.proposals import citing, diffs
from teamlore.proposals.diffs import Diff
from teamlore.proposals.steps import Step
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_MOST_LINES = 200
_OLD_IS_UNKNOWN = Message(
    "the cited code as it is today; git does not have the old code, so what changed is unknown"
)


def shown(code: Verifier, vouched: Sequence[Step], is_a_confirmation: bool) -> Iterator[Diff]:
    for old, new in vouched:
        if old and new and not code.project.is_separate(old.path):
            yield from _of_record(code, old, new, is_a_confirmation)


def _of_record(
    code: Verifier, old: StoredRecord, new: StoredRecord, is_a_confirmation: bool
) -> Iterator[Diff]:
    renewed = [cited for cited in citing.of(new) if cited not in old.cites]
    for cited in citing.of(old):
        if cited in citing.of(new):
            # Nothing says who made this fingerprint, or for which code.
            if is_a_confirmation and old.review != "approved":
                yield from _today(code, cited, old, Message("the cited code as it is today"))
            continue
        verdict = code.verdict(cited, old.path)
        if text := code_diff(code, cited, old.path):
            yield Diff(str(cited), Message("the cited code"), text)
        elif verdict.state == "missing":
            yield Diff(str(cited), Message("the cited code is gone, and git does not have it"), "")
        elif verdict.state not in ("holds", "moved") or not cited.fingerprint:
            for now in renewed:
                if str(now) in (str(cited), verdict.now):
                    yield from _today(code, now, new, _OLD_IS_UNKNOWN)


def _today(code: Verifier, cited: Citation, record: StoredRecord, action: str) -> Iterator[Diff]:
    verdict = code.verdict(cited, record.path)
    if verdict.now:
        lines = numbered_lines(code.project, citation.parse(verdict.now))[1]
        rest = (
            [Message("… and {count} more lines", count=len(lines) - _MOST_LINES)]
            if len(lines) > _MOST_LINES
            else []
        )
        yield diffs.of_text(verdict.now, action, "\n".join([*lines[:_MOST_LINES], *rest]))


def numbered_lines(project: Project, cited: Citation) -> tuple[int, list[str]]:
    """Return the number of the first cited line, and the lines. A binary file has none."""
    data = files.read_code(project, cited.path)
    if not data or b"\0" in data[:8000]:
        return 1, []
    every = decode_loosely(data).removesuffix("\n").split("\n")
    first, last = cited.span if cited.lines else (1, len(every))
    if cited.symbol:
        source = Source(cited.path, data)
        spans = [source.span_of(symbol) for symbol in source.named(cited.symbol)]
        if not spans:
            return 1, []
        first, last = spans[0][0], spans[-1][1]
    return first, every[first - 1 : last]
