"""A command's output brings the record that lists its error."""

import json

import pytest
from hook.answers import build_the_index, delivered, shell


@pytest.mark.parametrize(
    ("error", "output", "matches"),
    [
        ("database is locked", "sqlite3.OperationalError: \x1b[31mDatabase is locked\x1b[0m", True),
        (
            "cannot open /var/a/b.db: timeout after 30s",
            "cannot open C:\\x\\y.db: timeout after 1500ms",
            True,
        ),
        ("No module named 'yaml'", "ModuleNotFoundError: No module named 'yaml'", True),
        ("No module named 'yaml'", "ModuleNotFoundError: No module named 'toml'", False),
        (
            "app.py:12: object at 0x7f3a is stale",
            "src/main.py:340: object at 0x55d0c1 is stale",
            True,
        ),
        ("No module named 'ruamel.yaml'", "No module named 'scipy.stats'", False),
        ("Cannot find module '@acme/ui'", "Cannot find module './foo/bar'", False),
        ("exit code 137", "Process ended with exit code 0", False),
        ("error TS2345", "error TS2322: no", False),
        ("数据库已锁定", "错误：数据库已锁定。", True),
        ("/tmp/x 12", "anything at all 1", False),
    ],
)
def test_errors_match_whatever_the_paths_and_numbers(repo, error, output, matches):
    repo.record("bug", "Bug", errors=json.dumps([error], ensure_ascii=False))
    build_the_index(repo)
    response = {"stderr": output}
    # A command that only reads may print an error's text without having failed.
    for command in ("cat notes.txt", "git log"):
        assert shell(repo, "after-tool", command, tool_response=response) == {}
    answer = shell(repo, "after-tool", "make", tool_response=response)
    assert bool(answer) == matches


def test_an_error_matches_before_there_is_an_index(repo):
    repo.record("bug", "Bug", errors='["database is locked"]')
    answer = shell(repo, "after-tool", "make", tool_response={"stderr": "database is locked"})
    assert delivered(answer) == ["bug"]
