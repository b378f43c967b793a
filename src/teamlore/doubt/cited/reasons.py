"""Words a doubt in one line: what the record says, what the code now says, and the commit."""

from teamlore.doubt.cited.pieces import Code, Piece
from teamlore.doubt.cited.weigh import Difference
from teamlore.model import secrets
from teamlore.model.citation import Citation
from teamlore.model.messages import Message

# A reason goes into an agent's brief, so each quotation is cut to this many characters.
_LONGEST_QUOTE = 60
# The start of a private key may stand this many lines above the line that is quoted.
_SECRET_CONTEXT_LINES = 60
_COMMIT_DIGITS = 7
_MOST_NAMES = 3


def for_difference(difference: Difference, old: Code, new: Code, record_text: str) -> Message:
    change = _change(difference, old, new)
    if not difference.said:
        return change
    return _speaks_of(difference.said, change, record_text)


def for_other_value(stated: str, constant: Piece, record_text: str) -> Message:
    line = _line(constant, constant.line_of(0))
    change = Message("{name} now has `{new}`", name=constant.source.path, new=_cut(line, 0))
    return _speaks_of(stated, change, record_text)


def for_lost_requirement(text: str, cited: Citation) -> Message:
    return Message(
        "it requires `{text}`, which {citation} no longer has", text=_quoted(text), citation=cited
    )


def for_kept_requirement(text: str, change: Message) -> Message:
    return Message("{change}, but the required `{text}` stays", change=change, text=_quoted(text))


def _quoted(text: str) -> str:
    return _cut(" ".join(secrets.redacted(text).replace("`", "'").split()), 0)


def for_unseen(cited: Citation, unseen: list[Piece], why: str) -> Message:
    names = list(dict.fromkeys(piece.name for piece in unseen))
    if len(names) > _MOST_NAMES:
        names = [*names[:_MOST_NAMES], "…"]
    return Message(
        "{citation} rests on {names}, which could not be compared: {reason}",
        citation=cited,
        names=", ".join(names),
        reason=why,
    )


def _speaks_of(said: str, change: Message, record_text: str) -> Message:
    if any(said in secret for secret in secrets.values_in(record_text)):
        said = secrets.REDACTED
    return Message('it speaks of "{said}", and {change}', said=_cut(said, 0), change=change)


def with_commit(reason: str, commit: str | None) -> str:
    if commit is None:
        return reason
    return Message("{reason} ({commit})", reason=reason, commit=commit[:_COMMIT_DIGITS])


def _change(difference: Difference, old: Code, new: Code) -> Message:
    key = difference.key
    piece = new.get(key) or old[key]
    name = piece.name or piece.source.path
    before = _line(old.get(key), difference.old_line)
    after = _line(new.get(key), difference.new_line)
    if difference.has_moved:
        return Message("`{old}` has moved within {name}", old=_cut(before, 0), name=name)
    if before and after and before != after:
        start = _first_difference(before, after)
        return Message("`{old}` is now `{new}`", old=_cut(before, start), new=_cut(after, start))
    if after and not before:
        start = max(0, after.lower().find(difference.said.lower()))
        return Message("{name} now has `{new}`", name=name, new=_cut(after, start))
    if before and key not in new:
        return Message("the code no longer uses {name}", name=name)
    if before and not after:
        start = max(0, before.lower().find(difference.said.lower()))
        return Message("{name} no longer has `{old}`", name=name, old=_cut(before, start))
    return Message("{name} has changed", name=name)


def _line(piece: Piece | None, number: int | None) -> str:
    """Return a line of a piece's file without secrets, or an empty string if there is none."""
    if piece is None or number is None or piece.source.is_binary:
        return ""
    lines = piece.source.text.split("\n")
    first = max(0, number - 1 - _SECRET_CONTEXT_LINES)
    around = secrets.scrubbed("\n".join(lines[first : number + _SECRET_CONTEXT_LINES]))
    line = around.split("\n")[number - 1 - first]
    # A value may stand on a line of its own, below the name that shows it to be a secret.
    with_its_name = f"{piece.bare_name} = {line.strip()}"
    if secrets.scrubbed(with_its_name) != with_its_name and secrets.scrubbed(line) == line:
        line = secrets.REDACTED
    printable = "".join(character if character.isprintable() else " " for character in line)
    return " ".join(printable.replace("`", "'").split())


def _first_difference(before: str, after: str) -> int:
    for index, (old, new) in enumerate(zip(before, after, strict=False)):
        if old != new:
            return index
    return min(len(before), len(after))


def _cut(text: str, focus: int) -> str:
    """Shorten a text so that it still shows the character at `focus`."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    start = max(0, min(focus - _LONGEST_QUOTE // 3, len(text) - _LONGEST_QUOTE))
    end = start + _LONGEST_QUOTE
    cut = text[start:end]
    if start:
        cut = f"…{cut}"
    if end < len(text):
        cut = f"{cut}…"
    return cut
