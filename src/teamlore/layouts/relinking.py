"""Works out where a record's links should lead once it, or a record that it links to, has moved."""

import posixpath
import re
from collections.abc import Callable, Mapping

from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model.record import RELATIONS, Target

# Takes a link's target as written, and whether that is a path and not a name.
# Returns what to write instead, or None to leave the link alone.
Retarget = Callable[[str, bool], str | None]


def retargeter(
    targets: Mapping[str, Target],
    link_name: Callable[[Target], str],
    *,
    old_path: str,
    new_path: str,
    shelf_prefix: str,
) -> Retarget:
    """Return the function that mends each link of a record that moves between these paths.

    `targets` has the links that must lead somewhere new, as they are written now. One that
    starts with `shelf_prefix` is written from the repository's root, and so holds anywhere.
    """
    old_folder = posixpath.dirname(old_path)
    new_folder = posixpath.dirname(new_path)

    def retarget(written: str, by_path: bool) -> str | None:
        if written in targets and by_path:
            return posixpath.relpath(targets[written].path, new_folder or ".")
        if written in targets:
            return link_name(targets[written])
        is_from_the_root = written.startswith(("/", shelf_prefix or "/"))
        if by_path and not is_from_the_root and old_folder != new_folder:
            return posixpath.relpath(posixpath.join(old_folder, written), new_folder or ".")
        return None

    return retarget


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
