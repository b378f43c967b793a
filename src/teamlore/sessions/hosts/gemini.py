"""Gemini CLI, which writes a message again under the same id as it grows."""

import re
from collections.abc import Iterable, Iterator

from teamlore.hosts.contract import flattened
from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, ToolCall, Unknown, Usage
from teamlore.sessions.hosts import refusals
from teamlore.sessions.hosts.fields import label, optional, required, text_of, tokens

# How the message starts that holds the person's own `!command`.
_RUN_BY_THE_PERSON = "I ran the following shell command:"
_LEFT_RUNNING = re.compile(r"\s*Command (?:moved to|is running in) background")
_BAD_EXIT_CODE = re.compile(r"(?m)^Exit Code: [1-9]")
# What Gemini CLI puts around a command's own output.
_FRAME = re.compile(r"(?m)^(?:</?untrusted_context>|Process Group PGID:.*|Output: (?:\(empty\))?)")


class Reader(contract.Reader):
    def __init__(self, state: dict[str, str]) -> None:
        super().__init__(state)
        self._seen_ids: set[str] = set()

    @staticmethod
    def recognises(line: Line) -> bool:
        return "projectHash" in line or line.get("type") == "gemini"

    def usage(self, line: Line) -> Iterable[Usage]:
        if "sessionId" in line:
            self.state.update(
                session=label(line, "sessionId"), project=label(line, "projectHash", "")
            )
            if line.get("kind") == "subagent":
                self.state["sub-agent"] = "yes"
        elif line.get("type") == "gemini":
            return self._usage_of_response(line)
        elif not isinstance(line.get("type"), str) and not _is_an_update(line):
            raise Unknown
        return ()

    def _usage_of_response(self, line: Line) -> list[Usage]:
        counts = optional(line, "tokens", dict)
        if not counts:
            return []
        cache_read = tokens(counts, "cached")
        uncached_input = max(0, tokens(counts, "input") - cache_read)
        usage = Usage(
            key=f"{self.state.get('session')} {label(line, 'id')}",
            at=label(line, "timestamp"),
            model=label(line, "model", "unknown"),
            input=uncached_input + tokens(counts, "tool"),
            output=tokens(counts, "output"),
            cache_read=cache_read,
            reasoning=tokens(counts, "thoughts"),
        )
        return [usage]

    def acts(self, line: Line) -> Iterator[Act]:
        if line.get("type") not in ("user", "gemini"):
            return
        text = text_of(line.get("displayContent") or line.get("content"))
        if text and self._is_first_sight(label(line, "id")):
            at = label(line, "timestamp")
            if line["type"] == "gemini":
                yield Act("reply", at, text)
            elif text.startswith(_RUN_BY_THE_PERSON):
                yield Act("aside", at, text)
            else:
                yield Act("prompt", at, text)
        for call in optional(line, "toolCalls", list):
            is_finished = optional(call, "status", str) in ("success", "error")
            if is_finished and self._is_first_sight(label(call, "id")):
                yield _finished_call(line, call)

    def _is_first_sight(self, item_id: str) -> bool:
        """Say whether the id is new, and remember it."""
        is_new = item_id not in self._seen_ids
        self._seen_ids.add(item_id)
        return is_new


def _is_an_update(line: Line) -> bool:
    """Say whether the line has a key such as `$set`, with which earlier lines are amended."""
    return any(key.startswith("$") for key in line)


def _finished_call(line: Line, call: Line) -> Act:
    responses = []
    for part in optional(call, "result", list):
        responses.append(required(part, "functionResponse", dict).get("response"))
    result = flattened(responses).partition("<hook_context>")[0]
    # A command that fails is still a call that succeeded.
    failed = call["status"] == "error" or bool(_BAD_EXIT_CODE.search(result))
    at = label(call, "timestamp", "") or label(line, "timestamp")
    started = ToolCall(label(call, "name"), call.get("args"))
    act = started.finished(at, _FRAME.sub("", result), failed)
    was_refused = call["status"] == "error" and refusals.is_worded_as_one(act.output)
    return act._replace(is_unfinished=was_refused or bool(_LEFT_RUNNING.match(act.output)))
