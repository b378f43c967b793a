"""The keys by which mutes and rejections are remembered.

People have stored these keys, so the way in which each is made must not change.
"""

import re
from collections.abc import Sequence

from teamlore.index import query
from teamlore.model import names
from teamlore.system.text import decode_loosely
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.scope import Scope

_HASH_DIGITS = 6
# The end of a finding's key, such as `-600eae` in `orphan-600eae`.
_HASH_SUFFIX = re.compile(rf"-[0-9a-f]{{{_HASH_DIGITS}}}$")
_PERCENTAGE = re.compile(r"\d+%")
# The fixes after which the finding's record is no longer in force.
RETIRING_FIXES = ("retire", "merge")


def with_key(scope: Scope, finding: Diagnosis) -> Diagnosis:
    """Return the finding with its key, which changes when one of its records does."""
    record_ids = [finding.record]
    if not finding.related_drifts:
        record_ids.extend(finding.related)
    text_keys = [scope.live[name].text_key for name in record_ids if name and name in scope.live]

    message = ""
    if not finding.message_drifts:
        message = _PERCENTAGE.sub("", finding.key_text or finding.message)

    digest = names.short_hash(finding.record or finding.path, message, *text_keys)
    return finding.with_key(f"{finding.code}-{digest[:_HASH_DIGITS]}")


def code_of(key: str) -> str:
    """Return the code that a finding's key begins with. A bare code is returned as it is."""
    return _HASH_SUFFIX.sub("", key)


def fix_key(scope: Scope, finding: Diagnosis) -> str:
    """Return the key of the proposal that fixes one finding.

    A record that a person kept is kept whatever the next reason for retiring it.
    """
    if finding.fix in RETIRING_FIXES and finding.record:
        text = query.whole_text(scope.db, scope.live[finding.record])
        return names.short_hash("retire", finding.record, text)
    return names.short_hash(finding.key)


def repair_key(scope: Scope, findings: Sequence[Diagnosis]) -> str:
    """Return the key of the proposal that repairs these findings together."""
    parts = sorted(finding.key for finding in findings)
    for finding in findings:
        # Every conflict in a file has the same finding, and a no to one is no answer to the next.
        if finding.fix == "unite":
            parts.append(decode_loosely(scope.staged.data(finding.path)))
    return names.short_hash("repair", *parts)


def is_answered(scope: Scope, finding: Diagnosis) -> bool:
    """Say whether a person has muted this very finding, or has rejected its fix."""
    if not finding.key:
        finding = with_key(scope, finding)
    if finding.key in scope.project.settings.muted:
        return True
    if not finding.fix or not scope.rejected_keys:
        return False
    return fix_key(scope, finding) in scope.rejected_keys
