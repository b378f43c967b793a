import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

CLIENTS = Path(__file__).resolve().parents[2] / "build" / "clients" / "node_modules"


class ScriptedModel(ThreadingHTTPServer):
    """Answers each request with the events that `respond(number)` gives, and keeps what it was sent."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.respond = None


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        # A request with no tools is a side job, such as naming the conversation, and uses up no step.
        if body.get("tools"):
            self.server.requests.append(json.dumps(body, ensure_ascii=False))
        events = self.server.respond(len(self.server.requests) - 1 if body.get("tools") else 99)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(
            "".join(
                f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n"
                for event in events
            ).encode()
        )

    def log_message(self, *arguments):
        pass


@pytest.fixture
def model():
    with ScriptedModel() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def clients(scratch_home, monkeypatch):
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes, "these tests run only where there is no network: use `make test-hosts`"
    monkeypatch.setenv("PATH", f"{CLIENTS / '.bin'}:{os.environ['PATH']}:/usr/bin:/bin")
    monkeypatch.setenv("TERM", "dumb")
    return CLIENTS


@pytest.fixture
def both_totals(repo):
    """Our token totals for the scratch home, and ccusage's."""
    program = CLIENTS / "@ccusage/ccusage-linux-x64/bin/ccusage"
    program.chmod(0o755)
    names = {
        "input": "input",
        "output": "output",
        "cache_read": "cacheRead",
        "cache_write": "cacheCreation",
    }
    names["total"] = "total"

    def both(host, *flags):
        printed = subprocess.run(
            [program, host, "daily", "--offline", "--json"], capture_output=True, check=True
        )
        ours, theirs = repo.json("budget", *flags)["totals"], json.loads(printed.stdout)["totals"]
        return {key: ours[key] for key in names}, {
            key: theirs[f"{name}Tokens"] for key, name in names.items()
        }

    return both
