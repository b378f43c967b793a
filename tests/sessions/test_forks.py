"""A fork's episode starts where the fork does, and its parent keeps its own."""

import json

import pytest

LOCKED = "sqlite3.OperationalError: database table is locked"


def summary(chat):
    episode = chat.episode()
    return episode["task"], episode["files"]


@pytest.mark.parametrize("marks", [{}, {"forkedFrom": {"sessionId": "parent"}}])
def test_a_fork_does_not_repeat_a_parent_that_went_on(talk, marks):
    parent = talk(session="parent").ask("Parent").responds().edits("a.py")
    parent.path.write_text(parent.path.read_text().replace('"requestId"', '"requestRef"'))
    fork = parent.responds().fork("fork", **marks).ask("Fork").responds().edits("b.py")
    parent.clock = fork.clock
    parent.ask("More").edits("c.py")
    assert summary(fork) == ("Fork", ["b.py"])
    assert summary(parent) == ("Parent", ["a.py", "c.py"])


def test_a_branch_that_was_left_at_once_takes_nothing(talk):
    parent = talk().ask("Parent").edits("a.py").answer()
    parent.fork("fork", forkedFrom={"sessionId": parent.session})
    assert summary(parent.ask("More")) == ("Parent", ["a.py"])


def test_a_fork_that_leaves_no_sign_is_found_by_its_parent(talk):
    parent = talk().overcomes(LOCKED, "a.py")
    fork = parent.fork("fork").ask("Fork").edits("b.py")
    assert summary(fork) == ("Fork", ["b.py"])
    assert summary(parent) == ("Make the suite pass", ["a.py"])
    parent.clock = fork.clock
    assert summary(parent.ask("More").edits("c.py")) == ("Make the suite pass", ["a.py", "c.py"])


def test_a_request_that_is_written_late_or_never_is_no_sign_of_a_fork(talk):
    chat = talk(start="2026-03-01T10:00").ask("First").answer(requestRef="q")
    assert summary(chat) == ("First", [])
    chat.note("api-request", id="q", timestamp="2026-03-01T10:00:01.500Z")
    assert summary(chat.ask("Second").responds()) == ("First", [])


def test_a_secret_that_only_the_parent_shows_stays_out_of_the_fork(talk):
    parent = talk().ask("Go").passes("docker login --password Tr0ub4dor").answer()
    episode = parent.fork("fork").ask("Try Tr0ub4dor again").answer().episode()
    assert episode["task"] == "Try [redacted] again"
    assert "Tr0ub4dor" not in json.dumps(episode)
