"""Records that hold more than one idea, and topic files that have grown too long."""

import re
from collections import defaultdict
from collections.abc import Iterator

from teamlore.index import query
from teamlore.markdown import prose, split
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.upkeep.notice import Notice, about
from teamlore.upkeep.scope import Scope

_MOST_H2, _MOST_H1 = 15, 5
_MOST_LINES, _MOST_ENTRIES = 300, 50


def findings(scope: Scope) -> Iterator[Notice]:
    entries = defaultdict(list)
    for row in scope.rows():
        if row.is_entry:
            entries[row.path].append(row)
            continue
        body = query.body(scope.db, row)
        outside = prose.outside_fences(body) if body.count("# ") > _MOST_H1 else ""
        sizes = (
            (len(body), split.MOST_CHARACTERS, "characters"),
            (len(re.findall(r"(?m)^## ", outside)), _MOST_H2, "sections"),
            (len(re.findall(r"(?m)^# ", outside)), _MOST_H1, Message("top headings")),
        )
        if over := [
            Message("{size:,} {what} (the limit is {most:,})", size=size, what=what, most=most)
            for size, most, what in sizes
            if size > most
        ]:
            fix = (
                "split"
                if scope.can_change(row)
                and len(split.parts(body.removeprefix(f"# {row.title}"))) > 1
                else None
            )
            yield about(
                row,
                "oversized",
                Message(
                    "It has {over}. One idea to a record recalls better.", over=" and ".join(over)
                ),
                fix,
                weight=len(body),
            )
    for path, rows in entries.items():
        try:
            lines = (scope.staged.text(path) or "").count("\n") if path.endswith(".md") else 0
        except TeamloreError:
            continue
        if (lines > _MOST_LINES or len(rows) > _MOST_ENTRIES) and scope.can_change(rows[0]):
            message = Message(
                "It has {count:,} entries{length}; the limits are {most_entries} and"
                " {most_lines}. Retire or merge some, or move them with: teamlore edit ID"
                " --rename TOPIC/NAME",
                count=len(rows),
                length=" " + Message("on {lines:,} lines", lines=lines) if lines else "",
                most_entries=_MOST_ENTRIES,
                most_lines=_MOST_LINES,
            )
            yield Notice("oversized-topic", "info", None, path, None, message)
