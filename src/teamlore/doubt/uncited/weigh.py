"""Decides how much each loss means for a record, and words the evidence.

Doubt is high if what is lost is the record's subject: the record opens with it, or most of what
the record names is lost. A passing mention, and something that only moved, give low doubt.
What was gone before the record named it gives none.
"""

from teamlore.doubt.evidence import Claim, Doubt
from teamlore.doubt.uncited import context, fates, names, timing
from teamlore.doubt.uncited.context import Statement
from teamlore.doubt.uncited.fates import ALIVE, Fate, Fates
from teamlore.model.messages import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_COMMIT_DIGITS = 7
# More evidence than this would only fill the reader's screen.
_MOST_DOUBTS = 5
# Without a place in the opening, a single lost thing needs this many mentions to be the subject.
_MENTIONS_OF_A_SUBJECT = 3
_PROSE_ENDINGS = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc")


class _Loss:
    """A lost or moved thing, with the statements that take it to be there still."""

    def __init__(self, word: str, fate: Fate, statements: list[Statement]) -> None:
        self.word = word
        self.fate = fate
        self.statements = statements
        self.is_document = fate.kind == fates.PATH and fate.path.endswith(_PROSE_ENDINGS)
        self.is_technology = fate.kind in (fates.TECHNOLOGY, fates.DEPENDENCY)
        is_in_prose = any(not statement.is_code for statement in statements)
        # A code sample makes names up, and some of them the repository happens to have had.
        self.is_only_in_samples = fate.kind == fates.IDENTIFIER and not is_in_prose

    @property
    def is_lost_code(self) -> bool:
        if self.is_document or self.is_technology or self.is_only_in_samples:
            return False
        return not self.fate.now


def doubts(
    claim: Claim, known: Fates, timing_of: "Callable[[Claim, str, str, str], str]"
) -> list[Doubt]:
    """Return the doubts about a record, the high ones first. `timing_of` is as `Timing.of`."""
    text = claim.text
    fate_by_word = _fates_of_names(text, known)
    gone = {word: fate for word, fate in fate_by_word.items() if fate is not ALIVE}
    if not gone or context.is_account(text):
        return []

    statements = context.statements(text)
    timings = {
        loss: timing_of(claim, loss.word, loss.fate.path, loss.fate.commit)
        for loss in _losses(gone, statements)
    }
    losses = [loss for loss in timings if timings[loss] != timing.AFTER]
    alive = [word for word, fate in fate_by_word.items() if fate is ALIVE or fate.now]
    alive = [word for word in alive if not word.endswith(_PROSE_ENDINGS)]
    found = {}
    for loss in losses:
        level = "low"
        # Who commits a note together with a removal most likely knows of it.
        if timings[loss] == timing.BEFORE and _is_subject(loss, losses, len(alive)):
            level = "high"
        reason = _reason(loss.fate)
        if reason not in found or level == "high":
            found[reason] = Doubt(level, reason, loss.fate.path, fates.commit_or_none(loss.fate))
    return sorted(found.values(), key=lambda doubt: doubt.level != "high")[:_MOST_DOUBTS]


def _fates_of_names(text: str, known: Fates) -> dict[str, Fate]:
    """Return each word that names something which the repository has, or had."""
    found: dict[str, Fate | None] = {}
    named = names.Names(text)
    for path in known.known_among(list(named.paths)):
        found[path] = known.of_path(path)
    for name in known.defined_among(list(named.identifiers)):
        found[name] = known.of_identifier(name, named.identifiers[name])

    lower_case = text.lower()
    for technology in known.lost_technologies():
        if technology.name.lower() in lower_case:
            found[technology.name.lower()] = technology

    words = names.product_names(context.opening(text))
    marked = [fates.DEPENDENCY_MARK + word for word in words if not found.get(word)]
    for name in known.defined_among(marked):
        fate = known.of_identifier(name)
        if fate and fate is not ALIVE:
            found[fate.name] = fate
    return {word: fate for word, fate in found.items() if fate}


def _losses(gone: dict[str, Fate], statements: list[Statement]) -> list[_Loss]:
    """Leave out what the record knows to be gone, and what it names only as background."""
    losses = []
    known_to_be_gone = []
    for word, fate in gone.items():
        naming = [statement for statement in statements if _names(statement, word, fate)]
        if any(statement.tells_of_removal(word) for statement in naming):
            known_to_be_gone.append(fate.path)
            continue
        naming = [statement for statement in naming if not statement.is_about_others(word)]
        if naming:
            losses.append(_Loss(word, fate, naming))
    # What lay in a file or a folder went with it.
    places = tuple(f"{path}/" for path in known_to_be_gone)
    return [loss for loss in losses if not f"{loss.fate.path}/".startswith(places)]


def _names(statement: Statement, word: str, fate: Fate) -> bool:
    if fate.kind in (fates.TECHNOLOGY, fates.DEPENDENCY):
        return word in statement.text.lower() and word in names.plain_words(statement.text)
    if word not in statement.text.replace("\\", "/"):
        return False
    named = names.Names(statement.text)
    return word in named.paths or word in named.identifiers


def _is_subject(loss: _Loss, losses: list[_Loss], alive: int) -> bool:
    """Say whether the record is about this loss. It also names `alive` things that are there."""
    if loss.fate.now:
        return False
    is_in_lead = any(statement.is_in_lead for statement in loss.statements)
    if loss.is_technology:
        # A record that names today's code is about that, whatever technology it mentions.
        return is_in_lead and alive < len(losses)
    if loss.is_only_in_samples:
        return is_in_lead
    if any(statement.is_in_opening for statement in loss.statements):
        return True
    if loss.is_document:
        return False
    lost_code = [other for other in losses if other.is_lost_code]
    is_recurring = len(lost_code) > 1 or len(loss.statements) >= _MENTIONS_OF_A_SUBJECT
    return is_recurring and len(lost_code) > alive


def _reason(fate: Fate) -> Message:
    when = Message("in the working tree")
    if fates.commit_or_none(fate):
        when = Message("in {commit}", commit=fate.commit[:_COMMIT_DIGITS])

    if fate.kind == fates.TECHNOLOGY:
        return Message(
            "no {name} file is left: the last, `{path}`, was removed {when}",
            name=fate.name,
            path=fate.path,
            when=when,
        )
    name = fate.path if fate.kind == fates.PATH else fate.name
    if fate.now:
        return Message(
            "`{name}` was renamed {when}, and is now `{now}`", name=name, when=when, now=fate.now
        )
    if fate.kind == fates.PATH:
        return Message("`{name}` was removed {when}", name=name, when=when)
    return Message(
        "`{name}` was removed from `{path}` {when}", name=name, path=fate.path, when=when
    )
