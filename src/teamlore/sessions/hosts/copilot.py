"""GitHub Copilot CLI.

Its last line has the totals again. They count only where no response had a usage of its own.
"""

import re
from collections.abc import Iterable, Iterator

from teamlore.sessions import contract
from teamlore.sessions.background import Background
from teamlore.sessions.contract import Act, Line, ToolCall, Usage
from teamlore.sessions.hosts import refusals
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
_LEFT_RUNNING = re.compile(r"<command [^<>\n]{0,80}shellId: ([\w-]+)")
_CODE_IN_OUTPUT = re.compile(r"<shellId: \S{1,80} completed with exit code (\d{1,3})>")


class Reader(contract.Reader):
    def __init__(self, state: dict[str, str]) -> None:
        super().__init__(state)
        self._running: dict[str, ToolCall] = {}
        self._background = Background()

    @staticmethod
    def recognises(line: Line) -> bool:
        kind = line.get("type")
        is_known_type = isinstance(kind, str) and kind.startswith(_TYPE_PREFIXES)
        return is_known_type and isinstance(line.get("data"), dict)

    def usage(self, line: Line) -> Iterable[Usage]:
        kind = required(line, "type", str)
        if not kind.startswith(_TYPE_PREFIXES):
            return ()
        data = optional(line, "data", dict)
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
        if not kind.startswith(_TYPE_PREFIXES):
            return
        data = optional(line, "data", dict)
        at = label(line, "timestamp", "")
        # A sub-agent's lines stand among those of the main conversation.
        is_delegated = bool(line.get("agentId") or data.get("parentToolCallId"))
        has_words = bool(data.get("content")) and not is_delegated
        if kind == "user.message" and has_words:
            yield Act("prompt", at, required(data, "content", str))
        elif kind == "assistant.message" and has_words:
            yield Act("reply", at, required(data, "content", str))
        elif kind == "system.notification":
            yield from self._acts_of_notification(at, data.get("kind"))
        elif kind == "tool.execution_start":
            started = ToolCall(label(data, "toolName"), data.get("arguments"))
            self._running[label(data, "toolCallId")] = started
        elif kind == "tool.execution_complete":
            call = self._running.pop(label(data, "toolCallId"), None)
            if call:
                act = call.finished(at, _whole_output(data), _has_failed(data))
                yield from self._acts_of_result(data, call, act._replace(is_delegated=is_delegated))

    def _acts_of_notification(self, at: str, details: object) -> Iterator[Act]:
        if not isinstance(details, dict) or details.get("type") != "shell_completed":
            return
        exit_code = details.get("exitCode")
        if isinstance(exit_code, int):
            yield from self._background.ended(label(details, "shellId"), at, exit_code)

    def _acts_of_result(self, completion: Line, call: ToolCall, act: Act) -> Iterator[Act]:
        printed_code = _CODE_IN_OUTPUT.search(act.output)
        left_running = _LEFT_RUNNING.search(act.output)
        act = act._replace(output=act.output.partition("<shellId:")[0])
        job = ""
        if call.name.startswith("read_") and isinstance(call.arguments, dict):
            job = str(call.arguments.get("shellId"))

        if not completion.get("success"):
            yield act._replace(is_unfinished=refusals.is_worded_as_one(act.output))
        elif act.kind == "shell" and left_running and not printed_code:
            yield self._background.started(left_running[1], act)
        elif self._background.has(job):
            exit_code = int(printed_code[1]) if printed_code else None
            yield from self._background.looked_at(job, act.at, act.output, exit_code)
        else:
            yield act


def _whole_output(completion: Line) -> str:
    result = optional(completion, "result", dict)
    output = optional(result, "detailedContent", str) or optional(result, "content", str)
    return output or optional(optional(completion, "error", dict), "message", str)


def _has_failed(completion: Line) -> bool:
    if not completion.get("success"):
        return True
    return bool(optional(completion, "shellExecution", dict).get("exitCode"))
