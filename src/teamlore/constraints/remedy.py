"""The command to offer where a constraint may be wrong. It proposes the least that would do."""

import shlex
from collections.abc import Sequence

from teamlore.constraints.constraint import Constraint
from teamlore.model import globs

_BY_FILE = ("forbid", "changes_with")
# So many exceptions say that the constraint itself is wrong.
_MOST_EXCEPTIONS = 5


def command(broken: Constraint, paths: Sequence[str], in_force: Sequence[Constraint]) -> str:
    """Return the command that excepts the files at fault, or else drops this one constraint."""
    flags = _excepting(broken, paths) or _dropping(broken, in_force)
    return shlex.join(["teamlore", "edit", broken.record, *flags, "--reason", "WHY"])


def _excepting(broken: Constraint, paths: Sequence[str]) -> list[str]:
    if broken.kind not in _BY_FILE:
        return []
    paths = list(dict.fromkeys(paths))
    if len(paths) > _MOST_EXCEPTIONS:
        return []
    if globs.excepts_everything([*broken.paths, *(f"!{path}" for path in paths)]):
        return []
    flags = []
    for path in paths:
        flags += ["--path", _exception(path)]
    return flags


def _exception(path: str) -> str:
    if "/" in path:
        return f"!{path}"
    # Without a slash, it would cover that name in every folder.
    return f"!/{path}"


def _dropping(broken: Constraint, in_force: Sequence[Constraint]) -> list[str]:
    """`--clear` empties the whole list, so the record's other texts are given again."""
    flags = ["--clear", broken.kind]
    for other in in_force:
        is_a_sibling = (other.record, other.kind) == (broken.record, broken.kind)
        if is_a_sibling and other.text != broken.text:
            flags += ["--" + broken.kind.replace("_", "-"), other.text]
    return flags
