"""Code that breaks a constraint. It is an error only where the change being checked did it."""

import dataclasses
import time
from collections.abc import Iterator

from teamlore.citations.causes import Cause
from teamlore.constraints import places, remedy, today
from teamlore.constraints.breaches import Breach
from teamlore.constraints.code import Code
from teamlore.constraints.constraint import Constraint, is_binding
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import shelves
from teamlore.model import globs, limits, messages, secrets
from teamlore.model.messages import Message
from teamlore.system import files
from teamlore.system.settings import COMMITTED
from teamlore.upkeep import diagnosis, remarks, unchecked
from teamlore.upkeep.constraints import changed_code, rules, strength, weakened
from teamlore.upkeep.constraints.changed_code import ChangedCode
from teamlore.upkeep.constraints.rules import Rule, Rules
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

CODE = "constraint-broken"
# The reason is repeated for each offending line, so it is kept to a sentence or two.
_REASON_CHARACTERS = 240
_NOT_FETCHED = Cause(
    "not-fetched",
    Message("this clone has no copy of that mounted shelf"),
    Message("Fetch it: teamlore shelf sync"),
)
_NO_TIME = Cause(
    "out-of-time",
    Message("the count of old matches stops after {n} seconds", n=limits.OLD_MATCHES_SECONDS),
    Message("A check with --since judges every changed file."),
)


def find(scope: Scope) -> Iterator[Diagnosis]:
    if scope.before is None:
        yield from _in_todays_code(scope)
    elif scope.before:
        yield from _by_the_change(scope)


def _by_the_change(scope: Scope) -> Iterator[Diagnosis]:
    for name in shelves.unfetched(scope.project):
        scope.unchecked.append(unchecked.question("mount", None, COMMITTED, name, _NOT_FETCHED))
    both_ends = Rules(scope)
    if not both_ends.after:
        return
    in_force = [rule.constraint for rule in both_ends.after]
    code = ChangedCode(scope)
    merged_code = changed_code.against_the_merged_branch(scope)
    for rule in both_ends.after:
        assert isinstance(rule.record, IndexedRecord), "What binds now is in the index."
        earlier = [
            old
            for old in both_ends.before
            if strength.says_as_much(rule.constraint, old.constraint)
        ]
        found = _breaches(scope, code, rule, earlier)
        if found and merged_code:
            # What the other branch had already is no fault of the merge.
            also_new = _breaches(scope, merged_code, rule, earlier)
            lines = {(breach.path, breach.line) for breach in also_new}
            found = [breach for breach in found if (breach.path, breach.line) in lines]
        for breach in {(breach.path, breach.line): breach for breach in found}.values():
            command = remedy.command(rule.constraint, [breach.path], in_force)
            yield _error(scope, rule.record, breach, command)


def _breaches(scope: Scope, code: ChangedCode, rule: Rule, earlier: list[Rule]) -> list[Breach]:
    """Judge one rule. Its `earlier` versions know where the code was, if the record followed it."""
    constraint = rule.constraint
    kind, text = constraint.kind, constraint.text
    if kind == "require":
        cites = list(places.followed(scope.verifier, constraint, rule.record.path).cites)
        for old in earlier:
            for cited in old.constraint.cites:
                if strength.is_still_cited(
                    scope.verifier, cited, old.record.path, constraint.cites
                ):
                    cites.append(cited)
        return code.breaches(Constraint(kind, text, constraint.record, cites=cites))

    found = code.breaches(constraint)
    if kind != "forbid" or not found or not globs.without_exceptions(constraint.paths):
        return found
    old_paths = [path for old in earlier for path in old.constraint.paths]
    if set(old_paths) <= set(constraint.paths):
        return found
    # A folder was renamed, say, and the record's paths with it.
    here_or_there = Constraint(kind, text, constraint.record, [*constraint.paths, *old_paths])
    new_lines = {(breach.path, breach.line) for breach in code.breaches(here_or_there)}
    old_exceptions = [path for path in old_paths if path not in constraint.paths]
    return [
        breach
        for breach in found
        if (breach.path, breach.line) in new_lines or globs.is_excepted(old_exceptions, breach.path)
    ]


