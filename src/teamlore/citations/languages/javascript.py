"""JavaScript, TypeScript and JSX."""

import re

from tree_sitter import Node

from teamlore.citations import rules
from teamlore.citations.rules import (
    Definer,
    Definition,
    Item,
    Rule,
    after,
    before,
    code,
    field,
    named,
    text,
    token,
)
from teamlore.citations.tokens import Token

_OPERATIONS = (
    "unary_expression update_expression ternary_expression assignment_expression"
    " augmented_assignment_expression await_expression yield_expression function_expression class object"
    " generator_function as_expression satisfies_expression type_assertion function_type constructor_type"
    " conditional_type index_type_query type_query readonly_type infer_type"
)
_STATEMENTS = (
    "expression_statement lexical_declaration variable_declaration return_statement throw_statement"
    " break_statement continue_statement do_statement debugger_statement import_statement export_statement"
    " type_alias_declaration function_signature ambient_declaration import_alias"
)
_FUNCTIONS = ("function_expression", "arrow_function", "generator_function")
_KEYED = "pair pair_pattern method_definition property_signature enum_assignment public_field_definition field_definition"
_WRAPPERS = ("export_statement", "ambient_declaration")


def _statement(node: Node) -> list[Node]:
    """In the head of a `for`, semicolons are not optional."""
    keeps = (
        node.parent is not None
        and node.parent.type == "for_statement"
        and field(node.parent, "body") != node
    )
    return [child for child in rules.plain(node) if keeps or child.type != ";"]


def _parentheses(node: Node) -> list[Node]:
    """They stay in `new (f())()` and `(a?.b).c`, where they mean something that no operator shows."""
    inner, outer = named(node), node.parent
    if (
        inner
        and outer
        and inner[0].type in ("call_expression", "member_expression", "subscript_expression")
    ):
        ends_a_chain = "?." in text(inner[0]) and node in (
            field(outer, "object"),
            field(outer, "function"),
        )
        if ends_a_chain or field(outer, "constructor") == node:
            return code(node)
    return inner


def _chain(node: Node) -> list[Item]:
    """`a, b, c` and `A | B | C`, however they nest, and with or without a leading `|`."""
    members, waiting = [], [node]
    while waiting:
        if (member := waiting.pop()).type == node.type:
            waiting += reversed(named(member))
        else:
            members.append(member)
    sign = {"union_type": "|", "intersection_type": "&"}.get(node.type, ",")
    items = [item for member in members for item in (before(member, sign), member)]
    return rules.bracketed(node, items[1:]) if len(members) > 1 else [*members]


def _binary(node: Node) -> list[Item]:
    """Prettier drops the brackets in `a && (b && c)`."""
    sign = text(field(node, "operator"))
    items: list[Item] = []
    waiting = code(node)[::-1]
    while waiting:
        inner = part = waiting.pop()
        while inner.type == "parenthesized_expression" and named(inner):
            inner = named(inner)[0]
        if (
            sign in ("&&", "||", "??")
            and inner.type == node.type
            and text(field(inner, "operator")) == sign
        ):
            waiting += code(inner)[::-1]
        else:
            items.append(part)
    return rules.bracketed(node, items)


def _arrow(node: Node) -> list[Item]:
    bare = field(node, "parameter")
    parts: list[list[Item]] = [
        [before(c, "("), c, after(c, ")")] if c == bare else [c] for c in code(node)
    ]
    return rules.bracketed(node, [item for part in parts for item in part])


def _new(node: Node) -> list[Item]:
    return [
        *code(node),
        *([] if field(node, "arguments") else [after(node, "("), after(node, ")")]),
    ]


def _string(node: Node) -> list[Item]:
    value, outer = rules.unquoted(text(node)[1:-1]), node.parent
    is_key = outer is not None and outer.type in _KEYED.split() and field(outer, "value") != node
    return [token(node, value if is_key and re.fullmatch(r"[\w$]+", value) else f'"{value}')]


def _template(node: Node) -> list[Item]:
    return [
        child if child.type == "template_substitution" else token(child, f"`{text(child)}")
        for child in node.children
    ]


def _number(node: Node) -> list[Item]:
    (written,) = rules.number(node)
    assert isinstance(written, Token)
    return [token(node, re.sub(r"\.(?!\d)", "", written.text))]


def _element(node: Node) -> list[Item]:
    """JSX drops white space that holds a line break, and formatters write `{" "}` to keep it."""
    source, items = node.text or b"", list[Item]()
    prose, start, position = "", node.start_byte, node.start_byte
    for child in node.children:
        if child.type in ("jsx_text", "html_character_reference"):
            continue
        between = source[position - node.start_byte : child.start_byte - node.start_byte].decode(
            errors="replace"
        )
        prose, position = prose + re.sub(r"\A\s*\n\s*|\s*\n\s*\Z", "", between), child.end_byte
        content = [text(part) for part in named(child)] if child.type == "jsx_expression" else None
        if content in ([], ['" "'], ["' '"]):
            prose += " " * len(content or ())
            continue
        if prose:
            items.append(Token('"' + re.sub(r"[ \t\n]+", " ", prose), start, child.start_byte))
        items.append(child)
        prose, start = "", child.end_byte
    return items


