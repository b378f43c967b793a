"""OpenCode, whose history is a database. Its rows come here as lines, with their table's name."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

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
)

# In milliseconds. Windows has no time after the year 3000.
_LATEST = 32e12


class Reader(contract.Reader):
    @staticmethod
    def recognises(line: Line) -> bool:
        return line.get("table") in ("message", "part") and "session_id" in line

    def usage(self, line: Line) -> Iterable[Usage]:
        if line.get("table") not in ("message", "part"):
            raise Unknown
        data = required(line, "data", dict)
        self.state["session"] = label(line, "session_id")
        if line["table"] != "message" or label(data, "role") != "assistant":
            return ()
        self.state.setdefault("cwd", label(optional(data, "path", dict), "cwd", ""))
        tokens = optional(data, "tokens", dict)
        cache = optional(tokens, "cache", dict)
        given, output, read, written, reasoning = map(
            number,
            (
                tokens.get("input"),
                tokens.get("output"),
                cache.get("read"),
                cache.get("write"),
                tokens.get("reasoning"),
            ),
        )
        at, cost = _stamp(line.get("time_created")), amount(data.get("cost")) or None
        model = label(data, "modelID", "unknown")
        return [
            Usage(label(line, "id"), at, model, given, output, read, written, 0, reasoning, cost)
        ]

    def acts(self, line: Line) -> Iterator[Act]:
        data = line["data"]
        if line["table"] == "message":
            self.calls[label(line, "id")] = label(data, "role"), {}
        elif label(data, "type") == "text" and not data.get("synthetic"):
            is_prompt = self.calls.get(label(line, "message_id"), ("",))[0] == "user"
            text = required(data, "text", str)
            # `opencode run` wraps its argument in quotes.
            text = (
                text[1:-1].replace('\\"', '"')
                if is_prompt and text[:1] == text[-1:] == '"'
                else text
            )
            yield Act("prompt" if is_prompt else "say", _stamp(line.get("time_created")), text)
        elif data["type"] == "tool" and (state := required(data, "state", dict)).get("status") in (
            "completed",
            "error",
        ):
            about = optional(state, "metadata", dict)
            output = (
                optional(about, "output", str)
                or optional(state, "output", str)
                or optional(state, "error", str)
            )
            at = _stamp(optional(state, "time", dict).get("end") or line.get("time_created"))
            failed = state["status"] == "error" or bool(about.get("exit"))
            yield used(label(data, "tool"), state.get("input"), at, output, failed)


def _stamp(milliseconds: object) -> str:
    if not isinstance(milliseconds, int | float) or not 0 <= milliseconds < _LATEST:
        raise Unknown
    return (
        datetime.fromtimestamp(milliseconds / 1000, UTC)
        .isoformat(timespec="milliseconds")
        .replace("+00:00", "Z")
    )
