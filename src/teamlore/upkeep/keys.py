"""The keys by which a mute or a no is remembered. People have stored these, so the recipes stay."""

import dataclasses
import re

from teamlore.index import query
from teamlore.model import names
from teamlore.model.finding import Finding
from teamlore.upkeep.notice import Notice
from teamlore.upkeep.scope import Scope

# Their messages hold figures that go on changing while the record does not.
_DRIFTING = ("costly", "stale", "oversized-topic", "index-over-budget", "orphan", "promotable")


def keyed(scope: Scope, finding: Finding) -> Notice:
    rows = [
        scope.live[name]
        for name in (finding.record, *finding.related)
        if name and name in scope.live
    ]
    texts = [row.text_key for row in rows]
    if finding.code == "orphan":
        texts = texts[:1] or [""]
    what = "" if finding.code in _DRIFTING else re.sub(r"\d+%", "", finding.message)
    key = names.short_hash(finding.record or finding.path, what, *texts)
    notice = finding if isinstance(finding, Notice) else Notice(**vars(finding))
    return dataclasses.replace(notice, key=f"{finding.code}-{key[:6]}")


def question_key(scope: Scope, notice: Notice) -> str:
    """What a no is remembered by. A record that was kept is kept whatever the reason for retiring it."""
    if notice.fix in ("retire", "merge") and notice.record:
        return names.short_hash(
            "retire", notice.record, query.whole_text(scope.db, scope.live[notice.record])
        )
    return names.short_hash(notice.key)


def is_answered(scope: Scope, notice: Notice) -> bool:
    """Whether a person has muted this very finding, or rejected its fix."""
    notice = notice if notice.key else keyed(scope, notice)
    if notice.key in scope.project.settings.muted:
        return True
    return bool(scope.kept and notice.fix and question_key(scope, notice) in scope.kept)
