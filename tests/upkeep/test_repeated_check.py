"""A check that remembers earlier work finds exactly what a first check does."""

import datetime
import os
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from teamlore.doubt.uncited import weigh
from teamlore.index import memo_file
from teamlore.index.memo import Memo
from teamlore.model import dates, messages
from teamlore.system.project import Project
from teamlore.upkeep import check, scope

SECRET = "ghp_" + "k7Qw2ZxV9bLm4RtY8cNp3HsD6fGj1AeU5oXi"
POOL = "Close every database connection before the worker forks, or the children share sockets."
LESSONS = {
    "Close connections before forking": POOL,
    "Close the connections before forking": f"{POOL} The pool reopens them lazily.",
    "Always cache prices in the gateway": "The gateway serves prices from its cache.",
    "Never cache prices in the gateway": "The gateway serves prices from its cache.",
    "Call `settle_invoice` for refunds": "`settle_invoice` does the rounding.",
    "The job in src/billing.py runs nightly": "See `src/billing.py` before a deploy.",
    "Migration status": "**Status**: blocked\n\n## Next steps",
}
SENTENCES = (
    "",
    "",
    "",
    "It broke last week.",
    f"The token is {SECRET}.",
    "Ask maria.lopez@acme-corp.io about it.",
    "Some\u200btext is hidden.",
    "> **DEPRECATED** Use the new gateway.",
    "See [the other note](note-1.md).",
    "See [a note that moved](../note-2.md).",
    "## Part\n\nMore words.\n\n" * 16,
)
CODE = {
    "src/billing.py": "def settle_invoice(total):\n    return round(total)\n",
    "src/refunds.py": "def refund(total):\n    return settle_invoice(-total)\n",
}
SETTINGS = (
    "",
    'muted = ["orphan", "relative-date"]\n',
    'deliver = "approved"\n',
    'review = "pull-request"\n',
)
INDEX = "| Keywords | File |\n|---|---|\n| forks | [note-1](note-1.md) |\n"
FOLDERS = ("lore/fact", ".serena/memories")
NAMES = [f"{folder}/note-{number}.md" for folder in FOLDERS for number in range(5)]


class Team:
    """Each method is one thing that may happen between two checks."""

    def __init__(self, repo, seed, monkeypatch):
        self.repo = repo
        self.random = random.Random(seed)
        self.today = datetime.datetime(2026, 3, 10, tzinfo=datetime.UTC)
        team = self

        class Clock(datetime.datetime):
            @classmethod
            def now(cls, tz=None):
                return team.today

        monkeypatch.setattr(dates, "datetime", Clock)

    def any_file(self, paths):
        return self.repo.root / self.random.choice(list(paths))

    def write_record(self, path=None):
        title, body = self.random.choice(list(LESSONS.items()))
        extra = self.random.choice(
            ["", "", "status: draft\n", "stale_after: 2026-05-01\n", "supersedes: fact/note-0\n"]
        )
        head = f"---\ntitle: {title}\ndate: 2026-03-01\n{extra}---\n"
        text = f"{head}\n{body}\n\n{self.random.choice(SENTENCES)}\n"
        self.repo.write(path or self.random.choice(NAMES), text)

    def edit_record(self):
        file = self.any_file(NAMES)
        if file.exists():
            file.write_text(f"{file.read_text()}\n{self.random.choice(SENTENCES)}\n")

    def delete_record(self):
        self.any_file(NAMES).unlink(missing_ok=True)

    def rename_record(self):
        old = self.any_file(NAMES)
        new = self.any_file(NAMES)
        if old.exists() and new.parent.exists():
            old.replace(new)

    def edit_index(self):
        rows = self.random.choice(["", "| prices | [note-3](note-3.md) |\n", "| odd | note-4 |\n"])
        self.repo.write(".serena/memories/skills-notes-index.md", INDEX + rows)

    def change_code(self):
        path = self.random.choice(list(CODE))
        self.repo.write(path, self.random.choice([CODE[path], "RATE = 1\n"]))

    def delete_code(self):
        self.any_file(CODE).unlink(missing_ok=True)

    def commit(self):
        self.repo.commit()

    def switch_branch(self):
        self.repo.commit()
        self.repo.git("switch", "--quiet", self.random.choice(["main", "other"]))

    def change_settings(self):
        self.repo.write(".teamlore.toml", self.random.choice(SETTINGS))

    def ignore_a_record(self):
        self.repo.write(".gitignore", self.random.choice(NAMES) + "\n")

    def let_days_pass(self):
        self.today += datetime.timedelta(days=self.random.choice([1, 35, 100]))


EVENTS = (
    Team.write_record,
    Team.edit_record,
    Team.delete_record,
    Team.rename_record,
    Team.edit_index,
    Team.change_code,
    Team.delete_code,
    Team.commit,
    Team.switch_branch,
    Team.change_settings,
    Team.ignore_a_record,
    Team.let_days_pass,
)


def findings(repo):
    """Return the findings, each with the templates and values from which it is translated."""
    report = check.check(Project(str(repo.root)))
    return [(finding, messages.to_data(finding.message)) for finding in report.findings]


