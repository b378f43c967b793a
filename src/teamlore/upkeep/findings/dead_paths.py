"""Paths that a record or an instruction file names, that git once tracked, and that are gone."""

import os
from collections.abc import Iterator

from teamlore.index import references
from teamlore.markdown import mentions
from teamlore.markdown.rules import INSTRUCTION_FILES
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.system import files
from teamlore.system.clone import NotInClone
from teamlore.system.removals import Removal, Removals
from teamlore.system.text import decode_loosely
from teamlore.upkeep import unchecked
from teamlore.upkeep.scope import Scope

# Hosts also read these from subfolders.
_NESTED = ("CLAUDE.md", "AGENTS.md", "GEMINI.md")


def findings(scope: Scope) -> Iterator[Finding]:
    project = scope.project
    absent = [named for named in _named(scope) if not os.path.lexists(project.at(named[3]))]
    if not absent or not project.git_dir:
        return
    removals = Removals(project)
    sees_all = _sees_all_removals(scope, removals)
    tree = scope.verifier.tree
    for record, path, line, target in absent:
        removal = removals.last(target)
        if not removal and sees_all:
            continue
        if not (scope.includes(path) or scope.includes(target)) or tree.is_sparse(target):
            continue
        if removal:
            message = _what_happened(scope, removals, target, removal)
            yield Finding("dead-path", "warning", record, path, line, f"{message}.")
        elif _was_at_the_base(scope, target):
            yield Finding(
                "dead-path",
                "warning",
                record,
                path,
                line,
                Message("{target} is gone.", target=target),
            )
        else:
            cause = tree.why_no_history()
            scope.unchecked.append(unchecked.of("path", record, path, target, cause))


def _sees_all_removals(scope: Scope, removals: Removals) -> bool:
    clone = scope.verifier.tree.clone
    try:
        head = clone.head()
    except NotInClone:
        return False
    return head is None or (removals.is_whole and not clone.cuts(head))


def _was_at_the_base(scope: Scope, target: str) -> bool:
    """With `--since`, a clone may have both ends of a change without the commit that removed it."""
    existed = (path for path, old in (scope.before or {}).items() if old is not None)
    return any(f"{path}/".startswith(f"{target}/") for path in existed)


def _what_happened(scope: Scope, removals: Removals, target: str, removal: Removal) -> str:
    when = (
        f"in {removal.commit[:10]} ({removal.day})"
        if removal.commit
        else Message("in the working tree")
    )
    names = removals.renamed_to(target)
    if not names and removals.may_hide_a_rename(target):
        return Message("{target} was removed or renamed {when}", target=target, when=when)
    if not names:
        return Message("{target} was removed {when}", target=target, when=when)
    message = Message(
        "{target} was renamed to {names} {when}", target=target, names=names[0], when=when
    )
    last = names[-1]
    if os.path.lexists(scope.project.at(last)) or scope.verifier.tree.is_sparse(last):
        if len(names) > 1:
            message += f", and is now {last}"
    elif removals.may_hide_a_rename(last):
        message += ", and later removed or renamed"
    else:
        message += ", and later removed"
    return message


def _named(scope: Scope) -> Iterator[tuple[str | None, str, int, str]]:
    """The record, its file, the line, and the path named there."""
    for found in references.of_kind(scope.db, "mentions"):
        yield found.record.id, found.record.path, found.line, found.target
    nested = (path for path in scope.verifier.tree.files if path.rpartition("/")[2] in _NESTED)
    for path in sorted({*INSTRUCTION_FILES, *nested}):
        folder = path.rpartition("/")[0]
        for target, line in mentions.paths(
            decode_loosely(files.read_code(scope.project, path)), 1, folder
        ).items():
            # One in a subfolder may speak from there or from the root.
            nearby = f"{folder}/{target}".lstrip("/")
            if not any(os.path.lexists(scope.project.at(either)) for either in (nearby, target)):
                yield from (
                    (None, path, line, either) for either in dict.fromkeys((nearby, target))
                )
