"""A malformed or extreme line does not stop the reading of a transcript."""

import json

import pytest
from extremes import nested

from teamlore.model import limits
from teamlore.sessions import commands, failures
from teamlore.sessions.contract import reader_for
from teamlore.sessions.transcript import Transcript

AT = "2026-03-02T10:00:00Z"


def assistant_line(content, **keys):
    message = {"content": content, **keys}
    return {"type": "assistant", "sessionId": "s", "timestamp": AT, "message": message}


def test_a_run_of_filters_in_a_command():
    pipeline = "make" + " | cat" * 40
    assert commands.core(f"{pipeline}; ls | tail -1") == f"{pipeline}; ls"


def test_a_run_of_spaces_before_an_error():
    assert failures.error_in(" " * 5000 + "fatal: no") == "fatal: no"


CODEX_EMPTY_ITEM = {
    "type": "event_msg",
    "timestamp": AT,
    "payload": {"type": "item_completed", "item": {}},
}
OPENCODE_ABSURD_TIME = {
    "table": "message",
    "session_id": "s",
    "time_created": 1e300,
    "data": {"role": "assistant"},
}


@pytest.mark.parametrize(
    ("host", "line"),
    [
        ("claude", {"type": []}),
        ("claude", assistant_line("", usage={"input_tokens": [1]})),
        ("claude", assistant_line([{"type": "tool_use", "id": {}}])),
        ("codex", {"type": "event_msg", "payload": {"type": "token_count", "info": 1}}),
        ("codex", CODEX_EMPTY_ITEM),
        ("gemini", {"": 1}),
        ("gemini", {"type": "gemini", "toolCalls": [None]}),
        ("copilot", {"type": "session.shutdown", "data": {"modelMetrics": {"m": 1}}}),
        ("opencode", OPENCODE_ABSURD_TIME),
    ],
)
def test_a_line_of_the_wrong_shape_is_counted_as_skipped(tmp_path, host, line):
    file = tmp_path / "s.jsonl"
    file.write_text(json.dumps(line) + "\n")
    transcript = Transcript(str(file), host)
    reader = reader_for(host)({})
    assert list(transcript.acts(reader)) == []
    assert transcript.skipped == 1


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "copilot"])
def test_a_line_of_a_new_type_is_not_broken(tmp_path, host):
    file = tmp_path / "s.jsonl"
    file.write_text(json.dumps({"type": "hologram", "data": 1, "payload": 1, "message": 1}) + "\n")
    transcript = Transcript(str(file), host)
    assert list(transcript.acts(reader_for(host)({}))) == []
    assert transcript.skipped == 0


def test_deeply_nested_words_do_not_stop_a_transcript():
    reader = reader_for("claude")({})
    line = assistant_line(nested(450, "Done."))
    assert [act.text for act in reader.acts(line)] == ["Done."]


@pytest.mark.parametrize(
    "cost", [float("inf"), float("nan"), -1, pytest.param(10**400, id="400 digits")]
)
def test_an_absurd_cost_is_none_and_the_tokens_count(cost):
    reader = reader_for("claude")({})
    line = assistant_line("", usage={"output_tokens": 7})
    line["costUSD"] = cost
    (usage,) = reader.usage(line)
    assert usage.output == 7
    assert usage.cost is None


def test_a_line_of_just_the_limit_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TRANSCRIPT_LINE_BYTES", 10)
    file = tmp_path / "s.jsonl"
    file.write_bytes(b'{"a": 100}\n{"a": 1000}\n{"a": 1}\n')
    transcript = Transcript(str(file), "claude")
    assert list(transcript.lines()) == [{"a": 100}, {"a": 1}]
    assert transcript.too_long == 1


def test_a_request_whose_time_is_no_date_is_still_priced(repo, tmp_path):
    line = assistant_line("Done.", id="m", model="claude-sonnet-4-5", usage={"input_tokens": 1000})
    line["timestamp"] = "2"
    (tmp_path / "a.jsonl").write_text(json.dumps(line) + "\n")
    totals = repo.json("budget", "--transcripts", str(tmp_path))["totals"]
    assert totals["input"] == 1000
    assert totals["cost_usd"] > 0
