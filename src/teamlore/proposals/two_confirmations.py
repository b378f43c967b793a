"""Settles the citations and approvals of a record that two branches have both renewed.

No fingerprint is made here. Each is one that a branch wrote, so code that is new in the merge, and
that nobody has seen, leaves its citation `changed`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from teamlore.citations.verify import Verifier
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable
from teamlore.markdown import conflicts, prose
from teamlore.markdown.fields import as_list, as_text
from teamlore.markdown.frontmatter import Value
from teamlore.model import citation as citations
from teamlore.model.citation import Citation
from teamlore.model.record import StoredRecord
from teamlore.system import git
from teamlore.system.text import decode_loosely

# Of two fingerprints, the one whose verdict comes first here is kept.
_BEST_STATE_FIRST = ("holds", "moved", "unknown", "changed", "missing")
# During a merge, these stages of git's index have each branch's own file.
_OUR_STAGE = 2
_THEIR_STAGE = 3


class Settled(NamedTuple):
    """`was_seen` says that both branches had approved it, and one of them in these very words."""

    record: StoredRecord
    was_seen: bool


def settle(verifier: Verifier, staged: StagedFiles, layout: Writable, path: str) -> list[Settled]:
    """Give both sides of a conflicted file the same citations and approvals, where that is safe.

    Whatever else the sides disagree about stays in conflict. Raise if a side cannot be read.
    """
    conflicted = decode_loosely(staged.data(path))
    our_text = conflicts.side(conflicted, "ours")
    their_text = conflicts.side(conflicted, "theirs")
    our_records = _records(staged, layout, path, our_text)
    their_records = _records(staged, layout, path, their_text)
    # The sides of the markers also have whatever git merged by itself, which nobody approved.
    names = [f":{stage}:{path}" for stage in (_OUR_STAGE, _THEIR_STAGE)]
    our_blob, their_blob = git.blobs(verifier.project, names)
    on_our_branch = _records(staged, layout, path, decode_loosely(our_blob) or our_text)
    on_their_branch = _records(staged, layout, path, decode_loosely(their_blob) or their_text)

    settled = []
    for record_id, ours in our_records.items():
        theirs = their_records.get(record_id)
        if theirs is None:
            continue
        branches = [on_our_branch.get(record_id, ours), on_their_branch.get(record_id, theirs)]
        only_observed = branches[0].cites == branches[1].cites and ours.body != theirs.body
        if ours.raw.text == theirs.raw.text or only_observed:
            continue
        cites = _best_citations(verifier, ours, theirs)
        if cites is None:
            continue
        if cites == branches[1].cites and cites != branches[0].cites:
            verified = _approvals(layout, earlier=ours, deciding=theirs)
        else:
            verified = _approvals(layout, earlier=theirs, deciding=ours)
        united = _with(layout, ours, cites, verified)
        their_united = _with(layout, theirs, cites, verified)
        our_text = our_text.replace(ours.raw.text, united.raw.text)
        their_text = their_text.replace(theirs.raw.text, their_united.raw.text)
        settled.append(Settled(united, _was_seen(layout, united, branches)))

    if settled:
        staged.put(path, _as_a_conflict(our_text, their_text))
    return settled


def _records(
    staged: StagedFiles, layout: Writable, path: str, text: str
) -> dict[str, StoredRecord]:
    """Return the records that the file would have with this text."""
    trial = StagedFiles(staged.data, (), staged.at)
    trial.put(path, text)
    return {record.id: record for record in trial.records(layout.shelf, path)}


def _best_citations(
    verifier: Verifier, ours: StoredRecord, theirs: StoredRecord
) -> tuple[Citation, ...] | None:
    """Choose each citation that fits the merged code better, or None if they cite other code."""
    if len(ours.cites) != len(theirs.cites):
        return None

    def rank(cited: Citation) -> int:
        return _BEST_STATE_FIRST.index(verifier.verdict(cited, ours.path).state)

    pairs = list(zip(ours.cites, theirs.cites, strict=True))
    if not all(_cite_the_same_code(verifier, ours.path, *pair) for pair in pairs):
        return None
    # If one branch's citations will do as they are, its approval still covers them.
    if all(rank(our) <= rank(their) for our, their in pairs):
        return ours.cites
    if all(rank(their) <= rank(our) for our, their in pairs):
        return theirs.cites
    return tuple(min(pair, key=rank) for pair in pairs)


def _cite_the_same_code(
    verifier: Verifier, record_path: str, our: Citation, their: Citation
) -> bool:
    """Say whether both lead to one place, though a branch may have moved or renamed the code."""
    if str(our) == str(their):
        return True
    places = []
    for cited in (our, their):
        verdict = verifier.verdict(cited, record_path)
        places.append(citations.parse(verdict.now or verdict.renamed_to or str(cited)))
    first, second = places
    if first.lines and second.lines and first.path == second.path:
        return first.span[0] <= second.span[1] and second.span[0] <= first.span[1]
    return first == second


def _approvals(layout: Writable, earlier: StoredRecord, deciding: StoredRecord) -> list[Value]:
    """Return one entry for each person. The last one that fits a record is the one that counts."""
    entries = as_list(layout.parts(deciding.raw).values.get("verified", ""))
    others = as_list(layout.parts(earlier.raw).values.get("verified", ""))
    oldest_first = sorted([*others, *entries], key=_time)
    by_person: dict[str, Value] = {}
    for entry in [*oldest_first, *entries[-1:]]:
        by_person.pop(_person(entry), None)
        by_person[_person(entry)] = entry
    return list(by_person.values())


def _person(entry: Value) -> str:
    if isinstance(entry, dict):
        return as_text(entry.get("by", ""))
    return as_text(entry)


def _time(entry: Value) -> str:
    if isinstance(entry, dict):
        return as_text(entry.get("at", ""))
    return ""


def _with(
    layout: Writable, record: StoredRecord, cites: Sequence[Citation], verified: list[Value]
) -> StoredRecord:
    recited = layout.recited(record, cites)
    return layout.parsed(layout.changed(recited.raw, {"verified": verified or None}))


def _was_seen(layout: Writable, united: StoredRecord, branches: Sequence[StoredRecord]) -> bool:
    if any(record.review != "approved" for record in branches):
        return False
    return any(_claim(layout, record) == _claim(layout, united) for record in branches)


def _claim(layout: Writable, record: StoredRecord) -> tuple[dict[str, Value], list[str]]:
    """Return what a record says, apart from its citations, approvals and observations."""
    values, body = layout.parts(record.raw)
    keys = {key: value for key, value in values.items() if key not in ("cites", "verified")}
    return keys, prose.without_observations(body).split()


def _as_a_conflict(ours: str, theirs: str) -> str:
    """Return both texts between git's markers, or the one text if they are the same."""
    if ours == theirs:
        return ours
    ours = ours.removesuffix("\n")
    theirs = theirs.removesuffix("\n")
    return f"<<<<<<<\n{ours}\n=======\n{theirs}\n>>>>>>>\n"
