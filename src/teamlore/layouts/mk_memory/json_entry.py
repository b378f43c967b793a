"""The JSON half of an mk:memory lesson. Agents write these, so any value may have any type."""

import re
import unicodedata
from typing import Any

from teamlore.layouts import extra_keys
from teamlore.layouts.foreign import without_empty
from teamlore.layouts.mk_memory import security_status
from teamlore.layouts.writing import Parts
from teamlore.markdown import labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model import dates

Entry = dict[str, Any]
# mk:memory's name for each of our keys that is plain text.
_TEXT_KEYS = {"description": "context", "applies_when": "applicable_when"}
# The first of these that has a value holds the lesson itself.
_LESSON_KEYS = ("pattern", "finding", "description", "summary")
_CATEGORIES_BY_TYPE = {"bug": "bug-class", "decision": "decision"}
# Our type for each word that is found in an entry's `category` or `type`.
_TYPES = {
    "bug-class": "bug",
    "failure": "bug",
    "decision": "decision",
    "pattern": "pattern",
    "security": "security",
}
# Our severity for each of mk:memory's that is above the standard one.
SEVERITIES = {"critical": "critical", "high": "critical", "security": "security"}
# The text up to the first end of a sentence after 20 characters, or else all of it.
_FIRST_SENTENCE = re.compile(r".{20,}?(?=[.!?。](?: |$))|.*")
_DAY = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])-\d\d")
# These keys of two versions are added up, and so never conflict.
_CUMULATIVE_KEYS = ("frequency", "lastSeen", "observations")


def text_of(entry: Entry, key: str) -> str:
    """Return the value of this key as one line of text, which is empty if the key is missing."""
    return as_text(extra_keys.as_value(entry.get(key)))


def slug(entry: Entry) -> str:
    """Return the entry's id in the form that it has at the end of a record's name."""
    return as_text(text_of(entry, "id")).replace("/", "-")


def lesson(entry: Entry) -> str:
    """Return what the entry teaches, with its line breaks."""
    value = extra_keys.as_value(entry.get(_lesson_key(entry)) or "")
    if isinstance(value, str):
        return value
    return as_text(value)


def _lesson_key(entry: Entry) -> str:
    for key in _LESSON_KEYS:
        if entry.get(key):
            return key
    if "finding" in entry:
        return "finding"
    return "pattern"


def parts(entry: Entry) -> Parts:
    """Return the entry as our keys and a body."""
    values: dict[str, Value] = {key: text_of(entry, name) for key, name in _TEXT_KEYS.items()}
    values["title"] = _title(entry)
    values["type"] = _type(entry)
    values["severity"] = _severity(entry)
    values["tags"] = list(as_texts("tags", extra_keys.as_value(entry.get("domain"))))
    values["date"] = last_seen(entry)
    if _is_a_closed_finding(entry):
        values["status"] = "deprecated"
    return Parts(without_empty(values), labels.joined(lesson(entry), _observation_lines(entry)))


def _is_a_closed_finding(entry: Entry) -> bool:
    # A lesson about a bug that is fixed still holds.
    return "finding" in entry and security_status.is_over(text_of(entry, "status"))


def evidence(entry: Entry) -> str:
    """Return a line with a security finding's evidence, or "" if it has none."""
    if "finding" in entry and (text := text_of(entry, "evidence")):
        return f"Evidence: {text}"
    return ""


def _title(entry: Entry) -> str:
    """Return the entry's title, or else the first sentence of its lesson or of its context."""
    if title := text_of(entry, "title"):
        return title
    sentence = _FIRST_SENTENCE.match(as_text(lesson(entry)) or text_of(entry, "context"))
    assert sentence  # The pattern matches any text.
    return prose.headline(sentence[0])


def _type(entry: Entry) -> str:
    for key in ("category", "type"):
        word = text_of(entry, key).lower()
        if word in _TYPES:
            return _TYPES[word]
    return ""


def _severity(entry: Entry) -> str:
    word = unicodedata.normalize("NFKC", text_of(entry, "severity")).lower().strip(". ")
    return SEVERITIES.get(word, "")


