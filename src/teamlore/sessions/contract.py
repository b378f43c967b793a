"""A transcript in the same terms for every host. The formats are their makers' own, and may change."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from teamlore.hosts import shell
from teamlore.hosts.contract import Call, flattened

WITH_TRANSCRIPTS = ("claude", "codex", "gemini", "copilot", "opencode")
Line = dict[str, Any]
Kind = TypeVar("Kind")


class Usage(NamedTuple):
    """One response. No count includes another: `reasoning` is only what the host does not count as output.

    Of those with one `key` the largest counts. `cache_write_1h` is the dearer part of `cache_write`.
    A `side` response whose `message` also stands in the main conversation is a replay.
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
    side: bool = False


class Act(NamedTuple):
    """`kind` is `prompt`, `say`, `shell`, `edit` or `tool`. `text` is the words, the command or the tool's name."""

    kind: str
    at: str
    text: str
    paths: tuple[str, ...] = ()
    output: str = ""
    failed: bool = False


class Unknown(ValueError):
    """A line of a kind or a shape that this release has not met. It is skipped and counted."""


class Reader(ABC):
    """Sees the lines in order. `state` is what it must remember, and is kept so that reading can resume."""

    def __init__(self, state: dict[str, str]) -> None:
        self.state = state
        self.calls: dict[str, tuple[str, object]] = {}

    @staticmethod
    @abstractmethod
    def recognises(line: Line) -> bool: ...

    @abstractmethod
    def usage(self, line: Line) -> Iterable[Usage]:
        """Also notes the `session` and `cwd` in the state. Raises `Unknown`."""

    @abstractmethod
    def acts(self, line: Line) -> Iterable[Act]:
        """Called after `usage`, for the same line. Raises `Unknown`."""


def reader_for(host: str) -> type[Reader]:
    reader: type[Reader] = importlib.import_module(f"teamlore.sessions.hosts.{host}").Reader
    return reader


def required(holder: object, key: str, kind: type[Kind]) -> Kind:
    if isinstance(holder, dict) and isinstance(value := holder.get(key), kind):
        return value
    raise Unknown


def optional(holder: object, key: str, kind: type[Kind]) -> Kind:
    """Empty where it is absent or null."""
    if isinstance(holder, dict) and isinstance(value := holder.get(key) or kind(), kind):
        return value
    raise Unknown


def label(holder: Line, key: str, default: str | None = None) -> str:
    """An id, a name or a time. A number will do, so that the line's tokens still count."""
    value = holder.get(key)
    if not value and default is not None:
        return default
    if key not in holder or isinstance(value, (dict, list)):
        raise Unknown
    return str(value)


def amount(value: Any) -> float:
    """One that is absent, negative or absurd is none."""
    try:
        found: float = value if type(value) is int else float(value or 0)
    except (TypeError, ValueError):
        raise Unknown from None
    return found if 0 < found < 10**12 else 0


def number(value: Any) -> int:
    return value if type(value) is int and 0 <= value < 10**12 else int(amount(value))


def words(content: Any) -> str:
    """A text, or the texts of a list of parts."""
    if isinstance(content, list):
        return flattened([part.get("text") if isinstance(part, dict) else part for part in content])
    return content if isinstance(content, str) else ""


def used(name: str, arguments: object, at: str, output: str, failed: bool) -> Act:
    """A finished tool call, told apart as the hooks do it."""
    call = Call({"tool_name": name, "tool_input": arguments}, "after-tool")
    if call.action == "shell":
        return Act("shell", at, call.command, (), output, failed)
    patched = shell.patched(call.command) if call.action == "edit" else ()
    return Act(
        "edit" if call.action == "edit" else "tool",
        at,
        name,
        (*call.paths, *patched),
        output,
        failed,
    )
