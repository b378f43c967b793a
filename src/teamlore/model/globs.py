"""Matches the patterns in a record's `paths`. They read like .gitignore lines, plus `{a,b}`.

One that starts with `!` is an exception to all the others, wherever it stands among them.
"""

import functools
import re
from fnmatch import fnmatchcase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Each pair of braces multiplies the number of patterns, so only this many are tried.
_MOST_ALTERNATIVES = 64
_INNERMOST_BRACES = r"\{(?P<choices>[^{}]*)\}"


def select(patterns: "Sequence[str]", path: str) -> bool:
    """Return whether one of the patterns covers the path, and no exception does."""
    if not any(covers(pattern, path) for pattern in without_exceptions(patterns)):
        return False
    return not is_excepted(patterns, path)


def is_excepted(patterns: "Sequence[str]", path: str) -> bool:
    return any(pattern.startswith("!") and covers(pattern[1:], path) for pattern in patterns)


def without_exceptions(patterns: "Sequence[str]") -> list[str]:
    return [pattern for pattern in patterns if not pattern.startswith("!")]


def excepts_everything(patterns: "Sequence[str]") -> bool:
    """Return whether the exceptions leave no file of the other patterns, or none at all."""
    for pattern in without_exceptions(patterns) or ["**"]:
        for alternative in _expand_braces(pattern.replace("\\", "/")):
            if not all(is_excepted(patterns, path) for path in _made_up_paths(alternative)):
                return False
    return True


def _made_up_paths(pattern: str) -> list[str]:
    """Return a shallow and a deep path under the pattern, with names that only a `*` matches."""
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    if "/" not in pattern.rstrip("/"):
        parts.insert(0, "**")
    is_a_folder = not parts or parts[-1] == "**" or not set(parts[-1]) & set(".*")
    if is_a_folder:
        parts.append("*")
    shallow = "/".join(part for part in parts if part != "**")
    deep = "/".join(parts).replace("**", "*/*/*")
    return [path.replace("*", "\0" * 9) for path in (shallow, deep)]


# A hook asks the same of each pattern for the constraints, the gate and the brief.
@functools.lru_cache(maxsize=4096)
def covers(pattern: str, path: str) -> bool:
    """Return whether the pattern matches the path, or a folder that the path is in.

    A pattern without `/` matches at any depth.
    """
    names = path.split("/")
    for alternative in _expand_braces(pattern.replace("\\", "/")):
        if _matches(alternative, names):
            return True
    return False


def _matches(pattern: str, names: list[str]) -> bool:
    # These are the depths of the path at which the pattern's next part may match.
    if "/" in pattern.rstrip("/"):
        depths = {0}
    else:
        depths = set(range(len(names)))
    for part in pattern.split("/"):
        if part in ("", "."):
            continue
        if part == "**":
            depths = set(range(min(depths), len(names) + 1))
        else:
            depths = {depth + 1 for depth in depths if _matches_at(part, names, depth)}
        if not depths:
            return False
    return True


def _matches_at(part: str, names: list[str], depth: int) -> bool:
    if depth >= len(names):
        return False
    name = names[depth]
    # Brackets are literal too, as in the folder `[id]` of a web route.
    if name == part:
        return True
    if "?" in part or "[" in part or part.count("*") > 1:
        return fnmatchcase(name, part)
    # Compiling an expression for each of several hundred patterns would double a hook's time.
    start, star, ending = part.partition("*")
    return bool(star) and name.startswith(start) and name.endswith(ending, len(start))


def _expand_braces(pattern: str) -> list[str]:
    if "{" not in pattern:
        return [pattern]
    expanded: list[str] = []
    waiting = [pattern]
    while waiting and len(expanded) < _MOST_ALTERNATIVES:
        text = waiting.pop()
        braces = re.search(_INNERMOST_BRACES, text)
        if not braces:
            expanded.append(text)
            continue
        for choice in braces["choices"].split(","):
            waiting.append(text[: braces.start()] + choice + text[braces.end() :])
    return expanded


def alternatives(pattern: str) -> list[str]:
    """Return the patterns without braces for which a pattern stands."""
    return _expand_braces(pattern.replace("\\", "/"))
