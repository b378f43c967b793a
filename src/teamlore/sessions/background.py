"""Follows the commands that an agent leaves running, whose results come in later lines."""

from collections.abc import Iterator

from teamlore.sessions.contract import Act

# A shell's codes for Ctrl-C, `kill -9` and `kill`, with which a server or a watcher is stopped.
_STOPPED = (130, 137, 143)


class Background:
    """The background commands of one transcript, under the ids that their host gave them."""

    def __init__(self) -> None:
        self._starts: dict[str, Act] = {}
        self._running: set[str] = set()

    def has(self, job: str) -> bool:
        return job in self._starts

    def started(self, job: str, start: Act) -> Act:
        """Remember the command, and return its act as one that has no result yet."""
        self._starts[job] = start
        self._running.add(job)
        return start._replace(is_unfinished=True)

    def ended(self, job: str, at: str, exit_code: int, output: str = "") -> Iterator[Act]:
        """Yield the command's result, the first time that the host tells of it."""
        if job not in self._running:
            return
        self._running.remove(job)
        if exit_code in _STOPPED:
            return
        start = self._starts[job]
        yield start._replace(at=at, output=output, failed=exit_code != 0, is_late_result=True)

    def looked_at(self, job: str, at: str, output: str, exit_code: int | None) -> Iterator[Act]:
        """Yield what follows from the agent's look at the command's output."""
        if exit_code is not None:
            yield from self.ended(job, at, exit_code, output)
        if job in self._running:
            output = ""  # It belongs to a run that has not failed yet.
        yield self._starts[job]._replace(kind="log", at=at, output=output)
