import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

CLIENTS = Path(__file__).resolve().parents[2] / "build" / "clients" / "node_modules"
# This is past the last step of any script, so the model only says that it is done.
SIDE_JOB_STEP = 99
# Our name for each total, and ccusage's.
TOTALS = {
    "input": "inputTokens",
    "output": "outputTokens",
    "cache_read": "cacheReadTokens",
    "cache_write": "cacheCreationTokens",
    "total": "totalTokens",
}


class ScriptedModel(ThreadingHTTPServer):
    """Answers each request with the events that `respond(number)` gives, and keeps the requests."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.respond = None


def server_sent_event(event):
    if not isinstance(event, str):
        event = json.dumps(event)
    return f"data: {event}\n\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if body.get("tools"):
            self.server.requests.append(json.dumps(body, ensure_ascii=False))
            step = len(self.server.requests) - 1
        else:
            # A request with no tools is a side job, such as naming the conversation.
            step = SIDE_JOB_STEP
        events = self.server.respond(step)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        stream = "".join(server_sent_event(event) for event in events)
        self.wfile.write(stream.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def model():
    """Return a running `ScriptedModel`."""
    with ScriptedModel() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def clients(scratch_home, monkeypatch):
    """Put the real clients on the PATH, and return the folder of their packages."""
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes, "these tests run only where there is no network: use `make test-hosts`"
    monkeypatch.setenv("PATH", f"{CLIENTS / '.bin'}:{os.environ['PATH']}:/usr/bin:/bin")
    monkeypatch.setenv("TERM", "dumb")
    return CLIENTS


@pytest.fixture
def both_totals(repo):
    """Return a function that gives our token totals for the scratch home, and ccusage's."""
    program = CLIENTS / "@ccusage/ccusage-linux-x64/bin/ccusage"
    program.chmod(0o755)

    def both(host, *flags):
        command = [program, host, "daily", "--offline", "--json"]
        printed = subprocess.run(command, capture_output=True, check=True).stdout
        their_totals = json.loads(printed)["totals"]
        our_totals = repo.json("budget", *flags)["totals"]
        ours = {name: our_totals[name] for name in TOTALS}
        theirs = {name: their_totals[their_name] for name, their_name in TOTALS.items()}
        return ours, theirs

    return both
