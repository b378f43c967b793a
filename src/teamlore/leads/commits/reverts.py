"""Tells what a revert undid, and whether that was later applied again."""

import re

from teamlore.history import commits, reasons
from teamlore.system import git
from teamlore.system.project import Project

_REVERTED_ID = re.compile(r"\breverts? (?:commit )?([0-9a-f]{7,64})\b", re.IGNORECASE)
_REVERTED_SUBJECT = re.compile(r'Revert:? "(.+)"', re.IGNORECASE)
# A change that lands again has its old subject, perhaps inside one of these.
_AROUND_A_SUBJECT = re.compile(r'^re-?(?:apply|land):? |(?: \(#\d+\))+$|"', re.IGNORECASE)


def undone_by(project: Project, subject: str, body: str) -> tuple[list[str], str]:
    """Return the ids of the commits that a message says it reverts, and the first one's subject."""
    named = _REVERTED_ID.findall(f"{subject}\n{body}")
    if named:
        flags = ("--no-walk=unsorted", "--ignore-missing", "--stdin")
        feed = "".join(f"{commit}\n" for commit in named).encode()
        undone = commits.log(project, *flags, feed=feed)
        if undone:
            return [commit.id for commit in undone], reasons.subject_and_body(undone[0])[0]
    quoted = _REVERTED_SUBJECT.match(subject)
    if quoted:
        return [], quoted[1]
    return [], ""


def applied_again(project: Project, undone_subjects: dict[str, str]) -> set[str]:
    """Take the subject that each revert undid, and return the reverts that did not last.

    A revert of a revert is one of them, since it only applies the change again.
    """
    if not undone_subjects:
        return set()
    found = set()
    later_subjects = set()
    listing = git.line(project, "rev-list", "--topo-order", "--format=%H %s", "HEAD", "--") or ""
    for line in listing.split("\n"):
        commit, _, subject = line.partition(" ")
        undone = undone_subjects.get(commit)
        if undone and (_bare(undone) in later_subjects or _REVERTED_SUBJECT.match(undone)):
            found.add(commit)
        later_subjects.add(_bare(subject))
    return found


def _bare(subject: str) -> str:
    return _AROUND_A_SUBJECT.sub("", subject)