def _error(scope: Scope, record: IndexedRecord, breach: Breach, command: str) -> Diagnosis:
    sentences = [_what_happened(record, breach)]
    if reason := remarks.lesson_of(scope, record, _REASON_CHARACTERS):
        if not reason.endswith((".", "!", "?", "…")):
            reason += "."
        sentences.append(Message("The record says: {lesson}", lesson=reason))
    sentences.append(Message("If the rule is wrong: {command}", command=secrets.redacted(command)))
    finding = _at(record, breach, messages.joined(sentences), "error")
    key_text = f"{breach.constraint.kind} {breach.constraint.text} {breach.path}:{breach.line}"
    return dataclasses.replace(finding, key_text=key_text, can_be_muted=False)


def _what_happened(record: IndexedRecord, breach: Breach) -> str:
    title = quoted(record.title)
    text = secrets.redacted(breach.constraint.text)
    if breach.constraint.kind == "forbid":
        return Message(
            "This adds `{code}`, but {title} forbids `{text}`.",
            code=secrets.redacted(breach.code),
            title=title,
            text=text,
        )
    if breach.constraint.kind == "require":
        return Message(
            "This removes `{code}`, but {title} requires `{text}` in {place}.",
            code=secrets.redacted(breach.code),
            title=title,
            text=text,
            place=breach.place,
        )
    return Message(
        "{title} asks that `{text}` change along with this file, and it has not.",
        text=text,
        title=title,
    )


def _at(record: IndexedRecord, breach: Breach, message: str, level: str) -> Diagnosis:
    finding = diagnosis.of_file(
        breach.path, CODE, message, level=level, line=breach.line, record_id=record.id
    )
    if breach.line is None:
        return finding
    return dataclasses.replace(finding, code_at=f"{breach.path}:{breach.line}")


def _in_todays_code(scope: Scope) -> Iterator[Diagnosis]:
    binding = [pair for pair in rules.of_the_team(scope) if is_binding(pair[0])]
    in_force = [constraint for _, constraint in binding]
    deadline = time.monotonic() + limits.OLD_MATCHES_SECONDS
    matches = today.matches(scope.project, in_force, deadline)
    for path in matches.out_of_reach:
        changed_code.note_if_unread(scope, path)
    for path in matches.out_of_time:
        changed_code.note(scope, path, _NO_TIME)
    for record, constraint in binding:
        if found := matches.of(constraint):
            yield _count(record, found)
        if constraint.kind == "require" and _is_gone(scope, record, constraint):
            message = Message(
                "It requires `{text}`, which no place that it cites has. Put the code back,"
                " or change the record: {command}",
                text=secrets.redacted(constraint.text),
                command=secrets.redacted(remedy.command(constraint, [], in_force)),
            )
            yield diagnosis.of_record(record, CODE, message, level="warning")


def _count(record: IndexedRecord, found: list[Breach]) -> Diagnosis:
    text = secrets.redacted(found[0].constraint.text)
    message = Message(
        "{title} forbids `{text}`. Lines that have it already: {count}, starting here."
        " Only new ones fail, with --since.",
        title=quoted(record.title),
        text=text,
        count=len(found),
    )
    return dataclasses.replace(_at(record, found[0], message, "info"), key_text=text)


def _is_gone(scope: Scope, record: IndexedRecord, constraint: Constraint) -> bool:
    """Say whether the cited places are in sight, and none of them has the required code."""
    if not constraint.cites:
        return False
    for cited in constraint.cites:
        if scope.verifier.verdict(cited, record.path).state == "unknown":
            return False  # The citation is listed as not checked.
    for cited in places.followed(scope.verifier, constraint, record.path).cites:
        code = Code(cited.path, files.read_code(scope.project, cited.path))
        if places.matches(code, cited, constraint.text):
            return False
    return True


KINDS = [
    Kind(CODE, Message("code that breaks a record's constraint")),
    # It is reported apart from the findings. It has a code for the sake of `--fail-on`.
    Kind(weakened.CODE, Message("a constraint that the change weakens or deletes")),
]
