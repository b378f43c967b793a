"""Lists the constraints that a change weakens or deletes. A reviewer reads these first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from teamlore.constraints import places
from teamlore.constraints.code import Code
from teamlore.constraints.constraint import Constraint
from teamlore.index.indexed import IndexedRecord
from teamlore.model import secrets
from teamlore.model.citation import Citation
from teamlore.model.messages import Message
from teamlore.system import files
from teamlore.system.clone import UNFETCHED
from teamlore.system.settings import COMMITTED
from teamlore.upkeep.constraints import changed_code, settings, strength
from teamlore.upkeep.constraints.changed_code import ChangedCode
from teamlore.upkeep.constraints.rules import Rule, Rules
from teamlore.upkeep.scope import Scope

CODE = "constraint-weakened"
_HOW = {
    "deleted": Message("the record is deleted"),
    "retired": Message("the record is retired"),
    "superseded": Message("the record is superseded"),
    "draft": Message("the record is made a draft"),
    "finished": Message("the record is marked as finished"),
    "expired": Message("the record is made to expire"),
    "unapproved": Message("the record is no longer approved"),
    "removed": Message("the constraint is removed"),
    "changed": Message("its text is changed"),
    "narrowed": Message("it covers fewer files"),
    "uncited": Message("a citation is dropped"),
    "setting": Message("any constraints of that shelf no longer apply"),
}
_MOST_PLACES_NAMED = 3


@dataclass(frozen=True)
class Stopped:
    """A place in the change at which the old constraint would have failed the check."""

    path: str
    line: int | None
    code: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


@dataclass(frozen=True)
class Weakened:
    """One constraint, or with the `kind` `shelf` a setting, which then has no `record`.

    `how` is a word for what the change did. `now` is None if nothing takes the place of what `was`.
    """

    record: str | None
    title: str
    path: str
    line: int
    kind: str
    how: str
    was: str
    now: str | None
    would_have_stopped: list[Stopped]
    message: str


def listed(scope: Scope) -> list[Weakened]:
    """Return what was weakened, first that which would have stopped this very change."""
    if not scope.before:
        return []
    rules = Rules(scope)
    _note_what_is_unknown(scope, rules)
    found = [_of_setting(dropped) for dropped in settings.dropped_shelves(scope)]
    if rules.before:
        code = ChangedCode(scope)
        for old in rules.before:
            if how := _how_weakened(scope, rules, old):
                found.append(_of_rule(scope, rules, code, old, how))
    return sorted(found, key=lambda weakened: not weakened.would_have_stopped)


def _note_what_is_unknown(scope: Scope, rules: Rules) -> None:
    if not rules.are_stated:
        return
    paths = list(rules.versions.unfetched)
    if (scope.before or {}).get(COMMITTED) == UNFETCHED:
        paths.append(COMMITTED)
    for path in paths:
        changed_code.note(scope, path, scope.verifier.tree.why_no_history())


def _heirs(rules: Rules, old: Rule) -> list[Rule]:
    """Return the rules that say as much as an old one, in whichever record."""
    return [new for new in rules.after if strength.says_as_much(new.constraint, old.constraint)]


def _how_weakened(scope: Scope, rules: Rules, old: Rule) -> str | None:
    heirs = _heirs(rules, old)
    lasting = [new for new in heirs if not _expires_sooner(new, old)]
    if lasting and _reach_as_far(scope, [new.constraint for new in lasting], old):
        return None
    record = rules.record_now(old.record.id)
    if record is None:
        return "deleted"
    if why := _why_not_binding(rules, record):
        return why
    if not any(new.record.id == record.id for new in heirs):
        return "changed" if _replacements(rules, old) else "removed"
    if not any(new.record.id == record.id for new in lasting):
        return "expired"
    return "uncited" if old.constraint.kind == "require" else "narrowed"


def _expires_sooner(new: Rule, old: Rule) -> bool:
    if not new.record.stale_after:
        return False
    return not old.record.stale_after or new.record.stale_after < old.record.stale_after


def _reach_as_far(scope: Scope, heirs: Sequence[Constraint], old: Rule) -> bool:
    constraint = old.constraint
    if constraint.kind != "require":
        return strength.cover_as_much(heirs, constraint, scope.verifier.tree.files)
    cites = [cited for heir in heirs for cited in heir.cites]
    for cited in constraint.cites:
        is_kept = strength.is_still_cited(scope.verifier, cited, old.record.path, cites)
        if not is_kept and _had(scope, cited, constraint.text):
            return False
    return True


def _had(scope: Scope, cited: Citation, text: str) -> bool:
    """Say whether a cited place had the required code. One that did not was held to nothing."""
    before = scope.before or {}
    data = before.get(cited.path)
    if cited.path not in before:
        data = files.read_code(scope.project, cited.path)
    return data == UNFETCHED or bool(places.matches(Code(cited.path, data), cited, text))


def _why_not_binding(rules: Rules, record: IndexedRecord) -> str | None:
    if record.id in rules.successors:
        return "superseded"
    if record.is_retired:
        return "retired"
    if record.is_draft:
        return "draft"
    if record.finished:
        return "finished"
    if record.has_expired:
        return "expired"
    if not record.is_approved and not rules.merge_approves:
        return "unapproved"
    return None


def _replacements(rules: Rules, old: Rule) -> list[Rule]:
    """Return what the record, or its successor, has in the place of an old rule."""
    record = rules.record_now(old.record.id)
    record_id = record.id if record else old.record.id
    record_id = rules.successors.get(record_id, record_id)
    own = [new for new in rules.after if new.record.id == record_id]
    if heirs := [new for new in _heirs(rules, old) if new in own]:
        return heirs
    old_texts = {rule.constraint.text for rule in rules.before if rule.record is old.record}
    kindred = [new for new in own if new.constraint.kind == old.constraint.kind]
    return [new for new in kindred if new.constraint.text not in old_texts]


def _of_rule(scope: Scope, rules: Rules, code: ChangedCode, old: Rule, how: str) -> Weakened:
    was = _described(old)
    now = "; ".join(_described(new) for new in _replacements(rules, old)) or None
    stopped = _no_longer_stopped(scope, rules, code, old)
    record = rules.record_now(old.record.id)
    return Weakened(
        record=record.id if record else old.record.id,
        title=secrets.redacted(old.record.title),
        path=record.path if record else old.record.path,
        line=record.line if record else 1,
        kind=old.constraint.kind,
        how=how,
        was=was,
        now=now,
        would_have_stopped=stopped,
        message=_message(how, was, now, stopped),
    )


def _no_longer_stopped(scope: Scope, rules: Rules, code: ChangedCode, old: Rule) -> list[Stopped]:
    still_stopped: set[tuple[str, int | None]] = set()
    for new in _heirs(rules, old):
        still_stopped.update((breach.path, breach.line) for breach in code.breaches(new.constraint))
    constraint = old.constraint
    if constraint.kind == "require":
        constraint = places.followed(scope.verifier, constraint, old.record.path)
    stopped = []
    for breach in code.breaches(constraint):
        if (breach.path, breach.line) not in still_stopped:
            stopped.append(Stopped(breach.path, breach.line, secrets.redacted(breach.code)))
    return stopped


def _of_setting(dropped: settings.Dropped) -> Weakened:
    was = secrets.redacted(f"{dropped.setting} `{dropped.was}`")
    now = None
    if dropped.now:
        now = secrets.redacted(f"{dropped.setting} `{dropped.now}`")
    message = _message("setting", was, now, [])
    return Weakened(None, dropped.setting, COMMITTED, 1, "shelf", "setting", was, now, [], message)


def _described(rule: Rule) -> str:
    """Return a constraint in the words of its record's keys, which are not translated."""
    constraint = rule.constraint
    parts = [f"{constraint.kind} `{constraint.text}`"]
    if constraint.kind == "require":
        parts.append(f"cites {_spans(constraint.cites)}")
    elif constraint.paths:
        parts.append(f"paths {_spans(constraint.paths)}")
    if rule.record.stale_after:
        parts.append(f"stale_after {rule.record.stale_after[:10]}")
    return secrets.redacted(", ".join(parts))


def _spans(values: Iterable[object]) -> str:
    return " ".join(f"`{value}`" for value in values) or "[]"


def _message(how: str, was: str, now: str | None, stopped: list[Stopped]) -> str:
    if now:
        message = Message("Was {was}. Is now {now}: {how}.", was=was, now=now, how=_HOW[how])
    else:
        message = Message("Was {was}. It no longer applies: {how}.", was=was, how=_HOW[how])
    if not stopped:
        return message
    names = [str(place) for place in stopped[:_MOST_PLACES_NAMED]]
    if len(stopped) > _MOST_PLACES_NAMED:
        names.append(f"… (+{len(stopped) - _MOST_PLACES_NAMED})")
    return Message(
        "{message} As it was, it would have stopped this change, at {places}.",
        message=message,
        places=", ".join(names),
    )
