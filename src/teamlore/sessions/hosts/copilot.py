"""GitHub Copilot CLI.

Its last line has the totals again. They count only where no response had a usage of its own.
"""

from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, ToolCall, Unknown, Usage
from teamlore.sessions.hosts.fields import label, optional, required, tokens

_TYPE_PREFIXES = (
    "session.",
    "user.",
    "assistant.",
    "tool.",
    "system.",
    "hook.",
    "permission.",
    "subagent.",
    "skill.",
    "abort",
)


class Reader(contract.Reader):
    def __init__(self, state: dict[str, str]) -> None:
        super().__init__(state)
        self._running: dict[str, ToolCall] = {}

    @staticmethod
    def recognises(line: Line) -> bool:
        kind = line.get("type")
        is_known_type = isinstance(kind, str) and kind.startswith(_TYPE_PREFIXES)
        return is_known_type and isinstance(line.get("data"), dict)

    def usage(self, line: Line) -> Iterable[Usage]:
        kind = required(line, "type", str)
        data = optional(line, "data", dict)
        if not kind.startswith(_TYPE_PREFIXES):
            raise Unknown
        usages = []
        if kind == "session.start":
            self.state["session"] = label(data, "sessionId")
            self.state["cwd"] = label(optional(data, "context", dict), "cwd", "")
        elif kind == "session.usage_record":
            counts = required(data, "usage", dict)
            self.state["itemised"] = "yes"
            name = label(line, "id", label(line, "timestamp"))
            usages.append(self._usage(line, counts, name, model=label(counts, "model")))
        elif kind == "session.shutdown" and "itemised" not in self.state:
            for model, metrics in optional(data, "modelMetrics", dict).items():
                counts = required(metrics, "usage", dict)
                usages.append(self._usage(line, counts, name=model, model=model))
        return usages

    def _usage(self, line: Line, counts: Line, name: str, model: str) -> Usage:
        cache_read = tokens(counts, "cacheReadTokens")
        cache_write = tokens(counts, "cacheWriteTokens")
        return Usage(
            key=f"{self.state.get('session')} {name}",
            at=label(line, "timestamp"),
            model=model,
            input=max(0, tokens(counts, "inputTokens") - cache_read - cache_write),
            output=tokens(counts, "outputTokens"),
            cache_read=cache_read,
            cache_write=cache_write,
        )

    def acts(self, line: Line) -> Iterator[Act]:
        kind = line["type"]
        data = optional(line, "data", dict)
        at = label(line, "timestamp", "")
        if kind == "user.message" and data.get("content"):
            yield Act("prompt", at, required(data, "content", str))
        elif kind == "assistant.message" and data.get("content"):
            yield Act("reply", at, required(data, "content", str))
        elif kind == "tool.execution_start":
            started = ToolCall(label(data, "toolName"), data.get("arguments"))
            self._running[label(data, "toolCallId")] = started
        elif kind == "tool.execution_complete":
            call = self._running.pop(label(data, "toolCallId"), None)
            if call:
                yield call.finished(at, _output(data), _has_failed(data))


def _output(completion: Line) -> str:
    result = optional(completion, "result", dict)
    output = optional(result, "detailedContent", str) or optional(result, "content", str)
    if not output:
        output = optional(optional(completion, "error", dict), "message", str)
    return output.partition("<shellId:")[0]


def _has_failed(completion: Line) -> bool:
    if not completion.get("success"):
        return True
    return bool(optional(completion, "shellExecution", dict).get("exitCode"))
