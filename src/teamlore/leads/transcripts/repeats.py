"""Makes one lead of each point that the person has made, however often and in whatever words."""

from collections.abc import Iterator
from typing import NamedTuple

from teamlore.leads.lead import Candidate
from teamlore.leads.remarks import likeness, mentions, wording
from teamlore.leads.search import Search
from teamlore.leads.transcripts.digest import Digest
from teamlore.leads.transcripts.hearing import Remark
from teamlore.model.messages import Message, plural

# The scores of a point that was made in one conversation, in two, and in more.
_SCORES_OF_LASTING = (0.42, 0.75, 0.85)
_SCORES_OF_OTHERS = (0.0, 0.5, 0.65)
_BONUS_FOR_A_REASON = 0.1
_LEAST_SCORE = 0.3


class _Said(NamedTuple):
    remark: Remark
    digest: Digest

    @property
    def identity(self) -> str:
        return "remark:" + " ".join(self.remark.statement.lower().split())


def candidates(search: Search, digests: list[Digest]) -> Iterator[Candidate]:
    all_said = _without_copies(digests)
    for positions in likeness.groups([said.remark.statement for said in all_said]):
        group = [all_said[position] for position in positions]
        # Any wording may have been the lead, since hosts delete their old transcripts.
        if any(search.is_answered(said.identity) for said in group):
            continue
        group = [said for said in group if said.remark.at >= search.since]
        if group and _score(group) >= _LEAST_SCORE:
            yield _candidate(search, group)


def _without_copies(digests: list[Digest]) -> list[_Said]:
    """Return each remark once, oldest first. A fork's or a resumed copy has the original's time."""
    originals: dict[tuple[str, str], _Said] = {}
    for digest in sorted(digests, key=lambda digest: digest.source):
        for remark in digest.remarks:
            originals.setdefault((remark.at, remark.quote), _Said(remark, digest))
    return [originals[key] for key in sorted(originals)]


def _conversations(group: list[_Said]) -> int:
    return len({said.digest.family for said in group})


def _score(group: list[_Said]) -> float:
    scores = _SCORES_OF_OTHERS
    if any(said.remark.is_lasting for said in group):
        scores = _SCORES_OF_LASTING
    score = scores[min(_conversations(group), len(scores)) - 1]
    if any(said.remark.has_a_reason for said in group):
        score += _BONUS_FOR_A_REASON
    return score


def _candidate(search: Search, group: list[_Said]) -> Candidate:
    best = max(
        group, key=lambda said: (said.remark.is_lasting, said.remark.has_a_reason, said.remark.at)
    )
    is_a_correction = any(said.remark.kind == "correction" for said in group)
    return Candidate(
        identity=best.identity,
        kind="correction" if is_a_correction else "decision",
        title=wording.title(best.remark.statement),
        quote=best.remark.quote,
        source=best.digest.source,
        score=_score(group),
        places=mentions.places(search.tree, best.remark.quote),
        date=best.remark.at[:10],
        note=_note(group),
        type="convention" if is_a_correction else "decision",
    )


def _note(group: list[_Said]) -> Message:
    return plural(
        "Said in {n} conversation, on {day}.",
        "Said in {n} conversations, last on {day}.",
        _conversations(group),
        day=group[-1].remark.at[:10],
    )
