"""Records that hold more than one idea. The fix splits one at its headings."""

import dataclasses
import posixpath
import re
from collections.abc import Iterator

from teamlore.index import graph, query
from teamlore.index.memo import Words
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable
from teamlore.markdown import labels, prose, split
from teamlore.markdown.changes import Changes
from teamlore.model import limits, messages
from teamlore.model.messages import Message
from teamlore.model.record import CONSTRAINTS, Draft, StoredRecord
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.system import actors
from teamlore.upkeep import diagnosis, plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_MOST_SECTIONS = 15
_MOST_TOP_HEADINGS = 5
_TOP_HEADING = re.compile(r"(?m)^# ")
_SECTION_HEADING = re.compile(r"(?m)^## ")
_ANY_HEADING = re.compile(r"(?m)^#+ +(.*)")
# These are about the one record. A second `supersedes` would dispute the first, and a second
# constraint would refuse the same edit twice.
_NOT_INHERITED = ("id", "title", "description", "generated", "verified", "supersedes", *CONSTRAINTS)
# How much of the whole record's title goes before a part's own heading.
_TITLE_PREFIX_CHARACTERS = 120


def find(scope: Scope) -> Iterator[Diagnosis]:
    pages = [record for record in scope.records() if not record.is_entry]
    for record, found in scope.memo.of_each(_measure, pages):
        if not found:
            continue
        excesses, characters, can_be_split = found
        message = Message(
            "It has {excesses}. One idea to a record recalls better.",
            excesses=messages.joined(excesses, " and "),
        )
        fix = None
        if can_be_split:
            fix = scope.if_changeable(record, "split")
        yield diagnosis.of_record(record, "oversized", message, fix=fix, weight=characters)


def _measure(words: Words) -> tuple[tuple[str, ...], int, bool] | None:
    """Return an oversized record's excesses, its length, and whether it has several parts."""
    excesses = _excesses(words.body)
    if not excesses:
        return None
    parts = split.parts(words.body.removeprefix(f"# {words.title}"))
    return tuple(excesses), len(words.body), len(parts) > 1


def _excesses(body: str) -> list[str]:
    """Describe each limit that the body is over."""
    sections = 0
    top_headings = 0
    # Most records have too few headings for it to be worth finding their code blocks.
    if body.count("# ") > _MOST_TOP_HEADINGS:
        text = prose.outside_fences(body)
        sections = len(_SECTION_HEADING.findall(text))
        top_headings = len(_TOP_HEADING.findall(text))

    excesses = []
    if len(body) > split.MOST_CHARACTERS:
        excesses.append(_excess(len(body), Message("characters"), split.MOST_CHARACTERS))
    if sections > _MOST_SECTIONS:
        excesses.append(_excess(sections, Message("sections"), _MOST_SECTIONS))
    if top_headings > _MOST_TOP_HEADINGS:
        excesses.append(_excess(top_headings, Message("top headings"), _MOST_TOP_HEADINGS))
    return excesses


def _excess(size: int, unit: str, limit: int) -> str:
    return Message("{size:,} {unit} (the limit is {limit:,})", size=size, unit=unit, limit=limit)


def split_at_headings(scope: Scope, staged: StagedFiles, finding: Diagnosis) -> Plan:
    old = plans.stored_record(scope, staged, finding.record)
    edits = _split(scope, old)
    plan = plans.change_records(scope, staged, "split", edits, approves=old.review == "approved")
    if not _has_links_to_its_headings(scope, old):
        return plan
    note = Message("Links to its headings are not mended, and some may have moved.")
    return dataclasses.replace(plan, notes=[note])


def _split(scope: Scope, old: StoredRecord) -> list[Step]:
    """Return the edit of the record, and a new record for each part after the first.

    The record keeps its name, its first part and its sightings, and links to the other parts.
    """
    writer = steps.writer_for(scope.project, old)
    author = actors.proposer(scope.project)
    # The parts are filed here as they are made, so that each gets a free name.
    trial = steps.staged_files(scope.project, scope.db)

    body = writer.parts(old.raw).body.removeprefix(f"# {old.title}")
    first_text, *other_texts = split.parts(prose.without_observations(body))
    parts = []
    for text in other_texts:
        part = _new_part(writer, trial, old, text, author)
        writer.file(trial, None, part)
        parts.append(part)

    links = "\n".join(_link_to(part) for part in parts)
    new_body = labels.joined(first_text, "Continued in:", links)
    shortened = writer.edited(old, Draft(body=new_body), trial.at)
    return [Step(old, shortened)] + [Step(None, part) for part in parts]


def _new_part(
    writer: Writable, trial: StagedFiles, whole: StoredRecord, text: str, author: str
) -> StoredRecord:
    """Make a record of one part. It applies when, where and as surely as the whole did."""
    title, body = _title_and_body(whole, text)
    draft = Draft(
        title=title.strip()[: limits.TITLE_CHARACTERS],
        type=whole.type,
        tags=whole.tags,
        date=whole.date,
    )
    part = writer.created(trial, draft, author)
    part = writer.beside(trial, part, whole)
    part = writer.edited(part, Draft(body=body.strip("\n")), trial.at)
    part = _with_inherited_keys(writer, part, whole)
    return writer.edited(part, Draft(links=[f"related_to:{whole.id}"]), trial.at)


def _title_and_body(whole: StoredRecord, text: str) -> tuple[str, str]:
    if text.startswith("# "):
        title, _, body = text.removeprefix("# ").partition("\n")
        return title, body
    prefix = whole.title[:_TITLE_PREFIX_CHARACTERS]
    heading = _ANY_HEADING.search(prose.outside_fences(text))
    if heading:
        return f"{prefix}: {heading[1]}", text
    return f"{prefix}: more", text


def _with_inherited_keys(writer: Writable, part: StoredRecord, whole: StoredRecord) -> StoredRecord:
    own_values = writer.parts(part.raw).values
    inherited: Changes = {}
    for key, value in writer.parts(whole.raw).values.items():
        if key not in _NOT_INHERITED and value != own_values.get(key):
            inherited[key] = value
    return writer.parsed(writer.changed(part.raw, inherited))


def _link_to(part: StoredRecord) -> str:
    label = part.title.replace("[", "(").replace("]", ")")
    destination = prose.as_destination(posixpath.basename(part.path))
    return f"- [{label}]({destination})"


def _has_links_to_its_headings(scope: Scope, record: StoredRecord) -> bool:
    anchor = f"{posixpath.basename(record.path)}#"
    if "](#" in record.body or anchor in record.body:
        return True
    inbound = graph.links_to(scope.db, scope.live[record.id])
    return any(anchor in query.body(scope.db, link.source) for link in inbound)


KINDS = [
    Kind(
        "oversized",
        Message("more than one idea"),
        plan_one=split_at_headings,
        is_weak=True,
        waits_for_others=True,
    ),
]
