"""Reads from a patch which identifiers and dependencies a change began or ceased to define.

Only definitions count. A name that the code merely used is some other system's.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.doubt.uncited import names
from teamlore.doubt.uncited.fates import DEPENDENCY_MARK, last_part

_CODE_ENDINGS = (
    ".py .js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .go .rs .java .kt .scala .swift .dart"
    " .c .h .cc .cpp .hpp .cs .rb .rake .php .ex .exs .lua .pl .pm .sh .bash .ps1 .psm1 .proto"
)
# What is copied in or generated defines other people's names.
_FOREIGN_FOLDERS = ("vendor", "node_modules", "third_party", "dist")
# These only describe code that is somewhere else, and that lives on without them.
_DECLARATION_ENDINGS = (".d.ts", ".d.mts")

_DEFINITIONS = re.compile(
    r"""(?x)
      \s* (?: [a-z]+ (?:\(\w+\))? \ )*?
      (?: def | defp | class | function | func | fun | fn | sub | struct | enum | trait | interface
        | module | type | record | message | \#define )
      \ (?: \([^)]*\)\  | self\. )? ( \w+ (?:-\w+)? )
    | (?: export\  | pub\  )? (?: const | let | var | static ) \ (\w+) \s*[=:]  # a global
    | \s* (?: [a-z]+\  )* ( [A-Z][A-Z0-9]*_[A-Z0-9_]+ ) \s* (?: :[^=]+ )? =[^=]  # a constant
    | \s* (?: public | private | protected | internal | static ) \ [^=(]*? (\w+) \s* [({=]
    | (?: \w[\w\ ]*[\ *] )? (\w+) \( [^;]* [{)] $  # a function in C or in a shell script
    """
)
_PYTHON_REQUIREMENT = re.compile(r"""\s*["']?([A-Za-z][\w-]+)(?:\[.*\])?\s*(?:[=~><]=|$)""")
_TOML_REQUIREMENT = re.compile(
    r"""\s*"?([A-Za-z][\w-]+)(?:\[.*\])?\s*(?:[=~><]=|= (?:"[\^~]?\d|\{ ?version))"""
)
_DEPENDENCIES = {
    "package.json": re.compile(r'\s*"([a-z][\w-]+)": "[\^~]?\d'),
    "requirements.txt": _PYTHON_REQUIREMENT,
    "pyproject.toml": _TOML_REQUIREMENT,
    "Cargo.toml": _TOML_REQUIREMENT,
    "Gemfile": re.compile(r"""\s*gem ["']([\w-]+)"""),
    "go.mod": re.compile(r"(?:require)?\s*\S+/(?!v\d+ )([\w-]+)(?:/v\d+)? v\d[^/]*$"),
}
# A longer line is generated, and would make the patterns slow.
_LONGEST_LINE = 300
# A hunk that replaces more lines than this is a rewrite, even if it looks like a rename.
_MOST_LINES_OF_A_RENAME = 2

# The files whose patches are worth reading, as git's pathspecs.
PATHSPECS = [
    *(f"*{ending}" for ending in _CODE_ENDINGS.split()),
    *(f":(glob)**/{name}" for name in _DEPENDENCIES),
    *(f":(glob,exclude)**/{folder}/**" for folder in _FOREIGN_FOLDERS),
    ":(exclude)*.min.js",
    *(f":(exclude)*{ending}" for ending in _DECLARATION_ENDINGS),
]


class Change(NamedTuple):
    """`successor` is the new name, if the definition was only renamed."""

    name: str
    path: str
    is_removal: bool
    successor: str


def changes(patch: str) -> list[Change]:
    """Return what a patch without lines of context does to definitions.

    A definition that is both removed and added was edited or moved, and is no change.
    """
    removed: dict[str, Change] = {}
    added: dict[str, Change] = {}
    for path, old_lines, new_lines in _hunks(patch):
        old = _defined_in(path, old_lines)
        new = _defined_in(path, new_lines)
        is_small = max(len(old_lines), len(new_lines)) <= _MOST_LINES_OF_A_RENAME
        for name, line in old.items():
            successor = _new_name(name, line, new) if is_small else ""
            removed[name] = Change(name, path, True, successor)
        for name in new:
            added[name] = Change(name, path, False, "")
    every_change = [*removed.values(), *added.values()]
    return [change for change in every_change if (change.name in removed) != (change.name in added)]


def _hunks(patch: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield the path, the removed lines and the added lines of each hunk."""
    for section in f"\n{patch}".split("\ndiff --git ")[1:]:
        header, *hunks = section.split("\n@@ ")
        paths = re.findall(r"(?m)^(?:--- a|\+\+\+ b)/([^\t\n]+)", header)
        if not paths:
            continue
        for hunk in hunks:
            lines = hunk.split("\n")[1:]
            old_lines = [line[1:].rstrip() for line in lines if line.startswith("-")]
            new_lines = [line[1:].rstrip() for line in lines if line.startswith("+")]
            yield paths[-1], old_lines, new_lines


def _defined_in(path: str, lines: list[str]) -> dict[str, str]:
    """Return each name that the lines define, with its line."""
    dependency = _DEPENDENCIES.get(last_part(path))
    pattern = dependency or _DEFINITIONS
    defined = {}
    for line in lines:
        match = pattern.match(line) if len(line) <= _LONGEST_LINE else None
        if match is None:
            continue
        name = match[match.lastindex or 0]
        if dependency:
            defined[DEPENDENCY_MARK + name.lower()] = line
        elif names.is_spelled_like_code(name):
            defined[name] = line
    return defined


def _new_name(name: str, line: str, new: dict[str, str]) -> str:
    for new_name, new_line in new.items():
        if line.replace(name, new_name) == new_line:
            return new_name
    return ""
