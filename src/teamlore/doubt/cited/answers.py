"""Keeps each record's doubts beside the verdicts, for as long as the files behind them stand."""

import os

from teamlore.citations import fingerprint
from teamlore.doubt.evidence import Claim, Doubt
from teamlore.model import messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from teamlore.citations.verify import Verifier

# With this many digits, two claims in one file do not share a key by chance.
_KEY_DIGITS = 24
# Raise this when an answer is worked out or saved in another way.
_VERSION = 2


class Answer:
    """A record's doubts, and what could improve them though no file changes.

    `head` is the current commit if a doubt has no commit yet, and otherwise empty.
    `history` is the `history_stamp` if the clone lacked something, and otherwise empty.
    """

    def __init__(self, doubts: list[Doubt], head: str, history: str) -> None:
        self.doubts = doubts
        self.head = head
        self.history = history

    def may_improve(self, verifier: "Verifier") -> bool:
        """Say whether a fetch or a commit may have brought what the answer lacked."""
        if self.history and self.history != history_stamp(verifier):
            return True
        return bool(self.head) and self.head != current_head(verifier)


def current_head(verifier: "Verifier") -> str:
    """Return the current commit, or a word that stands for none."""
    from teamlore.system.clone import NotInClone

    try:
        return verifier.tree.clone.head() or "none"
    except NotInClone:
        return "none"


def history_stamp(verifier: "Verifier") -> str:
    """Return a text that changes when a fetch deepens the clone or brings it files."""
    project = verifier.project
    times = []
    for folder, name in (
        (project.common_dir, "shallow"),
        (project.common_dir, "objects/pack"),
        (project.git_dir, "FETCH_HEAD"),
    ):
        try:
            times.append(os.stat(os.path.join(folder or "", name)).st_mtime_ns)
        except OSError:
            times.append(0)
    return str(times)


def load(verifier: "Verifier", claim: Claim) -> Answer | None:
    """Return the saved answer, unless a file or a verdict that it rests on has changed."""
    saved = verifier.cache.get(_key(claim))
    if not saved:
        return None
    hashes, verdicts, rows, head, history = saved
    for path, file_hash in hashes.items():
        if verifier.file_hash(path) != file_hash:
            return None
    # Code that was missing may have turned up in any file.
    if verdicts != _verdicts(verifier, claim):
        return None
    doubts = []
    for level, reason, path, commit, is_compared, position in rows:
        doubt = Doubt(level, messages.from_data(reason), path, commit, is_compared)
        doubt.cited = claim.cites[position]
        doubts.append(doubt)
    return Answer(doubts, head, history)


def save(verifier: "Verifier", claim: Claim, answer: Answer, paths: "Iterable[str]") -> None:
    """Keep an answer that rests on these files."""
    hashes = {path: verifier.file_hash(path) for path in paths}
    rows = []
    for doubt in answer.doubts:
        assert doubt.cited, "Each doubt about a cited record is about one citation."
        reason = messages.to_data(doubt.reason)
        position = claim.cites.index(doubt.cited)
        rows.append([doubt.level, reason, doubt.path, doubt.commit, doubt.is_compared, position])
    saved = [hashes, _verdicts(verifier, claim), rows, answer.head, answer.history]
    verifier.cache.put(_key(claim), saved)


def _verdicts(verifier: "Verifier", claim: Claim) -> list[str]:
    verdicts = [verifier.verdict(cited, claim.path) for cited in claim.cites]
    return [f"{verdict.state} {verdict.now}" for verdict in verdicts]


def _key(claim: Claim) -> list[str]:
    texts = [claim.record, claim.text, *(f"{cited} {cited.fingerprint}" for cited in claim.cites)]
    texts += [f"require {text}" for text in claim.requires]
    return [claim.path, f"doubts {_VERSION}", f"{fingerprint.hash_texts(texts, _KEY_DIGITS):x}"]
