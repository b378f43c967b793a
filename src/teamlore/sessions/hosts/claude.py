"""Claude Code: one line for each block of a response, each with the response's usage so far."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from teamlore.sessions import commands, contract
from teamlore.sessions.background import Background
from teamlore.sessions.contract import Act, Line, RunningTotal, ToolCall, Usage
from teamlore.sessions.hosts import claude_usage, refusals
from teamlore.sessions.hosts.fields import label, optional, required, text_of

_NOTIFICATION = "<task-notification>"
# The person's own `!command` and its output, and the output of a command such as `/model`.
_NOT_FOR_THE_AGENT = ("<bash-input>", "<bash-stdout>", "<bash-stderr>", "<local-command-")

_STOPPED_BY_THE_PERSON = re.compile(
    r"(?m)^(?:\[Request interrupted by user|The user doesn't want to proceed)"
)
_LEFT_RUNNING = re.compile(r"Command [^\n]{0,200}?background[^\n]{0,40}?\bID: ([\w-]+)")
_TASK_ID = re.compile(r"<task-id>([\w-]+)</task-id>")
_TASK_STATUS = re.compile(r"<status>(\w+)</status>")
_CODE_IN_SUMMARY = re.compile(r"exit code (\d{1,3})\)?</summary>")
_OUTPUT_FILE = re.compile(r"[/\\]([\w-]+)\.output\b")
_CODE_IN_OUTPUT = re.compile(r"(?:\[exited with code |<exit_code>)(\d{1,3})[\]<]")
# What `Read` puts in front of each line.
_LINE_NUMBER = re.compile(r"(?m)^ *\d+[\t→]")


class Reader(contract.Reader):
    def __init__(self, state: dict[str, str]) -> None:
        super().__init__(state)
        self._running: dict[str, ToolCall] = {}
        self._background = Background()

    @staticmethod
    def recognises(line: Line) -> bool:
        return line.get("type") in ("user", "assistant") and isinstance(line.get("message"), dict)

    def usage(self, line: Line) -> Iterable[Usage]:
        if "cwd" not in self.state and isinstance(line.get("cwd"), str):
            self.state["cwd"] = line["cwd"]
        if "session" not in self.state and line.get("sessionId"):
            self.state["session"] = label(line, "sessionId")
        at = line.get("timestamp")
        if isinstance(at, str) and at > self.state.get("latest", ""):
            self.state["latest"] = at
        if required(line, "type", str) == "assistant":
            return claude_usage.of_response(line, self.state.get("session"))
        return ()

    def running_total(self, line: Line) -> RunningTotal | None:
        if line["type"] != "cost-state":
            return None
        return claude_usage.running_total(line, at=self.state.get("latest", ""))

    def acts(self, line: Line) -> Iterator[Act]:
        if line["type"] in ("user", "assistant"):
            acts = self._acts_of_message(line)
        elif line["type"] == "attachment":
            acts = self._acts_of_attachment(line)
        else:
            return
        for act in acts:
            if not line.get("isSidechain"):
                yield act
            elif not act.is_message:
                yield act._replace(is_delegated=True)

    def _acts_of_message(self, line: Line) -> Iterator[Act]:
        content = required(line, "message", dict).get("content")
        at = label(line, "timestamp", "")
        results = _blocks(content, "tool_result")
        if not results and not line.get("isCompactSummary"):
            text = text_of(content)
            if text and line["type"] == "user":
                yield from self._acts_of_input(line, at, text)
            elif text and not line.get("isMeta"):
                yield Act("reply", at, text)
        for block in _blocks(content, "tool_use"):
            self._running[label(block, "id")] = ToolCall(label(block, "name"), block.get("input"))
        for result in results:
            call = self._running.pop(label(result, "tool_use_id"), None)
            if call:
                output = text_of(result.get("content"))
                act = call.finished(at, output, failed=bool(result.get("is_error")))
                yield from self._acts_of_result(line, call, act)

    def _acts_of_attachment(self, line: Line) -> Iterator[Act]:
        attachment = optional(line, "attachment", dict)
        at = label(line, "timestamp", "")
        kind = attachment.get("type")
        if kind == "queued_command":  # It arrived while the agent was at work.
            yield from self._acts_of_input(attachment, at, text_of(attachment.get("prompt")))
        elif kind == "hook_additional_context" and attachment.get("hookEvent") == "Stop":
            yield Act("aside", at, text_of(attachment.get("content")))

    def _acts_of_input(self, holder: Line, at: str, text: str) -> Iterator[Act]:
        """Yield what follows from a text that stands in the person's place."""
        yield Act(_kind_of_input(holder, text), at, text)
        for notification in text.split(_NOTIFICATION)[1:]:
            job = _TASK_ID.search(notification)
            exit_code = _notified_exit_code(notification)
            if job and exit_code is not None:
                yield from self._background.ended(job[1], at, exit_code)

    def _acts_of_result(self, line: Line, call: ToolCall, act: Act) -> Iterator[Act]:
        if act.failed:
            yield act._replace(is_unfinished=_was_stopped(line, act.output))
            return
        left_running = _LEFT_RUNNING.match(act.output)
        if act.kind == "shell" and left_running:
            yield self._background.started(left_running[1], act)
            return
        job = _job_looked_at(call, act)
        if not self._background.has(job):
            yield act
            return
        printed_code = _CODE_IN_OUTPUT.search(act.output)
        exit_code = int(printed_code[1]) if printed_code else None
        output = _LINE_NUMBER.sub("", act.output)
        yield from self._background.looked_at(job, act.at, output, exit_code)