def _observation_lines(entry: Entry) -> str:
    observations = extra_keys.as_value(entry.get("observations"))
    if not isinstance(observations, list):
        return ""
    return "\n".join(f"- {as_text(observation)}" for observation in observations)


def last_seen(entry: Entry) -> str:
    """Return the day on which the lesson last came up, or "" if that cannot be read."""
    written = text_of(entry, "lastSeen")
    if day := _DAY.match(written or text_of(entry, "date")):
        written = day[0]
    try:
        return dates.parse(written).date().isoformat()
    except ValueError:
        return ""


def frequency(entry: Entry) -> int:
    """Return how often the lesson has come up, which is at least once."""
    number = re.match(r"\d{1,9}", text_of(entry, "frequency"))
    if number is None:
        return 1
    return max(1, int(number[0]))


def skeleton(day: str) -> Entry:
    """Return an empty entry, with every key that mk:memory writes."""
    return {
        "id": "new",
        "type": "success",
        "category": "pattern",
        "severity": "standard",
        "domain": [],
        "applicable_when": "",
        "context": "",
        "pattern": "",
        "frequency": 1,
        "lastSeen": day,
    }


def finding_skeleton(title: str, day: str) -> Entry:
    """Return a security finding that says only its title. It has another shape than a lesson."""
    return {"id": "new", "title": title, "finding": title, "severity": "standard", "lastSeen": day}


def changed(entry: Entry, values: Changes) -> Entry:
    """Return the entry with those of these keys that it has a place for."""
    entry = dict(entry)
    for key, name in _TEXT_KEYS.items():
        if key in values:
            entry[name] = as_text(values[key] or "")
    if "tags" in values:
        entry["domain"] = list(as_texts("tags", values["tags"] or ""))
    if "severity" in values:
        # Its schema knows two levels, and security is never the lower.
        is_standard = values["severity"] in (None, "", "standard")
        entry["severity"] = "standard" if is_standard else "critical"
    if "title" in entry and values.get("title"):
        entry["title"] = as_text(values["title"] or "")
    if "status" in values and not values["status"] and _is_a_closed_finding(entry):
        entry["status"] = "open"
    kind = as_text(values.get("type") or "")
    is_a_finding = "finding" in entry  # It has neither of these keys.
    if kind and not is_a_finding:
        entry["category"] = _CATEGORIES_BY_TYPE.get(kind, "pattern")
        entry["type"] = "failure" if kind == "bug" else "success"
    return entry


def with_lesson(entry: Entry, text: str) -> Entry:
    """Return the entry with this lesson, under the key that held the old one."""
    return entry | {_lesson_key(entry): text}


def with_title_replaced(entry: Entry, old: str, new: str) -> Entry:
    """Return the entry with the new title in each key that had nothing but the old one."""
    return entry | {key: new for key in ("context", "pattern") if entry.get(key) == old}


def with_observations(entry: Entry, body: str) -> Entry:
    """Return the entry with exactly the observations of this body."""
    observations = [line.lstrip("-* ") for line in prose.OBSERVATION.findall(body)]
    if observations:
        return entry | {"observations": observations}
    return {key: value for key, value in entry.items() if key != "observations"}


def merged(base: Entry, ours: Entry, theirs: Entry, total_frequency: int) -> Entry | None:
    """Return the entry with both sides' changes, or None if they changed one key differently."""
    entry = dict(theirs)
    for key, value in ours.items():
        if value == base.get(key):
            continue
        is_contested = key in theirs and theirs[key] not in (base.get(key), value)
        if is_contested and key not in _CUMULATIVE_KEYS:
            return None
        entry[key] = value

    entry["frequency"] = total_frequency
    entry["lastSeen"] = max(last_seen(ours), last_seen(theirs))
    known_before = len(base.get("observations", ()))
    our_new_ones = ours.get("observations", ())[known_before:]
    observations = [*theirs.get("observations", ()), *our_new_ones]
    if observations:
        entry["observations"] = observations
    # A key that neither side has is not brought in.
    return {key: value for key, value in entry.items() if key in ours or key in theirs}
