"""Short runs of the real clients, with nobody watching."""

import json
import re
import shutil

import pytest
from real_hosts.clients import HOSTS, Claude
from real_hosts.waiting import wait_until

SUGGESTION = "That note is private to this machine"


@pytest.mark.parametrize("host", HOSTS)
def test_an_unattended_run_cannot_accept(repo, connect, host):
    client = connect(host)
    waiting = repo.memory.propose("Waiting").proposal
    client.ask("##decision: Use uv")
    client.shell(f"teamlore accept {waiting} --yes")
    assert "would decide for the person" in client.request.text
    client.shell("echo 1 | teamlore review")
    client.write("lore/fact/forged.md", "Forged")
    assert "change only through review" in client.request.text
    client.finish("Done.")
    assert repo.ids() == []
    assert [pending.title for pending in repo.memory.inbox()] == ["Waiting", "Use uv"]


@pytest.mark.parametrize("folder", [".", "src"])
def test_claude_code_runs_each_hook_once(repo, connect, tmp_path, monkeypatch, folder):
    # A second run would find its records sent and say nothing, so the runs are counted here.
    log = tmp_path / "events"
    script = f'#!/bin/sh\necho "$2" >> {log}\nexec {shutil.which("teamlore-hook")} "$@"\n'
    counter = repo.write(tmp_path / "counter/teamlore-hook", script)
    counter.chmod(0o755)
    monkeypatch.setenv("PATH", str(counter.parent), prepend=":")
    repo.write("src/report.py", "rows = 1\n")
    client = connect(Claude, folder)
    client.ask("Look around.")
    client.read("src/report.py")
    client.finish("Done.")
    events = ["start", "prompt", "before-tool", "after-tool", "stop", "end"]
    assert log.read_text().split() == events


def test_a_private_note_in_claude_code_brings_one_suggestion_to_propose(repo, connect):
    repo.add("Builds are nightly")
    client = connect(Claude)
    client.ask("Look around.")
    # The client's own prompt tells the model where its notes go.
    folder = re.search(r"/[^ `]+/\.claude/projects/[^/]+/memory/", client.request.text)[0]
    assert SUGGESTION not in client.request.text
    for name in ("releases.md", "support.md"):
        client.write(folder + name, "Releases go out on Tuesdays.")
        assert repo.read(folder + name) == "Releases go out on Tuesdays."
        assert client.request.text.count(SUGGESTION) == 1
    assert client.finish("Noted.") == "Noted."


@pytest.mark.parametrize("host", HOSTS)
def test_a_failing_and_then_a_passing_command_give_an_episode_and_the_right_totals(
    repo, connect, both_totals, host
):
    repo.write(
        "run_tests.sh",
        "[ -f setting.txt ] || { echo 'error: the setting is absent' >&2; exit 3; }\n",
    )
    client = connect(host)
    client.ask("Make the suite pass")
    client.shell("sh run_tests.sh")
    client.write("setting.txt", "present")
    client.shell("sh run_tests.sh")
    client.finish("Done.")
    # The end hook leaves the work to a process of its own, whose last step is this file.
    wait_until((repo.state / "usage/month").exists, client.describe)
    (name,) = repo.ids(type="episode")
    episode = json.loads((repo.state / f"episodes/{name}.json").read_text())
    assert episode["task"] == "Make the suite pass"
    assert episode["outcome"] == "success"
    assert episode["host"] == host.name
    events = [(event["type"], event["content"], event["caused_by"]) for event in episode["events"]]
    assert events == [
        ("milestone", "Asked: Make the suite pass", []),
        ("error", "`sh run_tests.sh` failed: error: the setting is absent", []),
        ("tool_call", "Edited setting.txt", ["e002"]),
        ("test", "`sh run_tests.sh` passed", ["e002", "e003"]),
    ]
    assert repo.json("reflect")["episode"] == episode
    ours, theirs = both_totals(host.name)
    assert ours == theirs
    assert ours["cache_read"] == 1600
    assert repo.json("budget")["skipped"] == 0
