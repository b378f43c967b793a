"""Binds a person's approval to a record's content."""

import hashlib
import json

from teamlore.markdown import frontmatter, splice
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


def approved(text: str, seen: str, by: str, at: str) -> str:
    """The text with this person's approval of `seen`, in place of any earlier one of theirs."""
    front = frontmatter.parse(seen)
    mine: Value = {"by": by, "at": at, "digest": digest(front.values(), seen[front.body_start :])}
    earlier = as_list(frontmatter.parse(text).values().get("verified", ""))
    others = [entry for entry in earlier if not (isinstance(entry, dict) and entry.get("by") == by)]
    return splice.with_values(text, {"verified": [*others, mine]})
