"""Paths that a record or an instruction file names, that git once tracked, and that are gone."""

import os
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.briefs.freshness import claim_of
from teamlore.doubt.evidence import Claim
from teamlore.doubt.uncited import gone_paths
from teamlore.index import query, references
from teamlore.index.indexed import Reference
from teamlore.layouts.rules import places
from teamlore.markdown import mentions
from teamlore.markdown.rules import INSTRUCTION_FILES
from teamlore.model.messages import Message
from teamlore.system import files, git
from teamlore.system.clone import NotInClone
from teamlore.system.removals import Removal, Removals
from teamlore.system.text import decode_loosely
from teamlore.upkeep import diagnosis, generic_names, unchecked
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# Hosts also read these from subfolders.
_NESTED_INSTRUCTION_FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md")
_COMMIT_DIGITS = 10


class _Mention(NamedTuple):
    """The file `path` names the path `target` on this line."""

    record_id: str | None
    path: str
    line: int
    target: str
    level: str = "warning"


def find(scope: Scope) -> Iterator[Diagnosis]:
    in_instructions = list(_in_instruction_files(scope))
    targets = set(references.targets(scope.db, "mentions"))
    targets.update(mention.target for mention in in_instructions)
    # git starts only if some path is missing.
    if not scope.project.git_dir or all(_exists(scope, target) for target in targets):
        return
    removals = scope.removals
    if _sees_all_removals(scope, removals):
        targets = {target for target in targets if removals.last(target)}  # git tracked no other.
    missing = {target for target in targets if not _exists(scope, target)}
    dangling = _in_records(references.to_any(scope.db, "mentions", missing))
    dangling += [mention for mention in in_instructions if mention.target in missing]

    tree = scope.verifier.tree
    ignored = _ignored(scope, {target for target in missing if removals.last(target)})
    for mention in dangling:
        target = mention.target
        removal = removals.last(target)
        is_in_scope = scope.includes(mention.path) or scope.includes(target)
        if not is_in_scope or tree.is_sparse(target):
            continue
        if _lies_under_a_named_folder(scope, mention, in_instructions):
            continue
        if not _is_news(scope, mention, removal) or _is_generic(scope, mention):
            continue
        if target in ignored:
            continue  # It was only taken out of git, and each checkout has its own.

        if removal:
            message = _what_happened(scope, removals, target, removal) + "."
        elif _was_at_the_base(scope, target):
            message = Message("{target} is gone.", target=target)
        else:
            cause = tree.why_no_history()
            entry = unchecked.question("path", mention.record_id, mention.path, target, cause)
            scope.unchecked.append(entry)
            continue
        yield _finding(mention, message)


def _finding(mention: _Mention, message: str) -> Diagnosis:
    return diagnosis.of_file(
        mention.path,
        "dead-path",
        message,
        level=mention.level,
        line=mention.line,
        record_id=mention.record_id,
    )


def _exists(scope: Scope, path: str) -> bool:
    return os.path.lexists(scope.project.at(path))


def _ignored(scope: Scope, paths: set[str]) -> set[str]:
    """git cannot see whether an absent path is a folder, so it is asked about both."""
    spellings = [*paths, *(f"{path}/" for path in paths)]
    return {path.rstrip("/") for path in git.ignored(scope.project, spellings)}


def _lies_under_a_named_folder(
    scope: Scope, mention: _Mention, in_instructions: list[_Mention]
) -> bool:
    """Say whether the path exists in a folder that the text has named by then.

    Under the heading `src/shared/`, the item `utils/` means `src/shared/utils`.
    """
    others = in_instructions
    if mention.record_id:
        others = _in_records(references.in_file(scope.db, "mentions", mention.path))
    for other in others:
        is_earlier = other.path == mention.path and other.line <= mention.line
        if is_earlier and other.record_id == mention.record_id:
            if _exists(scope, f"{other.target}/{mention.target}"):
                return True
    return False


def _is_generic(scope: Scope, mention: _Mention) -> bool:
    name = mention.target
    if "/" in name:
        return False
    namesakes = set()
    for path in scope.verifier.tree.files:
        parent, found, _ = f"/{path}/".partition(f"/{name}/")
        if found:
            namesakes.add(parent)
    return generic_names.is_generic(_text_of(scope, mention), name, len(namesakes))


