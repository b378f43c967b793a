"""Expands words as the shell would, as far as the command itself gives their values."""

import re

from teamlore.hosts.shell.changes import PATH_CHARACTERS, Selection
from teamlore.hosts.shell.syntax import Substitution, Variable, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# What one word may become. Without a bound, `{a,b}{a,b}...` would grow without end.
_MOST_ALTERNATIVES = 64
# Values that are used again and again could make the work quadratic, so all uses share this.
_EXPANDED_CHARACTERS = 2_000_000
_INNERMOST_BRACES = r"\{([^{},]*,[^{}]*)\}"


class Expander:
    """`run` follows a substitution's commands, and returns the words that they print."""

    def __init__(self, run: "Callable[[Substitution], Sequence[str]]") -> None:
        self.variables: dict[str, Sequence[str]] = {}
        self._run = run
        self._left = _EXPANDED_CHARACTERS

    def words(self, word: Word) -> list[str]:
        """Return what a word becomes. A part whose value is unknown stays, starting with `$`."""
        parts = [part for part in word.parts if part != ""]
        if len(parts) == 1 and not isinstance(parts[0], str):
            return list(self._values(parts[0]))
        texts: list[list[str]] = [[]]
        for part in parts:
            values = self._inside_a_word(part)
            if len(values) == 1 or len(texts) > 1:
                for text in texts:
                    text.append(values[0])
            else:
                texts = [[*texts[0], value] for value in values[:_MOST_ALTERNATIVES]]
        whole = ["".join(text) for text in texts]
        if word.has_braces:
            return [choice for text in whole for choice in without_braces(text)]
        return whole

    def text(self, word: Word) -> str:
        """Return a here-document's text."""
        return "".join(" ".join(self._inside_a_word(part)) for part in word.parts)

    def affordable(self, values: "Sequence[str]") -> "Sequence[str]":
        """Return the values, or none once too much has been expanded."""
        if self._left > 0:
            self._left -= sum(len(value) + 1 for value in values)
        if self._left > 0:
            return values
        return ()

    def _inside_a_word(self, part: str | Variable | Substitution) -> "Sequence[str]":
        if isinstance(part, str):
            return [part]
        values = self._values(part)
        if any(isinstance(value, Selection) for value in values):
            # Text beside a listed file's name makes another name, which is not known.
            return ["$file"]
        return values

    def _values(self, part: Variable | Substitution) -> "Sequence[str]":
        if isinstance(part, Substitution):
            return self.affordable(self._run(part)) or ["$()"]
        values = self.affordable(self.variables.get(part.name, ()))
        is_split = not part.is_quoted and part.name != "PWD"
        if is_split and len(values) == 1 and not isinstance(values[0], Selection):
            values = values[0].split()
        return values or [f"${part.name}"]


def without_braces(text: str) -> list[str]:
    """Return `a/b` and `a/c` for `a/{b,c}`."""
    done: list[str] = []
    waiting = [text]
    while waiting:
        text = waiting.pop()
        has_room = len(done) + len(waiting) < _MOST_ALTERNATIVES and len(text) < PATH_CHARACTERS
        match = None
        if has_room and "," in text:
            match = re.search(_INNERMOST_BRACES, text)
        if not match:
            done.append(text)
            continue
        for choice in reversed(match[1].split(",")):
            waiting.append(text[: match.start()] + choice + text[match.end() :])
    return done
