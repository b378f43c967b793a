"""Cost logs of mk:memory that have grown long. The fix moves old months to archives."""

from collections.abc import Iterator, Sequence

from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import lines
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message, plural
from teamlore.proposals.planning.plan import Plan
from teamlore.sessions import cost_log
from teamlore.upkeep import diagnosis, plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for path in cost_log.paths(scope.project):
        if not scope.includes(path):
            continue
        try:
            _, entries = cost_log.read(scope.project, path)
        except TeamloreError as error:
            yield diagnosis.of_file(path, "bad-json", str(error), level="warning")
            continue
        if len(entries) <= cost_log.MOST_ENTRIES:
            continue
        message = Message(
            "It has over {most_entries} entries."
            " Those older than 90 days can move to monthly archives.",
            most_entries=cost_log.MOST_ENTRIES,
        )
        fix = "archive" if cost_log.old_by_month(entries) else None
        yield diagnosis.of_file(path, "long-cost-log", message, fix=fix)


def archive(scope: Scope, staged: StagedFiles, findings: Sequence[Diagnosis]) -> Plan:
    for finding in findings:
        for path, text in cost_log.archived(scope.project, finding.path).items():
            staged.put_data(path, lines.saved_like(staged.data(path), text))
    title = plural(
        "Archive the old months of {n:,} cost log",
        "Archive the old months of {n:,} cost logs",
        len(findings),
    )
    return plans.repair(scope, staged, findings, title)


KINDS = [Kind("long-cost-log", Message("a cost log to archive"), plan_all=archive)]
