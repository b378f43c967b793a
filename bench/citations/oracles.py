"""Every function of a folder with a dump of its syntax tree, from independent parsers."""

import ast
import json
import subprocess
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import javalang

# For each file that parses, each function's dotted name and dump.
Functions = dict[str, dict[str, str]]

_PYTHON_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_PYTHON_SCOPES = (*_PYTHON_FUNCTIONS, ast.ClassDef)
_JAVA_METHODS = (javalang.tree.MethodDeclaration, javalang.tree.ConstructorDeclaration)
_JAVA_SCOPES = (*_JAVA_METHODS, javalang.tree.TypeDeclaration)


def functions(root: Path, suffix: str, node_modules: Path) -> Functions:
    files = [file for file in root.rglob(f"*{suffix}") if file.is_file()]
    paths = sorted(file.relative_to(root).as_posix() for file in files)
    if suffix in (".js", ".ts"):
        return _ask_babel(root, paths, node_modules)
    by_path = {}
    for path in paths:
        try:
            by_path[path] = _functions_of_file(root / path)
        except (SyntaxError, javalang.parser.JavaSyntaxError):
            continue
    return by_path


def _ask_babel(root: Path, paths: list[str], node_modules: Path) -> Functions:
    script = Path(__file__).with_name("oracle.mjs")
    command = ["node", str(script), str(node_modules)]
    output = subprocess.check_output(command, cwd=root, input=json.dumps(paths), text=True)
    return json.loads(output)


def _functions_of_file(file: Path) -> dict[str, str]:
    """Return one dump for each name. The order of overloads does not count."""
    parse = _python_functions if file.suffix == ".py" else _java_methods
    overloads = defaultdict(list)
    for name, dump in parse(file.read_bytes()):
        overloads[name].append(dump)
    return {name: "".join(sorted(dumps)) for name, dumps in overloads.items()}


def _python_functions(source: bytes) -> Iterator[tuple[str, str]]:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, _PYTHON_SCOPES) and ast.get_docstring(node) is not None:
            del node.body[0]
        if isinstance(node, ast.Constant):
            node.kind = None  # u"" and "" are one string.
    stack = [(tree, "")]
    while stack:
        node, prefix = stack.pop()
        if isinstance(node, _PYTHON_FUNCTIONS):
            yield prefix + node.name, ast.dump(node)
        if isinstance(node, _PYTHON_SCOPES):
            prefix += f"{node.name}."
        stack += [(child, prefix) for child in ast.iter_child_nodes(node)]


def _java_methods(source: bytes) -> Iterator[tuple[str, str]]:
    for ancestors, node in javalang.parse.parse(source.decode(errors="replace")):
        if isinstance(node, _JAVA_METHODS):
            owners = [owner.name for owner in ancestors if isinstance(owner, _JAVA_SCOPES)]
            yield ".".join([*owners, node.name]), _java_dump(node)


def _java_dump(node: object) -> str:
    """Spell out a syntax tree, without comments and positions."""
    if isinstance(node, javalang.ast.Node):
        parts = []
        for name, value in sorted(vars(node).items()):
            if name not in ("documentation", "_position"):
                parts.append(_java_dump(value))
        return f"{type(node).__name__}({','.join(parts)})"
    if isinstance(node, set):
        node = sorted(node)
    if isinstance(node, list | tuple):
        parts = [_java_dump(item) for item in node]
        return f"[{','.join(parts)}]"
    return repr(node)
