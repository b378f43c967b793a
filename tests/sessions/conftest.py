import copy
import itertools
import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

USAGE_KEYS = (
    "input_tokens",
    "output_tokens",
    "cache_read_input_tokens",
    "cache_creation_input_tokens",
)


class Talk:
    """A Claude Code conversation, written where Claude Code would write it.

    Each method appends to the transcript and returns the conversation, so calls can be chained.
    """

    numbers = itertools.count()

    def __init__(self, repo, root=None, session=None, start=None, model="claude-sonnet-4-5"):
        self.repo = repo
        self.root = root or repo.root
        self.session = session or f"session-{next(self.numbers)}"
        self.model = model
        if start:
            self.clock = datetime.fromisoformat(start)
        else:
            # Each starts at a time of its own, or one would pass for a fork of another.
            minutes_ago = next(self.numbers) % 900 + 5
            self.clock = datetime.now(UTC) - timedelta(minutes=minutes_ago)
        self.started = self.clock
        folder = re.sub(r"[^a-zA-Z0-9]", "-", str(self.root))
        self.path = Path.home() / ".claude/projects" / folder / f"{self.session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def raw(self, text):
        with open(self.path, "a", encoding="utf-8") as file:
            file.write(text)
        return self

    def line(self, kind, message, **fields):
        self.clock += timedelta(seconds=1)
        line = {
            "type": kind,
            "sessionId": self.session,
            "cwd": str(self.root),
            "timestamp": f"{self.clock:%Y-%m-%dT%H:%M:%S}.000Z",
            "message": message,
            **fields,
        }
        return self.raw(json.dumps(line) + "\n")

    def note(self, kind, **fields):
        """Add a line that has no message, and no time unless it is given."""
        return self.raw(json.dumps({"type": kind, "sessionId": self.session, **fields}) + "\n")

    def ask(self, text, **fields):
        return self.line("user", {"role": "user", "content": text}, **fields)

    def attach(self, **attachment):
        return self.line("attachment", None, attachment=attachment)

    def answer(self, content="Done.", usage=(100, 10), name=None, **fields):
        """Add a response. `usage` has its counts in the order of `USAGE_KEYS`."""
        name = name or f"m{next(self.numbers)}"
        if isinstance(content, str):
            content = {"type": "text", "text": content}
        message = {
            "id": name,
            "model": self.model,
            "content": [content],
            "usage": dict(zip(USAGE_KEYS, usage, strict=False)),
        }
        fields.setdefault("requestId", f"r-{name}")
        return self.line("assistant", message, **fields)

    def tool(self, tool, arguments, output="", failed=False, **fields):
        name = f"t{next(self.numbers)}"
        self.answer({"type": "tool_use", "id": name, "name": tool, "input": arguments})
        result = {"type": "tool_result", "tool_use_id": name, "content": output, "is_error": failed}
        return self.line("user", {"role": "user", "content": [result]}, **fields)

    def passes(self, command, output=""):
        return self.tool("Bash", {"command": command}, output)

    def fails(self, command, output):
        return self.tool("Bash", {"command": command}, f"Exit code 1\n{output}", failed=True)

    def edits(self, path):
        return self.tool("Edit", {"file_path": str(self.root / path)})

    def overcomes(self, error, path="src/db.py", command="pytest"):
        return self.ask("Make the suite pass").fails(command, error).edits(path).passes(command)

    def sub_agent(self):
        """Start the transcript of a sub-agent, now."""
        sub_agent = copy.copy(self)
        name = f"agent-{next(self.numbers)}.jsonl"
        sub_agent.path = self.path.with_suffix("") / "subagents" / name
        sub_agent.path.parent.mkdir(parents=True, exist_ok=True)
        return sub_agent

    def responds(self, content="Done.", **options):
        """Add a response after the request that it refers to, as later versions write it."""
        request = f"q{next(self.numbers)}"
        self.line("api-request", None, id=request)
        return self.answer(content, requestRef=request, **options)

    def fork(self, session, **marks):
        """Start a conversation with copies of the messages so far, each with these fields."""
        fork = copy.copy(self)
        fork.session = session
        fork.path = self.path.with_name(f"{session}.jsonl")
        for written in self.path.read_text().splitlines():
            line = json.loads(written)
            if line["type"] in ("user", "assistant"):
                fork.raw(json.dumps(line | {"sessionId": session} | marks) + "\n")
        return fork

    def reflect(self):
        """Run `teamlore reflect` on the transcript so far, and return its JSON."""
        return self.repo.json("reflect", str(self.path))

    def episode(self):
        return self.reflect()["episode"]


@pytest.fixture
def talk(repo):
    """Return a function that starts a conversation, by default in the test's repository."""
    return lambda root=None, **options: Talk(repo, root, **options)
