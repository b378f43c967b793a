"""Codex CLI. It writes usage twice, and repeats it when it refreshes or forks, so the running total is the key."""

from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, Unknown, Usage, number, words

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
        kind, state = line["type"], self.state
        if kind not in _KINDS:
            raise Unknown
        payload = line["payload"]
        if kind == "session_meta":
            state.setdefault("session", str(payload["id"]))
            state.setdefault("cwd", str(payload.get("cwd") or ""))
            # A fork starts with its parent's lines, so the last of these is the first ancestor.
            state["family"] = str(payload.get("forked_from_id") or payload["id"])
        elif kind == "turn_context":
            state["model"] = str(payload.get("model") or "unknown")
        elif kind == "event_msg" and payload.get("type") == "token_count" and (info := payload.get("info")):
            total = [number((info.get("total_token_usage") or {}).get(name)) for name in _COUNTS]
            before, state["total"] = state.get("total", "0 0 0 0"), " ".join(map(str, total))
            if last := info.get("last_token_usage"):
                counts = [number(last.get(name)) for name in _COUNTS]
            else:
                counts = [max(0, now - int(then)) for now, then in zip(total, before.split(), strict=True)]
            given, output, cached, written = counts
            key = f"{state.get('family')} {state['total'] if any(total) else line['timestamp']} {given} {output}"
            model = str(info.get("model") or state.get("model", "unknown"))
            usage = Usage(key, line["timestamp"], model, max(0, given - cached - written), output, cached, written)
            return [usage] if before != state["total"] or not any(total) else ()
        return ()

    def acts(self, line: Line) -> Iterator[Act]:
        if line["type"] != "event_msg" or line["payload"].get("type") != "item_completed":
            return
        item, at = line["payload"]["item"], line["timestamp"]
        kind, failed = item["type"], item.get("status") in ("failed", "declined")
        if kind in ("UserMessage", "AgentMessage"):
            yield Act("prompt" if kind == "UserMessage" else "say", at, words(item["content"]))
        elif kind == "CommandExecution":
            command = item["command"]
            if isinstance(command, list):
                command = command[-1] if command[1:2] in (["-lc"], ["-c"], ["-Command"]) else " ".join(command)
            yield Act(
                "shell", at, command, (), item.get("aggregated_output") or "", failed or bool(item.get("exit_code"))
            )
        elif kind == "FileChange":
            yield Act("edit", at, "apply_patch", tuple(item["changes"]), item.get("stderr") or "", failed)
        elif kind == "McpToolCall":
            yield Act("tool", at, f"{item['server']} {item['tool']}", failed=failed)
