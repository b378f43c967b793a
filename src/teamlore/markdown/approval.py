"""Binds a person's approval to a record's content."""

import hashlib
import json
import re

from teamlore.markdown.fields import LIST_KEYS, as_list, as_texts
from teamlore.markdown.frontmatter import Value

_ALGORITHM = "1"
# `status` is left out so that retiring a record changes one line and keeps its approval.
_NOT_CONTENT = ("verified", "status")


def digest(values: dict[str, Value], body: str) -> str:
    """Committed digests depend on this exact recipe: a change needs a new algorithm number."""
    content = {key: value for key, value in values.items() if value and key not in _NOT_CONTENT}
    for key in content.keys() & LIST_KEYS:
        content[key] = list(as_texts(key, content[key]))
    if "cites" in content:
        content["cites"] = [
            {key: value for key, value in cite.items() if key != "fingerprint"} if isinstance(cite, dict) else cite
            for cite in as_list(content["cites"])
        ]
    lines = [line.rstrip() for line in body.strip().split("\n")]
    canonical = json.dumps([content, lines], sort_keys=True)
    return f"{_ALGORITHM}:{hashlib.sha256(canonical.encode()).hexdigest()[:12]}"


def review(values: dict[str, Value], body: str) -> str:
    claims = [
        str(entry.get("digest", ""))
        for entry in as_list(values.get("verified", ""))
        if isinstance(entry, dict) and str(entry.get("by", "")).startswith("human:")
    ]
    if not claims:
        return "unreviewed"
    # Other tools that write this format vouch without a digest.
    if not any(claims) or digest(values, body) in claims:
        return "approved"
    return "edited" if all(claim.partition(":")[0] in (_ALGORITHM, "") for claim in claims) else "unknown"


def latest(values: dict[str, Value]) -> str | None:
    """The last day on which somebody vouched for it."""
    stamps = (str(entry.get("at", "")) for entry in as_list(values.get("verified", "")) if isinstance(entry, dict))
    return max((stamp[:10] for stamp in stamps if re.match(r"\d{4}-\d\d-\d\d", stamp)), default=None)


def with_approval(verified: Value, seen: str, by: str, at: str) -> list[Value]:
    """The key's items with this person's approval of the digest `seen`, in place of any earlier one of theirs."""
    others = [entry for entry in as_list(verified) if not (isinstance(entry, dict) and entry.get("by") == by)]
    return [*others, {"by": by, "at": at, "digest": seen}]
