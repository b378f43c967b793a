"""The proposal that mends each kind of finding."""

import dataclasses
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from teamlore.briefs import wording
from teamlore.index import graph, query
from teamlore.layouts.shelves import shelf_holding
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import writer_of
from teamlore.lookup import resolve
from teamlore.markdown import lines, rules
from teamlore.model import visible
from teamlore.model.errors import Conflict
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord, Target
from teamlore.proposals import merge
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.sessions import causes, cost_log
from teamlore.system import jsonc
from teamlore.upkeep import split
from teamlore.upkeep.findings import merge_conflicts, promotion
from teamlore.upkeep.notice import Notice
from teamlore.upkeep.scope import Scope

_REPAIRS = {
    "episode-links": "Repair and stamp the causal links of {} episode{}",
    "long-cost-log": "Archive the old months of {} cost log{}",
    "broken-link": "Mend {} link{} whose target moved",
    "invisible-characters": "Remove invisible characters from {} record{}",
    "unlisted": "List {} record{} in the indexes",
    "index-dead-row": "Mend or remove {} index row{} for missing files",
    "index-bare-name": "Turn {} bare name{} in the indexes into links",
    "index-malformed": "Mend the table of {} index file{}",
    "index-token-count": "Correct {} token count{} in the indexes",
}


def planned(scope: Scope, notices: Sequence[Notice], by: str) -> Plan:
    """For one finding, or for all of a mechanical kind. The caller gives it its key."""
    first = notices[0]
    staged = steps.staged_files(scope.project, scope.db, first.message)
    if first.fix == "split":
        return _split(scope, staged, first, by)
    if first.fix == "unite":
        return _unite(scope, staged, notices)
    if first.fix in _FOR_ONE:
        return _FOR_ONE[first.fix](scope, staged, first)
    title = _REPAIRS[first.code].format(f"{len(notices):,}", "s" * (len(notices) != 1))
    staged.reason = f"{title}."
    made = _FOR_MANY[first.fix or ""](scope, staged, notices)
    steps.stage(scope.project, staged, made)
    records = [step.record.id for step in made] or [
        notice.record for notice in notices if notice.record
    ]
    approves = [step.record.id for step in made if step.old and step.old.review == "approved"]
    if not (changes := staged.changes()):
        raise Conflict(
            first.path, Message("{path} needs mending by hand.", path=first.path), first.message
        )
    reason = Message(
        "A mechanical repair. For example, {path}: {message}",
        path=first.path,
        message=first.message,
    )
    return Plan("repair", title, reason, "", records, approves, changes, changes[0].path)


def _record(scope: Scope, staged: StagedFiles, name: str | None) -> StoredRecord:
    return steps.record_to_change(
        scope.project, staged, resolve.one(scope.project, scope.db, name or "")
    )


def _unite(scope: Scope, staged: StagedFiles, notices: Sequence[Notice]) -> Plan:
    staged.reason = Message("Keeps what both branches added.")
    paths = sorted((notice.path for notice in notices), key=lambda path: path.count("/"))
    approves = [
        name for path in paths for name in merge_conflicts.united(scope, staged, path) or ()
    ]
    title = Message(
        "Keep both sides of the conflict in {count:,} file{value}",
        count=len(paths),
        value="s" * (len(paths) != 1),
    )
    note = Message("Afterwards, `git add` the files to finish the merge.")
    return Plan(
        "union",
        title,
        staged.reason,
        "",
        approves,
        approves,
        staged.changes(),
        paths[0],
        notes=[note],
    )


def _relink(scope: Scope, staged: StagedFiles, notices: Sequence[Notice]) -> list[Step]:
    targets: defaultdict[str | None, dict[str, Target]] = defaultdict(dict)
    for notice in notices:
        targets[notice.record].update([notice.link] if notice.link else [])
    records = ((_record(scope, staged, name), mended) for name, mended in targets.items())
    return [
        Step(old, steps.writer_for(scope.project, old).relinked(old, mended))
        for old, mended in records
    ]


def _clean(scope: Scope, staged: StagedFiles, notices: Sequence[Notice]) -> list[Step]:
    def cleaned(old: StoredRecord) -> StoredRecord:
        # A line separator stands for a space; anything else for nothing.
        text, twin = (
            visible.without_hidden(re.sub("[\u2028\u2029\x85\v\f]", " ", t))
            for t in (old.raw.text, old.raw.json_half)
        )
        layout = steps.writer_for(scope.project, old)
        return layout.reworded(layout.parsed(old.raw._replace(json_half=twin)), text or twin)

    return [
        Step(old, cleaned(old))
        for old in (_record(scope, staged, notice.record) for notice in notices)
    ]


def _reindex(scope: Scope, staged: StagedFiles, notices: Sequence[Notice]) -> list[Step]:
    layout = writer_of(shelf_holding(scope.project, notices[0].path))
    records = [
        record
        for notice in notices
        if notice.record
        for record in staged.records(layout.shelf, notice.path)
    ]
    layout.mend_indexes(staged, notices[0].code, records, scope.count)
    return []


