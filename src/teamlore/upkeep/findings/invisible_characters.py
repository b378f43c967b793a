"""Characters that an agent reads and a reviewer does not see. The fix removes them."""

import re
from collections.abc import Iterator, Sequence

from teamlore.index.memo import Words
from teamlore.layouts.staging import StagedFiles
from teamlore.model import visible
from teamlore.model.messages import Message, plural
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.upkeep import committed_text, diagnosis, plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_MOST_CHARACTERS_NAMED = 8
# Unicode's line and paragraph separators, next line, vertical tab and form feed.
_LINE_SEPARATOR = re.compile("[\u2028\u2029\x85\v\f]")


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record, found in scope.memo.of_each(_hidden_in, scope.records_even_if_retired()):
        if not found:
            continue
        characters, lines_before = found
        message = Message(
            "It holds characters that a reader would not see: {characters}.", characters=characters
        )
        yield diagnosis.of_record(
            record,
            "invisible-characters",
            message,
            level="warning",
            line=record.line + lines_before,
            fix=scope.if_changeable(record, "clean"),
        )


def _hidden_in(words: Words) -> tuple[str, int] | None:
    """Return the names of the hidden characters, and how many lines come before the first."""
    text = committed_text.of(words)
    visible_text = visible.without_hidden(text)
    if visible_text == text:
        return None
    hidden = visible.hidden_in(text)[:_MOST_CHARACTERS_NAMED]
    first_hidden_at = _first_difference(text, visible_text)
    return ", ".join(hidden), committed_text.lines_before(words, text, first_hidden_at)


def _first_difference(text: str, visible_text: str) -> int:
    for offset, character in enumerate(visible_text):
        if text[offset] != character:
            return offset
    return len(visible_text)


def remove_them(scope: Scope, staged: StagedFiles, findings: Sequence[Diagnosis]) -> Plan:
    edits = []
    for finding in findings:
        old = plans.stored_record(scope, staged, finding.record)
        text = _cleaned(old.raw.text)
        json_half = _cleaned(old.raw.json_half)
        writer = steps.writer_for(scope.project, old)
        with_clean_json = writer.parsed(old.raw._replace(json_half=json_half))
        edits.append(Step(old, writer.reworded(with_clean_json, text or json_half)))
    title = plural(
        "Remove invisible characters from {n:,} record",
        "Remove invisible characters from {n:,} records",
        len(findings),
    )
    return plans.repair(scope, staged, findings, title, edits)


def _cleaned(text: str) -> str:
    """Return the text with a space for each line separator, and no other hidden character."""
    return visible.without_hidden(_LINE_SEPARATOR.sub(" ", text))


KINDS = [Kind("invisible-characters", Message("characters that hide text"), plan_all=remove_them)]
