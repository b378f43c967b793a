"""Makes a lead of each error that agents have solved in more than one conversation."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.index import errors
from teamlore.leads.lead import Candidate, Place
from teamlore.leads.search import Search
from teamlore.leads.transcripts.digest import Digest
from teamlore.model.messages import Message
from teamlore.sessions.episode_json import Recovery

_FEWEST_CONVERSATIONS = 2
# An error that was mended in another way each time may have had another cause each time.
_SCORE_WITH_ONE_FIX = 0.7
_SCORE_WITH_SEVERAL = 0.35
_BONUS_FOR_A_THIRD_TIME = 0.1


class _Occasion(NamedTuple):
    recovery: Recovery
    digest: Digest


def candidates(search: Search, digests: list[Digest]) -> Iterator[Candidate]:
    for identity, occasions in _by_error(search, digests).items():
        if len(occasions) < _FEWEST_CONVERSATIONS or search.is_answered(identity):
            continue
        candidate = _candidate(search, identity, occasions)
        if candidate and not _is_recorded(search, candidate.quote):
            yield candidate


def _by_error(search: Search, digests: list[Digest]) -> dict[str, list[_Occasion]]:
    """Return each error's latest occasion in each conversation, oldest first."""
    # A fork repeats its parent's lines with their times.
    originals: dict[tuple[str, str], _Occasion] = {}
    for digest in sorted(digests, key=lambda digest: digest.source):
        for recovery in digest.recoveries:
            originals.setdefault((recovery["at"], recovery["error"]), _Occasion(recovery, digest))

    by_family: defaultdict[str, dict[str, _Occasion]] = defaultdict(dict)
    for (at, _), occasion in sorted(originals.items()):
        identity = _identity(occasion.recovery)
        if identity and at >= search.since:
            by_family[identity].pop(occasion.digest.family, None)
            by_family[identity][occasion.digest.family] = occasion
    return {identity: list(occasions.values()) for identity, occasions in by_family.items()}


def _identity(recovery: Recovery) -> str:
    pattern = errors.pattern(recovery["error"])
    if not pattern:
        return ""
    # `No such file` twice is one lesson only if it is the same file, mended in the same way.
    if errors.is_commonplace(pattern):
        return f"error:{recovery['error']}\n{recovery['fix']}"
    return f"error:{pattern}"


def _candidate(search: Search, identity: str, occasions: list[_Occasion]) -> Candidate | None:
    """Return the lead with its most usual fix, or None if all that the fix changed is gone."""
    uses = Counter(occasion.recovery["fix"] for occasion in occasions)
    recovery, digest = max(reversed(occasions), key=lambda occasion: uses[occasion.recovery["fix"]])
    standing = [path for path in recovery["files"] if search.tree.content(path) is not None]
    if recovery["files"] and not standing:
        return None

    alike = [other for other in occasions if _is_the_same_fix(recovery, other.recovery)]
    score = _SCORE_WITH_ONE_FIX if len(alike) > 1 else _SCORE_WITH_SEVERAL
    if len(occasions) > _FEWEST_CONVERSATIONS:
        score += _BONUS_FOR_A_THIRD_TIME
    return Candidate(
        identity=identity,
        kind="error",
        title=recovery["error"],
        quote=recovery["error"],
        source=digest.source,
        score=score,
        places=tuple(Place(path) for path in standing),
        date=recovery["at"][:10],
        note=Message(
            "Solved in {count} conversations. `{command}` failed with it. The fix: {fix}.",
            count=len(occasions),
            command=recovery["command"],
            fix=recovery["fix"],
        ),
        type="bug",
        errors=(recovery["error"].removesuffix("…"),),
    )


def _is_the_same_fix(one: Recovery, other: Recovery) -> bool:
    return not set(one["fix"].split("; ")).isdisjoint(other["fix"].split("; "))


def _is_recorded(search: Search, error: str) -> bool:
    # It loads the whole of proposing, which a search without errors can spare.
    from teamlore.sessions import lessons

    return lessons.is_recorded(search.project, errors.pattern(error))
