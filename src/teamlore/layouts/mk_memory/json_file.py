"""The JSON half of an mk:memory lesson."""

import json
import re
import unicodedata
from typing import Any

from teamlore.layouts import extra_keys
from teamlore.layouts.writing import Parts
from teamlore.markdown import labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model import dates
from teamlore.model.errors import Unreadable
from teamlore.system import jsonc

Entry = dict[str, Any]
_KEYS = {"description": "context", "applies_when": "applicable_when"}
_CATEGORIES = {"bug": "bug-class", "decision": "decision"}
_TYPES = {
    "bug-class": "bug",
    "failure": "bug",
    "decision": "decision",
    "pattern": "pattern",
    "security": "security",
}
_LESSON_KEYS = ("pattern", "finding", "description", "summary")


def items(text: str) -> tuple[jsonc.Node, jsonc.Node | None]:
    """The file and its list of entries. Raises `Unreadable` for anything that mk:memory's own parser would refuse."""
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        hint = "Mend the file. teamlore does not write to it until then."
        raise Unreadable(
            error.lineno, f"The file is not valid JSON: {error.msg}.", hint, "bad-json"
        ) from None
    except (ValueError, RecursionError):
        raise Unreadable(
            1, "The JSON is nested too deep, or holds a huge number.", "Mend the file.", "bad-json"
        ) from None
    root = jsonc.parse(text)
    listed = next(
        (child for child in reversed(root.children) if child.key in ("patterns", "findings")), None
    )
    if listed and not isinstance(listed.value, list):
        line = text.count("\n", 0, listed.start) + 1
        raise Unreadable(line, f"`{listed.key}` is not a list.", "Mend the file.", "bad-json")
    return root, listed


def text_of(entry: Entry, key: str) -> str:
    return as_text(extra_keys.as_value(entry.get(key)))


def stem(entry: Entry) -> str:
    """Its id, as the last part of a record's name."""
    return as_text(text_of(entry, "id")).replace("/", "-")


def lesson(entry: Entry) -> str:
    value = next((extra_keys.as_value(entry[key]) for key in _LESSON_KEYS if entry.get(key)), "")
    return value if isinstance(value, str) else as_text(value)


def parts(entry: Entry) -> Parts:
    severity, body = (
        unicodedata.normalize("NFKC", text_of(entry, "severity")).lower().strip(". "),
        lesson(entry),
    )
    sentence = re.match(r".{20,}?(?=[.!?。](?: |$))|.*", as_text(body) or text_of(entry, "context"))
    values: dict[str, Value] = {key: text_of(entry, name) for key, name in _KEYS.items()}
    values |= {
        "title": text_of(entry, "title") or prose.headline(sentence[0] if sentence else ""),
        "type": _TYPES.get(text_of(entry, "category").lower())
        or _TYPES.get(text_of(entry, "type").lower(), ""),
        "severity": {"critical": "critical", "high": "critical", "security": "security"}.get(
            severity, ""
        ),
        "tags": list(as_texts("tags", extra_keys.as_value(entry.get("domain")))),
        "date": last_seen(entry),
    }
    observed = extra_keys.as_value(entry.get("observations"))
    lines = (
        "\n".join(f"- {as_text(line)}" for line in observed) if isinstance(observed, list) else ""
    )
    return Parts({key: value for key, value in values.items() if value}, labels.joined(body, lines))


def last_seen(entry: Entry) -> str:
    found = re.match(
        r"\d{4}-(?:0[1-9]|1[0-2])-\d\d", text_of(entry, "lastSeen") or text_of(entry, "date")
    )
    try:
        return dates.parse(found[0] if found else text_of(entry, "lastSeen")).date().isoformat()
    except ValueError:
        return ""


def frequency(entry: Entry) -> int:
    found = re.match(r"\d{1,9}", text_of(entry, "frequency"))
    return max(1, int(found[0])) if found else 1


def blank(day: str) -> Entry:
    keys = {
        "id": "new",
        "type": "success",
        "category": "pattern",
        "severity": "standard",
        "domain": [],
    }
    return keys | {
        "applicable_when": "",
        "context": "",
        "pattern": "",
        "frequency": 1,
        "lastSeen": day,
    }


def changed(entry: Entry, values: Changes) -> Entry:
    entry = entry | {
        name: as_text(values[key] or "") for key, name in _KEYS.items() if key in values
    }
    if "tags" in values:
        entry["domain"] = list(as_texts("tags", values["tags"] or ""))
    if "severity" in values:
        # Its schema knows two levels, and security is never the lower.
        entry["severity"] = (
            "standard" if values["severity"] in (None, "", "standard") else "critical"
        )
    if kind := as_text(values.get("type") or ""):
        entry |= {
            "category": _CATEGORIES.get(kind, "pattern"),
            "type": "failure" if kind == "bug" else "success",
        }
    return entry


def with_lesson(entry: Entry, text: str) -> Entry:
    return entry | {next((key for key in _LESSON_KEYS if entry.get(key)), "pattern"): text}


def filed(text: str | None, topic: str, old: Entry | None, new: Entry | None, day: str) -> str:
    """The file with one entry added, changed or removed. Its other lines stay, but for `last_updated`."""
    if text is None or not text.strip():
        fresh = {
            "version": "2.0.0",
            "scope": topic,
            "patterns": [],
            "metadata": {"created": day, "last_updated": day},
        }
        text = json.dumps(fresh, indent=2) + "\n"
    root, listed = items(text)
    node = (
        next((child for child in listed.children if child.value == old), None)
        if listed and old
        else None
    )
    if listed and node:
        text = jsonc.replaced(text, node, new) if new else jsonc.removed(text, listed, node)
    elif new:
        text = (
            jsonc.appended(text, listed, None, new, True)
            if listed
            else jsonc.appended(text, root, "patterns", [new])
        )
    updated = jsonc.trail(items(text)[0], ("metadata", "last_updated"))
    return jsonc.replaced(text, updated[2], day) if updated[2:] else text
