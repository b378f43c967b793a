"""Files of several records that have grown too long."""

from collections import defaultdict
from collections.abc import Iterator

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_MOST_LINES = 300
_MOST_ENTRIES = 50


def find(scope: Scope) -> Iterator[Diagnosis]:
    entries_by_path = defaultdict(list)
    for record in scope.records():
        if record.is_entry:
            entries_by_path[record.path].append(record)

    for path, entries in entries_by_path.items():
        try:
            line_count = _markdown_lines(scope, path)
        except TeamloreError:
            continue  # A file that cannot be read is a finding already.
        is_too_long = line_count > _MOST_LINES or len(entries) > _MOST_ENTRIES
        if is_too_long and scope.can_change(entries[0]):
            message = _message(len(entries), line_count)
            yield diagnosis.of_file(path, "oversized-topic", message, message_drifts=True)


def _markdown_lines(scope: Scope, path: str) -> int:
    """Count the lines of a Markdown file. Those of any other file do not count."""
    if not path.endswith(".md"):
        return 0
    text = scope.staged.text(path) or ""
    return text.count("\n")


def _message(entry_count: int, line_count: int) -> str:
    length = ""
    if line_count:
        length = " " + Message("on {lines:,} lines", lines=line_count)
    return Message(
        "It has {count:,} entries{length}; the limits are {most_entries} and {most_lines}."
        " Retire or merge some, or move them with: teamlore edit ID --rename TOPIC/NAME",
        count=entry_count,
        length=length,
        most_entries=_MOST_ENTRIES,
        most_lines=_MOST_LINES,
    )


KINDS = [Kind("oversized-topic", Message("a topic file that is too long"))]
