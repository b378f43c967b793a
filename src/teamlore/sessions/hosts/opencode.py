"""OpenCode, whose history is a database. Its rows come here as lines, with their table's name."""

from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, ToolCall, Unknown, Usage
from teamlore.sessions.hosts import refusals
from teamlore.sessions.hosts.fields import amount, label, optional, required, timestamp, tokens

_TABLES = ("message", "part")
# The message that comes before the person's own `!command`.
_RUN_BY_THE_PERSON = "The following tool was executed by the user"


class Reader(contract.Reader):
    def __init__(self, state: dict[str, str]) -> None:
        super().__init__(state)
        self._role_of_message: dict[str, str] = {}
        self._time_of_message: dict[str, object] = {}
        self._next_call_is_the_persons = False

    @staticmethod
    def recognises(line: Line) -> bool:
        return line.get("table") in _TABLES and "session_id" in line

    def usage(self, line: Line) -> Iterable[Usage]:
        if line.get("table") not in _TABLES:
            raise Unknown
        data = required(line, "data", dict)
        self.state["session"] = label(line, "session_id")
        if line["table"] != "message" or label(data, "role") != "assistant":
            return ()
        self.state.setdefault("cwd", label(optional(data, "path", dict), "cwd", ""))
        counts = optional(data, "tokens", dict)
        cache = optional(counts, "cache", dict)
        usage = Usage(
            key=label(line, "id"),
            at=timestamp(line.get("time_created")),
            model=label(data, "modelID", "unknown"),
            input=tokens(counts, "input"),
            output=tokens(counts, "output"),
            cache_read=tokens(cache, "read"),
            cache_write=tokens(cache, "write"),
            reasoning=tokens(counts, "reasoning"),
            cost=amount(data.get("cost")) or None,
        )
        return [usage]

    def acts(self, line: Line) -> Iterator[Act]:
        data = line["data"]
        if line["table"] == "message":
            self._role_of_message[label(line, "id")] = label(data, "role")
            self._time_of_message[label(line, "id")] = line.get("time_created")
            return
        kind = label(data, "type")
        if kind == "text":
            self._next_call_is_the_persons = data.get("text") == _RUN_BY_THE_PERSON
            if not data.get("synthetic"):
                yield self._prompt_or_reply(line)
        elif kind == "tool" and self._next_call_is_the_persons:
            self._next_call_is_the_persons = False
        elif kind == "tool":
            progress = required(data, "state", dict)
            if progress.get("status") in ("completed", "error"):
                yield _finished_call(line, progress)

    def _prompt_or_reply(self, line: Line) -> Act:
        message = label(line, "message_id")
        text = required(line["data"], "text", str)
        if self._role_of_message.get(message) != "user":
            return Act("reply", timestamp(line.get("time_created")), text)
        # A fork gives its copies of the parts new times, but not its copies of the messages.
        at = timestamp(self._time_of_message[message])
        # `opencode run` wraps its argument in quotes.
        if text.startswith('"') and text.endswith('"'):
            text = text[1:-1].replace('\\"', '"')
        return Act("prompt", at, text)


def _finished_call(line: Line, progress: Line) -> Act:
    metadata = optional(progress, "metadata", dict)
    output = (
        optional(metadata, "output", str)
        or optional(progress, "output", str)
        or optional(progress, "error", str)
    )
    ended = optional(progress, "time", dict).get("end")
    at = timestamp(ended or line.get("time_created"))
    failed = progress["status"] == "error" or bool(metadata.get("exit"))
    started = ToolCall(label(line["data"], "tool"), progress.get("input"))
    was_refused = progress["status"] == "error" and refusals.is_worded_as_one(output)
    return started.finished(at, output, failed)._replace(is_unfinished=was_refused)
