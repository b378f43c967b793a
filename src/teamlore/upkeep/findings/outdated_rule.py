"""Rules in an instruction file whose record has changed. The fix rewords or removes one."""

from collections.abc import Iterator

from teamlore.layouts import absent
from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import rules
from teamlore.model.messages import Message
from teamlore.proposals.planning.plan import Plan
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.findings import promotable
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_CODE = "outdated-rule"


def find(scope: Scope) -> Iterator[Diagnosis]:
    for path, text in promotable.instruction_texts(scope.project).items():
        for record_id, rule in rules.found(text).items():
            line = text.count("\n", 0, rule.start()) + 1
            record = scope.live.get(record_id)
            if record:
                if rule[0].strip() != promotable.rule_for(scope, record, path):
                    yield _reworded(record_id, path, line)
            elif not absent.file_of(scope.project, record_id):
                yield _without_a_record(record_id, path, line)


def _reworded(record_id: str, path: str, line: int) -> Diagnosis:
    message = Message("The rule and its record no longer say the same.")
    return diagnosis.of_file(path, _CODE, message, line=line, record_id=record_id, fix="promote")


def _without_a_record(record_id: str, path: str, line: int) -> Diagnosis:
    message = Message(
        "The rule comes from {record}, which has been retired, renamed or deleted.",
        record=record_id,
    )
    return diagnosis.of_file(
        path, _CODE, message, level="warning", line=line, fix="demote", related=(record_id,)
    )


def update_rule(scope: Scope, staged: StagedFiles, finding: Diagnosis) -> Plan:
    if finding.fix == "promote":
        return promotable.write_rule(scope, staged, finding)
    return _remove_rule(staged, finding)


def _remove_rule(staged: StagedFiles, finding: Diagnosis) -> Plan:
    record_id = finding.related[0]
    remaining = rules.with_rule(staged.text(finding.path) or "", record_id, None)
    # A file that had nothing else in it is deleted.
    staged.put(finding.path, remaining or None)
    return Plan(
        kind="demote",
        title=Message("Remove the rule from {record}", record=record_id),
        reason=finding.message,
        key="",
        records=finding.related,
        approves=[],
        changes=staged.changes(),
        path=finding.path,
    )


KINDS = [Kind(_CODE, Message("a rule whose record has changed"), plan_one=update_rule)]
