"""Ruby."""

import inspect
import re

from tree_sitter import Node

from teamlore.citations import rules
from teamlore.citations.rules import Definer, Definition, Item, Rule, field, text, token

_BODIES = "program body_statement block_body else ensure begin parenthesized_statements"


def _string(node: Node) -> list[Item]:
    single = text(node).startswith(("'", "%q"))
    items: list[Item] = [rules.before(node, '"')]
    value = ""
    for part in node.named_children:
        if part.type == "interpolation":
            items, value = [*items, rules.before(part, f'"{value}'), part], ""
        elif single:
            value += re.sub(r"\\(['\\])", r"\1", text(part)).replace("\\", "\\\\")
        else:
            value += rules.unquoted(text(part))
    return [*items, rules.after(node, f'"{value}')]


def _list(node: Node) -> list[Item]:
    """The brackets of a call or a definition are optional, but `super()` is not `super`."""
    inner = rules.without("(", ")")(node)
    return rules.bracketed(node, inner) if inner or text(node.prev_sibling) == "super" else []


def _block(node: Node) -> list[Item]:
    """A block that is wrapped or joined changes between `{ }` and `do end`."""
    return [rules.before(node, "do"), *rules.named(node), rules.after(node, "end")]


def _with_heredocs(node: Node) -> Node:
    """The grammar puts a heredoc's text after the statement that opens it."""
    last, at = node, node
    for _ in range(len(re.findall(r"<<[~-]?['\"]?[A-Za-z_]", text(node).rpartition("\n")[2]))):
        while not at.next_named_sibling and at.parent:
            at = at.parent
        if at.next_named_sibling and at.next_named_sibling.type == "heredoc_body":
            last = at = at.next_named_sibling
    return last


def _method(node: Node, in_function: bool) -> list[Definition]:
    """A class method is `self.name` in full, which tells it from an instance method of that name."""
    owner = node.parent and node.parent.parent
    is_own = node.type == "singleton_method" or (
        owner is not None and owner.type == "singleton_class"
    )
    return [
        Definition(
            "self." * is_own + text(field(node, "name")), "function", node, _with_heredocs(node)
        )
    ]


def _constant(node: Node, in_function: bool) -> list[Definition]:
    target = field(node, "left")
    return (
        [Definition(text(target), "value", node, _with_heredocs(node))]
        if target and target.type == "constant"
        else []
    )


RULES: dict[str, Rule] = {
    **dict.fromkeys(_BODIES.split(), rules.statements(";")),
    **dict.fromkeys(("then", "do"), rules.statements(";", "then", "do")),
    **dict.fromkeys(("argument_list", "method_parameters"), _list),
    **dict.fromkeys(("block", "do_block"), _block),
    **dict.fromkeys(("method", "singleton_method", "class", "module"), rules.without(";")),
    **dict.fromkeys(("regex", "subshell", "delimited_symbol"), rules.verbatim),
    "string": _string,
    "heredoc_body": lambda node: [token(node, inspect.cleandoc(text(node).rpartition("\n")[0]))],
}
DEFINITIONS: dict[str, Definer] = {
    **dict.fromkeys(("method", "singleton_method"), _method),
    **dict.fromkeys(("class", "module"), rules.by_name("type")),
    "assignment": _constant,
}