def _reorder(scope: Scope, staged: StagedFiles, notices: Sequence[Notice]) -> list[Step]:
    precedes = causes.order(scope.project)
    for notice in notices:
        text = staged.text(notice.path) or ""
        if mended := causes.repaired(json.loads(text), precedes):
            staged.put(notice.path, jsonc.replaced(text, jsonc.parse(text), mended))
    return []


def _archive(scope: Scope, staged: StagedFiles, notices: Sequence[Notice]) -> list[Step]:
    for notice in notices:
        for path, text in cost_log.archived(scope.project, notice.path).items():
            staged.put_data(path, lines.saved_like(staged.data(path), text))
    return []


def _changing(
    scope: Scope, staged: StagedFiles, kind: str, made: Sequence[Step], approves: Sequence[str] = ()
) -> Plan:
    steps.stage(scope.project, staged, made)
    record, ids = made[0].record, [step.record.id for step in made]
    return Plan(
        kind,
        record.title,
        staged.reason,
        "",
        ids,
        approves,
        staged.changes(kind == "confirm"),
        record.path,
        record.id,
    )


def _retire(scope: Scope, staged: StagedFiles, notice: Notice) -> Plan:
    old = _record(scope, staged, notice.record)
    return _changing(
        scope,
        staged,
        "retire",
        [Step(old, steps.writer_for(scope.project, old).retired(old, staged.at))],
    )


def _confirm(scope: Scope, staged: StagedFiles, notice: Notice) -> Plan:
    old, staged.reason = (
        _record(scope, staged, notice.record),
        Message("It has changed since it was approved."),
    )
    return _changing(scope, staged, "confirm", [Step(old, old)], [old.id])


def _link(scope: Scope, staged: StagedFiles, notice: Notice) -> Plan:
    old = _record(scope, staged, notice.record)
    new = steps.writer_for(scope.project, old).edited(
        old, Draft(links=[f"related_to:{name}" for name in notice.related]), staged.at
    )
    return _changing(scope, staged, "link", [Step(old, new)], [old.id] * (old.review == "approved"))


def _merge(scope: Scope, staged: StagedFiles, notice: Notice) -> Plan:
    other, owner = (
        resolve.one(scope.project, scope.db, name or "")
        for name in (notice.record, notice.related[0])
    )
    reason = Message(
        "{record} says nothing that this one does not, so this one takes it over.", record=other.id
    )
    return merge.plan_merge(scope.project, scope.db, other, owner, reason)


def _split(scope: Scope, staged: StagedFiles, notice: Notice, by: str) -> Plan:
    old = _record(scope, staged, notice.record)
    made = split.steps(
        steps.writer_for(scope.project, old), steps.staged_files(scope.project, scope.db), old, by
    )
    plan = _changing(
        scope, staged, "split", made, [step.record.id for step in made] * (old.review == "approved")
    )
    linking = [
        old.body,
        *(
            query.body(scope.db, link.source)
            for link in graph.links_to(scope.db, scope.live[old.id])
        ),
    ]
    has_anchors = "](#" in old.body or any(
        f"{posixpath.basename(old.path)}#" in text for text in linking
    )
    return dataclasses.replace(
        plan,
        notes=[Message("Links to its headings are not mended, and some may have moved.")]
        * has_anchors,
    )


def _promote(scope: Scope, staged: StagedFiles, notice: Notice) -> Plan:
    row, path = (
        resolve.one(scope.project, scope.db, notice.record or ""),
        promotion.instruction_file(scope.project),
    )
    line = promotion.rule_for(scope, row, path)
    staged.put(path, rules.with_rule(staged.text(path) or "", row.id, line))
    cost = scope.count(line) if scope.count else wording.tokens(line)
    question = Message(
        "Is it general, and worth about {cost} tokens in every conversation?", cost=cost
    )
    question += " " + Message("If not, reject it: the record still arrives when it matters.")
    return Plan(
        "promote",
        row.title,
        notice.message,
        "",
        [row.id],
        [],
        staged.changes(),
        path,
        row.id,
        [question],
    )


def _demote(scope: Scope, staged: StagedFiles, notice: Notice) -> Plan:
    staged.put(
        notice.path,
        rules.with_rule(staged.text(notice.path) or "", notice.related[0], None) or None,
    )
    title = Message("Remove the rule from {related}", related=notice.related[0])
    return Plan(
        "demote", title, notice.message, "", notice.related, [], staged.changes(), notice.path
    )


_FOR_ONE: dict[str | None, Callable[[Scope, StagedFiles, Notice], Plan]] = {
    "retire": _retire,
    "confirm": _confirm,
    "link": _link,
    "merge": _merge,
    "promote": _promote,
    "demote": _demote,
}
_FOR_MANY: dict[str, Callable[[Scope, StagedFiles, Sequence[Notice]], list[Step]]] = {
    "relink": _relink,
    "clean": _clean,
    "reindex": _reindex,
    "reorder": _reorder,
    "archive": _archive,
}
MECHANICAL = ("unite", *_FOR_MANY)
