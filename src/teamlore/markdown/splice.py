"""Changes front matter in place. Other keys, comments and spacing keep their bytes."""

import re
from collections.abc import Mapping

from teamlore.markdown import changes, frontmatter, yaml_text
from teamlore.markdown.frontmatter import Entry, FrontMatter, Node, Value
from teamlore.markdown.line_matcher import LineMatcher
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message

# Where a new key goes, so that records read alike and unrelated edits seldom meet on one line.
KEYS = (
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
    "generated",
    "verified",
    "sources",
    "cites",
    "paths",
    "errors",
    "forbid",
    "require",
    "forbid_command",
    "changes_with",
    "supersedes",
    "depends_on",
    "related_to",
    "contradicts",
)
_KEYS_WITH_AN_ITEM_PER_LINE = ("cites",)
_EMPTY_FRONT_MATTER = "---\n---\n"
_COMMENT_LINE = re.compile(r"(?m)^ *#.*\n")


def with_values(text: str, values: Mapping[str, "Value | None"]) -> str:
    """Return the text with these keys set. None or an empty value removes a key."""
    for key, value in values.items():
        front = frontmatter.parse(text)
        before = front.values()
        if not changes.differs(value, before.get(key)):
            continue
        if front.closing is None:
            text = _with_empty_front_matter(text)
            front = frontmatter.parse(text)

        if not value:
            text = _without_entry(text, front.entries[key])
        elif key in front.entries:
            text = _with_changed_entry(text, key, front.entries[key], value)
        else:
            text = _with_new_entry(text, front, key, value)
        _verify(text, key, expected=before | {key: value or ""})
    return text


def with_body(text: str, body: str) -> str:
    """Return the text with its front matter as it is, and a new body after one blank line."""
    head = text[: frontmatter.parse(text).body_start]
    if not head and body.lstrip().startswith(("---", "+++")):
        head = _EMPTY_FRONT_MATTER  # Or the body would be taken for front matter.
    parts = []
    if head:
        parts.append(head.removesuffix("\n") + "\n")
    if body.strip():
        parts.append(body.strip("\n") + "\n")
    return "\n".join(parts)


def _with_empty_front_matter(text: str) -> str:
    if text.strip() and not text.startswith("\n"):
        return _EMPTY_FRONT_MATTER + "\n" + text
    return _EMPTY_FRONT_MATTER + text


def _verify(text: str, key: str, expected: dict[str, Value]) -> None:
    """Raise unless the text, in which the key was just changed, reads back as expected."""
    try:
        actual = _without_empty_values(frontmatter.parse(text).values())
    except Unreadable:
        actual = None
    if actual != _without_empty_values(expected):
        message = Message(
            "`{key}` cannot be changed without disturbing the rest of this front matter.", key=key
        )
        hint = Message("Write it as one `key: value` to a line.")
        raise TeamloreError("unusual-front-matter", message, hint)


def _without_empty_values(values: dict[str, Value]) -> dict[str, Value]:
    return {key: value for key, value in values.items() if value}


def _with_new_entry(text: str, front: FrontMatter, key: str, value: Value) -> str:
    position = _place_for(key, text, front)
    indent = ""
    if entries := list(front.entries.values()):
        indent = _indent_of(text, entries[0])
    new_lines = f"{indent}{key}:{_after_colon(key, value, indent)}\n"
    return text[:position] + new_lines + text[position:]


def _place_for(key: str, text: str, front: FrontMatter) -> int:
    """Return the offset for a new key: above the first that `KEYS` lists after it, or last."""
    if key in KEYS:
        later_keys = KEYS[KEYS.index(key) + 1 :]
        for name, entry in front.entries.items():
            if name in later_keys:
                return _start_with_comments(text, front, entry)
    assert front.closing is not None
    return front.closing


def _start_with_comments(text: str, front: FrontMatter, entry: Entry) -> int:
    """Return where the entry starts. The comments above a key belong to it."""
    nodes = [other.node for other in front.entries.values()]
    position = _line_start(text, entry.key.start)
    while True:
        line_above = _line_start(text, position - 1)
        looks_like_a_comment = _COMMENT_LINE.match(text[line_above:position])
        is_inside_a_value = any(node.start <= line_above < node.end for node in nodes)
        if not looks_like_a_comment or is_inside_a_value:
            return position
        position = line_above


def _without_entry(text: str, entry: Entry) -> str:
    start = _line_start(text, entry.key.start)
    end = _line_end(text, entry.node.end)
    return text[:start] + _comments_inside(text, entry) + text[end:]


def _with_changed_entry(text: str, key: str, entry: Entry, value: Value) -> str:
    if entry.node.items and isinstance(value, list):
        return _with_changed_items(text, entry.node, value)
    start = _line_start(text, entry.key.start)
    key_as_written = text[start : entry.key.end]
    new_entry = key_as_written + ":" + _after_colon(key, value, _indent_of(text, entry))
    return text[:start] + _comments_inside(text, entry) + new_entry + text[entry.node.end :]


def _with_changed_items(text: str, node: Node, values: list[Value]) -> str:
    """Change a list that has one item to a line, and touch only the lines that differ."""
    from_first_dash = text[_line_start(text, node.start) :]
    indent = from_first_dash.removesuffix(from_first_dash.lstrip(" "))
    # The matcher needs items that it can hash, which lists and mappings are not.
    old_texts = [repr(item.value) for item in node.items]
    new_texts = [repr(value) for value in values]
    matcher = LineMatcher(old_texts, new_texts)

    # Edits go from the end to the start, so that the offsets before them still hold.
    for action, old_start, old_end, new_start, new_end in reversed(matcher.get_opcodes()):
        if action == "equal":
            continue
        old_items = node.items[old_start:old_end]
        new_values = values[new_start:new_end]
        if old_end == 0:
            position = _line_start(text, node.items[0].start)
        else:
            position = _line_end(text, node.items[old_end - 1].end)
        extra_values = new_values[len(old_items) :]
        extra_lines = "".join(f"{indent}- {yaml_text.flow(value)}\n" for value in extra_values)
        text = text[:position] + extra_lines + text[position:]
        text = _with_items_replaced(text, old_items, new_values)
    return text


def _with_items_replaced(text: str, items: tuple[Node, ...], values: list[Value]) -> str:
    """Give each item the value at its index, and remove the items that are left over."""
    for index in reversed(range(len(items))):
        item = items[index]
        if index < len(values):
            text = text[: item.start] + yaml_text.flow(values[index]) + text[item.end :]
        else:
            text = text[: _line_start(text, item.start)] + text[_line_end(text, item.end) :]
    return text


def _comments_inside(text: str, entry: Entry) -> str:
    """Return the whole-line comments inside a list or mapping, which outlive its value."""
    if isinstance(entry.node.value, str):
        return ""
    return "".join(_COMMENT_LINE.findall(text[entry.key.end : entry.node.end]))


def _after_colon(key: str, value: Value, indent: str) -> str:
    if isinstance(value, str):
        return " " + yaml_text.scalar(value)
    if key in _KEYS_WITH_AN_ITEM_PER_LINE:
        return "".join(f"\n{indent}  - {yaml_text.flow(item)}" for item in value)
    return " " + yaml_text.flow(value)


def _indent_of(text: str, entry: Entry) -> str:
    width = entry.key.start - _line_start(text, entry.key.start)
    return " " * width


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    """Return the offset after the line break that ends the line."""
    return text.index("\n", offset) + 1
