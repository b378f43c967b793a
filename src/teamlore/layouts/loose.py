"""Reads Markdown that another tool owns. teamlore cannot mend it, so it reads what it can."""

import dataclasses
import re

from teamlore.layouts import capabilities
from teamlore.markdown import frontmatter, prose
from teamlore.markdown.fields import as_texts
from teamlore.markdown.frontmatter import FrontMatter, Value
from teamlore.markdown.record import record_of
from teamlore.model.errors import Unreadable
from teamlore.model.record import Link, RecordText, StoredRecord
from teamlore.model.shelf import Shelf

# Front matter between `---` lines, or between the `+++` lines of TOML.
_FENCED = re.compile(r"(?s)\s*(---|\+\+\+)[ \t]*\n(?P<lines>.*?\n)\1[ \t]*(?:\n|\Z)")
# `key: value` or `key = value`.
_PAIR = re.compile(r"(?m)^ *([\w-]+) *[:=] +(\S.*)")
# `key:` with a list on the lines below it.
_KEY_WITH_ITEMS = re.compile(r"(?m)^([\w-]+) *: *\n((?: *- +\S.*\n)+)")
_REMARK = re.compile(r" +#.*")
# Other tools' words for `paths`: Cursor's, Copilot's and Kiro's.
_GLOB_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")
# `use-queues`, `ci/cache` or `notes.md`.
_FILE_NAME = re.compile(r"[^\W_]+(?:[_/.:-]+[^\W_]+)+")
_LINE_OF_FIRST_KEY = 2
_DATE_KEYS = ("date", "created", "generated", "stale_after")
# A comment that is never closed is matched whole, or each later opening would search the rest
# again. It is kept, as the group `unclosed`.
_HEADING_OR_COMMENT = re.compile(r"(?m)^#.*|(?s:<!--.*?-->|(?P<unclosed><!--.*))")
_TEMPLATE_NAME = re.compile(
    r"""
      (?:^|/) _?templates? (?:/|$)                                # templates/day
    | (?:^|/) (?:adr|madr|\d+|x+|n+) [-_.] template (?:-\w+)* $   # 0000-template, adr-template-bare
    """,
    re.VERBOSE | re.IGNORECASE,
)


def front_matter(text: str) -> FrontMatter:
    """Return the front matter. If it is not valid YAML, it is taken as `key: value` lines."""
    prose.refuse_conflict_markers(text)
    try:
        return frontmatter.parse(text)
    except Unreadable:
        return _from_pairs(text)


def _from_pairs(text: str) -> FrontMatter:
    fenced = _FENCED.match(text)
    if fenced is None:
        return frontmatter.of_values({}, _LINE_OF_FIRST_KEY)
    values: dict[str, Value] = {}
    for key, items in _KEY_WITH_ITEMS.findall(fenced["lines"]):
        lines = items.splitlines()
        values[frontmatter.plain_key(key)] = [line.strip()[1:].strip(" \"'") for line in lines]
    # Backwards, so that the first of two lines with one key wins.
    for key, value in reversed(_PAIR.findall(fenced["lines"])):
        values[frontmatter.plain_key(key)] = value.strip().strip("\"'[]")
    return frontmatter.of_values(values, _LINE_OF_FIRST_KEY, fenced.end())


def value_of(front: FrontMatter, key: str) -> Value:
    """Return a key's value, however its name is spelled, or "" if there is none."""
    return front.values().get(frontmatter.plain_key(key), "")


def globs(front: FrontMatter) -> tuple[str, ...]:
    """Return the patterns of the files that a note is about, in any tool's word for them."""
    patterns = []
    for key in _GLOB_KEYS:
        for item in as_texts("paths", value_of(front, key)):
            # Front matter that is not YAML keeps its quotes and remarks.
            for pattern in as_texts("paths", _REMARK.sub("", item)):
                patterns.append(pattern.strip("\"' "))
    return tuple(dict.fromkeys(pattern for pattern in patterns if _is_a_pattern(pattern)))


def _is_a_pattern(text: str) -> bool:
    return text not in ("", "null", "~") and not text.startswith("#")


def read_record(
    shelf: Shelf, raw: RecordText, front: FrontMatter, default_type: str, **overrides: Value
) -> StoredRecord:
    """Return the record, with no findings, and without its dates if one cannot be read.

    Each override that is not empty takes the place of that key in the front matter.
    """
    stated = {key: value for key, value in overrides.items() if value}
    entries = front.entries | frontmatter.of_values(stated, raw.line).entries
    body = raw.text[front.body_start :]
    keys = FrontMatter(entries, None, front.body_start)
    try:
        record, _ = record_of(shelf, raw, keys, body, default_type)
    except Unreadable:
        undated = {key: entry for key, entry in entries.items() if key not in _DATE_KEYS}
        keys = FrontMatter(undated, None, front.body_start)
        record, _ = record_of(shelf, raw, keys, body, default_type)
    return dataclasses.replace(record, links=links_of(shelf, record))


def links_of(shelf: Shelf, record: StoredRecord) -> tuple[Link, ...]:
    """Return the record's links, as sure or doubtful as each is on this shelf."""
    return tuple(on_shelf(shelf, link) for link in record.links)


def on_shelf(shelf: Shelf, link: Link) -> Link:
    """Return the link, made doubtful if it is `[[words]]` in a system that has no wiki links.

    Agents write such links there all the same, so one that is spelled like a file's name is not.
    """
    if capabilities.of(shelf).has_wiki_links:
        return link
    is_a_wiki_link = link.relation == "links_to" and not link.by_path
    if is_a_wiki_link and not _FILE_NAME.fullmatch(link.target):
        return dataclasses.replace(link, is_doubtful=True)
    return link


def is_empty(text: str) -> bool:
    """Return whether the text has nothing but headings, rules and comments."""
    rest = _HEADING_OR_COMMENT.sub(r"\g<unclosed>", text)
    return not re.search(r"\w", rest)


def is_a_template(name: str) -> bool:
    """Return whether a file's name says that it is a form to fill in."""
    return bool(_TEMPLATE_NAME.search(name))
