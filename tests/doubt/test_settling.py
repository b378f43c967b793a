"""What a person reads while settling several doubts at once."""

import html
import re

import pytest

from teamlore.web.inbox import reading
from teamlore.web.visit import Session, Visit

SEND = "def send(row):\n    return post(row, timeout=30)\n"
LOAD = (
    'def load_user(uid):\n    row = db.fetch("users", uid)\n    check(row)\n    return User(row)\n'
)


@pytest.fixture
def doubtful(repo):
    """Put three records in doubt, by a new value, a rename and a move. Return their ids."""
    repo.write("send.py", SEND)
    repo.write("users.py", LOAD)
    repo.write("app.toml", '[prod]\nhost = "a"\nverify = true\n\n[dev]\nhost = "b"\n')
    memory = [
        repo.add("A: uploads wait", "--body", "For 30 seconds.", "--cite", "send.py#send"),
        repo.add("B: rows are checked", "--tag", "privacy", "--cite", "users.py#load_user"),
        repo.add("C: prod verifies", "--cite", "app.toml:3"),
    ]
    repo.commit()
    repo.write("send.py", SEND.replace("30", "5"))
    repo.write("users.py", LOAD.replace("load_user", "fetch_user"))
    repo.write("app.toml", '[prod]\nhost = "a"\n\n[dev]\nhost = "b"\nverify = true\n')
    repo.commit()
    return [record["id"] for record in memory]


def on_the_page(repo):
    markup = reading.page(Visit(Session(str(repo.root), "token", 0), b"")).body.decode()
    markup = re.sub("</?(?:del|ins)>", "", markup)  # These mark changed words within a line.
    return html.unescape(re.sub(r"<[^>]*>", " ", markup.partition("<article>")[2]))


def test_the_review_goes_record_by_record_and_the_receipts_name_each(repo, doubtful):
    proposed = repo.run("confirm", "--doubtful").stdout
    in_order = [
        "A: uploads wait",
        "For 30 seconds.",
        'In doubt: it speaks of "30"',
        "send.py#send",
        "return post(row, timeout=5)",
        "fingerprint: (renewed)",
        "B: rows are checked",
        "was renamed to fetch_user",
        "def fetch_user(uid):",
        "privacy",
        "symbol: fetch_user",
        "C: prod verifies",
        "reads the same, but the lines have moved from `prod` to `dev`",
        "verify = true",
        'lines: "6-6"',
    ]
    for shown in (on_the_page(repo), repo.run("review", typed="q\n").stdout):
        assert re.search(".*".join(map(re.escape, in_order)), shown, re.DOTALL), shown
        assert "git does not have" not in shown
        assert not re.search(r"1:[0-9a-f]{12}", shown)

    accepted = repo.run("review", typed="a\n").stdout.partition("Accepted")[2]
    for receipt in (proposed, accepted):
        assert "3 records" in receipt
        assert all(record_id in receipt for record_id in doubtful)


def test_a_key_is_shown_even_if_the_text_has_the_same_line(repo):
    repo.record("old", "Old", "severity: critical", severity="critical")
    repo.run("confirm", "old")
    assert repo.run("review", typed="q\n").stdout.count("severity: critical") == 2


def test_text_and_markdown_have_the_same_totals_with_low_doubt(repo):
    repo.write("send.py", SEND)
    repo.add("Uploads are sent one by one", "--cite", "send.py#send")
    repo.commit()
    repo.write("send.py", SEND.replace("30", "5"))
    for format_name in ("text", "markdown"):
        summed_up = repo.run("check", "--format", format_name).stdout
        assert "No problems found." in summed_up
        assert "1 citation has changed" in summed_up
        assert "0 errors, 1 warning." in repo.run("check", "--all", "--format", format_name).stdout
