"""Splits a program's arguments into options and operands, as getopt does."""

# A longer run of digits is not taken for a count.
MOST_DIGITS = 9


class Options:
    """`valued` names the options that take a value, with spaces between them.

    One in `attached` takes only the rest of its own word, as in `-i.bak`.
    With `in_order`, the first operand ends the options, as it does for a wrapper.
    `dashes_at` is the number of operands before a `--`, if there is one.
    """

    def __init__(
        self,
        arguments: list[str],
        valued: str = "",
        attached: str = "",
        in_order: bool = False,
    ) -> None:
        self.operands: list[str] = []
        self.dashes_at: int | None = None
        self._given: dict[str, list[str]] = {}
        self._valued = valued.split()
        self._attached = attached.split()
        self._words = iter(arguments)
        for word in self._words:
            if word == "--":
                self.dashes_at = len(self.operands)
                break
            if word.startswith("--"):
                self._long(word)
            elif word.startswith("-") and word != "-":
                self._short(word)
            else:
                self.operands.append(word)
                if in_order:
                    break
        self.operands += self._words

    def operand(self, index: int) -> str:
        """Return an operand, or an empty text if there are too few."""
        if index >= len(self.operands):
            return ""
        return self.operands[index]

    def has(self, names: str) -> bool:
        """Say whether any of these options was given. `names` has spaces between them."""
        return any(name in self._given for name in names.split())

    def values(self, names: str) -> list[str]:
        values = []
        for name in names.split():
            values += self._given.get(name, [])
        return values

    def value(self, names: str) -> str:
        """Return the last value of any of these options, or an empty text."""
        values = self.values(names)
        if not values:
            return ""
        return values[-1]

    def number(self, names: str, usual: int) -> int:
        value = self.value(names)
        if value.isdecimal() and len(value) <= MOST_DIGITS:
            return int(value)
        return usual

    def _long(self, word: str) -> None:
        name, equals, value = word.partition("=")
        if not equals and name in self._valued:
            value = next(self._words, "")
        self._given.setdefault(name, []).append(value)

    def _short(self, word: str) -> None:
        for index in range(1, len(word)):
            name = f"-{word[index]}"
            values = self._given.setdefault(name, [])
            if name in self._valued:
                values.append(word[index + 1 :] or next(self._words, ""))
                return
            if name in self._attached:
                values.append(word[index + 1 :])
                return
