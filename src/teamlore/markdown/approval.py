"""Binds a person's approval to a record's content, its status and its fingerprints.

An entry of `verified` holds two hashes. `digest` covers the record's keys and body. `state` covers
its status, its fingerprints, and any other words that are served with it. Committed approvals
depend on both recipes, so a change to either needs a new algorithm number. An entry without
`state` is bound to its `digest` alone.
"""

import hashlib
import json
import re
from typing import NamedTuple

from teamlore.markdown.fields import LIST_KEYS, as_citation, as_list, as_text, as_texts
from teamlore.markdown.frontmatter import Value

_ALGORITHM = "1"
_NOT_CONTENT = ("verified", "status")
_HASH_CHARACTERS = 12
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# One item of `verified`.
Entry = dict[str, Value]


class Content(NamedTuple):
    """What a person approves.

    `around` is what a layout serves along with the body, such as the heading above an entry.
    """

    values: dict[str, Value]
    body: str
    around: str = ""


def digest(values: dict[str, Value], body: str) -> str:
    """Return the hash of the keys and the body, without approvals, status and fingerprints."""
    content = {key: value for key, value in values.items() if value and key not in _NOT_CONTENT}
    for key in content.keys() & LIST_KEYS:
        content[key] = list(as_texts(key, content[key]))
    if "cites" in content:
        content["cites"] = [_without_fingerprint(cite) for cite in as_list(content["cites"])]
    lines = [line.rstrip() for line in body.strip().split("\n")]
    return _hashed([content, lines])


def state(content: Content) -> str:
    """Return the hash of the status, the fingerprints and the words around the body."""
    status = as_text(content.values.get("status", "")).lower() or "stable"
    cites = as_list(content.values.get("cites", ""))
    fingerprints = [as_citation(cite).fingerprint for cite in cites]
    return _hashed([status, fingerprints, *content.around.split()])


def _without_fingerprint(cite: Value) -> Value:
    if not isinstance(cite, dict):
        return cite
    return {key: value for key, value in cite.items() if key != "fingerprint"}


def _hashed(content: object) -> str:
    canonical = json.dumps(content, sort_keys=True)
    hexadecimal = hashlib.sha256(canonical.encode()).hexdigest()
    return f"{_ALGORITHM}:{hexadecimal[:_HASH_CHARACTERS]}"


def review(content: Content) -> str:
    """Return `approved`, `edited`, `unreviewed` or `unknown`."""
    entries = _entries_by_people(content.values)
    if not entries:
        return "unreviewed"
    if deciding := _deciding_entry(content):
        if "state" in deciding and deciding["state"] != state(content):
            return "edited"
        return "approved"
    digests = [str(entry["digest"]) for entry in entries if entry.get("digest")]
    algorithms = {written.partition(":")[0] for written in digests}
    if algorithms == {_ALGORITHM}:
        return "edited"
    # Other tools vouch without a digest, which does not say what text the person saw.
    return "unknown"


def _entries(values: dict[str, Value]) -> list[Entry]:
    return [entry for entry in as_list(values.get("verified", "")) if isinstance(entry, dict)]


def _entries_by_people(values: dict[str, Value]) -> list[Entry]:
    return [entry for entry in _entries(values) if str(entry.get("by", "")).startswith("human:")]


def _deciding_entry(content: Content) -> Entry | None:
    """Return the last approval of this content, so that none undoes a later retirement."""
    current = digest(content.values, content.body)
    for entry in reversed(_entries_by_people(content.values)):
        if entry.get("digest") == current:
            return entry
    return None


def latest(values: dict[str, Value]) -> str | None:
    """Return the last day on which somebody vouched for the record, or None."""
    days = []
    for entry in _entries(values):
        if day := _DAY.match(str(entry.get("at", ""))):
            days.append(day[0])
    return max(days, default=None)


def with_approval(verified: Value, seen: Content, by: str, at: str) -> list[Value]:
    """Return the entries with this person's approval last, in place of any earlier one."""
    entries = []
    for entry in as_list(verified):
        is_by_this_person = isinstance(entry, dict) and entry.get("by") == by
        if not is_by_this_person:
            entries.append(entry)
    new_entry: Entry = {
        "by": by,
        "at": at,
        "digest": digest(seen.values, seen.body),
        "state": state(seen),
    }
    return [*entries, new_entry]


def bound_to_state(content: Content) -> list[Value]:
    """Return the entries, with the deciding one bound to the present status and fingerprints."""
    entries = list(as_list(content.values.get("verified", "")))
    deciding = _deciding_entry(content)
    if not deciding or "state" in deciding:
        return entries
    for index, entry in enumerate(entries):
        if entry is deciding:
            entries[index] = deciding | {"state": state(content)}
    return entries
