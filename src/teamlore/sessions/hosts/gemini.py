"""Gemini CLI, which writes a message again under the same id as it grows."""

import re
from collections.abc import Iterable, Iterator

from teamlore.hosts.contract import flattened
from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, Unknown, Usage, number, used, words


class Reader(contract.Reader):
    @staticmethod
    def recognises(line: Line) -> bool:
        return "projectHash" in line or line.get("type") == "gemini"

    def usage(self, line: Line) -> Iterable[Usage]:
        if "sessionId" in line:
            self.state |= {"session": str(line["sessionId"]), "project": str(line.get("projectHash"))}
        elif line.get("type") == "gemini" and (tokens := line.get("tokens")):
            cached, key = number(tokens.get("cached")), f"{self.state.get('session')} {line['id']}"
            given = max(0, number(tokens.get("input")) - cached) + number(tokens.get("tool"))
            counts = (given, number(tokens.get("output")), cached, 0, 0, number(tokens.get("thoughts")))
            return [Usage(key, line["timestamp"], line.get("model") or "unknown", *counts)]
        elif line.get("type") not in ("gemini", "user", "info", "error", "warning") and not any(
            key[0] == "$" for key in line
        ):
            raise Unknown
        return ()

    def acts(self, line: Line) -> Iterator[Act]:
        if line.get("type") not in ("user", "gemini"):
            return
        text = words(line.get("displayContent") or line.get("content"))
        if text and self._is_new(line["id"]):
            yield Act("prompt" if line["type"] == "user" else "say", line["timestamp"], text)
        for call in line.get("toolCalls") or ():
            if call.get("status") in ("success", "error") and self._is_new(call["id"]):
                whole = flattened([part["functionResponse"]["response"] for part in call.get("result") or ()])
                whole = whole.partition("<hook_context>")[0]
                # A command that fails is still a call that succeeded.
                failed = call["status"] == "error" or bool(re.search(r"(?m)^Exit Code: [1-9]", whole))
                output = re.sub(
                    r"(?m)^(?:</?untrusted_context>|Process Group PGID:.*|Output: (?:\(empty\))?)", "", whole
                )
                yield used(
                    call["name"], call.get("args") or {}, call.get("timestamp") or line["timestamp"], output, failed
                )

    def _is_new(self, name: str) -> bool:
        is_new = name not in self.calls
        self.calls[name] = "", {}
        return is_new
