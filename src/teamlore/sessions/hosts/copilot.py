"""GitHub Copilot CLI. Its last line has the totals again, which count only where no response had its own."""

from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.contract import (
    Act,
    Line,
    Unknown,
    Usage,
    label,
    number,
    optional,
    required,
    used,
)

_FAMILIES = (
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
    @staticmethod
    def recognises(line: Line) -> bool:
        return (
            isinstance(kind := line.get("type"), str)
            and kind.startswith(_FAMILIES)
            and isinstance(line.get("data"), dict)
        )

    def usage(self, line: Line) -> Iterable[Usage]:
        kind, data, state = required(line, "type", str), optional(line, "data", dict), self.state
        if not kind.startswith(_FAMILIES):
            raise Unknown
        if kind == "session.start":
            state["session"] = label(data, "sessionId")
            state["cwd"] = label(optional(data, "context", dict), "cwd", "")
        elif kind == "session.usage_record":
            state["itemised"], usage = "yes", required(data, "usage", dict)
            name = label(line, "id", label(line, "timestamp"))
            return [_usage(f"{state.get('session')} {name}", line, label(usage, "model"), usage)]
        elif kind == "session.shutdown" and "itemised" not in state:
            totals = {
                model: required(found, "usage", dict)
                for model, found in optional(data, "modelMetrics", dict).items()
            }
            return [
                _usage(f"{state.get('session')} {model}", line, model, usage)
                for model, usage in totals.items()
            ]
        return ()

    def acts(self, line: Line) -> Iterator[Act]:
        kind, data, at = line["type"], optional(line, "data", dict), label(line, "timestamp", "")
        if kind in ("user.message", "assistant.message") and data.get("content"):
            yield Act(
                "prompt" if kind == "user.message" else "say", at, required(data, "content", str)
            )
        elif kind == "tool.execution_start":
            self.calls[label(data, "toolCallId")] = label(data, "toolName"), data.get("arguments")
        elif kind == "tool.execution_complete" and (
            call := self.calls.pop(label(data, "toolCallId"), None)
        ):
            result = optional(data, "result", dict)
            output = optional(result, "detailedContent", str) or optional(result, "content", str)
            output = output or optional(optional(data, "error", dict), "message", str)
            failed = not data.get("success") or bool(
                optional(data, "shellExecution", dict).get("exitCode")
            )
            yield used(*call, at, output.partition("<shellId:")[0], failed)


def _usage(key: str, line: Line, model: str, usage: Line) -> Usage:
    read, written = number(usage.get("cacheReadTokens")), number(usage.get("cacheWriteTokens"))
    given = max(0, number(usage.get("inputTokens")) - read - written)
    return Usage(
        key,
        label(line, "timestamp"),
        model,
        given,
        number(usage.get("outputTokens")),
        read,
        written,
    )
