"""Claude Code says who typed a line only in its transcript, by the time that the turn ends."""

import json

import pytest

LINE = "##decision: The job queue lives in Postgres"


@pytest.fixture
def send(repo, tmp_path):
    """Return a function that sends an event of a turn whose prompt has the id `p1`."""
    common = {"transcript_path": str(tmp_path / "transcript.jsonl"), "prompt_id": "p1"}
    return lambda event, **payload: repo.hook("claude", event, **common | payload)


@pytest.fixture
def transcribe(tmp_path):
    def write(content=LINE, **fields):
        line = {"type": "user", "promptId": "p1", "promptSource": "typed", **fields}
        line["message"] = {"role": "user", "content": content}
        (tmp_path / "transcript.jsonl").write_text(json.dumps(line) + "\n")

    return write


@pytest.mark.parametrize("review", ["local", "pull-request"])
@pytest.mark.parametrize("content", [LINE, [{"type": "text", "text": LINE}]])
def test_a_typed_line_is_saved_when_the_turn_ends(repo, send, transcribe, review, content):
    repo.write(".teamlore.toml", f'review = "{review}"')
    assert "pending" in send("prompt", prompt=LINE)["systemMessage"]
    assert repo.ids() == []
    transcribe(content)
    receipt = send("stop")["systemMessage"]
    (record,) = repo.memory.records()
    assert record.review == "approved"
    assert f"Saved {record.path}" in receipt
    assert repo.memory.inbox() == []
    assert send("stop") == {}


@pytest.mark.parametrize("event", ["prompt", "end"])
def test_an_interrupted_turn_is_settled_later(repo, send, transcribe, event):
    send("prompt", prompt=LINE)
    transcribe()
    send(event, prompt="go on", prompt_id="p2")
    assert [record.review for record in repo.memory.records()] == ["approved"]


@pytest.mark.parametrize(
    "fields",
    [
        {"promptSource": "sdk"},
        {"promptSource": "system"},
        {"promptId": "another"},
        {"isSidechain": True},
        {"content": "##decision: Other words"},
    ],
)
def test_anything_else_leaves_it_pending(repo, send, transcribe, fields):
    send("prompt", prompt=LINE)
    transcribe(**fields)
    send("stop")
    assert repo.ids() == []
    assert len(repo.memory.inbox()) == 1


def test_a_note_is_reviewed_whoever_typed_it(repo, send, transcribe):
    send("prompt", prompt="##note: Ask about quotas")
    transcribe("##note: Ask about quotas")
    assert send("stop") == {}
    assert len(repo.memory.inbox()) == 1


def test_a_rejection_in_the_meantime_stands(repo, send, transcribe):
    send("prompt", prompt=LINE)
    repo.run("reject", repo.memory.inbox()[0].id)
    transcribe()
    assert send("stop") == {}
    assert repo.ids() == []


def test_what_an_agent_added_in_the_meantime_stays_pending(repo, send, transcribe):
    send("prompt", prompt=LINE)
    repo.memory.propose("The job queue lives in Postgres", type="decision", tags=["unseen"])
    transcribe()
    send("stop")
    (record,) = repo.memory.records()
    assert record.tags == []
    (proposal,) = repo.memory.inbox()
    assert "unseen" in (repo.state / f"inbox/{proposal.id}.json").read_text()


def test_a_turn_may_end_in_another_worktree(repo, send, transcribe, tmp_path):
    repo.commit()
    send("prompt", prompt=LINE)
    transcribe()
    assert "Saved" in send("stop", cwd=str(repo.worktree(tmp_path / "tree").root))["systemMessage"]
    assert len(repo.ids()) == 1


def test_without_a_transcript_the_person_hears_that_it_waits(send):
    send("prompt", prompt=LINE)
    assert "teamlore review" in send("stop")["systemMessage"]
