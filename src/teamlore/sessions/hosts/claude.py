"""Claude Code: one line for each block of a response, each with the response's usage so far."""

from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.contract import (
    Act,
    Line,
    Unknown,
    Usage,
    amount,
    label,
    number,
    optional,
    required,
    used,
    words,
)

_OTHERS = frozenset(
    (
        *(
            "user",
            "system",
            "attachment",
            "summary",
            "ai-title",
            "custom-title",
            "queue-operation",
            "progress",
        ),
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
            self.state["session"] = label(line, "sessionId")
        if (kind := required(line, "type", str)) != "assistant":
            if kind not in _OTHERS:
                raise Unknown
            return ()
        message = required(line, "message", dict)
        if not (usage := optional(message, "usage", dict)):
            return ()
        name = label(message, "id", "") or label(line, "uuid", "")
        name = name or f"{self.state.get('session')} {label(line, 'timestamp')}"
        key = f"{name} {label(line, 'requestId', '')}"
        found = [_usage(key, name, line, label(message, "model", ""), usage, line.get("costUSD"))]
        for at, part in enumerate(optional(usage, "iterations", list)):
            if optional(part, "type", str) == "advisor_message":
                found.append(
                    _usage(
                        f"{key} {at}", f"{name} {at}", line, label(part, "model", ""), part, None
                    )
                )
        return found

    def acts(self, line: Line) -> Iterator[Act]:
        if line["type"] not in ("user", "assistant"):
            return
        content, at = required(line, "message", dict).get("content"), label(line, "timestamp", "")
        parts = (
            [part for part in content if isinstance(part, dict)]
            if isinstance(content, list)
            else []
        )
        results = [part for part in parts if part.get("type") == "tool_result"]
        is_aside = line.get("isMeta") or line.get("isSidechain") or line.get("isCompactSummary")
        if not results and not is_aside and (text := words(content)):
            yield Act("prompt" if line["type"] == "user" else "say", at, text)
        for part in parts:
            if part.get("type") == "tool_use":
                self.calls[label(part, "id")] = label(part, "name"), part.get("input")
        for part in results:
            if call := self.calls.pop(label(part, "tool_use_id"), None):
                yield used(*call, at, words(part.get("content")), bool(part.get("is_error")))


def _usage(key: str, name: str, line: Line, model: str, usage: Line, cost: object) -> Usage:
    split = optional(usage, "cache_creation", dict)
    hour = number(split.get("ephemeral_1h_input_tokens"))
    written = hour + number(split.get("ephemeral_5m_input_tokens")) or number(
        usage.get("cache_creation_input_tokens")
    )
    return Usage(
        key,
        label(line, "timestamp"),
        model or "unknown",
        number(usage.get("input_tokens")),
        number(usage.get("output_tokens")),
        number(usage.get("cache_read_input_tokens")),
        written,
        hour,
        0,
        amount(cost) or None,
        name,
        bool(line.get("isSidechain")),
    )
