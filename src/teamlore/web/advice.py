"""Turns the command that a finding's message ends with into what the page offers in its place."""

import re
from typing import NamedTuple

from teamlore.model.finding import Finding

_COMMAND = re.compile(
    r"(?s)(?P<text>.*): teamlore (?P<command>(?:confirm|edit|retire|shelf|tidy)\b.*)"
)
_CONFIRM = re.compile(r"confirm (.+)")
_SUPERSEDE = re.compile(r"edit (.+) --supersedes (.+)")
_CLEAR = re.compile(r"edit (.+) --clear (status|stale_after)")
_COPY = re.compile(r"shelf copy (\S+) lore (.+)")
_CLEARING_LABELS = {"status": "Make it final", "stale_after": "Lift its expiry"}


class Offer(NamedTuple):
    """A button that proposes something. `how` says what, for `record` and perhaps with `other`."""

    label: str
    how: str
    record: str
    other: str = ""


class Advice(NamedTuple):
    text: str
    offers: list[Offer]


def of(finding: Finding) -> Advice:
    """Return the finding's message without its command, and the buttons that do the same."""
    match = _COMMAND.fullmatch(finding.message)
    # Inside a quotation, it is a record's own text.
    if not match or "”" in match["command"]:
        return Advice(finding.message, [])
    text = match["text"]
    command = match["command"]

    if found := _CONFIRM.fullmatch(command):
        return Advice(f"{text}, confirm it.", [Offer("Confirm", "confirm", found[1])])
    if found := _SUPERSEDE.fullmatch(command):
        newer, older = found.groups()
        offers = [
            Offer("That one is right", "supersede", newer, older),
            Offer("This one is right", "supersede", older, newer),
        ]
        return Advice(f"{text}, let it replace this one.", offers)
    if found := _CLEAR.fullmatch(command):
        label = _CLEARING_LABELS[found[2]]
        return Advice(f"{text}, {label.lower()}.", [Offer(label, "clear", found[1], found[2])])
    if found := _COPY.fullmatch(command):
        return Advice(f"{text}.", [Offer("Propose a copy", "copy", found[2], found[1])])
    if command.startswith("retire ID --into"):
        text = text.removesuffix(" Merge with").removesuffix(" If one of them is enough")
        return Advice(text, _merges(finding))
    if command == "tidy":
        return Advice(f"{text}, propose the fix.", [])
    if "--cite PATH#SYMBOL" in command and finding.record:
        return Advice(f"{text}.", [Offer("Retire", "retire", finding.record)])
    if "--clear paths" in command:
        return Advice(f"{text}, edit it.", [])
    return Advice(finding.message, [])


def _merges(finding: Finding) -> list[Offer]:
    record = finding.record or ""
    if len(finding.related) == 1:
        (other,) = finding.related
        return [
            Offer("Merge this into that", "merge", record, other),
            Offer("Merge that into this", "merge", other, record),
        ]
    offers = []
    for other in finding.related:
        offers.append(Offer(f"Merge this into {other}", "merge", record, other))
        offers.append(Offer(f"Merge {other} into this", "merge", other, record))
    return offers
