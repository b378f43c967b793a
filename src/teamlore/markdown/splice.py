"""Changes front matter in place. Other keys, comments and spacing keep their bytes."""

import difflib
import json
import re
from collections.abc import Mapping

import yaml

from teamlore.markdown import frontmatter
from teamlore.markdown.frontmatter import Entry, FrontMatter, Value
from teamlore.model.errors import TeamloreError, Unreadable

# Where a new key goes, so that records read alike and unrelated edits seldom meet on one line.
KEYS = (
    *(
        "type",
        "title",
        "description",
        "date",
        "tags",
        "severity",
        "status",
        "stale_after",
        "applies_when",
        "outcome",
    ),
    *("generated", "verified", "sources", "cites", "paths", "errors"),
    *("supersedes", "depends_on", "related_to", "contradicts"),
)
_ITEM_PER_LINE = ("cites",)


def with_values(text: str, values: Mapping[str, "Value | None"]) -> str:
    """The text with these keys set. None or an empty value removes a key."""
    for key, value in values.items():
        front = frontmatter.parse(text)
        before = front.values()
        if (before.get(key) or None) == (value or None):
            continue
        if front.closing is None:
            text = (
                "---\n---\n" + ("\n" if text.strip() and not text.startswith("\n") else "") + text
            )
            front = frontmatter.parse(text)
        text = _with_value(text, front, key, value or None)
        _verify(
            text, key, {name: kept for name, kept in (before | {key: value or ""}).items() if kept}
        )
    return text


def with_body(text: str, body: str) -> str:
    head = text[: frontmatter.parse(text).body_start]
    if not head and body.lstrip().startswith(("---", "+++")):
        head = "---\n---\n"  # Or the body would be taken for front matter.
    body = body.strip("\n") + "\n" if body.strip() else ""
    return head.removesuffix("\n") + "\n" + ("\n" + body if body else "") if head else body


def _verify(text: str, key: str, expected: dict[str, Value]) -> None:
    try:
        found = {name: value for name, value in frontmatter.parse(text).values().items() if value}
    except Unreadable:
        found = None
    if found != expected:
        message = f"`{key}` cannot be changed without disturbing the rest of this front matter."
        raise TeamloreError(
            "unusual-front-matter", message, "Write it as one `key: value` to a line."
        )


def _with_value(text: str, front: FrontMatter, key: str, value: "Value | None") -> str:
    entry = front.entries.get(key)
    if entry is None:
        assert value is not None and front.closing is not None
        later = KEYS[KEYS.index(key) + 1 :] if key in KEYS else ()
        entries = list(front.entries.values())
        following = next((other for name, other in front.entries.items() if name in later), None)
        at = _line_start(text, following.key.start) if following else front.closing
        # Comments above a key belong to it.
        while following and re.match(r" *#", text[(above := _line_start(text, at - 1)) : at]):
            if any(other.node.start <= above < other.node.end for other in entries):
                break
            at = above
        indent = _indent(text, entries[0]) if entries else ""
        return f"{text[:at]}{indent}{key}:{_after_colon(key, value, indent)}\n{text[at:]}"
    start, end = _line_start(text, entry.key.start), _line_end(text, entry.node.end)
    if value is None:
        return text[:start] + _comments(text, entry) + text[end:]
    if entry.node.items and isinstance(value, list):
        return _with_items(text, entry, value)
    written = text[start : entry.key.end] + ":" + _after_colon(key, value, _indent(text, entry))
    return text[:start] + _comments(text, entry) + written + text[entry.node.end :]


def _with_items(text: str, entry: Entry, values: list[Value]) -> str:
    items = entry.node.items
    dash = re.match(r" *", text[_line_start(text, entry.node.start) :])
    indent = dash[0] if dash else ""
    matcher = difflib.SequenceMatcher(
        None, [repr(item.value) for item in items], list(map(repr, values)), False
    )
    for action, first, last, new_first, new_last in reversed(matcher.get_opcodes()):
        if action == "equal":
            continue
        old, new = items[first:last], values[new_first:new_last]
        at = _line_end(text, items[last - 1].end) if last else _line_start(text, items[0].start)
        text = (
            text[:at]
            + "".join(f"{indent}- {_flow(value)}\n" for value in new[len(old) :])
            + text[at:]
        )
        for number, item in reversed(list(enumerate(old))):
            if number < len(new):
                text = text[: item.start] + _flow(new[number]) + text[item.end :]
            else:
                text = text[: _line_start(text, item.start)] + text[_line_end(text, item.end) :]
    return text


def _comments(text: str, entry: Entry) -> str:
    """Whole-line comments inside a list or mapping that is about to be replaced."""
    if isinstance(entry.node.value, str):
        return ""
    return "".join(re.findall(r"(?m)^ *#.*\n", text[entry.key.end : entry.node.end]))


def _after_colon(key: str, value: Value, indent: str) -> str:
    if isinstance(value, str):
        return " " + _scalar(value, in_flow=False)
    if key in _ITEM_PER_LINE:
        return "".join(f"\n{indent}  - {_flow(item)}" for item in value)
    return " " + _flow(value)


def _flow(value: Value, key: str = "") -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(f"{_flow(name)}: {_flow(item, name)}" for name, item in value.items())
            + "}"
        )
    is_timestamp = key == "at" and re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", value)
    return value if is_timestamp else _scalar(value, in_flow=True)


def _scalar(text: str, in_flow: bool) -> str:
    """Plain only where every YAML reader would give back the same text."""
    shape = r"[^\W\d][\w./@+-]*" if in_flow else r"[^\W\d][^:#]*(?<! )"
    resolvers = yaml.SafeLoader.yaml_implicit_resolvers.get(text[:1], ())
    changes_type = text.lower() in ("y", "n", "null") or any(
        rule.match(text) for _, rule in resolvers
    )
    if text.isprintable() and re.fullmatch(shape, text) and not changes_type:
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in quoted)


def _indent(text: str, entry: Entry) -> str:
    return " " * (entry.key.start - _line_start(text, entry.key.start))


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    return text.index("\n", offset) + 1
