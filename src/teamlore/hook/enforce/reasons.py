"""What the agent is told about the constraints that it has broken."""

from typing import NamedTuple

from teamlore.briefs import wording
from teamlore.hook.enforce import CLOSING

_EVERY_TIME = "and will refuse it every time: it breaks a rule that the team has approved."
EDIT = f"teamlore refused this edit, {_EVERY_TIME} Nothing was changed."
COMMAND = f"teamlore refused this command, {_EVERY_TIME} No part of it was run."
COMMIT = (
    "teamlore refused this commit: it would break a rule that the team has approved."
    " No part of the command was run. Mend this and stage it, then commit in a separate command."
)
AFTERWARDS = "Your changes break a rule that the team has approved (teamlore). Mend this now."
AT_THE_STOP = (
    "Your changes in this turn break a rule that the team has approved (teamlore)."
    " Mend this before you finish."
)

_MOST_RECORDS = 4
_MOST_PLACES = 5
_WHAT_HAPPENED = {
    "forbid": "It forbids the code `{text}`. Added at {where}: {code}",
    "require": "It requires the code `{text}` in {place}. Removed at {where}: {code}",
    "forbid_command": "It forbids the command `{text}`. This runs: {code}",
    "changes_with": "It asks that `{text}` change too, which it has not. Changed: {where}",
}
_TO_MOVE = {
    "forbid": "If you are only moving forbidden code, remove it from its old place first.",
    "require": "If you are only moving required code, add it at its new place first.",
}


class Catch(NamedTuple):
    """A broken constraint, with its record. `remedy` is the command that would lift it."""

    record: str
    title: str
    why: str
    kind: str
    text: str
    remedy: str
    code: str = ""
    path: str = ""
    line: int | None = None
    place: str = ""


def worded(opening: str, catches: list[Catch]) -> str:
    by_record: dict[str, list[Catch]] = {}
    for catch in catches:
        by_record.setdefault(catch.record, []).append(catch)
    lines = [opening]
    for of_one_record in list(by_record.values())[:_MOST_RECORDS]:
        lines += _about_a_record(of_one_record)
    if len(by_record) > _MOST_RECORDS:
        lines.append(f"{len(by_record) - _MOST_RECORDS} more records are left out.")
    if opening == EDIT:
        kinds = {catch.kind for catch in catches}
        lines += [advice for kind, advice in _TO_MOVE.items() if kind in kinds]
    return "\n".join([*lines, CLOSING])


def _about_a_record(catches: list[Catch]) -> list[str]:
    first = catches[0]
    details = []
    if first.why and first.why != first.title:
        details.append(f"Why: {first.why}")
    details += [_what_happened(catch) for catch in catches[:_MOST_PLACES]]
    if len(catches) > _MOST_PLACES:
        details.append(f"{len(catches) - _MOST_PLACES} more places are left out.")
    details.append(f"If the rule is wrong, ask the person, or propose an edit: {first.remedy}")
    heading = wording.as_line(f"- {first.title} [{first.record}]")
    return [heading, *(f"  {wording.as_line(detail)}" for detail in details)]


def _what_happened(catch: Catch) -> str:
    where = catch.path
    if catch.line:
        where += f":{catch.line}"
    template = _WHAT_HAPPENED[catch.kind]
    return template.format(text=catch.text, where=where, code=catch.code, place=catch.place)
