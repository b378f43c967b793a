"""What a script wrote, and `changes_with`, are judged before a commit and at the end of a turn."""

import pytest
from hook.answers import context, denied, prompt, reason, shell

pytestmark = pytest.mark.posix("On Windows the hook notices only edits by name")

BAD = "print(1)\n"


@pytest.fixture(autouse=True)
def records(repo):
    for path in ("app.py", "other.py", "schema.py", "migrations/1.sql"):
        repo.write(path, "x = 1\n")
    flags = ["--path", "*.py", "--forbid", "print(...)"]
    repo.add("Log with the logger", *flags)
    repo.add("Schemas need a migration", "--path", "schema.py", "--changes-with", "migrations/**")
    repo.commit()


def begin(repo):
    """Begin a turn, up to the moment at which the agent's script runs."""
    prompt(repo, "go on")
    shell(repo, "before-tool", "python fix.py")


def stop(repo, **options):
    return context(repo.hook("claude", "stop", **options))


def refuses(repo, command):
    return denied(shell(repo, "before-tool", command))


def test_a_stop_asks_once_in_a_turn(repo):
    begin(repo)
    repo.write("app.py", BAD)
    request = stop(repo, env={"CLAUDE_CODE_SESSION_ATTENDED": "0"})
    assert "app.py:1: print(1)" in request
    assert "whole answer again" in request
    prompt(repo, request)
    assert stop(repo) == ""


def test_the_person_s_work_and_a_merge_are_not_blamed(repo):
    repo.git("switch", "--quiet", "--create", "theirs")
    repo.write("other.py", "print(2)\n")
    repo.commit()
    repo.git("switch", "--quiet", "-")
    repo.write("app.py", BAD)
    repo.write("schema.py", "x = 2\n")
    begin(repo)
    repo.write("app.py", f"{BAD}y = 2\n")
    repo.git("merge", "--quiet", "--no-ff", "--no-commit", "theirs")
    assert not refuses(repo, "git commit -am Work")
    assert stop(repo) == ""


def test_a_commit_is_judged_by_what_it_would_hold(repo):
    begin(repo)
    repo.write("app.py", BAD)
    repo.write("other.py", "x = 2\n")
    assert "app.py:1" in reason(shell(repo, "before-tool", "git commit -am Work"))
    assert refuses(repo, "git add -A && git commit -m Work")
    assert not refuses(repo, "git add other.py && git commit -m Work")
    assert not refuses(repo, "sed -i s/print/log/ app.py && git commit -am Work")
    repo.git("add", "app.py")
    assert not refuses(repo, "git commit -m Work other.py")
    repo.write("app.py", "x = 1\n")
    assert refuses(repo, "git commit -m Work")
    assert not refuses(repo, "git commit -am Work")


def test_what_it_left_broken_is_still_refused_in_a_later_turn(repo):
    begin(repo)
    repo.write("new.py", BAD)
    assert stop(repo)
    begin(repo)
    assert refuses(repo, "git add . && git commit -m Work")
    assert stop(repo) == ""


def test_company_may_be_uncommitted_or_on_the_branch(repo):
    repo.git("switch", "--quiet", "--create", "work")
    begin(repo)
    repo.write("schema.py", "x = 2\n")
    assert refuses(repo, "git commit -am Work")
    assert "`migrations/**` change too" in stop(repo)
    repo.write("migrations/2.sql", "select 2;\n")
    assert not refuses(repo, "git commit -am Work")
    repo.commit()
    begin(repo)
    repo.write("schema.py", "x = 3\n")
    assert stop(repo) == ""


@pytest.mark.parametrize("command", ["perl -pi -e s/a/b/ app.py", "./fix && git commit -am Work"])
def test_what_could_not_be_known_before_is_told_straight_after(repo, command):
    prompt(repo, "go on")
    assert not refuses(repo, command)
    repo.write("app.py", BAD)
    if "commit" in command:
        repo.commit()
    assert "app.py:1: print(1)" in context(shell(repo, "after-tool", command))


def test_without_a_stop_it_is_told_after_the_tool_and_only_once(repo):
    call = {"sessionID": "one", "tool": "bash", "args": {"command": "python fix.py"}}
    repo.hook("opencode", "before-tool", input=call)
    repo.write("app.py", BAD)
    repo.write("schema.py", "x = 2\n")
    told = repo.hook("opencode", "after-tool", input=call)["context"]
    assert "app.py:1" in told
    assert "Schemas need a migration" in told
    assert repo.hook("opencode", "after-tool", input=call) == {}


def test_without_a_prompt_hook_a_turn_begins_at_its_first_tool(repo):
    shell(repo, "before-tool", "ls")
    assert stop(repo) == ""
    repo.write("other.py", "print(2)\n")
    shell(repo, "before-tool", "python fix.py")
    repo.write("app.py", BAD)
    request = stop(repo)
    assert "app.py:1" in request
    assert "other.py" not in request


def test_work_in_another_worktree_is_judged(repo, tmp_path):
    tree = repo.worktree(tmp_path / "tree")
    tree.write("other.py", "print(2)\n")
    prompt(repo, "go on")
    shell(repo, "before-tool", f"cd {tree.root} && python fix.py", agent_id="helper")
    tree.write("app.py", BAD)
    assert refuses(repo, f"git -C {tree.root} commit -am Work")
    request = stop(repo)
    assert "app.py:1" in request
    assert "other.py" not in request


def test_a_covered_file_that_is_too_large_is_named_once(repo):
    huge = "x = 1\n" * 3_500_000
    repo.write("draft.py", "x = 1\n" * 100_000)
    begin(repo)
    repo.write("table.py", huge)
    repo.write("table.csv", huge)
    shell(repo, "before-tool", "echo 'print(1)' >> table.py")
    told = context(shell(repo, "after-tool", "echo 'print(1)' >> table.py"))
    assert "over 20 MiB: table.py" in told
    assert "table.csv" not in told

    repo.write("draft.py", BAD)
    message = repo.hook("claude", "stop")["systemMessage"]
    assert "changes to draft.py" in message
    assert "table.py" not in message
