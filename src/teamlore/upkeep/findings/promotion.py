"""Lessons that keep coming up, and the rules in the instruction file that were made of them."""

import os
import posixpath
from collections.abc import Iterator

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import absent
from teamlore.markdown import prose, rules
from teamlore.markdown.rules import INSTRUCTION_FILES
from teamlore.model.messages import Message
from teamlore.system import files, sparse
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely
from teamlore.upkeep.notice import Notice, about
from teamlore.upkeep.scope import Scope

_OCCASIONS, _OFTEN = 3, 5
_RULE_CHARACTERS = 220


def findings(scope: Scope) -> Iterator[Notice]:
    promoted = set()
    for path, text in _existing(scope.project).items():
        for name, rule in rules.found(text).items():
            promoted.add(name)
            line = text.count("\n", 0, rule.start()) + 1
            if name in scope.live and rule[0].strip() != rule_for(scope, scope.live[name], path):
                message = Message("The rule and its record no longer say the same.")
                yield Notice("outdated-rule", "info", name, path, line, message, fix="promote")
            elif name not in scope.live and not absent.file_of(scope.project, name):
                message = Message(
                    "The rule comes from {name}, which has been retired, renamed or deleted.",
                    name=name,
                )
                yield Notice(
                    "outdated-rule",
                    "warning",
                    None,
                    path,
                    line,
                    message,
                    fix="demote",
                    related=(name,),
                )
    for row in scope.rows():
        is_weighty = row.severity != "standard" or row.frequency >= _OFTEN
        is_a_lesson = row.type not in ("todo", "person") and row.status != "draft"
        is_due = (
            row.occasions >= _OCCASIONS and is_weighty and is_a_lesson and row.id not in promoted
        )
        if is_due and row.path not in scope.ignored:
            urgency = f", and is {row.severity}" * (row.severity != "standard")
            message = Message(
                "It came up {frequency} times on {occasions} occasions{urgency}.",
                frequency=row.frequency,
                occasions=row.occasions,
                urgency=urgency,
            )
            yield about(
                row,
                "promotable",
                Message("{message} It could be a standing rule.", message=message),
                "promote",
                weight=row.frequency,
            )


def rule_for(scope: Scope, row: IndexedRecord, path: str) -> str:
    words, body = row.title.rstrip("."), prose.lead(prose.outside_fences(query.body(scope.db, row)))
    # A bug's title names the trouble, and the rule is in its text.
    if body and body.rstrip(".…") not in words and len(words) + len(body) <= _RULE_CHARACTERS:
        words = body if words in body else f"{words}: {body}"
    return rules.line(words, posixpath.relpath(row.path, posixpath.dirname(path) or "."), row.id)


def _existing(project: Project) -> dict[str, str]:
    """Where one is a link to another, only the real one."""
    found = {path: files.read_code(project, path) for path in INSTRUCTION_FILES}
    return {path: decode_loosely(data) for path, data in found.items() if data is not None}


def instruction_file(project: Project) -> str:
    """The one that has rules already, or the first that exists. Only AGENTS.md is ever created."""
    for path in sparse.absent(project, INSTRUCTION_FILES):
        sparse.refuse(project, path)
    existing = _existing(project)
    linked = [path for path in INSTRUCTION_FILES if os.path.islink(project.at(path))]
    return (
        *(path for path, text in existing.items() if rules.found(text)),
        *existing,
        *linked,
        INSTRUCTION_FILES[0],
    )[0]
