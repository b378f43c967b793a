"""From what a caller typed to the records that it means."""

import sqlite3
from collections.abc import Sequence

from teamlore.index import faults, naming, query, rank
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.layouts import absent
from teamlore.layouts.shelves import shelf_named, unfetched
from teamlore.model import dates, messages, names
from teamlore.model.errors import Unresolved, UsageError
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.system import sparse
from teamlore.system.project import Project

_MOST_SUGGESTIONS = 3
_MOST_SHELVES_IN_A_NOTICE = 5
# A file with one of these findings was read all the same.
_HARMLESS_FINDINGS = ("unclear-value", "broken-link")


def one(project: Project, db: sqlite3.Connection, name: str) -> IndexedRecord:
    """Return the record with this id, path or unique ending of an id, or say why there is none."""
    record = naming.named(project, db, name)
    if record:
        return record
    _refuse_file_without_record(db, name)
    if f"{name}.json" in project.state_files("inbox"):
        message = Message("{name} is a proposal, not a record.", name=name)
        hint = Message("See it with: teamlore accept {name}", name=name)
        raise Unresolved("not-found", message, hint, proposal=name)
    not_checked_out = absent.file_of(project, name)
    if not_checked_out:
        sparse.refuse(project, not_checked_out)
    absent.mention(project)
    hits = rank.ranked(db, Question(db, name), Filter(retired=True), _MOST_SUGGESTIONS)
    raise _not_found(name, [hit.record for hit in hits])


def target(project: Project, db: sqlite3.Connection, name: str) -> IndexedRecord:
    """Return the record that a change is meant for.

    Here an ending must start at a word: `safe-mode` does not name `unsafe-mode`.
    """
    record = one(project, db, name)
    # The change cannot mend the links of records that are not checked out.
    absent.mention(project)
    if _starts_inside_a_word(record.id, ending=name.strip().removesuffix(".md")):
        raise _not_found(name, [record])
    return record


def wanted(types: Sequence[str], tags: Sequence[str], since: str | None, retired: bool) -> Filter:
    """Turn the filter options, as they were typed, into a `Filter`."""
    return Filter(
        types=[names.singular(name) for name in types],
        tags=[names.folded(tag.strip().removeprefix("#")) for tag in tags],
        since=first_day(since),
        retired=retired,
    )


def shelf_names(project: Project, typed_names: Sequence[str]) -> list[str]:
    """Return the names for `Filter.shelves`. An unknown shelf is an error."""
    return [shelf_named(project, name).name for name in typed_names]


def mention_unreadable(project: Project, db: sqlite3.Connection) -> None:
    """Tell the caller of whatever was not read, so that an answer is never silently short."""
    absent.mention(project)
    unfetched_names = unfetched(project)
    if unfetched_names:
        notice = Message(
            "Not searched, until a person runs `teamlore shelf sync`: {shelves}",
            shelves=", ".join(unfetched_names[:_MOST_SHELVES_IN_A_NOTICE]),
        )
        project.notify(notice)
    skipped = [finding for finding in faults.every(db) if _is_skipped_file(project, finding)]
    if skipped:
        project.notify(_skipped_notice(skipped))


def _refuse_file_without_record(db: sqlite3.Connection, name: str) -> None:
    """Raise an error if the name is that of a file that cannot be read, or that holds no record."""
    ending = "/" + name.replace("\\", "/").removesuffix(".md") + ".md"
    for finding in faults.every(db):
        if finding.record is None and f"/{finding.path}".endswith(ending):
            cause = f"{finding.path}:{finding.line}: " + finding.message
            raise Unresolved(finding.code, cause, path=finding.path)
    for file in query.accounted_for(db):
        if f"/{file.path}".endswith(ending):
            message = Message("{path} is an index file or a stub, not a record.", path=file.path)
            raise Unresolved("not-found", message, Message("Open the file itself."), path=file.path)


def _not_found(name: str, suggested: list[IndexedRecord]) -> Unresolved:
    titles = {record.id: record.title for record in suggested}
    hint = Message("See the ids with: teamlore list --all")
    if titles:
        hint = Message("Did you mean: {records}", records=", ".join(titles))
    return Unresolved("not-found", Message("No record is named `{name}`.", name=name), hint, titles)


def _starts_inside_a_word(record_id: str, ending: str) -> bool:
    if not record_id.endswith(ending):
        return False
    character_before = record_id.removesuffix(ending)[-1:]
    return character_before.isascii() and character_before.isalnum() and ending[:1].isalnum()


def first_day(since: str | None) -> str:
    """Return the first day that `--since` includes, or an empty text for all days."""
    if not since:
        return ""
    try:
        return dates.since(since)
    except ValueError as error:
        hint = Message("Give a day as YYYY-MM-DD, or an age such as 7d or 2w.")
        raise UsageError(f"--since: {error}.", hint) from None


def _is_skipped_file(project: Project, finding: Finding) -> bool:
    """Say whether a finding means that a file, other than a mounted one, could not be read."""
    if finding.record is not None or finding.code in _HARMLESS_FINDINGS:
        return False
    return not finding.path.startswith(f"{project.mounts}/")


def _skipped_notice(skipped: list[Finding]) -> Message:
    first, *others = skipped
    notice = Message(
        "Skipped {path}:{line}: {reason}", path=first.path, line=first.line, reason=first.message
    )
    if not others:
        return notice
    rest = Message("{count} more cannot be read either; see: teamlore check", count=len(others))
    return messages.joined([notice, rest])
