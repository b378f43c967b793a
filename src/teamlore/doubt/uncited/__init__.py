"""Doubts a record without citations when it names something that the repository has lost.

`names` and `technologies` find what a text names, and `fates` says what became of each thing.
`context` tells a subject from a passing mention, `timing` says whether the record is older than the
loss, and `weigh` makes the doubts. These only read `database`, so the hook can use them. `survey`
fills it, with `history`, `definitions`, `usage` and `exact_timing`, and `answers` spares a text
that was judged before all of that. `gone_paths` applies the same rules for the finding `dead-path`.
"""

import sqlite3

from teamlore.doubt.evidence import Claim, Doubt
from teamlore.doubt.uncited import answers, database
from teamlore.system.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.citations.verify import Verifier


def doubts(verifier: "Verifier", claim: Claim) -> list[Doubt]:
    """Return the evidence against a record, strongest first.

    When the verifier's time runs out, the answer rests on the history that was read so far.
    """
    from teamlore.doubt.uncited import survey

    if not _has_history(verifier.project, claim):
        return []
    return survey.of(verifier).doubts(verifier, claim)


def refresh(verifier: "Verifier") -> None:
    """Look at HEAD and the working tree anew, and read history for as long as there is time.

    Unlike `doubts`, this notices a lost name that is back in a file which git was not told of.
    """
    from teamlore.doubt.uncited import survey

    if verifier.project.git_dir:
        survey.of(verifier).refresh(verifier)


def cached(project: Project, claim: Claim) -> list[Doubt]:
    """Judge any text by the losses that earlier commands found, without git and without writing."""
    if not _has_history(project, claim):
        return []
    try:
        db = database.open_to_read(project)
        try:
            found = answers.recall(project, db, claim)
            if found is not None:
                return found
            from teamlore.doubt.uncited import fates, timing, weigh

            return weigh.doubts(claim, fates.Fates(project, db), timing.Timing(project, db).of)
        finally:
            db.close()
    except sqlite3.DatabaseError:
        return []


def is_current(project: Project) -> bool:
    """Say whether `cached` knows all history up to today's HEAD. If not, `refresh` has work."""
    if not project.git_dir:
        return True
    try:
        db = database.open_to_read(project)
        try:
            return database.is_current(project, db)
        finally:
            db.close()
    except sqlite3.DatabaseError:
        return False


def _has_history(project: Project, claim: Claim) -> bool:
    """A personal or mounted record speaks of other code, of which this history says nothing."""
    return bool(project.git_dir) and not project.is_separate(claim.path)
