import contextlib
import json
import os
import subprocess
import threading
from pathlib import Path

import pytest
from real_hosts.clients.client import PACKAGES
from real_hosts.scripted_model import ScriptedModel

# Our name for each total, and ccusage's.
TOTALS = {
    "input": "inputTokens",
    "output": "outputTokens",
    "cache_read": "cacheReadTokens",
    "cache_write": "cacheCreationTokens",
    "total": "totalTokens",
}


@pytest.fixture
def connect(repo, tmp_path):
    """Return a function that runs `init` for a host's class, and gives a client of that class."""
    with contextlib.ExitStack() as cleanup:

        def connected(host, folder="."):
            repo.run("init", "--host", host.name, "--yes")
            repo.commit()
            model = cleanup.enter_context(ScriptedModel(host.protocol))
            threading.Thread(target=model.serve_forever, daemon=True).start()
            cleanup.callback(model.shutdown)
            client = host(repo, model, tmp_path, folder)
            cleanup.callback(client.close)
            return client

        yield connected


@pytest.fixture(autouse=True)
def clients(scratch_home, monkeypatch):
    """Put the real clients on the PATH, and return the folder of their packages."""
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes, "these tests run only where there is no network: use `make test-hosts`"
    monkeypatch.setenv("PATH", f"{PACKAGES / '.bin'}:{os.environ['PATH']}:/usr/bin:/bin")
    return PACKAGES


@pytest.fixture
def both_totals(repo):
    """Return a function that gives our token totals for the scratch home, and ccusage's."""
    program = PACKAGES / "@ccusage/ccusage-linux-x64/bin/ccusage"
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
