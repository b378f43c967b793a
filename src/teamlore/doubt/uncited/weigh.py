"""Decides how much each loss means for a record, and words the evidence.

Doubt is high if what is lost is the record's subject: the record opens with it, or most of what
the record names is lost. A passing mention, and something that only moved, give low doubt.
"""

from teamlore.doubt.evidence import Doubt
from teamlore.doubt.uncited import context, fates, names, technologies
from teamlore.doubt.uncited.context import Statement
from teamlore.doubt.uncited.fates import ALIVE, Fate, Fates
from teamlore.model.messages import Message

_COMMIT_DIGITS = 7
# More evidence than this would only fill the reader's screen.
_MOST_DOUBTS = 5
# Without a place in the opening, it takes this many mentions of lost things to make a subject.
_MENTIONS_OF_A_SUBJECT = 2
_PROSE_ENDINGS = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc")


class _Loss:
    """A lost or moved thing, with the statements that take it to be there still."""

    def __init__(self, fate: Fate, statements: list[Statement]) -> None:
        self.fate = fate
        self.statements = statements
        self.is_in_opening = any(statement.is_opening for statement in statements)
        self.is_document = fate.kind == fates.PATH and fate.path.endswith(_PROSE_ENDINGS)


def doubts(text: str, known: Fates) -> list[Doubt]:
    """Return the doubts about a record's text, the high ones first."""
    fate_by_word = _fates_of_names(text, known)
    gone = {word: fate for word, fate in fate_by_word.items() if fate is not ALIVE}
    if not gone or context.is_account(text):
        return []

    statements = context.statements(text)
    losses = _losses(gone, statements)
    alive = [word for word, fate in fate_by_word.items() if fate is ALIVE or fate.now]
    alive = [word for word in alive if not word.endswith(_PROSE_ENDINGS)]
    found = {}
    for loss in losses:
        level = "high" if _is_subject(loss, losses, len(alive)) else "low"
        reason = _reason(loss.fate)
        if reason not in found or level == "high":
            found[reason] = Doubt(level, reason, loss.fate.path, fates.commit_or_none(loss.fate))
    return sorted(found.values(), key=lambda doubt: doubt.level != "high")[:_MOST_DOUBTS]


def _fates_of_names(text: str, known: Fates) -> dict[str, Fate]:
    """Return each word that names something which the repository has, or had."""
    found: dict[str, Fate | None] = {}
    named = names.Names(text)
    for path in named.paths:
        found[path] = known.of_path(path)
    for name in known.defined_among(list(named.identifiers)):
        found[name] = known.of_identifier(name, named.identifiers[name])

    words = names.plain_words(context.opening(text))
    for word in words:
        if technology := technologies.named_by(word):
            found[word] = known.of_technology(technology)
    marked = [fates.DEPENDENCY_MARK + word for word in words if not found.get(word)]
    for name in known.defined_among(marked):
        word = name.removeprefix(fates.DEPENDENCY_MARK)
        if _is_written_as_a_name(word, text):
            fate = known.of_identifier(name)
            if fate is not ALIVE:
                found[word] = fate
    return {word: fate for word, fate in found.items() if fate}


def _is_written_as_a_name(word: str, text: str) -> bool:
    """Many packages are called by an ordinary word, such as `request` or `moment`."""
    if f"`{word}`" in text:
        return True
    words = context.opening(text).split(" ")
    for before, written in zip(words, words[1:], strict=False):
        if written.lower().rstrip(".,:;") != word:
            continue
        if before.lower() in ("use", "uses", "using") or (before.islower() and written != word):
            return written[0].isupper() or before.lower().startswith("us")
    return False


def _losses(gone: dict[str, Fate], statements: list[Statement]) -> list[_Loss]:
    """Leave out what the record knows to be gone, and what it names only as background."""
    losses = []
    known_to_be_gone = []
    for word, fate in gone.items():
        naming = [statement for statement in statements if _names(statement, word, fate)]
        if any(statement.tells_of_removal for statement in naming):
            known_to_be_gone.append(fate.path)
            continue
        naming = [statement for statement in naming if not statement.is_about_others]
        if naming:
            losses.append(_Loss(fate, naming))
    # What lay in a file or a folder went with it.
    places = tuple(f"{path}/" for path in known_to_be_gone)
    return [loss for loss in losses if not f"{loss.fate.path}/".startswith(places)]


def _names(statement: Statement, word: str, fate: Fate) -> bool:
    if fate.kind in (fates.TECHNOLOGY, fates.DEPENDENCY):
        return word in statement.text.lower() and word in names.plain_words(statement.text)
    return word in statement.text.replace("\\", "/")


def _is_subject(loss: _Loss, losses: list[_Loss], alive: int) -> bool:
    """Say whether the record is about this loss. It also names `alive` things that are there."""
    if loss.fate.now:
        return False
    if loss.fate.kind in (fates.TECHNOLOGY, fates.DEPENDENCY):
        # A record that names today's code is about that, whatever technology it mentions.
        return loss.is_in_opening and alive < len(losses)
    if loss.is_in_opening:
        return True
    if loss.is_document:
        return False
    lost_code = [other for other in losses if not other.is_document and not other.fate.now]
    mentions = sum(len(other.statements) for other in lost_code)
    return len(lost_code) > alive and mentions >= _MENTIONS_OF_A_SUBJECT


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
    return Message("`{name}` was removed from `{path}` {when}", name=name, path=fate.path, when=when)
