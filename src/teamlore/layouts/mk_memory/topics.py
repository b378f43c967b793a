"""mk:memory's files. A topic is the name of a file without its ending."""

from teamlore.layouts.shelves.known import MK_TOPICS
from teamlore.model.record import Draft

# These are list items, and not lessons with a heading. They never have a JSON half.
NOTES = "quick-notes"
ARCHIVE = "lessons-archive"
# mk:memory keeps this older file, but nothing writes to it.
FROZEN = "lessons"
SECURITY_LOG = "security-log"
# `budget` reads this file. Its archives have names that start the same.
COST_LOG = "cost-log"
# Where this JSON file exists, mk:memory no longer reads `security-notes.md`.
FINDINGS = "security-findings"
# mk:memory generates a Markdown copy of each JSON file in this folder.
VIEWS = "views"
# The skills that read each JSON file. mk:memory's validator refuses a file that names none.
CONSUMERS = {
    "fixes": "mk:fix",
    "review-patterns": "mk:review,mk:plan-creator",
    "architecture-decisions": "mk:plan-creator,mk:cook",
    FINDINGS: "mk:cso,mk:review",
}
# No record can be moved into these by renaming it.
RESERVED = (ARCHIVE, FROZEN, SECURITY_LOG)
# A new lesson in one of these gets both halves.
WITH_JSON = ("fixes", "review-patterns", "architecture-decisions")
# A JSON file of one of these names holds lessons, whatever it looks like.
JSON_FILES = (*MK_TOPICS, "patterns", FINDINGS)

_TOPICS_BY_TYPE = {
    "bug": "fixes",
    "decision": "architecture-decisions",
    "security": "security-notes",
    "pattern": "review-patterns",
}
TYPES_BY_TOPIC = {topic: kind for kind, topic in _TOPICS_BY_TYPE.items()} | {
    "decisions": "decision",
    FINDINGS: "security",
}


def for_type(kind: str) -> str:
    """Return the topic for a lesson of this type. Any type without one counts as a pattern."""
    return _TOPICS_BY_TYPE.get(kind, "review-patterns")


def for_draft(draft: Draft) -> str:
    """Return the topic for a new record. A fact that is only a title is a quick note."""
    kind = draft.type or "fact"
    is_only_a_title = not draft.body and not draft.description
    if kind == "note" or (kind == "fact" and is_only_a_title):
        return NOTES
    return for_type(kind)


def is_a_view(file: str, text: str) -> bool:
    """Return whether the file, given by its name on the shelf, is a generated copy."""
    folder, _, topic = file.rpartition("/")
    if folder != VIEWS:
        return False
    return topic in JSON_FILES or text.lstrip().startswith("<!-- GENERATED")


def in_name(name: str) -> str:
    """Return the topic in a record's name. For an archived lesson, that is where it came from."""
    return name.rpartition("/")[0]
