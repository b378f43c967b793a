"""Reads Markdown that another tool owns. teamlore cannot mend such a file, so it reads what it can."""

import re

from teamlore.markdown import frontmatter, prose
from teamlore.markdown.frontmatter import FrontMatter, Value
from teamlore.markdown.record import record_of
from teamlore.model.errors import Unreadable
from teamlore.model.record import RecordText, StoredRecord
from teamlore.model.shelf import Shelf


def front_of(text: str) -> FrontMatter:
    """Front matter that is not valid YAML is taken as `key: value` lines."""
    prose.refuse_conflict_markers(text)
    try:
        return frontmatter.parse(text)
    except Unreadable:
        fenced = re.match(r"(?s)\s*(---|\+\+\+)[ \t]*\n(.*?\n)\1[ \t]*(?:\n|\Z)", text)
    pairs = re.findall(r"(?m)^ *([\w-]+) *[:=] +(\S.*)", fenced[2]) if fenced else ()
    values = {
        frontmatter.plain_key(key): value.strip().strip("\"'[]") for key, value in reversed(pairs)
    }
    return frontmatter.of_values(values, 2, fenced.end() if fenced else 0)


def record(
    shelf: Shelf, raw: RecordText, front: FrontMatter, kind: str, **values: Value
) -> StoredRecord:
    """`values` take the place of the front matter's."""
    entries = (
        front.entries
        | frontmatter.of_values({k: v for k, v in values.items() if v}, raw.line).entries
    )
    body = raw.text[front.body_start :]
    try:
        return record_of(shelf, raw, FrontMatter(entries, None, front.body_start), body, kind)[0]
    except Unreadable:
        undated = {
            k: v
            for k, v in entries.items()
            if k not in ("date", "created", "generated", "stale_after")
        }
        return record_of(shelf, raw, FrontMatter(undated, None, front.body_start), body, kind)[0]


def is_empty(text: str) -> bool:
    """Nothing but headings, rules and comments."""
    # A comment that is never closed is taken whole, or each later opening would search the rest again.
    return not re.search(r"\w", re.sub(r"(?m)^#.*|(?s:<!--.*?-->|(<!--.*))", r"\1", text))


def is_a_template(name: str) -> bool:
    return bool(
        re.search(
            r"(?i)(?:^|/)_?templates?(?:/|$)|(?:^|/)(?:adr|madr|\d+|x+|n+)[-_.]template(?:-\w+)*$",
            name,
        )
    )
