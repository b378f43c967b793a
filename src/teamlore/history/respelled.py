"""Tells an edit that says the same in another way from one that takes something away."""

import ast
import posixpath
import re
import warnings
from functools import cache

from teamlore.history import code_lines
from teamlore.history.losses import Edit, Loss
from teamlore.system import git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_BRACKETS = {"[", "]"}
_ASKS_FOR_AN_ATTRIBUTE = {"hasattr", "getattr", "except", "AttributeError", "None"}
# Without a default, `getattr` raises as the plain attribute does.
_HAS_AN_ATTRIBUTE = re.compile(r" hasattr | getattr .* None ")
_YIELDS_EACH = re.compile(r" for (\w+) in ([^:]+) : yield \1 $")
_CAST = re.compile(r"\b(?:\w+\.)?cast\((?:[^,\[]|\[.*?\])+,")
_DECLARING = r"(?:(?:export|pub|private|public|static|final|const|let|var|val|type) +)*"


def says_the_same(project: Project, edit: Edit, loss: Loss, undone: frozenset[str]) -> bool:
    """Say whether a fix's `undone` tokens have only given way to another spelling of them."""
    if not undone or not loss.added:
        return False
    written = code_lines.spaced(loss.hunk.new)
    gone = undone - set(written.split())
    if undone <= _BRACKETS and not gone:
        return True  # Another pair of the line has gone, as from `[ a[0] ]` to `(( a[0] ))`.
    if gone <= {".", *_ASKS_FOR_AN_ATTRIBUTE} and _asks_anew_for_an_attribute(loss):
        return True
    if loop := _YIELDS_EACH.search(code_lines.spaced(list(loss.hunk.old.values()))):
        if code_lines.spaced([loss.line]) in loop[0] and f" yield from {loop[2]} " in written:
            return True
    return _is_only_a_type(edit, loss, undone) or _is_only_an_alias(project, edit, loss)


def _asks_anew_for_an_attribute(loss: Loss) -> bool:
    removed = list(loss.hunk.old.values())
    if not _ASKS_FOR_AN_ATTRIBUTE.intersection(code_lines.spaced(removed).split()):
        return False
    written = [line for line in loss.hunk.new if line not in removed]
    asking = [line for line in written if _HAS_AN_ATTRIBUTE.search(code_lines.spaced([line]))]
    # The same object must be asked for the same attribute.
    known = {token for line in removed for token in line} | _ASKS_FOR_AN_ATTRIBUTE
    for line in asking:
        call = code_lines.spaced([line]).partition("attr ")[2].partition(" None ")[0]
        if known.issuperset(re.findall(r"\w+", call)):
            return True
    return False


def _is_only_a_type(edit: Edit, loss: Loss, undone: frozenset[str]) -> bool:
    """Say whether the line is still there, apart from Python's annotations."""
    if not edit.path.endswith((".py", ".pyi")):
        return False
    lines = edit.before.split("\n")
    for number, line in loss.hunk.old.items():
        types = _annotations(edit.before).get(number)
        if line != loss.line or not types:
            continue
        rest = lines[number - 1].encode()
        for start, end in sorted(types, reverse=True):
            rest = rest[:start] + rest[end:]
        outside = set(code_lines.tokens(decode_loosely(rest)))
        return not undone & outside
    return False


@cache
def _annotations(source: str) -> dict[int, list[tuple[int, int]]]:
    """Return the first and last byte of each annotation on a line, by the line's number."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return {}
    spans: dict[int, list[tuple[int, int]]] = {}
    for node in ast.walk(tree):
        note = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if note and note.lineno == note.end_lineno:
            spans.setdefault(note.lineno, []).append((note.col_offset, note.end_col_offset))
    return spans


def _is_only_an_alias(project: Project, edit: Edit, loss: Loss) -> bool:
    """Say whether a part of the line has been given a name, or a name has been written out."""
    line = code_lines.spaced([loss.line])
    # Where a block has moved, the comparison may not have put the new line beside the old.
    tokens = set(loss.line)
    alike = [new for new in loss.added if len(tokens.intersection(new)) * 2 > len(tokens)]
    written = code_lines.spaced(loss.hunk.new + alike)
    for name in filter(str.isidentifier, set(written.split()) - tokens):
        meaning = _meaning(name, edit.after)
        if meaning and line in written.replace(f" {name} ", meaning):
            return True
    for name in filter(str.isidentifier, loss.tokens):
        meaning = _meaning(name, edit.before) or _imported_meaning(project, edit, name)
        if meaning and line.replace(f" {name} ", meaning) in written:
            return True
    return False


def _meaning(name: str, text: str) -> str:
    """Return the tokens that a name stands for, if one line says so and nothing else sets it."""
    definition = (
        rf"^[ \t]*(?:{_DECLARING}{name} *(?::[^=\n]+)?:?=(?!=)|type +{name} )(.*[^\s,(\[{{])\s*$"
    )
    setting = rf"\b{name} *[-+*/|&]=|\b(?:def|fn|func|function|for|as)\b[^\n=]*[(, ]{name} *[,):=]"
    values = re.findall(definition, text, re.MULTILINE)
    if len(values) != 1:
        return ""
    if not name[0].isupper() and re.search(setting, text):
        return ""
    value = re.split(r"\s(?:#|//)", values[0])[0]
    tokens = code_lines.tokens(_CAST.sub("", value))
    if not tokens:
        return ""
    return code_lines.spaced([tokens])


def _imported_meaning(project: Project, edit: Edit, name: str) -> str:
    """Return what an imported name stands for, if the project defines it at one top level."""
    lines = edit.before.split("\n")
    imports = [lines[number - 1] for number in code_lines.imports(edit.path, edit.before)]
    if name not in code_lines.tokens(" ".join(imports)):
        return ""
    same_language = "*" + posixpath.splitext(edit.path)[1]
    pattern = f"^(export )?(const |type )?{name} *[:=]"
    options = ("-hIE", "--no-color", "--no-line-number", "--no-column")
    found = git.run(project, "grep", *options, "-e", pattern, "--", same_language)
    return _meaning(name, decode_loosely(found))
