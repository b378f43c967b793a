"""teamlore as a user installs it, away from the checkout. `PYTHONS` and `INSTALLS` choose the combinations."""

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
INSTALLS = os.environ.get("INSTALLS", "").split() or [
    "wheel",
    "wheel[semantic]",
    "git",
    "git[semantic]",
]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, PROJECT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session", params=list(itertools.product(PYTHONS, INSTALLS)), ids=" ".join)
def installed(request, tmp_path_factory, wheel):
    """The folder of its commands, and whether it has the extra. From git it is the last commit."""
    (python, install), folder = request.param, tmp_path_factory.mktemp("venv")
    source, extra = install.removesuffix("[semantic]"), "[semantic]" * install.endswith("]")
    run(python, "-m", "venv", folder)
    # pip before 24 takes no URL without a host here.
    url = (
        wheel.as_uri()
        if source == "wheel"
        else f"git+{PROJECT.as_uri().replace('//', '//localhost', 1)}"
    )
    run(folder / "bin/pip", "install", "--quiet", "--no-compile", f"teamlore{extra} @ {url}")
    return folder / "bin", bool(extra)


def test_the_wheel_holds_the_package_and_nothing_else(wheel):
    tracked = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=PROJECT / "src").split(
        "\0"
    )[:-1]
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == set(tracked)


def test_it_runs(installed, repo, monkeypatch):
    commands, has_extra = installed
    monkeypatch.setenv(
        "PATH", os.pathsep.join([str(commands), *os.environ["PATH"].split(os.pathsep)[1:]])
    )
    monkeypatch.chdir(repo.root)
    assert str(commands.parent) in run("python", "-c", "import teamlore; print(teamlore.__file__)")

    assert "changed" in run("teamlore", "demo")
    run("teamlore", "init", "--host", "claude", "--host", "opencode", "--yes")
    assert {
        ".claude/skills/teamlore-recall/SKILL.md",
        ".opencode/plugins/teamlore.js",
    } <= repo.files().keys()
    repo.write("export.py", "def rows():\n    return []\n")
    run(
        "teamlore",
        "add",
        "Invoice exports time out behind the proxy",
        "--cite",
        "export.py#rows",
        "--yes",
    )
    assert ("semantic" in json.loads(run("teamlore", "model", "--json"))["fix"]) != has_extra
    assert "Invoice" in str(
        repo.hook("claude", "prompt", prompt="why do invoice exports time out at the proxy?")
    )
    assert not run("teamlore", "inbox", env=os.environ | {"LANG": "ko_KR.UTF-8"}).isascii()
    assert "success" in run("manage-memory", "list")
    assert "Invoice" in searched_over_mcp("invoice")

    with subprocess.Popen(
        ["teamlore", "ui", "--no-open"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            page = urllib.request.urlopen(server.stdout.readline().strip()).read().decode()
        finally:
            server.terminate()
    assert "Inbox" in page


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
            answer = server.stdout.readline() if "id" in message else ""
    return json.loads(answer)["result"]["content"][0]["text"]
