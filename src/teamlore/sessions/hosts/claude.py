"""Claude Code: one line for each block of a response, each with the response's usage so far."""

from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, Unknown, Usage, number, used, words

_OTHERS = frozenset(
    (
        *("user", "system", "attachment", "summary", "ai-title", "custom-title", "queue-operation", "progress"),
        *("file-history-snapshot", "last-prompt", "permission-mode", "agent-name", "pr-link"),
    )
)


class Reader(contract.Reader):
    @staticmethod
    def recognises(line: Line) -> bool:
        return line.get("type") in ("user", "assistant") and isinstance(line.get("message"), dict)

    def usage(self, line: Line) -> Iterable[Usage]:
        if "cwd" not in self.state and isinstance(line.get("cwd"), str):
            self.state["cwd"] = line["cwd"]
        if "session" not in self.state and line.get("sessionId"):
            self.state["session"] = str(line["sessionId"])
        if line["type"] != "assistant":
            if line["type"] not in _OTHERS:
                raise Unknown
            return ()
        message = line["message"]
        if not (usage := message.get("usage")):
            return ()
        name = message.get("id") or line.get("uuid") or f"{self.state.get('session')} {line['timestamp']}"
        key = f"{name} {line.get('requestId') or ''}"
        found = [_usage(key, name, line, message.get("model"), usage, line.get("costUSD"))]
        for at, part in enumerate(usage.get("iterations") or ()):
            if part.get("type") == "advisor_message":
                found.append(_usage(f"{key} {at}", f"{name} {at}", line, part.get("model"), part, None))
        return found

    def acts(self, line: Line) -> Iterator[Act]:
        if line["type"] not in ("user", "assistant"):
            return
        content, at = line["message"].get("content"), line.get("timestamp", "")
        parts = [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []
        results = [part for part in parts if part.get("type") == "tool_result"]
        is_aside = line.get("isMeta") or line.get("isSidechain") or line.get("isCompactSummary")
        if not results and not is_aside and (text := words(content)):
            yield Act("prompt" if line["type"] == "user" else "say", at, text)
        for part in parts:
            if part.get("type") == "tool_use":
                self.calls[part["id"]] = part["name"], part.get("input") or {}
        for part in results:
            if call := self.calls.pop(part["tool_use_id"], None):
                yield used(*call, at, words(part.get("content")), bool(part.get("is_error")))


def _usage(key: str, name: str, line: Line, model: str | None, usage: Line, cost: float | None) -> Usage:
    split = usage.get("cache_creation") or {}
    hour = number(split.get("ephemeral_1h_input_tokens"))
    written = hour + number(split.get("ephemeral_5m_input_tokens")) or number(usage.get("cache_creation_input_tokens"))
    return Usage(
        key,
        line["timestamp"],
        model or "unknown",
        number(usage.get("input_tokens")),
        number(usage.get("output_tokens")),
        number(usage.get("cache_read_input_tokens")),
        written,
        hour,
        0,
        float(cost) if cost else None,
        name,
        bool(line.get("isSidechain")),
    )
