import itertools
import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest


class Talk:
    """A Claude Code conversation, written where Claude Code would write it."""

    numbers = itertools.count()

    def __init__(self, root, session=None, start=None, model="claude-sonnet-4-5"):
        self.root, self.session, self.model = (
            root,
            session or f"session-{next(self.numbers)}",
            model,
        )
        self.clock = (
            datetime.fromisoformat(start)
            if start
            else datetime.now(UTC) - timedelta(minutes=next(self.numbers) % 900 + 5)
        )
        self.path = (
            Path.home()
            / ".claude/projects"
            / re.sub(r"[^a-zA-Z0-9]", "-", str(root))
            / f"{self.session}.jsonl"
        )
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def raw(self, text):
        with open(self.path, "a", encoding="utf-8") as file:
            file.write(text)
        return self

    def line(self, kind, message, **more):
        self.clock += timedelta(seconds=1)
        about = {
            "sessionId": self.session,
            "cwd": str(self.root),
            "timestamp": f"{self.clock:%Y-%m-%dT%H:%M:%S}.000Z",
        }
        return self.raw(json.dumps({"type": kind, **about, "message": message, **more}) + "\n")

    def ask(self, text):
        return self.line("user", {"role": "user", "content": text})

    def answer(self, content="Done.", usage=(100, 10), name=None, **more):
        name = name or f"m{next(self.numbers)}"
        keys = (
            "input_tokens",
            "output_tokens",
            "cache_read_input_tokens",
            "cache_creation_input_tokens",
        )
        parts = [{"type": "text", "text": content} if isinstance(content, str) else content]
        message = {
            "id": name,
            "model": self.model,
            "content": parts,
            "usage": dict(zip(keys, usage, strict=False)),
        }
        return self.line("assistant", message, **{"requestId": f"r-{name}"} | more)

    def tool(self, tool, arguments, output="", failed=False):
        name = f"t{next(self.numbers)}"
        self.answer({"type": "tool_use", "id": name, "name": tool, "input": arguments})
        result = {"type": "tool_result", "tool_use_id": name, "content": output, "is_error": failed}
        return self.line("user", {"role": "user", "content": [result]})

    def passes(self, command, output=""):
        return self.tool("Bash", {"command": command}, output)

    def fails(self, command, output):
        return self.tool("Bash", {"command": command}, f"Exit code 1\n{output}", True)

    def edits(self, path):
        return self.tool("Edit", {"file_path": str(self.root / path)})

    def overcomes(self, error, path="src/db.py", command="pytest"):
        return self.ask("Make the suite pass").fails(command, error).edits(path).passes(command)


@pytest.fixture
def talk(repo):
    return lambda root=None, **options: Talk(root or repo.root, **options)
