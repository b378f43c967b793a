"""Changes a JSON file that may have comments, leaving every other byte as it is."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.model.errors import Unreadable

# A comment or a text that is never closed is one token, so that the rest is not searched again and again.
_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?\*/|(/\*.*|"(?:[^"\\\n]|\\.)*"?|[{}\[\]:,]|[^\s{}\[\]:,"/]+|\S)', re.S
)


@dataclass
class Node:
    """`start` is that of its key, if it has one. `comma` is the offset of a comma after it."""

    value: object
    start: int
    end: int
    key: str | None = None
    children: list["Node"] = field(default_factory=list)
    comma: int | None = None


def parse(text: str) -> Node:
    tokens = [token for token in _TOKEN.finditer(text) if token[1]][::-1]

    def take() -> re.Match[str]:
        if not tokens:
            raise _fault(text, len(text.rstrip()), "it ends too early")
        return tokens.pop()

    def node() -> Node:
        token = take()
        if token[0] not in ("{", "["):
            try:
                return Node(json.loads(token[0]), *token.span())
            except ValueError:
                raise _fault(text, token.start(), "a value was expected") from None
        is_object, children = token[0] == "{", list[Node]()
        while not (tokens and tokens[-1][0] == "]}"[is_object]):
            if children and children[-1].comma is None:
                raise _fault(text, take().start(), "a comma or a closing bracket was expected")
            child = node()
            if is_object:
                if not isinstance(child.value, str) or take()[0] != ":":
                    raise _fault(text, child.start, "a key and a colon were expected")
                key, start, child = child.value, child.start, node()
                child.key, child.start = key, start
            child.comma = take().start() if tokens and tokens[-1][0] == "," else None
            children.append(child)
        value = (
            {child.key: child.value for child in children}
            if is_object
            else [child.value for child in children]
        )
        return Node(value, token.start(), take().end(), children=children)

    try:
        root = node()
    except RecursionError:
        raise _fault(text, 0, "it is nested too deep") from None
    if tokens or not isinstance(root.value, dict):
        raise _fault(text, tokens[-1].start() if tokens else 0, "it must hold one object")
    return root


def trail(root: Node, keys: Sequence[str]) -> list[Node]:
    """The root, and the node under each key for as long as there is one."""
    nodes = [root]
    for key in keys:
        if not (found := [child for child in nodes[-1].children if child.key == key]):
            break
        nodes.append(found[-1])
    return nodes


def appended(
    text: str, parent: Node, key: str | None, value: object, keeps_a_line: bool = False
) -> str:
    """With `keeps_a_line`, a parent that is written on one line stays so."""
    if not isinstance(parent.value, list if key is None else dict):
        raise _fault(
            text,
            parent.start,
            f"`{parent.key}` should be {'a list' if key is None else 'an object'}",
        )
    if keeps_a_line and parent.children and "\n" not in text[parent.start : parent.end]:
        at = parent.children[-1].end
        return f"{text[:at]}, {_written(text, key, value, on_one_line=True)}{text[at:]}"
    margin = _margin(text, parent.end - 1)
    item = f"\n{_written(text, key, value)}".replace("\n", f"\n{margin}{_step(text)}")
    # After any comment that follows the last member.
    at = len(text[: parent.end - 1].rstrip())
    if not parent.children:
        return (
            text[:at]
            + item
            + (f"\n{margin}" if "\n" not in text[at : parent.end] else "")
            + text[at:]
        )
    last = parent.children[-1]
    if last.comma is not None:
        return f"{text[:at]}{item},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{item}{text[at:]}"


def replaced(text: str, node: Node, value: object) -> str:
    """In an object, only the members that differ are written again."""
    if not (isinstance(node.value, dict) and isinstance(value, dict)):
        on_one_line = bool(node.value) and "\n" not in text[node.start : node.end]
        item = _written(text, node.key, value, on_one_line).replace(
            "\n", f"\n{_margin(text, node.start)}"
        )
        return text if node.value == value else text[: node.start] + item + text[node.end :]
    before = node.value
    for key in (before | value).keys() if before != value else ():
        if key in before and key in value and before[key] == value[key]:
            continue
        # Each splice moves what follows it, but not this object's own start.
        node = _starting_at(parse(text), node.start)
        if key not in before:
            text = appended(text, node, key, value[key], keeps_a_line=True)
        elif key not in value:
            text = removed(text, node, trail(node, [key])[1])
        else:
            text = replaced(text, trail(node, [key])[1], value[key])
    return text


def _starting_at(node: Node, start: int) -> Node:
    while node.start != start:
        node = next(child for child in node.children if child.start <= start < child.end)
    return node


def _written(text: str, key: str | None, value: object, on_one_line: bool = False) -> str:
    step = None if on_one_line else _step(text)
    item = ("" if key is None else f"{json.dumps(key)}: ") + json.dumps(
        value, indent=step, ensure_ascii=False
    )
    return item.encode(errors="backslashreplace").decode()


def _step(text: str) -> str:
    return found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "


def _margin(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def removed(text: str, parent: Node, child: Node) -> str:
    start = len(text[: child.start].rstrip())
    if child.comma is not None:
        return text[:start] + text[child.end : child.comma] + text[child.comma + 1 :]
    text = text[:start] + text[child.end :]
    comma = parent.children[-2].comma if len(parent.children) > 1 else None
    return text if comma is None else text[:comma] + text[comma + 1 :]


def _fault(text: str, offset: int, cause: str) -> Unreadable:
    line = text.count("\n", 0, offset) + 1
    return Unreadable(
        line,
        f"This is not the JSON that was expected: {cause}.",
        "Mend the file. Nothing was changed.",
        "bad-json",
    )
