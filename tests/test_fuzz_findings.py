"""What bench/fuzz and bench/limits.py have found, each cut down to a small case."""

import io
import json
import subprocess
import time
import zipfile

import docx
import pytest

from teamlore.hosts import configs, shell
from teamlore.hosts.contract import Call
from teamlore.layouts import extra_keys, loose
from teamlore.layouts.contract import layout_of
from teamlore.markdown import blocks, fields, frontmatter, labels, mentions, prose, rules
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.shelf import Shelf
from teamlore.sessions import commands, failures
from teamlore.sessions.contract import reader_for
from teamlore.sessions.transcript import Transcript
from teamlore.sources import formats
from teamlore.system import jsonc

AT = "2026-03-02T10:00:00Z"
MANY = 100_000
SPACES = " " * MANY


def read(layout, name, text):
    return layout_of(Shelf("a", layout, "a")).read(f"a/{name}", text)


def refusal(function, *arguments):
    with pytest.raises(TeamloreError) as raised:
        function(*arguments)
    return raised.value


def nested(depth, value):
    for _ in range(depth):
        value = [{"text": value}]
    return value


# Each took from many seconds to for ever.
RUNS = {
    "comments on one line": (
        lambda: frontmatter.parse("<!-- a --> " * 40 + "\nText").closing,
        None,
    ),
    "commas in tags": (lambda: fields.as_texts("tags", "a," * MANY + "{b,c}"), ("a", "{b,c}")),
    "spaces in tags": (lambda: fields.as_texts("tags", f"a{SPACES}b #c"), ("a b", "c")),
    "spaces in a heading": (lambda: blocks.heading_of(f"## a{SPACES}b ##"), (2, f"a{SPACES}b")),
    "spaces in a label": (lambda: labels.value(f"**Date:** a{SPACES}b ", "Date"), f"a{SPACES}b"),
    "open comments": (
        lambda: [block.kind for block in blocks.blocks("<!--\n" * 40_000)],
        ["paragraph"],
    ),
    "open comments in a note": (lambda: loose.is_empty("<!--" * MANY + "a"), False),
    "open annexes": (lambda: extra_keys.read("<!-- teamlore: " * 20_000), {}),
    "backticks": (
        lambda: [link.target for link in prose.links("[[a]] " + "`" * 3 * MANY, 1)],
        ["a"],
    ),
    "a quoted path": (lambda: list(mentions.paths(f"`a/{SPACES} and b/c.py"))[-1], "b/c.py"),
    "a rule": (
        lambda: rules.found(
            f"<!-- teamlore:rules -->\n- {'<!-- ' * 40_000}\n<!-- /teamlore:rules -->"
        ),
        {},
    ),
    "a lesson's heading": (
        lambda: read("mk-memory", "fixes.md", f"## a{SPACES}b (2026-03-02)").records[0].title,
        "a b",
    ),
    "a decision's status": (
        lambda: (
            read("adr", "1-a.md", "# A\n\n## Status\n\nDeprecated " + "_" * MANY).records[0].status
        ),
        "deprecated",
    ),
    "a banner": (
        lambda: read("serena", "a.md", "# A\n\n> " + "obsolete " * 20_000).records[0].status,
        "stable",
    ),
    "blanks to fill in": (
        lambda: len(read("memory-keeper", "scope.md", "- a " + "<" * 3 * MANY).records),
        1,
    ),
    "filters": (
        lambda: commands.core("make" + " | cat" * 40 + "; ls | tail -1"),
        "make" + " | cat" * 40 + "; ls",
    ),
    "an indented error": (lambda: failures.error_in(" " * 5000 + "fatal: no"), "fatal: no"),
    "open tags": (
        lambda: formats.parsed("a.html", b"<p>Hi</p>" + b"<a\n" * 20_000).passages[0].text,
        "Hi",
    ),
    "a header": (
        lambda: (
            formats.parsed("a.eml", b"Content-Type: text/plain; a=" + b"\\'" * MANY + b"\n\nHi")
            .passages[1]
            .text
        ),
        "Hi",
    ),
    "open here-documents": (lambda: shell.effects("cat <<a\n" * 12_000 + "rm b").writes, ["b"]),
    "open comments in JSON": (lambda: refusal(jsonc.parse, "{" + "/* " * MANY).code, "bad-json"),
    "an open text in JSON": (lambda: refusal(jsonc.parse, '{"' + '\\"' * MANY).code, "bad-json"),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_long_run_of_one_fragment_takes_no_seconds(name):
    function, expected = RUNS[name]
    started = time.process_time()
    assert function() == expected
    assert time.process_time() - started < 2


def test_nesting_past_the_yaml_library_s_own_limit_names_ours():
    error = refusal(frontmatter.parse, f"---\na: {'[' * 5000}{']' * 5000}\n---\n")
    assert (error.line, error.message) == (2, "The front matter is nested more than 20 deep.")


def test_half_a_character_in_a_key_of_the_graph_does_not_stop_the_index(repo):
    repo.write(
        "memory.jsonl",
        json.dumps({"type": "entity", "name": "Uploads", "observations": [{"\ud800": "x"}]}),
    )
    repo.write(
        "memory.jsonl",
        repo.read("memory.jsonl") + "\n" + json.dumps({"type": "entity", "name": {"\ud800": 1}}),
    )
    assert sorted(record.title for record in repo.memory.records()) == ["?: 1", "Uploads"]


def test_a_graph_is_held_to_the_limit_on_records(monkeypatch):
    monkeypatch.setattr(limits, "RECORDS", 2)
    lines = [json.dumps({"type": "entity", "name": name}) for name in "abc"]
    assert len(read("mcp-graph", "memory.jsonl", "\n".join(lines[:2])).records) == 2
    assert "the limit is 2" in refusal(read, "mcp-graph", "memory.jsonl", "\n".join(lines)).message


@pytest.mark.parametrize("name", ["", "net/1"])
def test_an_edit_keeps_a_lesson_s_halves_together_whatever_its_id(repo, name):
    entry = {"id": name, "domain": ["net"], "pattern": "Retry uploads."}
    repo.write(".claude/memory/fixes.json", json.dumps({"patterns": [entry]}))
    repo.write(".claude/memory/fixes.md", "# Fixes\n\n## Retry uploads\n\nRetry uploads.\n")
    (before,) = repo.ids()
    repo.apply("edit", before, "--body", "Wait a minute.")
    assert [(record.id, list(record.tags)) for record in repo.memory.records()] == [
        (before, ["net"])
    ]


def test_an_edit_below_an_open_comment_hides_no_record(repo):
    repo.write("memory/scope.md", "# Scope\n<!--\n## Rules\n\n- We retry.\n- We wait.\n")
    before = sorted(repo.ids())
    repo.apply("edit", before[-1], "--tag", "net")
    assert (len(before), sorted(repo.ids())) == (2, before)


def said(text, **keys):
    return {
        "type": "assistant",
        "sessionId": "s",
        "timestamp": AT,
        "message": {"content": text, **keys},
    }


@pytest.mark.parametrize(
    ("host", "line"),
    [
        ("claude", {"type": []}),
        ("claude", said("", usage={"input_tokens": [1]})),
        ("claude", said([{"type": "tool_use", "id": {}}])),
        ("codex", {"type": "event_msg", "payload": {"type": "token_count", "info": 1}}),
        (
            "codex",
            {
                "type": "event_msg",
                "timestamp": AT,
                "payload": {"type": "item_completed", "item": {}},
            },
        ),
        ("gemini", {"": 1}),
        ("gemini", {"type": "gemini", "toolCalls": [None]}),
        ("copilot", {"type": "session.shutdown", "data": {"modelMetrics": {"m": 1}}}),
        (
            "opencode",
            {
                "table": "message",
                "session_id": "s",
                "time_created": 1e300,
                "data": {"role": "assistant"},
            },
        ),
    ],
)
def test_a_line_of_the_wrong_shape_is_counted_as_skipped(tmp_path, host, line):
    (file := tmp_path / "s.jsonl").write_text(json.dumps(line) + "\n")
    found = Transcript(str(file), host)
    assert (list(found.acts(reader_for(host)({}))), found.skipped) == ([], 1)


def test_deeply_nested_words_do_not_stop_a_transcript():
    assert [act.text for act in reader_for("claude")({}).acts(said(nested(450, "Done.")))] == [
        "Done."
    ]


@pytest.mark.parametrize("cost", [float("inf"), float("nan"), -1, 10**400])
def test_an_absurd_cost_is_none_and_the_tokens_count(cost):
    (usage,) = reader_for("claude")({}).usage(
        said("", usage={"output_tokens": 7}) | {"costUSD": cost}
    )
    assert (usage.output, usage.cost) == (7, None)


def test_a_transcript_s_line_of_just_the_limit_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TRANSCRIPT_LINE_BYTES", 10)
    (file := tmp_path / "s.jsonl").write_bytes(b'{"a": 100}\n{"a": 1000}\n{"a": 1}\n')
    found = Transcript(str(file), "claude")
    assert (list(found.lines()), found.too_long) == ([{"a": 100}, {"a": 1}], 1)


def test_odd_fields_of_a_slack_message_are_passed_over():
    odd = {
        "user": ["U1"],
        "user_profile": {"real_name": 1},
        "attachments": [None],
        "files": [{"name": 2}, "a"],
    }
    document = formats.parsed(
        "a.json", json.dumps([{"text": "We retry.", **odd}, {"text": 3}]).encode()
    )
    assert (
        [passage.text for passage in document.passages],
        document.people,
        document.attachments,
    ) == (
        ["We retry."],
        [],
        [],
    )


def word_file(xml):
    plain, packed = io.BytesIO(), io.BytesIO()
    docx.Document().save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:body>", f"<w:body>{xml}".encode()))
    return packed.getvalue()


def test_a_word_file_cannot_inflate_past_the_limits(monkeypatch):
    assert (
        "2,000,000 XML tags"
        in refusal(formats.parsed, "a.docx", word_file("<w:p/>" * 2_000_000)).message
    )
    monkeypatch.setattr(limits, "SOURCE_BYTES", MANY)
    words = word_file(f"<w:p><w:r><w:t>{'ab ' * MANY}</w:t></w:r></w:p>")
    assert (
        refusal(formats.parsed, "a.docx", words).message
        == "The text of a.docx is over the limit of 20 MiB."
    )


def test_a_merged_cell_is_read_once_and_an_endless_one_refused():
    cell = '<w:tc><w:tcPr><w:gridSpan w:val="{}"/></w:tcPr><w:p><w:r><w:t>Retry</w:t></w:r></w:p></w:tc>'
    merged, endless = (
        word_file(f"<w:tbl><w:tr>{cell.format(span)}</w:tr></w:tbl>") for span in (3, 10**6)
    )
    assert [passage.text for passage in formats.parsed("a.docx", merged).passages] == ["Retry"]
    assert "more columns" in refusal(formats.parsed, "a.docx", endless).message


@pytest.mark.parametrize("value", ["9" * 5000, "[" * 5000])
def test_a_host_s_toml_that_python_cannot_hold_is_refused(value):
    assert refusal(configs.with_blocks, f"a = {value}\n", []).code == "bad-toml"


def test_a_deeply_nested_tool_call_is_read():
    call = Call(
        {"tool_response": nested(450, "It failed."), "tool_input": "[" * 5000}, "after-tool"
    )
    assert (call.output, call.command) == ("It failed.", "[" * 5000)


@pytest.mark.parametrize(
    "arguments",
    [
        {"command": "touch \ud800 ~\ud800/a lore/a.md"},
        {"command": "touch lore/a.md", "workdir": "\0"},
        {"command": f"touch {'a/' * 30_000} lore/a.md"},
    ],
)
def test_an_impossible_path_does_not_switch_the_guard_off(repo, arguments):
    answer = repo.hook("claude", "before-tool", tool_name="Bash", tool_input=arguments)
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"


@pytest.mark.parametrize("sent", ['{"cwd": ', "[" * 5000])
def test_hook_input_that_is_no_json_is_logged_in_words(repo, sent):
    done = subprocess.run(
        ["teamlore-hook", "claude", "prompt"],
        cwd=repo.root,
        input=sent.encode(),
        capture_output=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "cannot be read as JSON" in repo.run("status").stdout


@pytest.mark.parametrize(
    "text",
    ["start_budget = 0x" + "f" * 5000, "language = " + "9" * 5000, "a." * 30_000 + "a = 1"],
    ids=len,
)
def test_a_huge_number_or_key_in_the_settings(repo, text):
    repo.write(".teamlore.toml", text)
    assert repo.error("mute", "orphan", "--shared")["code"] == "bad-settings"


def test_a_prompt_that_comes_to_the_point_late(repo):
    repo.record("proxy", "Invoice exports time out behind the proxy")
    assert repo.memory.brief(
        "ok thanks " * 300 + "why do invoice exports time out behind the proxy"
    ).hits


def test_numbers_that_json_cannot_hold_in_a_snapshot_or_its_retention(repo):
    meta = '{"created": "2020-01-01T00:00:00Z", "category": "context", "summary": "a"}'
    repo.write(
        ".plan/memories/context/a.json", f'{{"meta": {meta}, "content": [Infinity, 1e999, 1.5]}}'
    )
    repo.write(
        ".plan/marshal.json",
        '{"system": {"retention": {"memory_days": %s}}}'.replace("%s", "9" * 400),
    )
    assert repo.json("snapshot", "load", "--identifier", "a")["content"] == [
        "Infinity",
        "1e999",
        1.5,
    ]
    assert repo.json("snapshot", "cleanup")["removed"] == []


def test_a_request_whose_time_is_no_date_is_still_priced(repo, tmp_path):
    line = said("Done.", id="m", model="claude-sonnet-4-5", usage={"input_tokens": 1000}) | {
        "timestamp": "2"
    }
    (tmp_path / "a.jsonl").write_text(json.dumps(line) + "\n")
    totals = repo.json("budget", "--transcripts", str(tmp_path))["totals"]
    assert totals["input"] == 1000 and totals["cost_usd"] > 0


@pytest.mark.parametrize("noise", ["", "- [" * 2000, "。" * 2000], ids=len)
def test_a_source_is_read_whole_despite_nesting_or_noise(repo, noise):
    repo.write(
        "a.md",
        "".join(f"{'  ' * depth}- Level\n" for depth in range(14))
        + " " * 28
        + "- See SHOP-142 today.\n\n"
        + noise,
    )
    assert [gap["text"] for gap in repo.json("read", "a.md")["artifacts"]] == ["SHOP-142"]


def test_decisions_with_no_blank_line_between_them_can_be_retired(repo):
    repo.write(
        "memory/decisions.md",
        "# Decisions\n\n[2026-03-03] Decision: Wait\nWhy: A.\n[2026-03-02] Decision: Retry\nWhy: B.\n",
    )
    repo.apply("retire", "retry")
    assert (repo.ids(), len(repo.ids(all=True))) == (["keeper:decisions/wait"], 2)


def test_an_empty_bullet_is_no_quick_note(repo):
    repo.write(".claude/memory/quick-notes.md", "# Notes\n\n- Quote paths\n- ")
    assert [record.title for record in repo.memory.records()] == ["Quote paths"]
