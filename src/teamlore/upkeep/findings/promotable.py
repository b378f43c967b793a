"""Lessons that keep coming up. The fix writes one into the instruction file as a rule."""

import os
import posixpath
from collections.abc import Iterator

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.lookup import resolve
from teamlore.markdown import prose, rules
from teamlore.markdown.rules import INSTRUCTION_FILES
from teamlore.model import messages
from teamlore.model.messages import Message
from teamlore.proposals import secret_check
from teamlore.proposals.planning.plan import Plan
from teamlore.system import files, sparse
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# A lesson must have come up on this many days, and this many times unless it is urgent.
_LEAST_OCCASIONS = 3
_LEAST_FREQUENCY = 5
# A rule takes in the start of the record's text only if it stays about this short.
_RULE_CHARACTERS = 220


def find(scope: Scope) -> Iterator[Diagnosis]:
    promoted_ids: set[str] = set()
    for text in instruction_texts(scope.project).values():
        promoted_ids.update(rules.found(text))

    for record in scope.records():
        if not _keeps_coming_up(record):
            continue
        if record.id in promoted_ids or record.path in scope.ignored:
            continue
        yield diagnosis.of_record(
            record,
            "promotable",
            Message("{history} It could be a standing rule.", history=_history(record)),
            fix="promote",
            weight=record.frequency,
            message_drifts=True,
        )


def _keeps_coming_up(record: IndexedRecord) -> bool:
    if record.type in ("todo", "person") or record.is_draft:
        return False
    if record.occasions < _LEAST_OCCASIONS:
        return False
    return record.is_urgent or record.frequency >= _LEAST_FREQUENCY


def _history(record: IndexedRecord) -> str:
    if record.is_urgent:
        return Message(
            "It came up {frequency} times on {occasions} occasions, and is {severity}.",
            frequency=record.frequency,
            occasions=record.occasions,
            severity=record.severity,
        )
    return Message(
        "It came up {frequency} times on {occasions} occasions.",
        frequency=record.frequency,
        occasions=record.occasions,
    )


def instruction_texts(project: Project) -> dict[str, str]:
    """Return the text of each instruction file by its path, leaving out symbolic links."""
    texts = {}
    for path in INSTRUCTION_FILES:
        data = files.read_code(project, path)
        if data is not None:
            texts[path] = decode_loosely(data)
    return texts


def rule_for(scope: Scope, record: IndexedRecord, path: str) -> str:
    """Return the line that stands for the record in the instruction file at `path`."""
    body = query.body(scope.db, record)
    words = _wording(record.title.rstrip("."), prose.lead(prose.outside_fences(body)))
    link = posixpath.relpath(record.path, posixpath.dirname(path) or ".")
    return rules.line(words, link, record.id)


def _wording(title: str, lead: str) -> str:
    """Add the start of the text to the title, since a bug's title names only the trouble."""
    if lead.rstrip(".…") in title or len(title) + len(lead) > _RULE_CHARACTERS:
        return title
    if title in lead:
        return lead
    return f"{title}: {lead}"


def write_rule(scope: Scope, staged: StagedFiles, finding: Diagnosis) -> Plan:
    """Plan to add the record's rule, or to reword the one that it has."""
    record = resolve.one(scope.project, scope.db, finding.record or "")
    path = _file_for_rules(scope.project)
    rule = rule_for(scope, record, path)
    secret_check.refuse_redacted(rule, query.whole_text(scope.db, record), record.id)
    staged.put(path, rules.with_rule(staged.text(path) or "", record.id, rule))

    question = Message(
        "Is it general, and worth about {tokens} tokens in every conversation?",
        tokens=scope.tokens_in(rule),
    )
    advice = Message("If not, reject it: the record still arrives when it matters.")
    return Plan(
        kind="promote",
        title=record.title,
        reason=finding.message,
        key="",
        records=[record.id],
        approves=[],
        changes=staged.changes(),
        path=path,
        subject=record.id,
        notes=[messages.joined([question, advice])],
    )


def _file_for_rules(project: Project) -> str:
    """Return the instruction file that has rules already, or else the first that exists.

    Only AGENTS.md is ever created.
    """
    for path in sparse.absent(project, INSTRUCTION_FILES):
        sparse.refuse(project, path)
    texts = instruction_texts(project)
    with_rules = [path for path, text in texts.items() if rules.found(text)]
    symlinks = [path for path in INSTRUCTION_FILES if os.path.islink(project.at(path))]
    best_first = [*with_rules, *texts, *symlinks, INSTRUCTION_FILES[0]]
    return best_first[0]


KINDS = [Kind("promotable", Message("could be a standing rule"), plan_one=write_rule)]