def findings_from_cold(repo):
    """Check without any cache, and leave the caches as they were."""
    caches = repo.state / "index"
    aside = caches.rename(repo.state / "aside")
    found = findings(repo)
    shutil.rmtree(caches)
    aside.rename(caches)
    return found


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 2))))
def test_warm_findings_are_the_cold_ones_whatever_happens(repo, monkeypatch, seed):
    team = Team(repo, seed, monkeypatch)
    for path, code in CODE.items():
        repo.write(path, code)
    for path in NAMES:
        team.write_record(path)
    team.edit_index()
    repo.commit()
    repo.git("branch", "other")
    findings(repo)

    for event in team.random.sample(EVENTS * 2, 2 * len(EVENTS)):
        event(team)
        assert findings(repo) == findings_from_cold(repo), event.__name__


@pytest.fixture
def checked(repo):
    """Stock the repository with faults, check it once, and return the findings."""
    repo.record("one", "Close connections", f"{POOL}\n\nThe token is {SECRET} since last week.")
    repo.record("two", "Close connections", f"{POOL}\n\nThe token is in the vault since last week.")
    repo.record("three", f"Use {SECRET} (deprecated)", f"> **DEPRECATED** {SECRET}")
    repo.commit()
    found = findings(repo)
    codes = {finding.code for finding, _ in found}
    assert codes >= {"secret", "relative-date", "possible-duplicate", "marked-obsolete"}
    return found


@pytest.fixture
def memos(repo):
    return repo.state / "index" / "main.sqlite-memos"


@pytest.fixture
def read_again(monkeypatch):
    """Return a set that collects the ids of the records whose words a check looks at."""
    record_ids = set()
    words = Memo._words

    def noting(memo, record):
        record_ids.add(record.id)
        return words(memo, record)

    monkeypatch.setattr(Memo, "_words", noting)
    return record_ids


def test_only_an_edited_record_is_looked_at_again(repo, checked, read_again):
    assert findings(repo) == checked
    assert read_again == set()
    repo.record("two", "Close connections", POOL)
    findings(repo)
    assert read_again == {"two"}


def test_another_program_works_everything_out_anew(repo, checked, read_again, monkeypatch):
    monkeypatch.setattr(memo_file, "PROGRAM", "a later one")
    assert findings(repo) == checked
    assert read_again == {"one", "two", "three"}


def test_a_check_of_some_files_keeps_what_is_known_of_the_others(repo, checked, read_again):
    repo.record("four", "Prices are in cents")
    check.check(Project(str(repo.root)), since="HEAD")
    findings(repo)
    assert read_again == {"four"}


def test_no_secret_is_remembered(checked, memos):
    assert b"[redacted]" in memos.read_bytes()
    assert SECRET[4:].encode() not in memos.read_bytes()


def test_a_deleted_record_is_forgotten(repo, checked, memos):
    (repo.root / "lore/three.md").unlink()
    findings(repo)
    with sqlite3.connect(memos) as db:
        assert not db.execute("SELECT 1 FROM memos WHERE instr(answers, 'DEPRECATED')").fetchall()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"no database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"last week", b"next year"),
        lambda data: data.replace(b"checksum", b"othersum"),
    ],
)
def test_a_damaged_file_is_made_anew(repo, checked, memos, read_again, damage):
    memos.write_bytes(damage(memos.read_bytes()))
    assert findings(repo) == checked
    assert read_again
    read_again.clear()
    assert findings(repo) == checked
    assert not read_again


def test_a_file_that_cannot_be_written_only_costs_time(repo, checked, memos):
    memos.unlink()
    memos.mkdir()
    assert findings(repo) == checked


def test_a_locked_file_only_costs_time(repo, checked, memos, monkeypatch):
    monkeypatch.setattr(memo_file, "_BUSY_SECONDS", 0)
    other = sqlite3.connect(memos)
    other.execute("BEGIN EXCLUSIVE")
    assert findings(repo) == checked
    other.close()


def test_checks_at_the_same_time_agree(repo, checked, memos):
    memos.unlink()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(findings, [repo] * 4))
    assert results == [checked] * 4
    assert findings(repo) == checked


def test_a_function_that_could_see_more_than_the_words_is_refused(repo, checked):
    def use(everything):
        return list(everything.memo.of_each(lambda words: everything.stale_days, []))

    with pytest.raises(TypeError, match="not filed under"):
        scope.within(Project(str(repo.root)), use)


def test_a_check_keeps_the_doubts_that_a_listing_worked_out(repo, monkeypatch):
    repo.write("src/billing.py", CODE["src/billing.py"])
    repo.record("job", "The job in src/billing.py runs nightly")
    repo.commit()
    assert [record.doubt for record in repo.memory.records()] == ["none"]
    findings(repo)
    with monkeypatch.context() as patch:
        patch.delattr(weigh, "doubts")
        assert [record.doubt for record in repo.memory.records()] == ["none"]

    (repo.root / "src/billing.py").unlink()
    assert [record.doubt for record in repo.memory.records()] == ["high"]
