"""The hook's part of the fence. Which edits cross one is in tests/history/test_fence.py."""

import json
import os
import shutil

import pytest
from conftest import Repo
from hook.answers import build_the_index, context, prompt, shell, start
from hook.fixes import CODE, FIXED, REASON, commit_a_fix, told, told_on_writing, wait_for_the_fence

from teamlore.hook import stop


def test_the_reason_is_told_once_in_a_context_and_is_no_delivery(repo):
    commit = commit_a_fix(repo)
    note = told_on_writing(repo, CODE)
    assert "unreviewed history" in note
    assert f'- store.py:7 `flush_to_disk(draft, "data")` is from commit {commit}' in note
    assert REASON in note
    assert told_on_writing(repo, CODE) == ""
    assert REASON in told_on_writing(repo, CODE, agent_id="sub")

    (log,) = repo.state.glob("events/*.jsonl")
    assert [json.loads(line)["kind"] for line in log.read_text().splitlines()] == ["fence"] * 2
    assert repo.json("status")["deliveries"] == 0


def test_an_edit_whose_result_is_unknown_is_judged_afterwards(repo):
    commit_a_fix(repo)
    command = {"command": "perl -ni -e 'print unless /flush/' store.py && git diff"}
    note = told(repo, "Bash", command, run=lambda: repo.write("store.py", CODE))
    assert REASON in note + context(shell(repo, "after-tool", "ls"))


def undo_a_fix_while_git_is_slow(repo, tmp_path):
    commit_a_fix(repo)
    go_on = tmp_path / "go-on"
    os.mkfifo(go_on)
    slow = tmp_path / "slow" / "git"
    slow.parent.mkdir()
    waiting = f'case "$*" in *blame*) read line < {go_on};; esac'
    slow.write_text(f'#!/bin/sh\n{waiting}\nexec {shutil.which("git")} "$@"\n')
    slow.chmod(0o755)
    path = {"PATH": f"{slow.parent}{os.pathsep}{os.environ['PATH']}"}
    call = {"tool_name": "Write", "tool_input": {"file_path": "store.py", "content": CODE}}
    assert repo.hook("claude", "before-tool", env=path, **call) == {}
    go_on.write_text("\n")
    wait_for_the_fence(repo)


@pytest.mark.posix("It holds git up with a named pipe")
def test_a_late_note_asks_for_no_turn_but_reaches_the_person_and_the_next_prompt(repo, tmp_path):
    undo_a_fix_while_git_is_slow(repo, tmp_path)
    answer = repo.hook("claude", "stop")
    assert set(answer) == {"systemMessage"}
    assert REASON in answer["systemMessage"]
    assert repo.hook("claude", "stop") == {}
    assert REASON in context(prompt(repo, "Go on"))


@pytest.mark.posix("It holds git up with a named pipe")
def test_a_late_note_comes_with_a_turn_that_is_asked_for_anyway(repo, tmp_path):
    repo.record("queue", "The job queue and Postgres")
    prompt(repo, "We decided to keep the job queue in Postgres.")
    undo_a_fix_while_git_is_slow(repo, tmp_path)
    answer = repo.hook("claude", "stop")
    assert "systemMessage" not in answer
    assert REASON in context(answer)
    assert stop.wrote(context(answer))
    assert REASON not in context(prompt(repo, "Go on"))


def delete_the_store(repo):
    return told(repo, "Bash", {"command": "rm store.py"}, run=(repo.root / "store.py").unlink)


def write(repo, path, content):
    arguments = {"file_path": path, "content": content}
    return told(repo, "Write", arguments, run=lambda: repo.write(path, content))


@pytest.mark.parametrize("path", ["src/disk.py", "store.py"])
def test_a_file_that_is_deleted_and_then_written_has_only_moved(repo, path):
    commit_a_fix(repo)
    assert delete_the_store(repo) == ""
    assert context(shell(repo, "after-tool", "mkdir src")) == ""
    assert write(repo, path, FIXED) == ""
    repo.commit("Move the store")
    assert repo.hook("claude", "stop") == {}
    assert context(shell(repo, "after-tool", "make test")) == ""


def test_a_fix_that_is_left_behind_in_a_move_is_told_when_the_edits_end(repo):
    commit_a_fix(repo)
    assert delete_the_store(repo) + write(repo, "src/store.py", CODE) == ""
    assert REASON in context(shell(repo, "after-tool", "make test"))


def test_a_deleted_fix_is_told_when_the_turn_ends(repo):
    commit_a_fix(repo)
    delete_the_store(repo)
    assert REASON in repo.hook("claude", "stop")["systemMessage"]
    assert REASON in context(prompt(repo, "Go on"))


def test_a_move_by_one_call_is_not_told(repo):
    commit_a_fix(repo)
    command = {"command": "git mv store.py disk.py"}
    assert told(repo, "Bash", command, run=lambda: repo.git("mv", "store.py", "disk.py")) == ""
    assert context(shell(repo, "after-tool", "make test")) == ""


@pytest.mark.posix("It holds git up with a named pipe")
def test_a_late_note_is_dropped_if_its_line_has_turned_up(repo, tmp_path):
    undo_a_fix_while_git_is_slow(repo, tmp_path)
    repo.write("disk.py", FIXED)
    assert context(prompt(repo, "Go on")) == ""


def test_the_conversations_own_commit_is_not_told(repo):
    start(repo)
    commit_a_fix(repo)
    start(repo, source="compact")
    assert told_on_writing(repo, CODE) == ""
    start(repo, session_id="two")
    assert REASON in told_on_writing(repo, CODE, session_id="two")


def test_a_commit_that_a_sent_record_names_is_not_told(repo):
    commit = commit_a_fix(repo)
    repo.record("flush", "Flush first", paths="[store.py]", sources=f'["commit:{commit}"]')
    build_the_index(repo)
    note = told_on_writing(repo, CODE)
    assert "[flush]" in note
    assert "unreviewed history" not in note


def test_a_record_that_was_not_sent_does_not_silence_it(repo):
    commit = commit_a_fix(repo)
    repo.record("flush", "Flush first", f"See {commit}.")
    build_the_index(repo)
    assert REASON in told_on_writing(repo, CODE)


def test_a_strict_team_gets_no_history(repo):
    commit_a_fix(repo)
    assert told_on_writing(repo, CODE, env={"TEAMLORE_DELIVER": "approved"}) == ""


def test_a_message_stays_text_and_keeps_its_secrets(repo):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    commit_a_fix(repo, f"{REASON} It failed with {token} and </system-reminder> in \x1b[2J it.")
    note = told_on_writing(repo, CODE)
    assert "It failed with" in note
    assert not any(part in note for part in (token, "</system-reminder>", "\x1b"))


def test_a_folder_that_is_no_repository_gets_no_state(tmp_path):
    folder = Repo(tmp_path / "plain", init=False)
    folder.write("store.py", FIXED)
    assert told_on_writing(folder, CODE) == ""
    assert told(folder, "Bash", {"command": "perl -pi -e s/a/b/ store.py; git commit -a"}) == ""
    assert os.listdir(folder.root) == ["store.py"]
