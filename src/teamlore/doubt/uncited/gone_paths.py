"""Says whether a path that is gone is news to a text, by the rules that doubt goes by."""

import os
import posixpath

from teamlore.citations.verify import Verifier
from teamlore.doubt import judge
from teamlore.doubt.evidence import Claim, Doubt
from teamlore.doubt.uncited import context, survey, timing
from teamlore.doubt.uncited.fates import last_part
from teamlore.markdown import mentions


def tells_of_removal(claim: Claim, path: str) -> bool:
    """Say whether a sentence that names the path says that it is gone."""
    folder = posixpath.dirname(claim.path)
    for statement in context.statements(claim.text, with_background=True):
        if last_part(path) not in statement.text:
            continue
        for named in mentions.paths(statement.text, 1, folder):
            if path in (named, f"{folder}/{named}") and statement.tells_of_removal(named):
                return True
    return False


def is_news(verifier: Verifier, claim: Claim, path: str, commit: str) -> bool:
    """Say whether a record still takes a path to be there. `commit` is "" if there is none yet."""
    if tells_of_removal(claim, path):
        return False
    if judge.is_settled(verifier.project, claim, _doubt(path, commit)):
        return False
    return survey.of(verifier).timing(verifier, claim, path, commit) != timing.AFTER


def unanswered(verifier: Verifier, claim: Claim) -> list[Doubt]:
    """Return the removals of paths that are news to a record, for a confirmation to answer."""
    project = verifier.project
    named = mentions.paths(claim.text, 1, posixpath.dirname(claim.path))
    absent = [path for path in named if not os.path.lexists(project.at(path))]
    if not absent or not project.git_dir or project.is_separate(claim.path):
        return []
    removals = survey.of(verifier).removals
    found = []
    for path in absent:
        removal = removals.last(path)
        if removal is None or verifier.tree.is_sparse(path):
            continue
        if is_news(verifier, claim, path, removal.commit):
            found.append(_doubt(path, removal.commit))
    return found


def _doubt(path: str, commit: str) -> Doubt:
    return Doubt("low", "", path, commit or None)
