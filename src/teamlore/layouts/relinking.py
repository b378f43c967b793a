"""Works out where a record's links should lead once it, or a record that it links to, has moved."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model.record import RELATIONS, Target

# Takes a link's target as written, and whether that is a path and not a name.
# Returns what to write instead, or None to leave the link alone.
Retarget = Callable[[str, bool], str | None]


class Origin(NamedTuple):
    """Where a record has moved from, and how to tell whether a path leads somewhere."""

    path: str
    exists: Callable[[str], bool]


def retargeter(
    targets: Mapping[str, Target],
    link_name: Callable[[Target], str],
    path: str,
    origin: Origin | None,
) -> Retarget:
    """Return the function that mends each link of the record that is now at this path.

    `targets` has the links that must lead somewhere new, as they are written now.
    """

    def retarget(written: str, by_path: bool) -> str | None:
        if written in targets and by_path:
            return posixpath.relpath(targets[written].path, posixpath.dirname(path) or ".")
        if written in targets:
            return link_name(targets[written])
        if by_path and origin:
            return rebased(written, origin, path)
        return None

    return retarget


def rebased(written: str, origin: Origin, path: str) -> str | None:
    """Return a relative link as it must be written at this path, or None to leave it alone.

    A link such as `src/app.py` is relative only if its file is beside the record. Otherwise it
    starts at the root of the repository or of the shelf, and so holds anywhere.
    """
    old_folder = posixpath.dirname(origin.path)
    new_folder = posixpath.dirname(path)
    if old_folder == new_folder or written.startswith("/"):
        return None
    target = posixpath.normpath(posixpath.join(old_folder, written))
    if not written.startswith(("./", "../")) and not origin.exists(target):
        return None
    ending = "/" if written.endswith("/") else ""
    return posixpath.relpath(target, new_folder or ".") + ending


def changed_relations(
    values: Mapping[str, Value], targets: Mapping[str, Target], retarget: Retarget
) -> Changes:
    """Return the new value of each key, such as `depends_on`, that names one of the targets."""
    changed: Changes = {}
    for relation in RELATIONS:
        linked = as_texts(relation, values.get(relation, ""))
        if any(name in targets for name in linked):
            changed[relation] = [retarget(name, False) or name for name in linked]
    return changed


def with_new_labels(text: str, targets: Mapping[str, Target]) -> str:
    """Return the text with the new name in each link whose words are only the old name."""
    for written, target in targets.items():
        text = _with_new_label(text, written, target)
    return text


def _with_new_label(text: str, written: str, target: Target) -> str:
    old_stem = posixpath.basename(written).removesuffix(".md")
    new_stem = posixpath.basename(target.name)
    # In `[folder/old.md](folder/new.md)`, the label is `[folder/old`.
    label = rf"\[(?P<folder>[^\]\n]*/)?{re.escape(old_stem)}"
    rest_of_link = rf"(?:\.md)?\]\(<?(?:[^)\n]*/)?{re.escape(new_stem)}\.md"

    def new_label(match: re.Match[str]) -> str:
        if match["folder"]:
            return f"[{target.name}"
        return f"[{new_stem}"

    return re.sub(f"{label}(?={rest_of_link})", new_label, text)
