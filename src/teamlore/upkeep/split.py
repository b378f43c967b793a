"""Splits a long record at its headings. Each new part applies when, where and as surely as the whole did."""

import posixpath
import re

from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable
from teamlore.markdown import labels, prose, split
from teamlore.markdown.changes import Changes
from teamlore.model import limits
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals.planning.steps import Step

# These are about the one record. A second `supersedes` would dispute the first.
_NOT_INHERITED = ("id", "title", "description", "generated", "verified", "supersedes")
_TITLE_PREFIX_CHARACTERS = 120


def steps(layout: Writable, trial: StagedFiles, old: StoredRecord, by: str) -> list[Step]:
    """The record keeps its name, its first part and its sightings, and links to the other parts.

    The parts are filed on `trial`, so that each gets a free name.
    """
    body = layout.parts(old.raw).body.removeprefix(f"# {old.title}")
    first, *rest = split.parts(prose.without_observations(body))
    parts = []
    for text in rest:
        part = _part(layout, trial, old, text, by)
        layout.file(trial, None, part)
        parts.append(part)
    links = "\n".join(_link(part) for part in parts)
    new = layout.edited(old, Draft(body=labels.joined(first, "Continued in:", links)), trial.at)
    return [Step(old, new), *(Step(None, part) for part in parts)]


def _part(
    layout: Writable, trial: StagedFiles, old: StoredRecord, text: str, by: str
) -> StoredRecord:
    if text.startswith("# "):
        title, _, text = text[2:].partition("\n")
    else:
        heading = re.search(r"(?m)^#+ +(.*)", prose.outside_fences(text))
        title = f"{old.title[:_TITLE_PREFIX_CHARACTERS]}: {heading[1] if heading else 'more'}"
    frame = Draft(
        title=title.strip()[: limits.TITLE_CHARACTERS], type=old.type, tags=old.tags, date=old.date
    )
    part = layout.beside(trial, layout.created(trial, frame, by), old)
    part = layout.edited(part, Draft(body=text.strip("\n")), trial.at)
    own = layout.parts(part.raw).values
    inherited: Changes = {}
    for key, value in layout.parts(old.raw).values.items():
        if key not in _NOT_INHERITED and value != own.get(key):
            inherited[key] = value
    part = layout.parsed(layout.changed(part.raw, inherited))
    return layout.edited(part, Draft(links=[f"related_to:{old.id}"]), trial.at)


def _link(part: StoredRecord) -> str:
    label = part.title.replace("[", "(").replace("]", ")")
    return f"- [{label}]({prose.as_destination(posixpath.basename(part.path))})"
