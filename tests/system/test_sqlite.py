"""An SQLite that lacks something is named as the cause, and no file is blamed."""

import pytest
from hook.answers import prompt, start

# Each makes Python's SQLite refuse what an older or smaller build would.
PRETENCE = """
import sqlite3

class Connection(sqlite3.Connection):
    def execute(self, sql, *values):
        return super().execute(sql.replace("{word}", "unknown"), *values)

    def executescript(self, sql):
        return super().executescript(sql.replace("{word}", "unknown"))

connect = sqlite3.connect
sqlite3.connect = lambda *arguments, **options: connect(*arguments, **options, factory=Connection)
sqlite3.sqlite_version_info = {version}
sqlite3.sqlite_version = ".".join(map(str, {version}))
"""


@pytest.mark.parametrize(
    ("word", "version", "cause"),
    [
        ("remove_diacritics", (3, 26, 0), "SQLite 3.26.0 is too old"),
        ("fts5", (3, 31, 1), "SQLite 3.31.1 was built without FTS5"),
        ("json_", (3, 31, 1), "SQLite 3.31.1 was built without JSON"),
    ],
)
def test_commands_name_the_cause_and_hooks_are_harmless(repo, tmp_path, word, version, cause):
    repo.record("exports", "Invoice exports time out")
    repo.write(tmp_path / "sitecustomize.py", PRETENCE.format(word=word, version=version))
    env = {"PYTHONPATH": str(tmp_path)}
    for command in ("status", "check"):
        error = repo.error(command, env=env)
        assert error["code"] == "unfit-sqlite"
        assert cause in error["message"]
        assert "3.27 or later" in error["hint"]
    assert "decision" not in str(prompt(repo, env=env))
    if word != "json_":
        assert cause in start(repo, env=env)["systemMessage"]
