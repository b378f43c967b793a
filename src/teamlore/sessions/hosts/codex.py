"""Codex CLI.

It writes usage twice, and repeats it when it refreshes or forks. So the running total is the key.
"""

from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, Unknown, Usage
from teamlore.sessions.hosts.fields import label, optional, required, text_of, tokens

_TYPES = (
    "session_meta",
    "turn_context",
    "event_msg",
    "response_item",
    "token_usage_record",
    "world_state",
    "compacted",
)
_COUNTS = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
# A shell is given its script after one of these.
_SCRIPT_FLAGS = ("-lc", "-c", "-Command")


class Reader(contract.Reader):
    @staticmethod
    def recognises(line: Line) -> bool:
        return line.get("type") in _TYPES and isinstance(line.get("payload"), dict)

    def usage(self, line: Line) -> Iterable[Usage]:
        kind = required(line, "type", str)
        if kind not in _TYPES:
            return ()
        payload = optional(line, "payload", dict)
        if kind == "session_meta":
            session = label(payload, "id")
            if "session" not in self.state and payload.get("thread_source") == "subagent":
                self.state["sub-agent"] = "yes"
            self.state.setdefault("session", session)
            self.state.setdefault("cwd", label(payload, "cwd", ""))
            # A fork starts with its parent's lines, so the last of these is the first ancestor.
            self.state["family"] = label(payload, "forked_from_id", session)
        elif kind == "turn_context":
            self.state["model"] = label(payload, "model", "unknown")
        elif kind == "event_msg" and payload.get("type") == "token_count":
            return self._usage_of_response(line, optional(payload, "info", dict))
        return ()

    def _usage_of_response(self, line: Line, info: Line) -> list[Usage]:
        if not info:
            return []
        total = _counts(optional(info, "total_token_usage", dict))
        total_before = [int(count) for count in self.state.get("total", "0 0 0 0").split()]
        self.state["total"] = " ".join(map(str, total))
        latest = optional(info, "last_token_usage", dict)
        if latest:
            counts = _counts(latest)
        else:
            counts = [max(0, now - before) for now, before in zip(total, total_before, strict=True)]
        all_input, output, cache_read, cache_write = counts

        at = label(line, "timestamp")
        model = label(info, "model", self.state.get("model", "unknown"))
        if not any(total):
            position = at
        elif total != total_before:
            position = self.state["total"]
        else:
            return []  # It repeats the count before it.
        usage = Usage(
            key=f"{self.state.get('family')} {position} {all_input} {output}",
            at=at,
            model=model,
            input=max(0, all_input - cache_read - cache_write),
            output=output,
            cache_read=cache_read,
            cache_write=cache_write,
        )
        return [usage]

    def acts(self, line: Line) -> Iterator[Act]:
        if line["type"] != "event_msg":
            return
        payload = optional(line, "payload", dict)
        if payload.get("type") != "item_completed":
            return
        item = required(payload, "item", dict)
        at = label(line, "timestamp")
        kind = label(item, "type")
        failed = item.get("status") in ("failed", "declined")
        if kind == "UserMessage":
            yield Act("prompt", at, text_of(item.get("content")))
        elif kind == "AgentMessage":
            yield Act("reply", at, text_of(item.get("content")))
        elif kind == "CommandExecution" and item.get("source") == "user_shell":
            yield Act("aside", at, _command(item.get("command")))
        elif kind == "CommandExecution":
            command = _command(item.get("command"))
            output = optional(item, "aggregated_output", str)
            failed = failed or bool(item.get("exit_code"))
            was_refused = item.get("status") == "declined"
            yield Act("shell", at, command, output=output, failed=failed, is_unfinished=was_refused)
        elif kind == "FileChange":
            paths = tuple(required(item, "changes", dict))
            output = optional(item, "stderr", str)
            yield Act("edit", at, "apply_patch", paths=paths, output=output, failed=failed)
        elif kind == "McpToolCall":
            yield Act("tool", at, f"{label(item, 'server')} {label(item, 'tool')}", failed=failed)


def _counts(usage: Line) -> list[int]:
    return [tokens(usage, name) for name in _COUNTS]


def _command(command: object) -> str:
    """Return a command as one would type it: of `["bash", "-lc", "make"]`, only `make`."""
    if isinstance(command, str):
        return command
    if not isinstance(command, list) or not all(isinstance(word, str) for word in command):
        raise Unknown
    if len(command) > 1 and command[1] in _SCRIPT_FLAGS:
        return str(command[-1])
    return " ".join(command)