def _blocks(content: object, kind: str) -> list[Line]:
    if not isinstance(content, list):
        return []
    return [block for block in content if isinstance(block, dict) and block.get("type") == kind]


def _kind_of_input(holder: Line, text: str) -> Literal["prompt", "aside"]:
    """Tell what the person asks of the agent from all else that stands in the person's place."""
    if holder.get("isMeta") or holder.get("promptSource") == "system":
        return "aside"
    origin = holder.get("origin")
    if isinstance(origin, dict) and origin.get("kind", "human") != "human":
        return "aside"
    if text.startswith((_NOTIFICATION, *_NOT_FOR_THE_AGENT)):
        return "aside"
    # The host answers such a command itself. One that runs a skill starts with another tag.
    if text.startswith("<command-name>") and not holder.get("turnOrigin"):
        return "aside"
    return "prompt"


def _was_stopped(line: Line, output: str) -> bool:
    """Say whether a call that is marked as an error was refused or interrupted."""
    if line.get("toolDenialKind"):
        return True
    if _STOPPED_BY_THE_PERSON.search(output):
        return True
    decision = line.get("permissionDecision")
    if isinstance(decision, dict) and decision.get("decision") in ("accept", "reject"):
        return bool(decision["decision"] == "reject")
    # Older versions have neither field. A command that has an exit code did run.
    return not output.startswith("Exit code") and refusals.is_worded_as_one(output)


def _notified_exit_code(notification: str) -> int | None:
    """Return how a task ended, or None if it was stopped or has not ended."""
    status = _TASK_STATUS.search(notification)
    if not status or status[1] not in ("completed", "failed"):
        return None
    if status[1] == "completed":
        return 0
    exit_code = _CODE_IN_SUMMARY.search(notification)
    return int(exit_code[1]) if exit_code else 1


def _job_looked_at(call: ToolCall, act: Act) -> str:
    """Return the id of the background command whose output the call fetches, if it does."""
    if call.name in ("TaskOutput", "BashOutput") and isinstance(call.arguments, dict):
        return str(call.arguments.get("task_id") or call.arguments.get("bash_id"))
    file = _OUTPUT_FILE.search(" ".join([act.text, *act.paths]))
    if not file:
        return ""
    if act.kind == "shell" and not commands.only_reads(act.text):
        return ""
    return file[1]
