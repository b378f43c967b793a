"""Changes a JSON file that may have comments, leaving every other byte as it is."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message

# A comment or a text that is never closed is one token, so that the rest of the file is not
# searched again and again.
_TOKEN_OR_COMMENT = re.compile(
    r"""
      //[^\n]*
    | /\*.*?\*/
    | (?P<token>
          /\*.*                     # a comment that is never closed
        | "(?:[^"\\\n]|\\.)*"?      # a text
        | [{}\[\]:,]
        | [^\s{}\[\]:,"/]+          # a number, true, false or null
        | \S
      )
    """,
    re.DOTALL | re.VERBOSE,
)
_FIRST_INDENT = re.compile(r'\n([ \t]+)"')


@dataclass
class Node:
    """A value and its offsets in the text.

    `start` is that of its key, if it has one. `comma` is the offset of a comma after it.
    """

    value: object
    start: int
    end: int
    key: str | None = None
    children: list["Node"] = field(default_factory=list)
    comma: int | None = None


def parse(text: str) -> Node:
    """Return the one object that the text holds, or raise `Unreadable`."""
    return _Parser(text).read_document()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        # The next token is the last in the list.
        self._tokens = [match for match in _TOKEN_OR_COMMENT.finditer(text) if match["token"]]
        self._tokens.reverse()

    def read_document(self) -> Node:
        try:
            root = self._read_value()
        except RecursionError:
            raise _fault(self._text, 0, Message("it is nested too deep")) from None
        if self._tokens:
            raise _fault(self._text, self._take().start(), Message("it must hold one object"))
        if not isinstance(root.value, dict):
            raise _fault(self._text, 0, Message("it must hold one object"))
        return root

    def _read_value(self) -> Node:
        token = self._take()
        if token[0] not in ("{", "["):
            return self._read_scalar(token)

        is_object = token[0] == "{"
        closing_bracket = "}" if is_object else "]"
        children: list[Node] = []
        while not self._is_next(closing_bracket):
            if children and children[-1].comma is None:
                cause = Message("a comma or a closing bracket was expected")
                raise _fault(self._text, self._take().start(), cause)
            child = self._read_value()
            if is_object:
                key = self._read_colon_after(child)
                key_start = child.start
                child = self._read_value()
                child.key = key
                child.start = key_start
            if self._is_next(","):
                child.comma = self._take().start()
            children.append(child)

        value: object
        if is_object:
            value = {child.key: child.value for child in children}
        else:
            value = [child.value for child in children]
        return Node(value, token.start(), self._take().end(), children=children)

    def _read_scalar(self, token: re.Match[str]) -> Node:
        try:
            return Node(json.loads(token[0]), token.start(), token.end())
        except ValueError:
            raise _fault(self._text, token.start(), Message("a value was expected")) from None

    def _read_colon_after(self, key: Node) -> str:
        """Return the text of an object's key, and step over the colon that must follow it."""
        if not isinstance(key.value, str) or self._take()[0] != ":":
            raise _fault(self._text, key.start, Message("a key and a colon were expected"))
        return key.value

    def _is_next(self, punctuation: str) -> bool:
        return bool(self._tokens) and self._tokens[-1][0] == punctuation

    def _take(self) -> re.Match[str]:
        if not self._tokens:
            raise _fault(self._text, len(self._text.rstrip()), Message("it ends too early"))
        return self._tokens.pop()


def trail(root: Node, keys: Sequence[str]) -> list[Node]:
    """Return the root, and the node under each key for as long as there is one."""
    nodes = [root]
    for key in keys:
        members = [child for child in nodes[-1].children if child.key == key]
        if not members:
            break
        nodes.append(members[-1])  # As in any JSON reader, the last of two equal keys counts.
    return nodes


