"""teamlore as a user installs it, away from the checkout.

The variables `PYTHONS` and `INSTALLS` choose the combinations.
"""

import itertools
import json
import os
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
PYTHONS = os.environ.get("PYTHONS", "").split() or [sys.executable]
ALL_INSTALLS = ["wheel", "wheel[semantic]", "git", "git[semantic]"]
INSTALLS = os.environ.get("INSTALLS", "").split() or ALL_INSTALLS


def run(*command, **options):
    """Run a command that must succeed, and return its output."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, PROJECT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session", params=list(itertools.product(PYTHONS, INSTALLS)), ids=" ".join)
def installed(request, tmp_path_factory, wheel):
    """Return the folder of a new installation's commands, and whether it has the extra.

    An installation from git has the last commit, not the working tree.
    """
    python, install = request.param
    source = install.removesuffix("[semantic]")
    extra = install.removeprefix(source)
    if source == "wheel":
        url = wheel.as_uri()
    else:
        # pip before 24 takes no URL without a host here.
        url = "git+" + PROJECT.as_uri().replace("//", "//localhost", 1)
    folder = tmp_path_factory.mktemp("venv")
    run(python, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--quiet", "--no-compile", f"teamlore{extra} @ {url}")
    return folder / "bin", bool(extra)


def test_the_wheel_holds_the_package_and_nothing_else(wheel):
    listing = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=PROJECT / "src")
    tracked = set(listing.split("\0")[:-1])
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == tracked


def test_it_runs(installed, repo, monkeypatch):
    commands, has_extra = installed
    # The first folder on the PATH has the checkout's commands.
    _, *other_folders = os.environ["PATH"].split(os.pathsep)
    monkeypatch.setenv("PATH", os.pathsep.join([str(commands), *other_folders]))
    monkeypatch.chdir(repo.root)
    assert str(commands.parent) in run("python", "-c", "import teamlore; print(teamlore.__file__)")

    assert "changed" in run("teamlore", "demo")
    run("teamlore", "init", "--host", "claude", "--host", "opencode", "--yes")
    assert ".claude/skills/teamlore-recall/SKILL.md" in repo.files()
    assert ".opencode/plugins/teamlore.js" in repo.files()

    repo.write("export.py", "def rows():\n    return []\n")
    title = "Invoice exports time out behind the proxy"
    run("teamlore", "add", title, "--cite", "export.py#rows", "--yes")
    model = json.loads(run("teamlore", "model", "--json"))
    asks_for_the_extra = "semantic" in model["fix"]
    assert asks_for_the_extra != has_extra
    answer = repo.hook("claude", "prompt", prompt="why do invoice exports time out at the proxy?")
    assert "Invoice" in str(answer)
    assert not run("teamlore", "inbox", env=os.environ | {"LANG": "ko_KR.UTF-8"}).isascii()
    assert "success" in run("manage-memory", "list")
    assert "Invoice" in searched_over_mcp("invoice")
    assert "Inbox" in first_web_page()


def first_web_page():
    command = ["teamlore", "ui", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            return urllib.request.urlopen(address).read().decode()
        finally:
            server.terminate()


def searched_over_mcp(query):
    about = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    messages = (
        {"id": 1, "method": "initialize", "params": about},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "search", "arguments": {"query": query}},
        },
    )
    with subprocess.Popen(
        ["teamlore", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                answer = server.stdout.readline()
    return json.loads(answer)["result"]["content"][0]["text"]