def _text_of(scope: Scope, mention: _Mention) -> str:
    record = scope.live.get(mention.record_id or "")
    if record:
        return query.whole_text(scope.db, record)
    return decode_loosely(files.read_code(scope.project, mention.path))


def _is_news(scope: Scope, mention: _Mention, removal: Removal | None) -> bool:
    """Nobody confirms an instruction file, so there only its own words can answer a removal."""
    record = scope.live.get(mention.record_id or "")
    if record is None:
        text = _text_of(scope, mention)
        return not gone_paths.tells_of_removal(Claim(mention.path, text, []), mention.target)
    claim = claim_of(scope.db, record)
    if removal is None:
        return not gone_paths.tells_of_removal(claim, mention.target)
    return gone_paths.is_news(scope.verifier, claim, mention.target, removal.commit)


def _in_records(found: list[Reference]) -> list[_Mention]:
    return [
        _Mention(reference.record.id, reference.record.path, reference.line, reference.target)
        for reference in found
        if not reference.record.is_a_rule
    ]


def _in_instruction_files(scope: Scope) -> Iterator[_Mention]:
    """Other tools' rule files are only remarked on, so that having them fails no build."""
    levels = {rule.path: "info" for rule in query.rules(scope.db)}
    levels.update(dict.fromkeys(INSTRUCTION_FILES, "warning"))
    for path in scope.verifier.tree.files:
        if path.rpartition("/")[2] in _NESTED_INSTRUCTION_FILES:
            levels[path] = "warning"

    for path, level in sorted(levels.items()):
        folder = posixpath.dirname(path)
        place = places.of(path)
        if place and level == "info":
            folder = place.base
        text = decode_loosely(files.read_code(scope.project, path))
        for from_root, line in mentions.paths(text, 1, folder).items():
            # A file in a subfolder may name a path from there or from the root.
            from_folder = f"{folder}/{from_root}".lstrip("/")
            if _exists(scope, from_folder) or _exists(scope, from_root):
                continue
            yield _Mention(None, path, line, from_folder, level)
            if from_root != from_folder:
                yield _Mention(None, path, line, from_root, level)


def _sees_all_removals(scope: Scope, removals: Removals) -> bool:
    """Say whether this clone has enough history to know of every file that was ever removed."""
    clone = scope.verifier.tree.clone
    try:
        head = clone.head()
    except NotInClone:
        return False
    if head is None:
        return True  # There are no commits yet.
    return removals.is_whole and not clone.cuts(head)


def _was_at_the_base(scope: Scope, target: str) -> bool:
    """Say whether the file or folder existed before the change that `--since` is about.

    A clone may have both ends of a change without the commit that removed the path.
    """
    if not scope.before:
        return False
    for path, old_content in scope.before.items():
        if old_content is not None and f"{path}/".startswith(f"{target}/"):
            return True
    return False


def _what_happened(scope: Scope, removals: Removals, target: str, removal: Removal) -> str:
    """Tell when the path was removed or renamed, as a sentence without its full stop."""
    if removal.commit:
        commit = removal.commit[:_COMMIT_DIGITS]
        when = Message("in {commit} ({day})", commit=commit, day=removal.day)
    else:
        when = Message("in the working tree")

    new_paths = removals.renamed_to(target)
    if not new_paths:
        if removals.may_hide_a_rename(target):
            return Message("{target} was removed or renamed {when}", target=target, when=when)
        return Message("{target} was removed {when}", target=target, when=when)

    renamed = Message(
        "{target} was renamed to {path} {when}", target=target, path=new_paths[0], when=when
    )
    latest = new_paths[-1]
    if _exists(scope, latest) or scope.verifier.tree.is_sparse(latest):
        if len(new_paths) == 1:
            return renamed
        return Message("{renamed}, and is now {path}", renamed=renamed, path=latest)
    if removals.may_hide_a_rename(latest):
        return Message("{renamed}, and later removed or renamed", renamed=renamed)
    return Message("{renamed}, and later removed", renamed=renamed)


KINDS = [Kind("dead-path", Message("a path that is gone"))]
