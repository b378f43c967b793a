"""A transcript in the same terms for every host.

The formats are their makers' own and may change, so a reader checks the shape of all it reads.
"""

import importlib
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from teamlore.hosts import shell
from teamlore.hosts.contract import Call

WITH_TRANSCRIPTS = ("claude", "codex", "gemini", "copilot", "opencode")

# One line of a transcript, in its host's own shape.
Line = dict[str, Any]


class Usage(NamedTuple):
    """The tokens of one response. Of several with the same `key`, the largest counts.

    No count includes another, except that `cache_write_1h` is the dearer part of `cache_write`.
    `reasoning` is only what the host does not count as output. A response in a side chain whose
    `message` also stands in the main conversation is a replay.
    """

    key: str
    at: str
    model: str
    input: int
    output: int
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    reasoning: int = 0
    cost: float | None = None
    message: str = ""
    is_side_chain: bool = False

    @property
    def has_tokens(self) -> bool:
        return bool(
            self.input or self.output or self.cache_read or self.cache_write or self.reasoning
        )


class Spend(NamedTuple):
    """What the requests to one model add up to. The counts mean the same as in `Usage`."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    cost: float = 0

    def minus(self, other: "Spend") -> "Spend":
        return Spend(*map(operator.sub, self, other))


class RunningTotal(NamedTuple):
    """The host's own count, by model, of all that was spent from `since` until `at`.

    `duration` is how many milliseconds the host has run in that time.
    """

    since: str
    duration: int
    at: str
    spends: dict[str, Spend]
    is_priced: bool


class Act(NamedTuple):
    """One thing that happened: a message, a tool call, or the result of a background command.

    An `aside` stands in the person's place but asks nothing of the agent in the person's words. A
    `log` is a look at the output of a background command. `text` is the words, the shell command
    or the tool's name. A call is unfinished if it was refused, interrupted or left running, and
    delegated if a sub-agent made it.
    """

    kind: Literal["prompt", "aside", "reply", "shell", "edit", "read", "log", "tool"]
    at: str
    text: str
    paths: tuple[str, ...] = ()
    output: str = ""
    failed: bool = False
    is_unfinished: bool = False
    is_late_result: bool = False
    is_delegated: bool = False

    @property
    def is_message(self) -> bool:
        return self.kind in ("prompt", "aside", "reply")


class ToolCall(NamedTuple):
    """A call that an agent has started."""

    name: str
    arguments: object

    def finished(self, at: str, output: str, failed: bool) -> Act:
        """Return the call as an act, of the kind that the hooks would take it for."""
        call = Call({"tool_name": self.name, "tool_input": self.arguments}, "after-tool")
        if call.action == "shell":
            return Act("shell", at, call.command, output=output, failed=failed)
        if call.action == "edit":
            paths = (*call.paths, *shell.patched(call.command))
            return Act("edit", at, self.name, paths=paths, output=output, failed=failed)
        kind: Literal["read", "tool"] = "read" if call.action == "read" else "tool"
        return Act(kind, at, self.name, paths=tuple(call.paths), output=output, failed=failed)


class Unknown(ValueError):
    """A line of the wrong shape. It is skipped and counted.

    A line of a new type is not one: hosts add types all the time, and readers pass over them.
    """


class Reader(ABC):
    """Reads the lines of one transcript, in order.

    `state` is what it must remember in order to count tokens. The ledger stores it, so that
    reading can resume.
    """

    def __init__(self, state: dict[str, str]) -> None:
        self.state = state

    @staticmethod
    @abstractmethod
    def recognises(line: Line) -> bool:
        """Say whether the line shows that the transcript is this host's."""

    @abstractmethod
    def usage(self, line: Line) -> Iterable[Usage]:
        """Return the line's token counts, and note the `session` and `cwd` in the state.

        Raise `Unknown` if the line is not understood.
        """

    def running_total(self, line: Line) -> RunningTotal | None:
        """Return the host's own total, if the line has one. `usage` must have seen it first."""
        return None

    @abstractmethod
    def acts(self, line: Line) -> Iterable[Act]:
        """Return what happens in the line, which `usage` must have seen first.

        Raise `Unknown` if the line is not understood.
        """


def reader_for(host: str) -> type[Reader]:
    reader: type[Reader] = importlib.import_module(f"teamlore.sessions.hosts.{host}").Reader
    return reader
