"""The start brief's last line: saved work that this branch may want to go on with."""

from teamlore.briefs import wording
from teamlore.model import dates
from teamlore.store import snapshots
from teamlore.system.project import Project


def offer(project: Project) -> str:
    """Return a line about the newest snapshot of this branch, or "" if there is none.

    It gives only the name, since nobody has reviewed the rest.
    """
    newest_first = snapshots.newest_first(project)
    if not newest_first:
        return ""
    expired = snapshots.older_than(newest_first, snapshots.retention(project))
    for snapshot in newest_first:
        if not wording.is_plain(snapshot.name) or not snapshot.meta or snapshot in expired:
            continue
        # A snapshot that names no branch counts for all.
        if snapshot.meta.get("branch") in (None, project.branch()):
            return wording.as_line(
                f"Work on this branch was saved at {dates.stamp(snapshot.created)}."
                " If this session goes on with it, read it first:"
                f" teamlore snapshot load --identifier {snapshot.name}"
            )
    return ""