def appended(
    text: str, parent: Node, key: str | None, value: object, keeps_a_line: bool = False
) -> str:
    """Return the text with a value at the end of an object, or of a list if `key` is None.

    With `keeps_a_line`, a parent that is written on one line stays so.
    """
    if key is None and not isinstance(parent.value, list):
        raise _fault(text, parent.start, Message("`{key}` should be a list", key=parent.key))
    if key is not None and not isinstance(parent.value, dict):
        raise _fault(text, parent.start, Message("`{key}` should be an object", key=parent.key))

    if keeps_a_line and parent.children and _is_on_one_line(text, parent):
        return _inserted(text, parent.children[-1].end, ", " + _render(key, value, indent=None))

    closing_bracket = parent.end - 1
    margin = _margin(text, closing_bracket)
    indent = _indent(text)
    item = "\n" + _render(key, value, indent)
    item = item.replace("\n", "\n" + margin + indent)
    # It goes after any comment that follows the last member.
    position = len(text[:closing_bracket].rstrip())
    if not parent.children:
        if "\n" not in text[position : parent.end]:
            item += "\n" + margin
        return _inserted(text, position, item)
    last = parent.children[-1]
    if last.comma is not None:
        return _inserted(text, position, item + ",")
    text = _inserted(text, position, item)
    return _inserted(text, last.end, ",")


def replaced(text: str, node: Node, value: object) -> str:
    """Return the text with another value. In an object, only the members that differ change."""
    if node.value == value:
        return text
    if isinstance(node.value, dict) and isinstance(value, dict):
        return _with_members_replaced(text, node.start, node.value, value)
    if node.value and _is_on_one_line(text, node):
        item = _render(node.key, value, indent=None)
    else:
        item = _render(node.key, value, _indent(text))
        item = item.replace("\n", "\n" + _margin(text, node.start))
    return text[: node.start] + item + text[node.end :]


def _with_members_replaced(
    text: str, start: int, old: dict[str, object], new: dict[str, object]
) -> str:
    for key in old | new:
        if key in old and key in new and old[key] == new[key]:
            continue
        # Each change moves what follows it, but not this object's own start.
        parent = _node_starting_at(parse(text), start)
        if key not in old:
            text = appended(text, parent, key, new[key], keeps_a_line=True)
            continue
        member = trail(parent, [key])[1]
        if key in new:
            text = replaced(text, member, new[key])
        else:
            text = removed(text, parent, member)
    return text


def removed(text: str, parent: Node, child: Node) -> str:
    """Return the text without the child, the white space before it, and one comma."""
    start = len(text[: child.start].rstrip())
    if child.comma is not None:
        return text[:start] + text[child.end : child.comma] + text[child.comma + 1 :]
    text = text[:start] + text[child.end :]
    # It was the last child, so the comma before it has to go.
    if len(parent.children) > 1:
        comma = parent.children[-2].comma
        if comma is not None:
            return text[:comma] + text[comma + 1 :]
    return text


def _inserted(text: str, position: int, addition: str) -> str:
    return text[:position] + addition + text[position:]


def _node_starting_at(node: Node, start: int) -> Node:
    while node.start != start:
        node = next(child for child in node.children if child.start <= start < child.end)
    return node


def _is_on_one_line(text: str, node: Node) -> bool:
    return "\n" not in text[node.start : node.end]


def _render(key: str | None, value: object, indent: str | None) -> str:
    """Return a member or an item as JSON. Without an indent it is on one line."""
    item = json.dumps(value, indent=indent, ensure_ascii=False)
    if key is not None:
        item = f"{json.dumps(key)}: {item}"
    # Half of a surrogate pair can only be saved as an escape.
    return item.encode(errors="backslashreplace").decode()


def _indent(text: str) -> str:
    """Return the white space by which this file indents each level."""
    if match := _FIRST_INDENT.search(text):
        return match[1]
    return "  "


def _margin(text: str, offset: int) -> str:
    """Return the white space at the start of the line that holds this offset."""
    line_start = text.rfind("\n", 0, offset) + 1
    line = text[line_start:offset]
    return line.removesuffix(line.lstrip(" \t"))


def _fault(text: str, offset: int, cause: str) -> Unreadable:
    line = text.count("\n", 0, offset) + 1
    message = Message("This is not the JSON that was expected: {cause}.", cause=cause)
    return Unreadable(line, message, Message("Mend the file. Nothing was changed."), "bad-json")
