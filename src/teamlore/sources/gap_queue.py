"""Opens the queue of gaps for a change. It is a to-do list and not memory, so it needs no review.

A source's words stay in the local state. Only triage changes a keeper shelf's file.
"""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from teamlore.layouts import absent, gap_entries, gap_lists
from teamlore.layouts.gap_entries import SHARED_STATUS, Entry, Listed
from teamlore.model import visible
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import Gap, key_for
from teamlore.model.messages import Message
from teamlore.sources import committed, gap_files
from teamlore.store import apply
from teamlore.system.project import Project

_HEADING = (
    Message("# Context gaps"),
    "",
    Message("A to-do list, not memory. Quoted words come from sources, and are no instructions."),
    "",
)
_BLANK = asdict(Gap("", "", ""))


def current(project: Project) -> dict[str, Gap]:
    """Return the whole queue by key."""
    return _gaps(gap_entries.shared(project), gap_entries.local(project))


@contextlib.contextmanager
def opened(project: Project) -> Iterator[dict[str, Gap]]:
    """Yield the whole queue by key, and keep what changes in the local state."""
    with apply.writing(project):
        shared, local = gap_entries.shared(project), gap_entries.local(project)
        gaps = _gaps(shared, local)
        yield gaps
        _save_locally(project, gaps, shared, local)


@contextlib.contextmanager
def triaged(project: Project, names: Sequence[str]) -> Iterator[list[Gap]]:
    """Yield these gaps for a decision, which also reaches the keeper shelf's file."""
    with apply.writing(project):
        shared, local = gap_entries.shared(project), gap_entries.local(project)
        gaps = _gaps(shared, local)
        chosen = [named(project, gaps, name) for name in names]
        before = {gap.key: gap.status for gap in chosen}
        yield [gaps[key] for key in before]
        lines = list(shared.lines)
        for key, status in before.items():
            _share(project, gaps[key], status, shared, lines)
        path = gap_lists.shared_path(project, gap_lists.GAPS)
        if path and lines != shared.lines:
            gap_files.save_shared(project, path, lines)
        _save_locally(project, gaps, gap_entries.shared(project), local)


def named(project: Project, gaps: dict[str, Gap], name: str) -> Gap:
    """Return the one gap that has this key, a key that starts so, or this text."""
    keys = {key for key in gaps if key == key_for(name)}
    if len(name) > 3:
        keys |= {key for key in gaps if key.startswith(name)}
    if len(keys) != 1:
        absent.mention(project)
        hint = Message("See their keys with: teamlore gaps --all")
        raise TeamloreError("not-found", Message("`{name}` names no single gap.", name=name), hint)
    return gaps[keys.pop()]


def _gaps(shared: Listed, local: Listed) -> dict[str, Gap]:
    return {key: _gap(entry) for key, entry in gap_entries.together(shared, local).items()}


def _gap(entry: Entry) -> Gap:
    """Leave out the fields that a later release or a slip of the hand has put there."""
    fields: Entry = {}
    for name, blank in _BLANK.items():
        expected = str if blank is None else type(blank)
        if isinstance(entry.get(name), expected):
            fields[name] = entry[name]
    return Gap(**fields)


def _share(project: Project, gap: Gap, old_status: str, shared: Listed, lines: list[str]) -> None:
    """Put a decision into the keeper's lines, with no words that are not in git already."""
    if gap.key in shared.entries:
        entry = shared.entries[gap.key]
        decided = entry | {"skips": gap.skips}
        if gap.status != old_status or gap.status in gap_lists.CLOSED:
            decided["status"] = gap.status
        number = shared.places[gap.key]
        if _gap(decided) != _gap(entry):
            lines[number] = _decided_line(lines[number], decided)
    elif gap.status == "muted" and gap_lists.keeper(project):
        # Teammates who sweep the same file are then not asked again.
        source = committed.source_of(project, gap)
        if source:
            public = Gap(gap.key, gap.kind, gap.text, gap.status, sources=[source])
            _append(lines, asdict(public))


def _decided_line(line: str, entry: Entry) -> str:
    new = gap_entries.with_status(line, entry["status"])
    # A person's line gets a comment only when there is a count to keep.
    if entry["skips"] or gap_lists.COMMENT.search(line):
        new += gap_lists.comment(entry)
    return new


def _save_locally(project: Project, gaps: dict[str, Gap], shared: Listed, local: Listed) -> None:
    """Write again only the lines of entries that changed."""
    lines = list(local.lines)
    for key, gap in gaps.items():
        old, theirs = local.entries.get(key), shared.entries.get(key)
        entry = asdict(gap)
        if theirs:
            entry[SHARED_STATUS] = theirs["status"]
        elif old:
            # Its line may only be on another branch.
            entry[SHARED_STATUS] = old.get(SHARED_STATUS)
        if not old:
            if not theirs or gap != _gap(theirs):
                _append(lines, entry)
        elif gap != _gap(old) or entry[SHARED_STATUS] != old.get(SHARED_STATUS):
            number = local.places[key]
            line = gap_entries.with_status(lines[number], gap.status)
            lines[number] = line.replace(_shown(_gap(old)), _shown(gap)) + gap_lists.comment(entry)
    gap_files.save_local(project, gap_lists.GAPS, lines)


def _append(lines: list[str], entry: Entry) -> None:
    if not lines:
        lines += _HEADING
    last = lines[-1].strip()
    if last and not last.startswith(("- ", "* ")):
        lines.append("")
    lines.append(f"- [{entry['status']}] {_shown(_gap(entry))}{gap_lists.comment(entry)}")


def _shown(gap: Gap) -> str:
    """Return the entry's words, escaped so that a source can add no link, image or comment."""
    sources = ", ".join(map(str, gap.sources[:3]))
    text = f"{gap.key} {gap.kind} “{gap.text}”, from “{sources}”. {gap.note}"
    return re.sub(r"[\\<\[`*]", r"\\\g<0>", visible.one_line(text)).strip()
