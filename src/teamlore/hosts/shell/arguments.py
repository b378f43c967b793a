"""Turns the words of a command into the arguments that its program would get."""

from teamlore.hosts.shell.syntax import Word
from teamlore.hosts.shell.words import Expander

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Assignment(str):
    """A word like `NAME=$(...)`, with the list that it assigns."""

    values: list[str]


class Arguments:
    def __init__(self, expander: Expander) -> None:
        self.expander = expander
        # What `{}` stands for, inside `xargs` or `find -exec`.
        self.markers: dict[str, Sequence[str]] = {}

    def of_word(self, word: Word) -> list[str]:
        """Expand a word of a command. `NAME=$(...)` stays one word, whatever it lists."""
        if len(word.parts) < 2 or not isinstance(word.parts[0], str):
            return self.expanded(word)
        first = word.parts[0]
        name = first.removesuffix("=")
        if name == first or not name.isidentifier():
            return self.expanded(word)
        value = Word()
        value.parts = word.parts[1:]
        values = self.expanded(value)
        assignment = Assignment(first + " ".join(values))
        assignment.values = values
        return [assignment]

    def expanded(self, word: Word) -> list[str]:
        if len(word.parts) == 1 and isinstance(word.parts[0], str) and not word.has_braces:
            return self.unmarked([word.parts[0]])
        return self.unmarked(self.expander.words(word))

    def unmarked(self, words: list[str]) -> list[str]:
        """Replace each marker such as `{}` with the names that it stands for."""
        if not self.markers:
            return words
        result: list[str] = []
        for word in words:
            result += self.expander.affordable(self.markers.get(word, ())) or [word]
        return result
