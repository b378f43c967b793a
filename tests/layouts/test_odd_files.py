"""Files that are huge, malformed or unusually spaced are read and edited safely."""

import json

import pytest
from extremes import MANY, SPACES, refusal

from teamlore.layouts import extra_keys, loose
from teamlore.layouts.contract import layout_of
from teamlore.model import limits
from teamlore.model.shelf import Shelf


def read_records(layout, name, text):
    shelf = Shelf("a", layout, "a")
    return layout_of(shelf).read(f"a/{name}", text).records


def test_a_run_of_open_comments_in_a_note():
    assert loose.is_empty("<!--" * MANY + "a") is False


def test_a_run_of_open_comments_for_extra_keys():
    assert extra_keys.read("<!-- teamlore: " * 20_000) == {}


def test_a_run_of_spaces_in_a_lesson_s_heading():
    records = read_records("mk-memory", "fixes.md", f"## a{SPACES}b (2026-03-02)")
    assert records[0].title == "a b"


def test_a_run_of_underscores_in_a_decision_s_status():
    records = read_records("adr", "1-a.md", "# A\n\n## Status\n\nDeprecated " + "_" * MANY)
    assert records[0].status == "deprecated"


def test_a_run_of_one_word_in_a_banner():
    records = read_records("serena", "a.md", "# A\n\n> " + "obsolete " * 20_000)
    assert records[0].status == "stable"


def test_a_run_of_blanks_to_fill_in():
    records = read_records("memory-keeper", "scope.md", "- a " + "<" * 3 * MANY)
    assert len(records) == 1


def test_half_a_character_in_a_key_of_the_graph_does_not_stop_the_index(repo):
    entities = [
        {"type": "entity", "name": "Uploads", "observations": [{"\ud800": "x"}]},
        {"type": "entity", "name": {"\ud800": 1}},
    ]
    repo.write("memory.jsonl", "\n".join(json.dumps(entity) for entity in entities))
    assert sorted(record.title for record in repo.memory.records()) == ["?: 1", "Uploads"]


def test_a_graph_is_held_to_the_limit_on_records(monkeypatch):
    monkeypatch.setattr(limits, "RECORDS", 2)
    lines = [json.dumps({"type": "entity", "name": name}) for name in "abc"]
    assert len(read_records("mcp-graph", "memory.jsonl", "\n".join(lines[:2]))) == 2
    error = refusal(read_records, "mcp-graph", "memory.jsonl", "\n".join(lines))
    assert "the limit is 2" in error.message


@pytest.mark.parametrize("name", ["", "net/1"])
def test_an_edit_keeps_a_lesson_s_halves_together_whatever_its_id(repo, name):
    entry = {"id": name, "domain": ["net"], "pattern": "Retry uploads."}
    repo.write(".claude/memory/fixes.json", json.dumps({"patterns": [entry]}))
    repo.write(".claude/memory/fixes.md", "# Fixes\n\n## Retry uploads\n\nRetry uploads.\n")
    (id_before,) = repo.ids()
    repo.apply("edit", id_before, "--body", "Wait a minute.")
    (record,) = repo.memory.records()
    assert record.id == id_before
    assert list(record.tags) == ["net"]


def test_an_edit_below_an_open_comment_hides_no_record(repo):
    repo.write("memory/scope.md", "# Scope\n<!--\n## Rules\n\n- We retry.\n- We wait.\n")
    before = sorted(repo.ids())
    assert len(before) == 2
    repo.apply("edit", before[-1], "--tag", "net")
    assert sorted(repo.ids()) == before


def test_decisions_with_no_blank_line_between_them_can_be_retired(repo):
    repo.write(
        "memory/decisions.md",
        "# Decisions\n\n"
        "[2026-03-03] Decision: Wait\nWhy: A.\n"
        "[2026-03-02] Decision: Retry\nWhy: B.\n",
    )
    repo.apply("retire", "retry")
    assert repo.ids() == ["keeper:decisions/wait"]
    assert len(repo.ids(all=True)) == 2


def test_an_empty_bullet_is_no_quick_note(repo):
    repo.write(".claude/memory/quick-notes.md", "# Notes\n\n- Quote paths\n- ")
    assert [record.title for record in repo.memory.records()] == ["Quote paths"]
