import dataclasses
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import toon_format

from teamlore.cli import output

PROJECT = Path(__file__).resolve().parents[2]


def test_json_toon_and_python_carry_the_same_fields(repo):
    repo.record("a", '"Otters, \\"all\\""', "Line one.\nLine two.", tags="[x]")
    result = repo.json("search", "otters")
    toon = repo.run("search", "otters", "--format", "toon").stdout
    assert toon_format.loads(toon) == result
    assert [dataclasses.asdict(hit) for hit in repo.memory.search("otters")] == result["hits"]
    fields = """
        id shelf path type title description date tags severity status review freshness
        citations score snippet
    """
    assert set(fields.split()) <= result["hits"][0].keys()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("search x", "No matches"),
        ("search --grep x", "No matches"),
        ("list", "No records"),
        ("inbox", "empty"),
    ],
)
def test_nothing_is_said_in_words(repo, command, words):
    assert words in repo.run(*command.split()).stdout


@pytest.mark.parametrize(
    "command",
    [
        "nonsense",
        "search",
        "search x --limit 0",
        "list --since soon",
        "propose A --severity high",
        "edit a",
    ],
)
def test_wrong_usage_exits_2_in_both_forms(repo, command):
    assert repo.error(*command.split(), status=2).keys() == {"code", "message", "hint"}
    done = repo.run(*command.split(), status=2)
    assert done.stdout == ""
    assert done.stderr.startswith("error: ")


@pytest.mark.posix("Windows allows no such file name")
def test_stored_text_cannot_drive_the_terminal(repo):
    repo.write("lore/x\x1b[31m\ny.md", "# Otter\x1b]0;x\x07\n\nOtter \x9b2J \u202e\n")
    for command in (
        ["list"],
        ["search", "otter"],
        ["search", "--grep", "otter"],
        ["show", "y"],
        ["check"],
    ):
        for form in ("text", "json", "toon"):
            printed = repo.run(*command, "--format", form, status=None).stdout
            assert printed
            assert not re.search("[\x07\x1b\x9b\u202e]", printed)


def test_utf8_in_an_ascii_locale(repo):
    ascii_only = {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONIOENCODING": "ascii",
    }
    repo.run("add", "Кэш", "--body", "-", "--yes", typed="缓存", env=ascii_only)
    assert "缓存" in repo.run("search", "кэш", env=ascii_only).stdout


def test_a_skipped_file_is_mentioned_beside_the_results(repo):
    repo.write("lore/bad.md", "---\ntitle: a: b\n---\n")
    assert "lore/bad.md:2" in repo.run("search", "x").stderr
    assert "lore/bad.md:2: error" in repo.run("check", status=1).stdout


def test_progress_appears_only_on_a_long_build(monkeypatch, capsys):
    progress = output.Progress()
    for done, seconds in enumerate([0, 0.2, 3, 3], start=1):
        monkeypatch.setattr(output.time, "monotonic", lambda seconds=seconds: seconds)
        progress(done, 4)
    assert capsys.readouterr() == ("", "Indexing 3 of 4 files…\n")


def test_a_warm_search_loads_no_parser(repo):
    repo.record("a", "Otter")
    for _ in range(3):
        imports = repo.run("search", "otter", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = set(re.findall(r"\| +(\w+)", imports))
    assert "sqlite3" in loaded
    assert not loaded & {"yaml", "filelock", "subprocess", "tree_sitter", "pygments"}


def test_the_demo_runs_the_story_and_leaves_nothing(repo):
    steps = json.loads(repo.run("demo", "--json").stdout)["steps"]
    init, learn, _, told, *_ = steps
    assert "teamlore init" in init["command"] and "teamlore learn" in learn["command"]
    assert all("Fix double charges" in step["output"] for step in (init, learn, told))
    assert any("replaces “Retry ledger writes when busy”" in step["output"] for step in steps)
    assert repo.files() == {}


def test_the_command_reference_is_current():
    generated = subprocess.run(
        [sys.executable, "docs/commands.py"], cwd=PROJECT, capture_output=True, check=True
    )
    assert generated.stdout == (PROJECT / "docs/commands.md").read_bytes(), "run: make docs"
