"""Claude Code: one line for each block of a response, each with the response's usage so far."""

from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, ToolCall, Unknown, Usage
from teamlore.sessions.hosts.fields import amount, label, optional, required, text_of, tokens

_TYPES_WITHOUT_USAGE = {
    "user",
    "system",
    "attachment",
    "summary",
    "ai-title",
    "custom-title",
    "queue-operation",
    "progress",
    "file-history-snapshot",
    "last-prompt",
    "permission-mode",
    "agent-name",
    "pr-link",
}


class Reader(contract.Reader):
    def __init__(self, state: dict[str, str]) -> None:
        super().__init__(state)
        self._running: dict[str, ToolCall] = {}

    @staticmethod
    def recognises(line: Line) -> bool:
        return line.get("type") in ("user", "assistant") and isinstance(line.get("message"), dict)

    def usage(self, line: Line) -> Iterable[Usage]:
        if "cwd" not in self.state and isinstance(line.get("cwd"), str):
            self.state["cwd"] = line["cwd"]
        if "session" not in self.state and line.get("sessionId"):
            self.state["session"] = label(line, "sessionId")
        kind = required(line, "type", str)
        if kind == "assistant":
            return self._usage_of_response(line)
        if kind not in _TYPES_WITHOUT_USAGE:
            raise Unknown
        return ()

    def _usage_of_response(self, line: Line) -> list[Usage]:
        """Return the response's own usage, and that of each advisor that it consulted."""
        message = required(line, "message", dict)
        counts = optional(message, "usage", dict)
        if not counts:
            return []
        message_id = label(message, "id", "") or label(line, "uuid", "")
        if not message_id:
            message_id = f"{self.state.get('session')} {label(line, 'timestamp')}"
        key = f"{message_id} {label(line, 'requestId', '')}"
        model = label(message, "model", "unknown")
        usages = [_usage(line, counts, key, message_id, model, cost=line.get("costUSD"))]
        for number, iteration in enumerate(optional(counts, "iterations", list)):
            if optional(iteration, "type", str) == "advisor_message":
                model = label(iteration, "model", "unknown")
                advice = _usage(line, iteration, f"{key} {number}", f"{message_id} {number}", model)
                usages.append(advice)
        return usages

    def acts(self, line: Line) -> Iterator[Act]:
        if line["type"] not in ("user", "assistant"):
            return
        content = required(line, "message", dict).get("content")
        at = label(line, "timestamp", "")
        results = _blocks(content, "tool_result")
        if not results and not _is_aside(line):
            text = text_of(content)
            if text and line["type"] == "user":
                yield Act("prompt", at, text)
            elif text:
                yield Act("reply", at, text)
        for block in _blocks(content, "tool_use"):
            self._running[label(block, "id")] = ToolCall(label(block, "name"), block.get("input"))
        for result in results:
            call = self._running.pop(label(result, "tool_use_id"), None)
            if call:
                output = text_of(result.get("content"))
                yield call.finished(at, output, failed=bool(result.get("is_error")))


def _blocks(content: object, kind: str) -> list[Line]:
    if not isinstance(content, list):
        return []
    return [block for block in content if isinstance(block, dict) and block.get("type") == kind]


def _is_aside(line: Line) -> bool:
    """Say whether the line is no part of what the person and the agent say to each other."""
    return bool(line.get("isMeta") or line.get("isSidechain") or line.get("isCompactSummary"))


def _usage(
    line: Line, counts: Line, key: str, message_id: str, model: str, cost: object = None
) -> Usage:
    by_lifetime = optional(counts, "cache_creation", dict)
    cache_write_1h = tokens(by_lifetime, "ephemeral_1h_input_tokens")
    cache_write = cache_write_1h + tokens(by_lifetime, "ephemeral_5m_input_tokens")
    if not cache_write:
        cache_write = tokens(counts, "cache_creation_input_tokens")
    return Usage(
        key=key,
        at=label(line, "timestamp"),
        model=model,
        input=tokens(counts, "input_tokens"),
        output=tokens(counts, "output_tokens"),
        cache_read=tokens(counts, "cache_read_input_tokens"),
        cache_write=cache_write,
        cache_write_1h=cache_write_1h,
        cost=amount(cost) or None,
        message=message_id,
        is_side_chain=bool(line.get("isSidechain")),
    )
