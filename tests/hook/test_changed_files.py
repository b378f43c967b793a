"""An agent is asked about what it changed by any means, and not about what others changed."""

import json

import pytest
from hook.answers import context, denied, prompt, shell

pytestmark = pytest.mark.posix("On Windows the hook notices only edits by name")

CODE = "def send(row):\n    return post(row, timeout=30)\n"
SOONER = CODE.replace("30", "5")
UNATTENDED = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}


@pytest.fixture(autouse=True)
def records(repo):
    repo.write("send.py", CODE)
    repo.write("bin/rotate.py", "print(1)\n")
    repo.add("Uploads time out after 30 seconds", "--cite", "send.py#send")
    repo.record("keys", "Keys are rotated monthly", "Run `bin/rotate.py` for that.")
    repo.commit()


def begin(repo, **options):
    """Begin a turn, up to the moment at which the agent's script runs."""
    prompt(repo, "go on", **options)
    shell(repo, "before-tool", "python fix.py", **options)


def stop(repo):
    return context(repo.hook("claude", "stop"))


@pytest.mark.parametrize("commits", [False, True])
def test_what_a_script_changed_or_removed_is_asked_about(repo, commits):
    begin(repo)
    repo.write("send.py", SOONER)
    repo.git("rm", "--quiet", "bin/rotate.py")
    if commits:
        repo.commit()
    request = stop(repo)
    assert "Uploads time out" in request
    assert "[keys]" in request


@pytest.mark.parametrize(
    "rewritten",
    [
        SOONER,
        SOONER.replace("row, ", "\n        row,\n        "),
        f"{SOONER}\n\ndef ping():\n    return post(None, timeout=1)\n",
    ],
)
def test_the_person_s_uncommitted_work_is_not_the_agent_s(repo, rewritten):
    repo.write("send.py", SOONER)
    repo.git("rm", "--quiet", "bin/rotate.py")
    begin(repo)
    repo.write("send.py", rewritten)
    repo.commit()
    assert stop(repo) == ""


def test_its_own_change_beside_the_person_s_is_asked_about(repo):
    repo.write("send.py", f"import os\n\n{CODE}")
    begin(repo)
    repo.write("send.py", f"import os\n\n{SOONER}")
    assert "Uploads time out" in stop(repo)


@pytest.mark.parametrize("flags", [["--ff-only"], ["--no-ff", "--no-commit"]])
def test_what_a_merge_brings_is_not_the_agent_s(repo, flags):
    repo.git("switch", "--quiet", "--create", "theirs")
    repo.write("send.py", SOONER)
    repo.commit()
    repo.git("switch", "--quiet", "-")
    begin(repo)
    repo.git("merge", "--quiet", *flags, "theirs")
    assert stop(repo) == ""


def test_an_unattended_commit_is_held_back_once(repo):
    begin(repo, env=UNATTENDED)
    repo.write("send.py", SOONER)
    assert denied(shell(repo, "before-tool", "git commit -am Sooner", env=UNATTENDED))
    assert shell(repo, "before-tool", "git commit -am Sooner", env=UNATTENDED) == {}


def test_one_command_that_edits_and_commits_is_asked_afterwards(repo):
    begin(repo, env=UNATTENDED)
    repo.write("send.py", SOONER)
    repo.commit()
    answer = shell(repo, "after-tool", "python fix.py && git commit -am Sooner", env=UNATTENDED)
    assert "Uploads time out" in context(answer)


def test_the_copies_go_when_the_conversation_ends(repo):
    def copies():
        marks = (repo.root / ".git/teamlore/contexts").glob("*/*")
        return [mark for mark in marks if b"half a thought" in mark.read_bytes()]

    repo.write("notes.txt", "half a thought\n")
    begin(repo)
    assert copies()
    repo.hook("claude", "end")
    assert not copies()


@pytest.mark.parametrize(("mode", "is_asked"), [("non-interactive", True), ("interactive", False)])
def test_copilot_is_asked_after_an_edit_only_when_unattended(repo, tmp_path, mode, is_asked):
    transcript = tmp_path / "session-state/one/events.jsonl"
    transcript.parent.mkdir(parents=True)
    line = {"type": "system.message", "data": {"content": f"You run in {mode} mode."}}
    transcript.write_text(json.dumps(line))
    repo.write("send.py", SOONER)
    call = {"toolName": "edit", "toolArgs": {"path": "send.py"}}
    answer = repo.hook("copilot", "after-tool", env={"COPILOT_HOME": str(tmp_path)}, **call)
    assert ("Your edits" in answer.get("additionalContext", "")) == is_asked
