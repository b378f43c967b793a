"""A secret that is recognised in one place of a conversation, and repeated bare in another."""

from collections.abc import Iterable, Iterator

from teamlore.model import secrets
from teamlore.sessions import excerpts
from teamlore.sessions.contract import Act

# Each one is sought in every text, so their number bounds the time.
_MOST_SECRETS = 200
# A shorter value would also be found inside ordinary words and numbers.
_SHORTEST_SECRET = 7


class Echoes:
    """Learns a conversation's secrets in one reading, and removes them in the next."""

    def __init__(self) -> None:
        self.secrets: list[str] = []

    def noted(self, acts: Iterable[Act]) -> Iterator[Act]:
        """Yield the acts as they are, and remember the secrets in them."""
        for act in acts:
            self._remember_secrets_in(act.text)
            self._remember_secrets_in(act.output)
            yield act

    def removed(self, act: Act) -> Act:
        """Return the act without any of the remembered secrets."""
        return act._replace(
            text=self._without(act.text),
            output=self._without(act.output),
            paths=tuple(map(self._without, act.paths)),
        )

    def _remember_secrets_in(self, text: str) -> None:
        if text:
            for value in excerpts.secrets_in(text):
                self._remember(value)

    def _remember(self, value: str) -> None:
        # A password such as `postgres` is also the name of a program, a user and a folder.
        is_a_word = value.isalpha() and value.islower()
        if is_a_word or len(value) < _SHORTEST_SECRET:
            return
        if len(self.secrets) < _MOST_SECRETS and value not in self.secrets:
            self.secrets.append(value)
            self.secrets.sort(key=len, reverse=True)  # One may hold another.

    def _without(self, text: str) -> str:
        for value in self.secrets:
            text = text.replace(value, secrets.REDACTED)
        return text
