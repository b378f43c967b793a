"""GitHub Copilot CLI. Its last line has the totals again, which count only where no response had its own."""

from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, Unknown, Usage, number, used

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
        return str(line.get("type")).startswith(_FAMILIES) and isinstance(line.get("data"), dict)

    def usage(self, line: Line) -> Iterable[Usage]:
        kind, state = line["type"], self.state
        if not kind.startswith(_FAMILIES):
            raise Unknown
        if kind == "session.start":
            state["session"] = str(line["data"]["sessionId"])
            state["cwd"] = str((line["data"].get("context") or {}).get("cwd") or "")
        elif kind == "session.usage_record":
            state["itemised"], usage = "yes", line["data"]["usage"]
            return [
                _usage(f"{state.get('session')} {line.get('id') or line['timestamp']}", line, usage["model"], usage)
            ]
        elif kind == "session.shutdown" and "itemised" not in state:
            totals = (line["data"].get("modelMetrics") or {}).items()
            return [_usage(f"{state.get('session')} {model}", line, model, found["usage"]) for model, found in totals]
        return ()

    def acts(self, line: Line) -> Iterator[Act]:
        kind, data, at = line["type"], line.get("data") or {}, line.get("timestamp", "")
        if kind in ("user.message", "assistant.message") and data.get("content"):
            yield Act("prompt" if kind == "user.message" else "say", at, data["content"])
        elif kind == "tool.execution_start":
            self.calls[data["toolCallId"]] = data["toolName"], data.get("arguments") or {}
        elif kind == "tool.execution_complete" and (call := self.calls.pop(data["toolCallId"], None)):
            result = data.get("result") or {}
            output = result.get("detailedContent") or result.get("content") or (data.get("error") or {}).get("message")
            failed = not data.get("success") or bool((data.get("shellExecution") or {}).get("exitCode"))
            yield used(*call, at, (output or "").partition("<shellId:")[0], failed)


def _usage(key: str, line: Line, model: str, usage: Line) -> Usage:
    read, written = number(usage.get("cacheReadTokens")), number(usage.get("cacheWriteTokens"))
    given = max(0, number(usage.get("inputTokens")) - read - written)
    return Usage(key, line["timestamp"], model, given, number(usage.get("outputTokens")), read, written)
