"""Makes a gap of each thing that a source names and no record mentions."""

from collections import defaultdict
from collections.abc import Sequence

from teamlore.model.gap import RANKS, Gap, key_for
from teamlore.model.messages import Message
from teamlore.sources import pairing, tickets
from teamlore.sources.claims import Memory
from teamlore.sources.mentions import Mention
from teamlore.sources.mentions.artifacts import ARTIFACT_KINDS
from teamlore.sources.ranking import Ranker
from teamlore.sources.statements import Statement
from teamlore.system.project import Project

# Only this many mentions of one name are searched for a reason to call it critical.
_MOST_MENTIONS_RANKED = 20


def gaps_for(
    project: Project,
    memory: Memory,
    statements: Sequence[Statement],
    mentions: Sequence[Mention],
    own_names: Sequence[str],
) -> list[Gap]:
    """Return the gaps, the critical ones first. The source's `own_names` are no gaps."""
    mentions_by_key = defaultdict(list)
    for mention in mentions:
        mentions_by_key[key_for(mention.text)].append(mention)
    own_keys = {key_for(name) for name in own_names}
    ranker = Ranker(project, memory, statements, mentions)
    gaps = []
    for key, same_mentions in mentions_by_key.items():
        first = same_mentions[0]
        if key in own_keys:
            continue
        # A file is worth reading even if a record mentions it.
        if first.kind != "file" and _is_known(memory, first.text):
            continue
        gaps.append(_gap(key, same_mentions, ranker, statements))
    return sorted(gaps, key=lambda gap: RANKS.index(gap.rank))


def _is_known(memory: Memory, text: str) -> bool:
    """Say whether a record has this name, or the "OPS-12" that this link leads to."""
    ticket = tickets.named_by(text)
    if ticket and not ticket.number.isdigit() and pairing.is_known(memory.db, ticket.number):
        return True
    return pairing.is_known(memory.db, text)


def _gap(key: str, mentions: list[Mention], ranker: Ranker, statements: Sequence[Statement]) -> Gap:
    """Return the gap for all mentions of one name. It quotes the one that matters most."""
    first = mentions[0]
    gap = Gap(key, first.kind, first.text)
    quoted = first
    for mention in mentions[:_MOST_MENTIONS_RANKED]:
        gap.why = ranker.why_critical(mention)
        if gap.why:
            quoted = mention
            break
    gap.quote = statements[quoted.statement_number].text
    gap.route = ranker.route(quoted)

    if gap.why:
        gap.rank = "critical"
    elif ranker.is_noise(first, gap.route, times_named=len(mentions)):
        gap.rank = "noise"

    if gap.kind in ARTIFACT_KINDS:
        gap.status = "needs-link"
        gap.note = Message("Named, but not read.")
    else:
        gap.note = Message("Not in memory.")
    if gap.kind == "link":
        gap.link = gap.text
    return gap
