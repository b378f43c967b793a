"""Every failure that a caller can act on."""

from teamlore.model.messages import joined


class TeamloreError(Exception):
    """`code` is stable, `message` says what happened, and `hint` says what to do next."""

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return joined([self.message, self.hint])


class UsageError(TeamloreError):
    """A value that no store would take, such as an unknown severity."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__("usage", message, hint)
        # Copying and pickling call the constructor with `args`, so each subclass sets its own.
        self.args = (message, hint)


class Unresolved(TeamloreError):
    """A name means no one record. What it may mean is here too, for a page to link to.

    `records` has titles by id, `path` is a file that holds no record, and `proposal` is an id.
    """

    def __init__(
        self,
        code: str,
        message: str,
        hint: str = "",
        records: dict[str, str] | None = None,
        path: str = "",
        proposal: str = "",
    ) -> None:
        super().__init__(code, message, hint)
        self.records = records or {}
        self.path = path
        self.proposal = proposal


class Conflict(TeamloreError):
    """The files are no longer what a change expects."""

    def __init__(self, path: str, message: str, hint: str = "") -> None:
        super().__init__("conflict", message, hint)
        self.args = (path, message, hint)
        self.path = path


class Unreadable(TeamloreError):
    """A fault at one line of a text. The caller knows which file that is."""

    def __init__(
        self, line: int, message: str, hint: str = "", code: str = "invalid-front-matter"
    ) -> None:
        super().__init__(code, message, hint)
        self.args = (line, message, hint, code)
        self.line = line

    def inside(self, path: str) -> TeamloreError:
        """Return the same error with the file and the line in front of its message."""
        return TeamloreError(self.code, f"{path}:{self.line}: " + self.message, self.hint)
