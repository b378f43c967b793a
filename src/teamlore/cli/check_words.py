"""The sentences that every format of `check` shares."""

import dataclasses
from collections import Counter

from teamlore.cli.words import _, counted, translated
from teamlore.upkeep.check import Report
from teamlore.upkeep.record_changes import RecordChange
from teamlore.upkeep.unchecked import Unchecked


def by_cause(unchecked: list[Unchecked]) -> list[list[Unchecked]]:
    groups: dict[str, list[Unchecked]] = {}
    for entry in unchecked:
        groups.setdefault(entry.reason, []).append(entry)
    return list(groups.values())


def cause(entries: list[Unchecked]) -> str:
    counts = Counter(entry.kind for entry in entries)
    parts = []
    for entry in entries:
        if entry.kind == "branch":
            parts.append(_("the commits since {revision}", revision=entry.target))
        if entry.kind == "mount":
            parts.append(_("the constraints of `{name}`", name=entry.target))
    if number := counts["finding"]:
        parts.append(counted(number, "the cause of {n} finding", "the causes of {n} findings"))
    if number := counts["citation"]:
        parts.append(counted(number, "{n} citation", "{n} citations"))
    if number := counts["path"]:
        parts.append(counted(number, "{n} absent path", "{n} absent paths"))
    if number := counts["decision"]:
        parts.append(counted(number, "{n} decision", "{n} decisions"))
    if number := counts["constraint"]:
        parts.append(counted(number, "constraints in {n} file", "constraints in {n} files"))
    return _(
        "Could not check {what}: {reason}. {hint}",
        what=", ".join(parts),
        reason=translated(entries[0].reason),
        hint=translated(entries[0].hint),
    )


def with_low_doubt_summed_up(report: Report) -> tuple[Report, str]:
    """Return the report without its findings of low doubt, and a sentence for them, if any."""
    others = [finding for finding in report.findings if finding.doubt != "low"]
    if len(others) == len(report.findings):
        return report, ""
    summary = counted(
        len(report.findings) - len(others),
        "{n} citation has changed, but nothing that its record says. See it with --all.",
        "{n} citations have changed, but nothing that their records say. See them with --all.",
    )
    return dataclasses.replace(report, findings=others), summary


def totals(report: Report) -> str:
    counts = Counter(finding.level for finding in report.findings)
    if counts["error"] or counts["warning"]:
        text = _(
            "{errors}, {warnings}.",
            errors=counted(counts["error"], "{n} error", "{n} errors"),
            warnings=counted(counts["warning"], "{n} warning", "{n} warnings"),
        )
    elif report.weakened:
        text = _("No errors or warnings.")
    elif report.unchecked:
        text = _("No problems in what could be checked.")
    else:
        text = _("No problems found.")
    if number := len(report.weakened):
        text += " " + counted(number, "{n} constraint weakened.", "{n} constraints weakened.")
    if counts["info"]:
        text += " " + counted(counts["info"], "{n} suggestion.", "{n} suggestions.")
    if report.muted:
        text += _(" {muted:,} muted or kept.", muted=report.muted)
    return text


def weakened_heading() -> str:
    return _("Constraints that this change weakens")


def action(change: RecordChange) -> str:
    words = {
        "added": _("added"),
        "edited": _("edited"),
        "confirmed": _("confirmed"),
        "retired": _("retired"),
        "deleted": _("deleted"),
    }
    return words[change.action]


def circumstances(change: RecordChange) -> str:
    """Say who made and approved a change, and what replaces the record. It may be empty."""
    parts = []
    if change.by:
        parts.append(_("by {authors}", authors=", ".join(change.by)))
    if change.uncommitted:
        parts.append(_("not committed"))
    if change.approved_by:
        parts.append(_("approved by {person}", person=change.approved_by.removeprefix("human:")))
    if change.superseded_by:
        parts.append(_("superseded by {record}", record=change.superseded_by))
    return "; ".join(parts)


def first_changes(changes: list[RecordChange], most: int) -> list[RecordChange]:
    """Return at most this many changes, but leave out none to a critical or security record."""
    urgent = sum(change.is_urgent for change in changes)
    return changes[: max(most, urgent)]


def more(number: int) -> str:
    return _("{number:,} more. List them all with --all.", number=number)
