"""OpenCode, whose history is a database. Its rows come here as lines, with their table's name."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from teamlore.sessions import contract
from teamlore.sessions.contract import Act, Line, Unknown, Usage, number, used


class Reader(contract.Reader):
    @staticmethod
    def recognises(line: Line) -> bool:
        return line.get("table") in ("message", "part") and "session_id" in line

    def usage(self, line: Line) -> Iterable[Usage]:
        if line["table"] not in ("message", "part"):
            raise Unknown
        data = line["data"]
        self.state["session"] = str(line["session_id"])
        if line["table"] != "message" or data["role"] != "assistant":
            return ()
        self.state.setdefault("cwd", str((data.get("path") or {}).get("cwd") or ""))
        tokens = data.get("tokens") or {}
        cache = tokens.get("cache") or {}
        given, output, read, written, reasoning = map(
            number,
            (tokens.get("input"), tokens.get("output"), cache.get("read"), cache.get("write"), tokens.get("reasoning")),
        )
        at, cost = _stamp(line["time_created"]), float(data.get("cost") or 0) or None
        return [
            Usage(line["id"], at, data.get("modelID") or "unknown", given, output, read, written, 0, reasoning, cost)
        ]

    def acts(self, line: Line) -> Iterator[Act]:
        data = line["data"]
        if line["table"] == "message":
            self.calls[line["id"]] = data["role"], {}
        elif data["type"] == "text" and not data.get("synthetic"):
            is_prompt = self.calls.get(line["message_id"], ("",))[0] == "user"
            text = data["text"]
            # `opencode run` wraps its argument in quotes.
            text = text[1:-1].replace('\\"', '"') if is_prompt and text[:1] == text[-1:] == '"' else text
            yield Act("prompt" if is_prompt else "say", _stamp(line["time_created"]), text)
        elif data["type"] == "tool" and (state := data["state"])["status"] in ("completed", "error"):
            about = state.get("metadata") or {}
            output = about.get("output") or state.get("output") or state.get("error") or ""
            at = _stamp((state.get("time") or {}).get("end") or line["time_created"])
            yield used(
                data["tool"],
                state.get("input") or {},
                at,
                output,
                state["status"] == "error" or bool(about.get("exit")),
            )


def _stamp(milliseconds: int) -> str:
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
