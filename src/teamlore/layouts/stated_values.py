"""Finds the values that a foreign layout reads as a default, with no warning, if they are unknown.

Its own system does the same, so they are no finding. They matter when somebody has just typed one.
"""

import re

from teamlore.layouts.mk_memory import json_entry
from teamlore.layouts.team_memory import page
from teamlore.markdown import labels
from teamlore.model.record import RecordText
from teamlore.model.shelf import Shelf

# mk:memory's security findings have the lower levels too.
_MK_SEVERITIES = ("standard", "medium", "low", *json_entry.SEVERITIES)
_SEVERITY_IN_HEADING = re.compile(r"(?i)[(,] *severity: *([^,)]*)[^(]*\) *$")
_SEVERITY_IN_JSON = re.compile(r'(?<!\\)"severity": *"([^"]*)"')
_DAY_IN_HEADING = re.compile(r"(?:^#+ +\[?|\()(\d{4}-\d\d-\d\d)")


def unknown_severities(shelf: Shelf, raw: RecordText) -> list[str]:
    if shelf.layout != "mk-memory":
        return []
    words = _SEVERITY_IN_HEADING.findall(_heading(raw)) + _SEVERITY_IN_JSON.findall(raw.json_half)
    return [word for word in words if word.strip().lower() not in _MK_SEVERITIES]


def stated_dates(shelf: Shelf, raw: RecordText) -> list[str]:
    """Return the texts that stand where the layout has the record's date."""
    if shelf.layout == "mk-memory":
        return _DAY_IN_HEADING.findall(_heading(raw))
    if shelf.layout == "team-memory" and (day := labels.value(page.head(raw.text), "Date")):
        return [day]
    return []


def _heading(raw: RecordText) -> str:
    return raw.text.partition("\n")[0]
