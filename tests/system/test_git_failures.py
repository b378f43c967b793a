"""A git that fails or is too old is reported, and its silence is not taken for an answer."""

import os
import shutil

import pytest
from hook.answers import prompt, shell, start

MINUTES = "We decided that every export must go through Zephyr, which blocks the launch.\n"
REFUSAL = 'echo "fatal: out of luck" >&2; exit 128'


@pytest.fixture
def git_that(tmp_path):
    """Return a function that gives the variables for a git with one subcommand replaced."""

    def make(subcommand, script):
        program = tmp_path / "programs" / "git"
        program.parent.mkdir(exist_ok=True)
        replacement = f'case " $* " in *" {subcommand} "*) {script};; esac'
        program.write_text(f'#!/bin/sh\n{replacement}\nexec {shutil.which("git")} "$@"\n')
        program.chmod(0o755)
        return {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}

    return make


@pytest.mark.parametrize("subcommand", ["grep", "ls-files"])
def test_read_queues_no_question_that_a_failed_search_would_have_answered(
    repo, git_that, subcommand
):
    repo.write("docs/terms.md", "Zephyr is the export queue.\n")
    repo.write("minutes.txt", MINUTES + "Everybody must read docs/terms.md first.\n")
    error = repo.error("read", "minutes.txt", env=git_that(subcommand, REFUSAL))
    assert (error["code"], error["message"]) == ("git-failed", "git says: out of luck.")
    assert "Zephyr" not in repo.run("gaps").stdout
    assert "docs/terms.md:1" in repo.run("--json", "read", "minutes.txt").stdout


def test_a_failure_is_told_once_and_a_mere_no_never(repo, git_that):
    repo.record("a", "A")
    assert repo.run("show", "a").stderr == ""
    repo.commit()
    told = repo.run("show", "a", env=git_that("log", REFUSAL)).stderr
    assert told == "git says: out of luck. What git would have told is missing here.\n"


@pytest.mark.parametrize("subcommand", ["rev-parse", "rev-list", "diff-tree", "ls-files"])
def test_what_a_failed_git_left_out_is_not_cached(repo, git_that, subcommand):
    repo.write("keys.py", "def rotate_all_keys():\n    return 1\n")
    repo.write("pkg/AGENTS.md", "Otters review each migration.\n")
    repo.record("keys", "Keys are rotated monthly", "Call `rotate_all_keys()` for that.")
    repo.commit()
    repo.write("keys.py", "x = 1\n")
    repo.commit()
    failed = repo.run("check", env=git_that(subcommand, REFUSAL), status=None)
    assert "out of luck" in failed.stderr
    assert "rotate_all_keys" in repo.run("check", "--all", status=None).stdout
    assert repo.found("otters")


def test_status_says_that_git_does_not_work(repo, git_that):
    assert "git does not work" in repo.json("status", env=git_that("rev-parse", REFUSAL))["next"]


def test_a_hook_that_git_has_failed_says_so_in_status(repo, git_that):
    repo.record("a", "A")
    repo.commit()
    shell(repo, "before-tool", "git reset --hard", env=git_that("status", REFUSAL))
    (error,) = repo.json("status")["last_errors"]
    assert "git failed" in error["message"]


def test_an_old_git_is_named_and_a_hook_goes_on(repo, git_that):
    repo.record("exports", "Invoice exports time out")
    repo.commit()
    old = git_that("--version", "echo git version 2.25.1; exit")
    notice = "This is git 2.25.1, and teamlore needs 2.30 or later."
    assert notice in repo.run("check", env=old).stderr
    assert notice in repo.json("status", env=old)["next"]
    start(repo, env=old)
    assert "[exports]" in str(prompt(repo, env=old, session_id="two"))
    enough = git_that("--version", "echo 'git version 2.30.1 (Apple Git-130)'; exit")
    assert "upgrade" not in repo.run("check", env=enough).stderr
