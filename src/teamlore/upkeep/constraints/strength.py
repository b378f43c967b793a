"""Whether one constraint asks for at least as much as another."""

import re
from collections.abc import Iterable, Sequence

from teamlore.citations.verify import Verifier
from teamlore.constraints.constraint import Constraint
from teamlore.model import citation, globs
from teamlore.model.citation import Citation

_TOKEN = re.compile(r""""[^"]*"|'[^']*'|\w+|\.\.\.|[-+*/<>=!&|:]+|\S""")


def says_as_much(new: Constraint, old: Constraint) -> bool:
    """Say whether the new text stops all that the old one did, wherever both apply."""
    if new.kind != old.kind:
        return False
    if new.text == old.text:
        return True
    if new.kind == "changes_with":
        return globs.covers(old.text, new.text)
    if new.kind == "forbid_command":
        words = new.text.split()
        return bool(words) and old.text.split()[: len(words)] == words
    if new.kind == "forbid":
        return _is_part_of(new.text, old.text)
    return _is_part_of(old.text, new.text)


def _is_part_of(part: str, whole: str) -> bool:
    part_tokens = _TOKEN.findall(part)
    whole_tokens = _TOKEN.findall(whole)
    if not part_tokens:
        return False
    starts = range(len(whole_tokens))
    return any(whole_tokens[start : start + len(part_tokens)] == part_tokens for start in starts)


def cover_as_much(new: Sequence[Constraint], old: Constraint, paths: Iterable[str]) -> bool:
    """Say whether the new constraints together cover each of these files, and each future one."""
    if any(set(constraint.paths) == set(old.paths) for constraint in new):
        return True
    for path in (*_possible_paths(new, old), *paths):
        if old.covers(path) and not any(constraint.covers(path) for constraint in new):
            return False
    return True


def _possible_paths(new: Sequence[Constraint], old: Constraint) -> list[str]:
    """Return paths that stand for files to come. A pattern read as a path stands for all of its."""
    covered = _expanded(globs.without_exceptions(old.paths)) or ["*"]
    patterns = [pattern for constraint in new for pattern in constraint.paths]
    excepted = _expanded(pattern[1:] for pattern in patterns if pattern.startswith("!"))
    paths = covered + excepted
    for pattern in covered:
        for exception in excepted:
            paths += [f"{pattern}/{exception}", f"{exception}/{pattern}"]
    return paths


def _expanded(patterns: Iterable[str]) -> list[str]:
    alternatives = [one for pattern in patterns for one in globs.alternatives(pattern)]
    return [one.removeprefix("./").strip("/") for one in alternatives]


def is_still_cited(
    verifier: Verifier, cited: Citation, record_path: str, cites: Iterable[Citation]
) -> bool:
    """Say whether one of the citations is of the same place, where that is now."""
    verdict = verifier.verdict(cited, record_path)
    places = [cited]
    if now := verdict.now or verdict.renamed_to:
        places.append(citation.parse(now))
    return any(_is_same_place(place, other) for place in places for other in cites)


def _is_same_place(one: Citation, other: Citation) -> bool:
    if (one.path, one.symbol) != (other.path, other.symbol):
        return False
    if one.lines and other.lines:
        return one.span[0] <= other.span[1] and other.span[0] <= one.span[1]
    return not one.lines and not other.lines
