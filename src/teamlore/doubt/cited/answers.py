"""Keeps each record's doubts beside the verdicts, for as long as the files behind them stand."""

from teamlore.citations import fingerprint
from teamlore.doubt.evidence import Claim, Doubt
from teamlore.model import messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from teamlore.citations.verify import Verifier

# With this many digits, two claims in one file do not share a key by chance.
_KEY_DIGITS = 24


class Answer:
    """A record's doubts, and what could improve them though no file changes.

    `head` is the current commit if a doubt has no commit yet, and otherwise empty.
    """

    def __init__(self, doubts: list[Doubt], head: str, lacks_history: bool) -> None:
        self.doubts = doubts
        self.head = head
        self.lacks_history = lacks_history

    def may_improve(self, verifier: "Verifier") -> bool:
        """Say whether a fetch or a commit may have brought what the answer lacked."""
        if self.lacks_history:
            return True
        return bool(self.head) and self.head != current_head(verifier)


def current_head(verifier: "Verifier") -> str:
    """Return the current commit, or a word that stands for none."""
    from teamlore.system.clone import NotInClone

    try:
        return verifier.tree.clone.head() or "none"
    except NotInClone:
        return "none"


def load(verifier: "Verifier", claim: Claim) -> Answer | None:
    """Return the saved answer, unless a file or a verdict that it rests on has changed."""
    saved = verifier.cache.get(_key(claim))
    if not saved:
        return None
    hashes, verdicts, rows, head, lacks_history = saved
    for path, file_hash in hashes.items():
        if verifier.file_hash(path) != file_hash:
            return None
    # Code that was missing may have turned up in any file.
    if verdicts != _verdicts(verifier, claim):
        return None
    doubts = []
    for level, reason, path, commit in rows:
        doubts.append(Doubt(level, messages.from_data(reason), path, commit))
    return Answer(doubts, head, lacks_history)


def save(verifier: "Verifier", claim: Claim, answer: Answer, paths: "Iterable[str]") -> None:
    """Keep an answer that rests on these files."""
    hashes = {path: verifier.file_hash(path) for path in paths}
    rows = []
    for doubt in answer.doubts:
        rows.append([doubt.level, messages.to_data(doubt.reason), doubt.path, doubt.commit])
    saved = [hashes, _verdicts(verifier, claim), rows, answer.head, answer.lacks_history]
    verifier.cache.put(_key(claim), saved)


def _verdicts(verifier: "Verifier", claim: Claim) -> list[str]:
    verdicts = [verifier.verdict(cited, claim.path) for cited in claim.cites]
    return [f"{verdict.state} {verdict.now}" for verdict in verdicts]


def _key(claim: Claim) -> list[str]:
    texts = [claim.text, *(f"{cited} {cited.fingerprint}" for cited in claim.cites)]
    return [claim.path, "doubts", f"{fingerprint.hash_texts(texts, _KEY_DIGITS):x}"]
