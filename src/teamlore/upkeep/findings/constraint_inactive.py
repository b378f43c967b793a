"""Records with a constraint that holds nobody to anything, though a reader would think so."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from teamlore.constraints import faults, today
from teamlore.constraints.constraint import Constraint
from teamlore.index.indexed import IndexedRecord
from teamlore.model import messages, secrets
from teamlore.model.messages import Message
from teamlore.system import files
from teamlore.system.settings import COMMITTED
from teamlore.upkeep import diagnosis
from teamlore.upkeep.constraints import rules
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_CODE = "constraint-inactive"


def find(scope: Scope) -> Iterator[Diagnosis]:
    by_record: defaultdict[IndexedRecord, list[Constraint]] = defaultdict(list)
    for record, constraint in rules.of_the_team(scope):
        by_record[record].append(constraint)
    if not by_record:
        return
    code_files = today.code_files(scope.verifier.tree)
    for record, constraints in by_record.items():
        finding = None
        if record.is_mounted:
            finding = _of_mounted(scope, record, constraints)
        elif scope.includes_file(record.path):
            # Approving a constraint that can never apply would be the wrong next step.
            finding = _faulty(scope, record, constraints) or _not_binding(scope, record)
            finding = finding or _without_files(record, constraints, code_files)
        elif any(map(constraints[0].covers, scope.before or ())):
            # The change may have moved the last of its files away.
            finding = _without_files(record, constraints, code_files)
        if finding:
            yield finding


def _faulty(scope: Scope, record: IndexedRecord, constraints: list[Constraint]) -> Diagnosis | None:
    read_file = partial(files.read_code, scope.project)
    for constraint in constraints:
        if constraint.kind == "require" and constraint.cites and record.is_approved:
            # Required code that has gone is a broken constraint, so only the text is looked at.
            fault = faults.of(Constraint("forbid", constraint.text), read_file)
        else:
            fault = faults.of(constraint, read_file)
        if fault:
            message = Message(
                "Its {kind} `{text}` can never apply. {fault}",
                kind=constraint.kind,
                text=secrets.redacted(constraint.text),
                fault=fault,
            )
            return diagnosis.of_record(record, _CODE, message, level="warning")
    return None


def _not_binding(scope: Scope, record: IndexedRecord) -> Diagnosis | None:
    level = "warning"
    why: str
    if record.is_draft:
        level = "info"
        why = Message(
            "it is a draft. If it is final: teamlore edit {record} --clear status", record=record.id
        )
    elif record.has_expired:
        why = Message(
            "it has expired. If it still holds: teamlore edit {record} --clear stale_after",
            record=record.id,
        )
    elif not record.is_in_force:
        why = Message("it is marked as finished. Put the constraint in a record of its own.")
    elif record.is_approved:
        return None
    elif scope.project.settings.review == "pull-request":
        level = "info"
        why = Message("it is not on the default branch as it stands. Merging it is the approval.")
    else:
        why = _why_unapproved(scope, record)
    message = Message("Agents are not held to its constraints: {why}", why=why)
    return diagnosis.of_record(record, _CODE, message, level=level)


def _why_unapproved(scope: Scope, record: IndexedRecord) -> str:
    if not scope.can_change(record):
        return Message(
            "its shelf cannot hold an approval."
            " Approve a copy: teamlore shelf copy {shelf} lore {record}",
            shelf=record.shelf,
            record=record.id,
        )
    cause = Message("nobody has approved it.")
    if record.review == "edited":
        cause = Message("it has changed since it was approved.")
    advice = Message("If it is right: teamlore confirm {record}", record=record.id)
    return messages.joined([cause, advice])


def _without_files(
    record: IndexedRecord, constraints: list[Constraint], code_files: list[str]
) -> Diagnosis | None:
    by_paths = [one for one in constraints if one.kind in ("forbid", "changes_with") and one.paths]
    if not by_paths or any(map(by_paths[0].covers, code_files)):
        return None
    message = Message(
        "Its paths ({paths}) match no file, so its {kind} applies to nothing."
        " To name others: teamlore edit {record} --clear paths --path GLOB",
        paths=", ".join(f"`{path}`" for path in by_paths[0].paths),
        kind=by_paths[0].kind,
        record=record.id,
    )
    return diagnosis.of_record(record, _CODE, message, level="warning")


def _of_mounted(
    scope: Scope, record: IndexedRecord, constraints: list[Constraint]
) -> Diagnosis | None:
    """Another team keeps it up, and its paths may be meant for other projects. It fails nothing."""
    if not scope.includes_file(COMMITTED) or not record.is_in_force:
        return None
    if record.is_approved:
        why = next(filter(None, (faults.of(one, None) for one in constraints)), None)
    else:
        why = Message("Nobody has approved it as it stands. Ask for that in its own repository.")
    if why is None:
        return None
    message = Message(
        "A constraint of the mounted {title} ({record}) does not apply. {why}",
        title=quoted(record.title),
        record=record.id,
        why=why,
    )
    return diagnosis.of_file(COMMITTED, _CODE, message, record_id=record.id)


KINDS = [Kind(_CODE, Message("a constraint that does not apply"))]
