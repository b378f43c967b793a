"""A pasted issue, log or plan gets the records that it is about, and no others."""

import json

import pytest
from hook.answers import QUESTION, delivered, prompt

from teamlore.briefs import for_prompt

ISSUE = """\
### Describe the bug
<!-- A clear description of what the bug is. -->
The nightly export stops halfway, see https://example.com/runs/7 for one.

- [x] I have searched the existing issues

**Steps to reproduce:**
```python
exporter.run(proxy=settings.proxy)
raise ValueError("never")
```
2026-03-04 10:00:01 INFO invoice worker started
Traceback (most recent call last):
  File "/srv/app/export.py", line 3, in run
    socket.send(row)
ConnectionResetError: peer closed the socket
OSError: a consequence
RuntimeError: export aborted
app==1.2.3 lib==4.5
1. Start it by hand and wait
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_author_s_words_and_the_outer_errors_are_left(line_end):
    lines = for_prompt.asked_in(ISSUE.replace("\n", line_end)).split("\n")
    assert [" ".join(line.split()) for line in lines] == [
        "The nightly export stops halfway, see for one.",
        "ConnectionResetError: peer closed the socket",
        "RuntimeError: export aborted",
        "1. Start it by hand and wait",
    ]


def test_words_in_code_and_logs_bring_nothing(repo):
    repo.record("proxy", "Invoice exports time out")
    code = "```\n# invoice exports time out\n```\n10:00:01 INFO invoice exports time out"
    assert prompt(repo, f"Please sort these lines alphabetically.\n{code}") == {}


def test_a_question_after_a_long_log_is_found(repo):
    repo.record("proxy", "Invoice exports time out")
    log = "10:00:01 INFO worker 7 took a job\n" * 5000
    assert delivered(prompt(repo, log + QUESTION)) == ["proxy"]


def test_an_error_in_a_log_brings_its_record_whole(repo):
    repo.record("lock", "Migrations", "Stop the worker.", errors=json.dumps(["lock on relation"]))
    log = "10:00:01 INFO the worker is busy\n" * 9 + "10:00:02 INFO no lock on relation orders"
    text = f"what is going on here?\n```\n{log}\n```"
    assert delivered(prompt(repo, text)) == ["lock"]
    assert repo.json("brief", text, "--explain")["named"] == ["lock"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tidy up src/pay.py.", ["cites", "covers"]),
        ('why?\n  File "/home/ci/shop/src/pay.py", line 3', ["cites", "covers"]),
        ("why?\n    at refund (C:\\ci\\src\\pay.py:3:14)", ["cites", "covers"]),
        ('why?\n  File "/lib/site-packages/src/pay.py", line 3', []),
        ("tidy up src/gone.py", []),
        ("add curl to the Makefile", ["make"]),
        ("what does /home/dev/other/Makefile do?", []),
    ],
)
def test_a_file_brings_its_records(repo, text, expected):
    repo.write("src/pay.py", "x = 1\n")
    repo.record("cites", "Refunds are idempotent", cites="[src/pay.py]")
    repo.record("covers", "Amounts are cents", paths="[src/**]")
    repo.write("Makefile", "all:\n")
    repo.record("make", "Targets are phony", cites="[Makefile]")
    repo.record("everywhere", "Four spaces", paths='["**/*.py"]')
    assert delivered(prompt(repo, text)) == expected


@pytest.mark.parametrize("others", [0, 19, 300])
def test_silence_and_speech_hold_at_any_size(repo, others):
    repo.record("proxy", "Invoice exports time out", "The proxy closes idle connections.")
    for number in range(others):
        repo.record(f"n{number}", f"Note {number}", "The scheduler starts each job once.")
    plan = """\
        Plan for the onboarding flow
        - Draw the welcome screen, with an illustration of an idle robot
        - Collect the company name, the country and the invoice address
        - Offer connections to the calendar, the chat and the address book
        - Celebrate with confetti, and send a greeting by mail
    """
    assert prompt(repo, plan) == {}
    assert prompt(repo, "close the modal") == {}
    assert delivered(prompt(repo)) == ["proxy"]


BACKGROUND = (
    "We moved the marketing site to a static generator last spring, and redrew the logo. "
    "Since then the onboarding funnel has doubled, and hiring has resumed in two cities. "
    "The quarterly offsite was postponed because of a railway strike. "
)


@pytest.mark.parametrize(
    "text",
    [
        f"Hi,\n{QUESTION}",
        BACKGROUND + "Why do invoice exports behind the proxy time out?",
        f"```\nx = 1\n\n{QUESTION}",
        f"I have this: ```\nx = foo('<!--')```\n{QUESTION}",
        f"Fix this issue:\n```\n{QUESTION}\n```",
        f"Look at this:\n\n    {QUESTION}",
        "fix\n```\nFAILED tests/test_a.py::test_b - invoice exports time out\n```",
        "why?\n```\nthread 'main' panicked at src/a.rs:1:5:\ninvoice exports time out\n```",
        "fix\n```\nError: one\nFATAL ERROR: invoice exports time out\nError: exit code 1.\n```",
    ],
)
def test_the_question_is_never_lost(repo, text):
    repo.record("proxy", "Invoice exports time out", "The proxy is to blame.")
    for number in range(20):
        repo.record(f"n{number}", f"Note {number}")
    assert [hit.id for hit in repo.memory.brief(text).hits] == ["proxy"]
