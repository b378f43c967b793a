"""Keeps one line of facts about each decision that was pruned, and none of its words."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system import atomic
from teamlore.system.project import Project

_FOLDER = "decided"


class Verdict(NamedTuple):
    """One decision. `id` is what named it to `undo`, and `at` is when it was made.

    `outcome` is `accepted`, `rejected`, or `undone` for an accept that was taken back. It is
    `other` for a change that was no proposal, such as an undo.
    `waited` is in seconds. It is None if the time of the proposal or of the no was not stored.
    """

    id: str
    at: str
    outcome: str
    kind: str
    proposal: str | None
    waited: int | None


def add(project: Project, verdicts: Iterable[Verdict]) -> None:
    """Keep these verdicts. One that is kept already stays as it is, so a crash counts none twice.

    The caller holds the write lock.
    """
    by_file = defaultdict(list)
    for verdict in verdicts:
        by_file[os.path.basename(verdict.at[: len("YYYY-MM")]) + ".jsonl"].append(verdict)
    for name, new in by_file.items():
        kept = _read(project, name)
        known = {(verdict.id, verdict.at) for verdict in kept}
        kept += [verdict for verdict in new if (verdict.id, verdict.at) not in known]
        text = "".join(json.dumps(verdict._asdict()) + "\n" for verdict in kept)
        atomic.write(os.path.join(project.state, _FOLDER, name), text.encode())


def pruned(project: Project, since: str = "") -> list[Verdict]:
    """Return the verdicts that were kept, from this day on."""
    verdicts = []
    for name in project.state_files(_FOLDER, ".jsonl"):
        if name >= since[: len("YYYY-MM")]:
            verdicts += [verdict for verdict in _read(project, name) if verdict.at >= since]
    return verdicts


def _read(project: Project, name: str) -> list[Verdict]:
    location = os.path.join(project.state, _FOLDER, name)
    try:
        with open(location, "rb") as file:
            rows = [json.loads(line) for line in file]
        return [Verdict(*(row[field] for field in Verdict._fields)) for row in rows]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, KeyError, TypeError) as error:
        message = Message("{path} is damaged ({error}).", path=location, error=type(error).__name__)
        hint = Message("Take what you need from it, then delete it.")
        raise TeamloreError("damaged-state", message, hint) from None
