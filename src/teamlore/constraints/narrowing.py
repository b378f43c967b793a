"""Cuts a change down to the top-level definitions that differ, so that less has to be parsed."""

import re
from collections import Counter

from teamlore.constraints.breaches import Change

# After a closing brace in the first column, or before a definition of Python's.
_BETWEEN_DEFINITIONS = re.compile(r"(?<=\n}\n)|(?<=\n\n)(?=@|def |class |async def )")
_QUOTES_OF_LONG_STRINGS = ('"""', "'''", "`")


def narrowed(change: Change) -> Change:
    """Return the change without the definitions that both versions have word for word.

    Its line numbers mean nothing. If a cut has gone wrong, a version of it `is_broken`.
    """
    if not change.old.exists or not change.new.exists:
        return change
    if change.new.source.kind.method != "grammar" or change.old.source.kind.method != "grammar":
        return change
    old = _definitions(change.old.source.text)
    new = _definitions(change.new.source.text)
    shared = Counter(old[1:]) & Counter(new[1:])
    if [part for part in old if part in shared] != [part for part in new if part in shared]:
        return change  # Their order has changed.
    return Change.of(change.path, _without(old, shared), _without(new, shared))


def _without(definitions: list[str], shared: Counter[str]) -> bytes:
    # The first stays, since it may have the shebang that tells the language.
    first, *others = definitions
    return "".join([first, *(part for part in others if part not in shared)]).encode()


def _definitions(text: str) -> list[str]:
    """Split the text, but not inside a long string or comment."""
    first_line, newline, rest = text.partition("\n")
    if not first_line.startswith("#!"):
        first_line, newline, rest = "", "", text
    definitions = [first_line + newline]
    waiting = []
    open_quotes: set[str] = set()
    is_in_a_comment = False
    for part in _BETWEEN_DEFINITIONS.split(rest):
        waiting.append(part)
        open_quotes ^= {quote for quote in _QUOTES_OF_LONG_STRINGS if part.count(quote) % 2}
        if "/*" in part or "*/" in part:
            is_in_a_comment = part.rfind("/*") > part.rfind("*/")
        if not open_quotes and not is_in_a_comment:
            definitions.append("".join(waiting))
            waiting = []
    return [*definitions, "".join(waiting)]
