"""Takes the secrets out of a record that was written by hand, before the index hands it out.

This is done once, at indexing, since the hook has no time to load the scanner.
"""

import dataclasses
from collections.abc import Sequence
from typing import Any

from teamlore.model import secrets
from teamlore.model.record import CONSTRAINTS, StoredRecord

_TEXTS = ("title", "description", "body", "applies_when")
_LISTS = ("tags", "errors", "sources", *CONSTRAINTS)


def shown(record: StoredRecord) -> StoredRecord:
    """Return the record as readers get it. Its `raw` text stays as it is in the file."""
    text = record.raw.text
    if record.body not in text:
        # Its words are in a JSON half, or are put together from several places.
        text = "\n".join([text, record.raw.json_half, record.title, record.body])
    values = secrets.values_in(text)
    if not values:
        return record
    changes: dict[str, Any] = {}
    for name in _TEXTS:
        changes[name] = _without(getattr(record, name), values)
    for name in _LISTS:
        changes[name] = tuple(_without(item, values) for item in getattr(record, name))
    return dataclasses.replace(record, **changes)


def _without(text: str, values: Sequence[str]) -> str:
    """What marks a value as a secret may be in another field, so each is also looked for."""
    return secrets.without_values(secrets.redacted(text), filter(secrets.is_distinctive, values))
