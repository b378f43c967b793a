"""Every function of a folder with a dump of its syntax tree, from parsers that teamlore does not use."""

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


def functions(root: Path, suffix: str, node_modules: Path) -> Functions:
    files = sorted(p.relative_to(root).as_posix() for p in root.rglob(f"*{suffix}") if p.is_file())
    if suffix in (".js", ".ts"):
        command = ["node", str(Path(__file__).with_name("oracle.mjs")), str(node_modules)]
        return json.loads(
            subprocess.check_output(command, cwd=root, input=json.dumps(files), text=True)
        )
    found = {}
    for file in files:
        groups = defaultdict(list)
        try:
            for name, dump in (_python if suffix == ".py" else _java)((root / file).read_bytes()):
                groups[name].append(dump)
        except (SyntaxError, javalang.parser.JavaSyntaxError):
            continue
        found[file] = {name: "".join(sorted(dumps)) for name, dumps in groups.items()}
    return found


def _python(source: bytes) -> Iterator[tuple[str, str]]:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
    definitions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    for node in ast.walk(tree):
        if isinstance(node, definitions) and ast.get_docstring(node) is not None:
            del node.body[0]
        if isinstance(node, ast.Constant):
            node.kind = None  # u"" and "" are one string.
    waiting = [(tree, "")]
    while waiting:
        node, scope = waiting.pop()
        if isinstance(node, definitions[:2]):
            yield scope + node.name, ast.dump(node)
        inner = f"{scope}{node.name}." if isinstance(node, definitions) else scope
        waiting += [(child, inner) for child in ast.iter_child_nodes(node)]


def _java(source: bytes) -> Iterator[tuple[str, str]]:
    methods = (javalang.tree.MethodDeclaration, javalang.tree.ConstructorDeclaration)
    for path, node in javalang.parse.parse(source.decode(errors="replace")):
        if isinstance(node, methods):
            owners = [
                step.name
                for step in path
                if isinstance(step, (*methods, javalang.tree.TypeDeclaration))
            ]
            yield ".".join([*owners, node.name]), _java_dump(node)


def _java_dump(node: object) -> str:
    if isinstance(node, javalang.ast.Node):
        parts = [
            _java_dump(value)
            for name, value in sorted(vars(node).items())
            if name not in ("documentation", "_position")
        ]
        return f"{type(node).__name__}({','.join(parts)})"
    if isinstance(node, list | tuple | set):
        return f"[{','.join(map(_java_dump, sorted(node) if isinstance(node, set) else node))}]"
    return repr(node)
