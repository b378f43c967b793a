"""A record's fields as a person sees and types them."""

from collections.abc import Sequence
from typing import TypeAlias

from teamlore.layouts.writing import Writable
from teamlore.lookup.show import FullRecord
from teamlore.markdown.fields import as_text
from teamlore.model import names, secrets, visible
from teamlore.model.record import CONSTRAINTS, StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system.text import with_lf

# The items of each field, by its name in `Draft`. A field of one text has one item, or none.
Values: TypeAlias = dict[str, tuple[str, ...]]

# The tags are one text, with commas between them.
TEXT_FIELDS = (
    "title",
    "body",
    "description",
    "type",
    "tags",
    "severity",
    "status",
    "applies_when",
    "stale_after",
)
LIST_FIELDS = ("cites", "paths", *CONSTRAINTS)
FIELDS = (*TEXT_FIELDS, *LIST_FIELDS)
# A personal or mounted shelf has no code beside it.
_FIELDS_ABOUT_OWN_CODE = ("cites", "require")


def of_record(layout: Writable, record: StoredRecord) -> Values:
    """Return what the record's own text says in each field."""
    written, body = layout.parts(record.raw)
    fields = {
        "title": [record.title],
        "body": [body],
        # Without one of its own, a record's description is just the start of its body.
        "description": [as_text(written.get("description", ""))],
        "type": [record.type],
        "tags": [", ".join(record.tags)],
        "severity": [record.severity],
        "status": ["done" if record.finished else record.status],
        "applies_when": [record.applies_when],
        "stale_after": [as_text(written.get("stale_after", ""))],
        "cites": [str(cited) for cited in record.cites],
    }
    for name in ("paths", *CONSTRAINTS):
        fields[name] = list(getattr(record, name))
    return {name: tidied(name, items) for name, items in fields.items()}


def to_copy(record: FullRecord) -> Values:
    """Return what a new record that restates this one starts with."""
    live_places = [cited.now or "" for cited in record.citations]
    fields = {
        "title": [record.title],
        "body": [record.body.removeprefix(f"# {record.title}\n")],
        "type": [record.type],
        "tags": [", ".join(record.tags)],
        "severity": [record.severity],
        "applies_when": [record.applies_when],
        "cites": live_places,
    }
    for name in ("paths", *CONSTRAINTS):
        fields[name] = getattr(record, name)
    return {name: tidied(name, items) for name, items in fields.items()}


def fields_on(shelf: Shelf) -> list[str]:
    """Return the fields that a record on this shelf can use."""
    if shelf.repository:
        return [name for name in FIELDS if name not in _FIELDS_ABOUT_OWN_CODE]
    return list(FIELDS)


def tidied(name: str, items: Sequence[str]) -> tuple[str, ...]:
    """Return a field's items without blank ones, repeats and surrounding space."""
    texts = [with_lf(item).rstrip() for item in items]
    if name == "body":
        # Its first line may be indented code.
        texts = [text.lstrip("\n") for text in texts]
    else:
        texts = [text.lstrip() for text in texts]
    return tuple(dict.fromkeys(text for text in texts if text))


def text_of(values: Values, name: str) -> str:
    """Return the value of a field of one text, or "" if it has none."""
    return "".join(values.get(name, ()))


def as_shown(stored: Values) -> Values:
    """Return the values without their secrets, and with their hidden characters spelled out."""
    shown = {}
    for name, items in stored.items():
        shown[name] = tidied(name, [visible.escaped(secrets.redacted(item)) for item in items])
    return shown


def has_a_secret(stored: Values) -> bool:
    return any(secrets.redacted(item) != item for items in stored.values() for item in items)


def with_hidden_characters(typed: Values, stored: Values) -> Values:
    """Give each line that was left as it was shown its own characters back."""
    restored = {}
    for name, items in typed.items():
        stored_lines = "\n".join(stored.get(name, ())).split("\n")
        original = {visible.escaped(line): line for line in stored_lines}
        texts = []
        for item in items:
            texts.append("\n".join(original.get(line, line) for line in item.split("\n")))
        restored[name] = tuple(texts)
    return restored


def version_of(record: StoredRecord) -> str:
    """Return a mark that changes whenever the record's text does."""
    return names.short_hash(record.id, record.raw.text, record.raw.json_half)
