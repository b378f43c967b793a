"""Gemini CLI, which writes a message again under the same id as it grows."""

import re
from collections.abc import Iterable, Iterator

from teamlore.hosts.contract import flattened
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
    used,
    words,
)


class Reader(contract.Reader):
    @staticmethod
    def recognises(line: Line) -> bool:
        return "projectHash" in line or line.get("type") == "gemini"

    def usage(self, line: Line) -> Iterable[Usage]:
        if "sessionId" in line:
            self.state |= {
                "session": label(line, "sessionId"),
                "project": label(line, "projectHash", ""),
            }
        elif line.get("type") == "gemini" and (tokens := optional(line, "tokens", dict)):
            cached, key = (
                number(tokens.get("cached")),
                f"{self.state.get('session')} {label(line, 'id')}",
            )
            given = max(0, number(tokens.get("input")) - cached) + number(tokens.get("tool"))
            counts = (
                given,
                number(tokens.get("output")),
                cached,
                0,
                0,
                number(tokens.get("thoughts")),
            )
            return [Usage(key, label(line, "timestamp"), label(line, "model", "unknown"), *counts)]
        elif line.get("type") not in ("gemini", "user", "info", "error", "warning") and not any(
            key.startswith("$") for key in line
        ):
            raise Unknown
        return ()

    def acts(self, line: Line) -> Iterator[Act]:
        if line.get("type") not in ("user", "gemini"):
            return
        text = words(line.get("displayContent") or line.get("content"))
        if text and self._is_new(label(line, "id")):
            yield Act("prompt" if line["type"] == "user" else "say", label(line, "timestamp"), text)
        for call in optional(line, "toolCalls", list):
            if optional(call, "status", str) in ("success", "error") and self._is_new(
                label(call, "id")
            ):
                parts = (
                    required(part, "functionResponse", dict)
                    for part in optional(call, "result", list)
                )
                whole = flattened([part.get("response") for part in parts])
                whole = whole.partition("<hook_context>")[0]
                # A command that fails is still a call that succeeded.
                failed = call["status"] == "error" or bool(
                    re.search(r"(?m)^Exit Code: [1-9]", whole)
                )
                output = re.sub(
                    r"(?m)^(?:</?untrusted_context>|Process Group PGID:.*|Output: (?:\(empty\))?)",
                    "",
                    whole,
                )
                at = label(call, "timestamp", "") or label(line, "timestamp")
                yield used(label(call, "name"), call.get("args"), at, output, failed)

    def _is_new(self, name: str) -> bool:
        is_new = name not in self.calls
        self.calls[name] = "", {}
        return is_new
