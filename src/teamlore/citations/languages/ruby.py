"""Ruby."""

import inspect
import re

from tree_sitter import Node

from teamlore.citations import definitions, nodes, rules
from teamlore.citations.definitions import Definer, Definition
from teamlore.citations.nodes import field, named_children, text
from teamlore.citations.rules import Item, Rule, token_after, token_before, token_for

_BODIES = (
    "program",
    "body_statement",
    "block_body",
    "else",
    "ensure",
    "begin",
    "parenthesized_statements",
)
# The only escapes that single quotes have.
_SINGLE_QUOTED_ESCAPE = re.compile(r"\\(['\\])")
# As in `<<~SQL`.
_HEREDOC_OPENING = re.compile(r"<<[~-]?['\"]?[A-Za-z_]")


def _string(node: Node) -> list[Item]:
    """Spell a string as it would be in double quotes."""
    is_single_quoted = text(node).startswith(("'", "%q"))
    items: list[Item] = [token_before(node, '"')]
    value = ""
    for part in node.named_children:
        if part.type == "interpolation":
            items += [token_before(part, f'"{value}'), part]
            value = ""
        elif is_single_quoted:
            unescaped = _SINGLE_QUOTED_ESCAPE.sub(r"\1", text(part))
            value += unescaped.replace("\\", "\\\\")
        else:
            value += rules.normalise_escapes(text(part))
    items.append(token_after(node, f'"{value}'))
    return items


def _heredoc(node: Node) -> list[Item]:
    """Make a heredoc one token, without its margin and its closing line."""
    content = text(node).rpartition("\n")[0]
    return [token_for(node, inspect.cleandoc(content))]


def _arguments(node: Node) -> list[Item]:
    """Spell the optional brackets of a call or a definition one way. `super()` is not `super`."""
    arguments = rules.without_parentheses(node)
    if arguments or text(node.prev_sibling) == "super":
        return rules.bracketed(node, arguments)
    return []


def _block(node: Node) -> list[Item]:
    """Spell `{ }` as `do end`, since a block changes between them when it is wrapped or joined."""
    return [token_before(node, "do"), *named_children(node), token_after(node, "end")]


def _body_after_optional_keyword(node: Node) -> list[Item]:
    return rules.statements(node, separators=(";", "then", "do"))


def _without_semicolons(node: Node) -> list[Node]:
    return rules.without(node, (";",))


def _end_with_heredocs(node: Node) -> Node:
    """Return the last heredoc that a node's last line opens, or else the node itself.

    The grammar puts a heredoc's text after the statement that opens it.
    """
    last_line = text(node).rpartition("\n")[2]
    end = node
    current = node
    for _ in _HEREDOC_OPENING.finditer(last_line):
        while not current.next_named_sibling and current.parent:
            current = current.parent
        following = current.next_named_sibling
        if following and following.type == "heredoc_body":
            current = following
            end = following
    return end


def _define_method(node: Node, in_function: bool) -> list[Definition]:
    """Define a method. A class method is `self.name`, which tells it from an instance method."""
    name = text(field(node, "name"))
    if _is_class_method(node):
        name = f"self.{name}"
    return [Definition(name, "function", node, _end_with_heredocs(node))]


def _is_class_method(node: Node) -> bool:
    """Say whether a method is written as `def self.name`, or inside `class << self`."""
    if node.type == "singleton_method":
        return True
    body = node.parent
    return body is not None and nodes.parent_type(body) == "singleton_class"


def _define_constant(node: Node, in_function: bool) -> list[Definition]:
    target = field(node, "left")
    if target is None or target.type != "constant":
        return []
    return [Definition(text(target), "value", node, _end_with_heredocs(node))]


RULES: dict[str, Rule] = {
    **dict.fromkeys(_BODIES, rules.statements),
    "then": _body_after_optional_keyword,
    "do": _body_after_optional_keyword,
    "argument_list": _arguments,
    "method_parameters": _arguments,
    "block": _block,
    "do_block": _block,
    "method": _without_semicolons,
    "singleton_method": _without_semicolons,
    "class": _without_semicolons,
    "module": _without_semicolons,
    "regex": rules.verbatim,
    "subshell": rules.verbatim,
    "delimited_symbol": rules.verbatim,
    "string": _string,
    "heredoc_body": _heredoc,
}
DEFINITIONS: dict[str, Definer] = {
    "method": _define_method,
    "singleton_method": _define_method,
    "class": definitions.by_name("type"),
    "module": definitions.by_name("type"),
    "assignment": _define_constant,
}
