"""Binds a person's approval to a record's content, its status and its fingerprints.

An entry of `verified` holds two hashes. `digest` covers the record's keys and body. `state` covers
its status, its fingerprints, and any other words that are served with it. Committed approvals depend
on both recipes, so a change to either needs a new algorithm number. An entry without `state` is
bound to its `digest` alone.
"""

import hashlib
import json
import re
from typing import NamedTuple

from teamlore.markdown.fields import LIST_KEYS, as_citation, as_list, as_text, as_texts
from teamlore.markdown.frontmatter import Value

_ALGORITHM = "1"
_NOT_CONTENT = ("verified", "status")
Entry = dict[str, Value]


class Content(NamedTuple):
    """`around` is what a layout serves along with the body, such as the heading above an entry."""

    values: dict[str, Value]
    body: str
    around: str = ""


def digest(values: dict[str, Value], body: str) -> str:
    content = {key: value for key, value in values.items() if value and key not in _NOT_CONTENT}
    for key in content.keys() & LIST_KEYS:
        content[key] = list(as_texts(key, content[key]))
    if "cites" in content:
        content["cites"] = [_without_fingerprint(cite) for cite in as_list(content["cites"])]
    lines = [line.rstrip() for line in body.strip().split("\n")]
    return _hashed([content, lines])


def state(content: Content) -> str:
    status = as_text(content.values.get("status", "")).lower() or "stable"
    fingerprints = [
        as_citation(cite).fingerprint for cite in as_list(content.values.get("cites", ""))
    ]
    return _hashed([status, fingerprints, *content.around.split()])


def _without_fingerprint(cite: Value) -> Value:
    if not isinstance(cite, dict):
        return cite
    return {key: value for key, value in cite.items() if key != "fingerprint"}


def _hashed(content: object) -> str:
    canonical = json.dumps(content, sort_keys=True)
    return f"{_ALGORITHM}:{hashlib.sha256(canonical.encode()).hexdigest()[:12]}"


def review(content: Content) -> str:
    """Return `approved`, `edited`, `unreviewed` or `unknown`."""
    entries = _by_people(content.values)
    if not entries:
        return "unreviewed"
    if entry := _deciding_entry(content):
        if "state" in entry and entry["state"] != state(content):
            return "edited"
        return "approved"
    digests = [str(entry["digest"]) for entry in entries if entry.get("digest")]
    # Other tools vouch without a digest, which does not say what text the person saw.
    if digests and all(one.partition(":")[0] == _ALGORITHM for one in digests):
        return "edited"
    return "unknown"


def _by_people(values: dict[str, Value]) -> list[Entry]:
    entries = [entry for entry in as_list(values.get("verified", "")) if isinstance(entry, dict)]
    return [entry for entry in entries if str(entry.get("by", "")).startswith("human:")]


def _deciding_entry(content: Content) -> Entry | None:
    """Return the last approval of this content. An earlier one must not undo a later retirement."""
    current = digest(content.values, content.body)
    for entry in reversed(_by_people(content.values)):
        if entry.get("digest") == current:
            return entry
    return None


def latest(values: dict[str, Value]) -> str | None:
    """The last day on which somebody vouched for it."""
    stamps = (
        str(entry.get("at", ""))
        for entry in as_list(values.get("verified", ""))
        if isinstance(entry, dict)
    )
    return max(
        (stamp[:10] for stamp in stamps if re.match(r"\d{4}-\d\d-\d\d", stamp)), default=None
    )


def with_approval(verified: Value, seen: Content, by: str, at: str) -> list[Value]:
    """Return the entries with this person's approval of that content last, and none of theirs before."""
    others = [
        entry
        for entry in as_list(verified)
        if not (isinstance(entry, dict) and entry.get("by") == by)
    ]
    return [
        *others,
        {"by": by, "at": at, "digest": digest(seen.values, seen.body), "state": state(seen)},
    ]


def bound_to_state(content: Content) -> list[Value]:
    """Return the entries, with the deciding one bound to the status and fingerprints as they are."""
    deciding = _deciding_entry(content)
    entries = list(as_list(content.values.get("verified", "")))
    for number, entry in enumerate(entries):
        if deciding and entry is deciding and "state" not in deciding:
            entries[number] = deciding | {"state": state(content)}
    return entries
