"""Holds back deleting for a while, so that an upgrade does not take away what was kept so far."""

import contextlib
import os
from datetime import date

from teamlore.model import dates
from teamlore.system.project import Project

DAYS = 30
# It holds the day on which its folder was first pruned.
FILE = "first-pruned"


def is_over(project: Project, folder: str) -> bool:
    """Say whether a folder of the state may be pruned yet. The first call starts the wait."""
    location = os.path.join(project.state, folder, FILE)
    with contextlib.suppress(FileNotFoundError, ValueError), open(location, "rb") as file:
        first_day = date.fromisoformat(file.read().decode().strip())
        return first_day.isoformat() <= dates.since(f"{DAYS}d")
    with open(location, "w", encoding="ascii") as new_file:
        new_file.write(dates.since("0d") + "\n")
    return False
