"""Codex CLI. It writes usage twice, and repeats it when it refreshes or forks, so the running total is the key."""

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
    words,
)

_KINDS = (
    "session_meta",
    "turn_context",
    "event_msg",
    "response_item",
    "token_usage_record",
    "world_state",
    "compacted",
)
_COUNTS = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")


class Reader(contract.Reader):
    @staticmethod
    def recognises(line: Line) -> bool:
        return line.get("type") in _KINDS and isinstance(line.get("payload"), dict)

    def usage(self, line: Line) -> Iterable[Usage]:
        kind, state = line.get("type"), self.state
        if kind not in _KINDS:
            raise Unknown
        payload = optional(line, "payload", dict)
        if kind == "session_meta":
            state.setdefault("session", label(payload, "id"))
            state.setdefault("cwd", label(payload, "cwd", ""))
            # A fork starts with its parent's lines, so the last of these is the first ancestor.
            state["family"] = label(payload, "forked_from_id", label(payload, "id"))
        elif kind == "turn_context":
            state["model"] = label(payload, "model", "unknown")
        elif (
            kind == "event_msg"
            and payload.get("type") == "token_count"
            and (info := optional(payload, "info", dict))
        ):
            total = [
                number(optional(info, "total_token_usage", dict).get(name)) for name in _COUNTS
            ]
            before, state["total"] = state.get("total", "0 0 0 0"), " ".join(map(str, total))
            if last := optional(info, "last_token_usage", dict):
                counts = [number(last.get(name)) for name in _COUNTS]
            else:
                counts = [
                    max(0, now - int(then)) for now, then in zip(total, before.split(), strict=True)
                ]
            (given, output, cached, written), at = counts, label(line, "timestamp")
            key = f"{state.get('family')} {state['total'] if any(total) else at} {given} {output}"
            model = label(info, "model", state.get("model", "unknown"))
            usage = Usage(key, at, model, max(0, given - cached - written), output, cached, written)
            return [usage] if before != state["total"] or not any(total) else ()
        return ()

    def acts(self, line: Line) -> Iterator[Act]:
        if (
            line["type"] != "event_msg"
            or optional(line, "payload", dict).get("type") != "item_completed"
        ):
            return
        item, at = required(line["payload"], "item", dict), label(line, "timestamp")
        kind, failed = label(item, "type"), item.get("status") in ("failed", "declined")
        if kind in ("UserMessage", "AgentMessage"):
            yield Act("prompt" if kind == "UserMessage" else "say", at, words(item.get("content")))
        elif kind == "CommandExecution":
            command, output = (
                _command(item.get("command")),
                optional(item, "aggregated_output", str),
            )
            yield Act("shell", at, command, (), output, failed or bool(item.get("exit_code")))
        elif kind == "FileChange":
            yield Act(
                "edit",
                at,
                "apply_patch",
                tuple(required(item, "changes", dict)),
                optional(item, "stderr", str),
                failed,
            )
        elif kind == "McpToolCall":
            yield Act("tool", at, f"{label(item, 'server')} {label(item, 'tool')}", failed=failed)


def _command(written: object) -> str:
    if isinstance(written, str):
        return written
    if not isinstance(written, list) or not all(isinstance(part, str) for part in written):
        raise Unknown
    return " ".join(written[-1:] if written[1:2] in (["-lc"], ["-c"], ["-Command"]) else written)