def _declared(kind: str) -> Definer:
    def define(node: Node, in_function: bool) -> list[Definition]:
        name = text(field(node, "name") or field(node, "property")).strip("'\"")
        whole = rules.widened(node, _WRAPPERS)
        return [Definition(name, kind, rules.first_of(whole, ["decorator"]), whole)] if name else []

    return define


def _bound(node: Node, in_function: bool) -> list[Definition]:
    """A variable, an object's key or an assignment. Inside a function, only those that hold a function."""
    target = field(node, "name") or field(node, "key") or field(node, "left")
    value = field(node, "value") or field(node, "right")
    is_function = value is not None and value.type in (*_FUNCTIONS, "class")
    if target and target.type in ("object_pattern", "array_pattern") and not in_function:
        names = [
            text(field(part, "value") or field(part, "left") or part).lstrip(".")
            for part in named(target)
        ]
        return [
            Definition(name, "declaration", node, node) for name in names if name.isidentifier()
        ]
    name = re.sub(r"^(?:module\.)?exports\.|^this\.|prototype\.", "", text(target).strip("'\""))
    if not re.fullmatch(r"[\w$.-]+", name) or (
        not is_function and (in_function or node.type == "pair")
    ):
        return []
    whole = node
    if node.type == "variable_declarator" and node.parent and len(named(node.parent)) == 1:
        whole = rules.widened(node.parent, _WRAPPERS)
    # What `module.exports` holds is known by its own name.
    kind = (
        "function"
        if is_function
        else "declaration"
        if text(value).startswith("require(")
        else "value"
    )
    return [] if name == "module.exports" else [Definition(name, kind, whole, whole)]


def _expression(node: Node, in_function: bool) -> list[Definition]:
    """A function or class that is a value: named unless its binding names it, and in any case a new scope."""
    outer = node.parent
    bound = (
        outer is not None
        and outer.type in DEFINITIONS
        and DEFINITIONS[outer.type](outer, in_function)
    )
    name = (
        ""
        if bound
        else text(field(node, "name"))
        or "default" * (rules.parent_type(node) == "export_statement")
    )
    return [Definition(name, "function", node, node)]


def _default_export(node: Node, in_function: bool) -> list[Definition]:
    value = field(node, "value")
    return (
        [Definition("default", "value", node, node)]
        if value and value.type not in (*_FUNCTIONS, "class")
        else []
    )


def _members(node: Node, in_function: bool) -> list[Definition]:
    # The first definition would name the scope, so it is an empty one.
    return [
        Definition("", "scope", node, node),
        *(d for part in named(node) for d in rules.enumerator(part, False)),
    ]


def _property(node: Node, in_function: bool) -> list[Definition]:
    return [] if in_function else _declared("value")(node, False)


RULES: dict[str, Rule] = {
    **dict.fromkeys(_OPERATIONS.split(), rules.bracketed),
    **dict.fromkeys(_STATEMENTS.split(), _statement),
    **dict.fromkeys(
        ("program", "statement_block", "switch_case", "switch_default"), rules.statements(";")
    ),
    **dict.fromkeys(("class_body", "interface_body", "object_type"), rules.statements(";", ",")),
    **dict.fromkeys(("parenthesized_expression", "parenthesized_type"), _parentheses),
    **dict.fromkeys(("sequence_expression", "union_type", "intersection_type"), _chain),
    "binary_expression": _binary,
    "arrow_function": _arrow,
    "new_expression": _new,
    "string": _string,
    "template_string": _template,
    "number": _number,
    "regex": rules.verbatim,
    "jsx_element": _element,
}
DEFINITIONS: dict[str, Definer] = {
    **dict.fromkeys(
        ("function_declaration", "generator_function_declaration"), _declared("function")
    ),
    **dict.fromkeys(
        ("function_signature", "method_definition", "method_signature"), _declared("function")
    ),
    **dict.fromkeys(
        ("class_declaration", "abstract_class_declaration", "interface_declaration"),
        _declared("type"),
    ),
    **dict.fromkeys(
        ("type_alias_declaration", "enum_declaration", "internal_module", "module"),
        _declared("type"),
    ),
    **dict.fromkeys(
        ("field_definition", "public_field_definition", "abstract_method_signature"),
        _declared("value"),
    ),
    **dict.fromkeys(("variable_declarator", "pair", "assignment_expression"), _bound),
    **dict.fromkeys((*_FUNCTIONS, "class"), _expression),
    "export_statement": _default_export,
    "enum_body": _members,
    "property_signature": _property,
}
