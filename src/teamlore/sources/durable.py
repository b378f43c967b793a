"""Finds what a source says that will last, and that memory lacks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.model.gap import key_for
from teamlore.sources import drift
from teamlore.sources.claims import Memory
from teamlore.sources.conflicts.sentence import Sentence
from teamlore.sources.drift import Pair
from teamlore.sources.statements import Statement, tells_of_a_decision

KINDS = ("decision", "rule", "owner", "date")
_RULE = re.compile(
    r"(?i)\b(?:(?<!there )(?<!a )must(?! have \w+(?:ed|en)\b)|shall|from now on|going forward"
    r"|(?:is|are) (?:now )?(?:required|mandatory|forbidden|banned|not allowed)"
    r"|(?:rule|policy) is|we (?:always|never)(?! \w+ed\b| had\b))\b"
    r"|^(?:always|never) "
)
# What a meeting settles about its own course is over by the next one.
_PROCEDURE = re.compile(
    r"(?i)\b(?:agenda|(?:until|to) next (?:week|meeting|time)"
    r"|(?:discuss|take|continue)\b.{0,20} offline)\b"
)
_RULE_LABEL = re.compile(r"(?i)(?:rule|policy|convention)s?")
# These make a duty of what may only be a turn of phrase, as in "this leads to delays".
_OWNS = re.compile(
    r"(?i)\b(?:owns?|own(?:ed|er)|maintains|maintained by|leads(?! to)|led by|responsible for"
    r"|in charge of|looks? after|(?:takes?|took|taken|taking) over)\b"
)
_SCHEDULED = re.compile(
    r"(?i)\b(?:deadline|due(?! to)|scheduled|planned for|launch(?:es)?|ships|starts|ends|expires"
    r"|freeze|goes (?:live|out)|end[- ]of[- ]life|(?:moved|moves|postponed) to"
    r"|will (?:be (?:held|released|on|in)|start|end|ship|go))\b"
)


@dataclass(frozen=True)
class DurableStatement:
    """This is a sentence of a source that could become a record. `kind` is one of `KINDS`."""

    key: str
    kind: str
    quote: str


def lacking_in(
    memory: Memory, statements: Sequence[Statement], conflicts: Sequence[Pair]
) -> list[DurableStatement]:
    """Return them in the order of `KINDS`. What is reported as drift is left out."""
    found: dict[str, DurableStatement] = {}
    for statement in statements:
        kind = _kind_of(statement)
        if kind is None or not drift.is_news(memory, statement):
            continue
        if any(statement.text in pair.quote for pair in conflicts):
            continue
        quote = statement.text
        if kind == "owner" and statement.speaker and re.search(r"\bI\b", quote):
            quote = f"{statement.speaker}: {quote}"
        key = key_for(quote)
        found[key] = DurableStatement(key, kind, quote)
    return sorted(found.values(), key=lambda durable: KINDS.index(durable.kind))


def _kind_of(statement: Statement) -> str | None:
    if not statement.asserted:
        return None
    asserted = Sentence("; ".join(statement.asserted), speaker=statement.speaker)
    if _PROCEDURE.search(asserted.text) and not _RULE.search(asserted.text):
        return None
    if tells_of_a_decision(statement):
        return "decision"
    if _RULE.search(asserted.text) or _RULE_LABEL.fullmatch(statement.speaker):
        return "rule"
    if _OWNS.search(asserted.text) and asserted.owners:
        return "owner"
    if _SCHEDULED.search(asserted.text) and any(value.kind == "date" for value in asserted.values):
        return "date"
    return None
