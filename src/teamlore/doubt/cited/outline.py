"""Reads from a file's syntax tree which stretches are types, and which are imports."""

import bisect
import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tree_sitter import Node

from teamlore.citations import nodes
from teamlore.citations.source import Source

# Nodes that are types wherever they stand.
_TYPES = frozenset(
    {"type_annotation", "type_parameters", "type_arguments", "type_parameter_list", "where_clause"}
)
# Nodes that declare something, and the roles in which they give its type.
_DECLARATION = re.compile(
    r".*(?:parameter|_declaration|_definition|signature_item)"
    r"|assignment|declaration|(?:function|const|static)_item|(?:var|const)_spec|method_elem"
)
_TYPE_ROLES = ("type", "return_type", "result", "returns")
# These define a type in the place where others only name one.
_TYPE_BODIES = ("struct_specifier", "enum_specifier", "union_specifier", "class_specifier")
_TYPE_MARKS = (":", "->")
_IMPORTS = frozenset(
    {
        "import_statement",  # Python and JavaScript
        "import_from_statement",
        "import_spec",  # Go
        "use_declaration",  # Rust, and `using` in C++
        "using_declaration",
        "using_directive",  # C#
        "preproc_include",
    }
)
# One of the several things that a statement imports.
_IMPORTED = ("aliased_import", "dotted_name", "import_specifier", "use_as_clause")
_LISTS = ("use_list", "named_imports", "object_pattern")
_NAME = re.compile(r"[^\W\d]\w*")
_GO_VERSION = re.compile(r"[/.]v\d+\"$")

Span = tuple[int, int]


class Import(NamedTuple):
    """What binds `name` in a file. `spans` are its statement without the other names in it."""

    name: str
    # The name that it has where it is defined.
    original: str
    spans: list[Span]


class Outline(NamedTuple):
    """`types` are in order and do not overlap. `imported_words` are those of every import."""

    types: list[Span]
    imports: dict[str, Import]
    imported_words: set[str]

    def is_type(self, offset: int) -> bool:
        after = bisect.bisect_right(self.types, offset, key=lambda span: span[0])
        return after > 0 and offset < self.types[after - 1][1]


_outlines: WeakKeyDictionary[Source, Outline] = WeakKeyDictionary()


def of(source: Source) -> Outline:
    """Return a file's outline, which is empty if it has no grammar."""
    if source not in _outlines:
        _outlines[source] = _read(source)
    return _outlines[source]


def _read(source: Source) -> Outline:
    outline = Outline([], {}, set())
    if source.syntax is None:
        return outline
    stack = [source.syntax.root]
    while stack:
        node = stack.pop()
        if node.type in _TYPES:
            outline.types.append(node.byte_range)
        elif _is_import(node, source.kind.language):
            outline.imported_words.update(re.findall(r"[\w-]+", nodes.text(node)))
            for imported in _imports_in(node):
                outline.imports.setdefault(imported.name, imported)
        else:
            declared = _declared_types(node)
            outline.types.extend(_with_mark(child) for child in declared)
            for child in node.named_children:
                if child.child_count and child not in declared:
                    stack.append(child)
    outline.types.sort()
    return outline


def _declared_types(node: Node) -> list[Node]:
    if not _DECLARATION.fullmatch(node.type):
        return []
    children = [nodes.field(node, role) for role in _TYPE_ROLES]
    return [child for child in children if child and child.type not in _TYPE_BODIES]


def _with_mark(type_node: Node) -> Span:
    """Return the span of a type together with the colon or arrow before it."""
    before = type_node.prev_sibling
    if before and before.type in _TYPE_MARKS:
        return before.start_byte, type_node.end_byte
    return type_node.byte_range


def _is_import(node: Node, language: str) -> bool:
    if node.type == "import_declaration":
        # In Go it is a list of imports.
        return language == "java"
    if node.type == "variable_declarator":
        return nodes.text(nodes.field(node, "value")).startswith("require(")
    if node.type == "call" and language == "ruby":
        return nodes.text(nodes.field(node, "method")) in ("require", "require_relative")
    return node.type in _IMPORTS


def _imports_in(statement: Node) -> list[Import]:
    """Return each name that a statement binds."""
    if statement.type in ("preproc_include", "call"):
        return []
    items = _listed_items(statement)
    if not items:
        return _single_import(statement)
    # What stands before and after the list, such as the module, belongs to every item.
    opening = (statement.start_byte, items[0].start_byte)
    closing = (items[-1].end_byte, statement.end_byte)
    imports = []
    for item in items:
        names = _NAME.findall(nodes.text(item))
        if not names:
            continue
        original = names[-1]
        if item.type == "pair_pattern":
            original = names[0]
        elif "as" in names[1:]:
            original = names[names.index("as", 1) - 1]
        imports.append(Import(names[-1], original, [opening, item.byte_range, closing]))
    return imports


def _listed_items(statement: Node) -> list[Node]:
    items = []
    stack = [statement]
    while stack:
        node = stack.pop()
        for child in nodes.named_children(node):
            if child == nodes.field(node, "module_name"):
                continue
            is_listed = node.type in _LISTS and child.type != "scoped_use_list"
            if is_listed or child.type in _IMPORTED:
                items.append(child)
            else:
                stack.append(child)
    return sorted(items, key=lambda item: item.start_byte)


def _single_import(statement: Node) -> list[Import]:
    """Read a statement that binds its alias, or else the last part of its path."""
    binder = nodes.field(statement, "name") or statement
    for child in statement.named_children:
        if child.type == "import_clause":
            binder = child
    names = _NAME.findall(_GO_VERSION.sub("", nodes.text(binder)))
    if not names:
        return []
    return [Import(names[-1], names[-1], [statement.byte_range])]
