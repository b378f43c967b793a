"""Which part of a record is sent, and where it is cut."""

import json

from hook.answers import context, edit, prompt, reason, shell, start
from hypothesis import given
from hypothesis import strategies as st

from teamlore.index import excerpts

FILLER = "Nothing in this sentence bears on anything at all. " * 12
RUNBOOK = f"""\
{FILLER}

## Proxy

The proxy closes idle sockets, so exports send a heartbeat.

{FILLER * 2}

Archives are compressed with zstd before the nightly upload.

{FILLER}"""


def test_each_prompt_gets_the_passage_that_it_is_about_once(repo):
    repo.record("runbook", "Export runbook", RUNBOOK, type="convention")
    start(repo)
    about_sockets = "why does the proxy close idle sockets of an export?"
    first = context(prompt(repo, about_sockets))
    assert "… ## Proxy The proxy closes idle sockets, so exports send a heartbeat." in first
    assert "zstd" not in first
    assert first.endswith("(The rest: teamlore show runbook)")
    assert prompt(repo, about_sockets) == {}
    second = context(prompt(repo, "how are export archives compressed for the nightly upload?"))
    assert "compressed with zstd" in second


def test_a_prompt_does_not_repeat_the_start_brief(repo):
    repo.record("a", "Invoice exports time out", "The proxy is to blame.", type="convention")
    assert "The proxy is to blame." in context(start(repo))
    assert prompt(repo) == {}


def test_a_read_brings_the_passage_that_names_the_file(repo):
    repo.write("src/billing.py", "x = 1\n")
    repo.record("a", "Notes", f"{FILLER}\n\nIn src/billing.py all sums are cents.\n\n{FILLER}")
    assert "all sums are cents" in context(shell(repo, "after-tool", "cat src/billing.py"))


def test_a_body_comes_whole_and_its_code_keeps_its_lines(repo):
    body = f"{FILLER}\n\n{FILLER * 3}\n\n```yaml\n- retries: 3\n  wait: 5\n```"
    repo.record("bug", "Bug", body, errors=json.dumps(["database is locked"]))
    text = context(shell(repo, "after-tool", "make", error="database is locked"))
    assert text.endswith("\n  | - retries: 3\n  |   wait: 5\n  | ```")
    assert "The rest" not in text


def test_a_long_body_leaves_room_for_a_short_one_and_stays_within_the_budget(repo):
    repo.write("a.py", "x = 1\n")
    repo.record("long", "Long", FILLER * 40, severity="critical", cites="[a.py]")
    repo.record("short", "Short", f"{FILLER}\n\nThe remedy.", severity="critical", cites="[a.py]")
    text = reason(edit(repo, "a.py"))
    assert "The remedy." in text
    assert "(The rest: teamlore show long)" in text
    assert 3500 < len(text) <= 1400 * 3.5

    small_budget = {"TEAMLORE_BRIEF_BUDGET": "300"}
    assert len(reason(edit(repo, "a.py", session_id="small", env=small_budget))) <= 300 * 3.5


def test_one_call_stays_within_what_a_host_takes(repo):
    repo.write("a.py", "x = 1\n")
    repo.record("file", "File", FILLER * 40, severity="critical", cites="[a.py]")
    repo.record("bug", "Bug", FILLER * 40, errors=json.dumps(["database is locked"]))
    for number in range(60):
        repo.record(f"n{number}", f"Rule {number}", FILLER, type="convention")
    repo.hook("copilot", "start", trigger="auto")
    call = {"toolName": "bash", "toolArgs": {"command": "cat a.py; make"}}
    answer = repo.hook("copilot", "after-tool", error="database is locked", **call)
    assert "[bug]" in answer["additionalContext"]
    assert len(answer["additionalContext"]) < 10_000


words = st.text("abcé-/_.", min_size=1, max_size=40)
gaps = st.sampled_from([" ", " ", ". ", "\n", "\n\n", "\n- "])


@given(st.lists(st.tuples(words, gaps), min_size=1, max_size=80), st.integers(60, 500), words)
def test_a_passage_fits_and_has_only_whole_words(parts, length, wanted):
    text = "".join(word + gap for word, gap in parts).strip()
    passage = excerpts.Passages(text, "Title", {wanted: 1.0}).within(length)
    assert len(passage) <= length
    assert set(passage.replace("…", " ").split()) <= set(text.split())


def test_a_script_without_spaces_is_cut_between_characters():
    assert excerpts.shortened("清理缓存之后重启服务", 5) == "清理缓存…"


def test_korean_is_cut_at_its_spaces():
    assert excerpts.shortened("마이그레이션은 담당자에게 알려야하며", 12) == "마이그레이션은…"


def test_a_passage_comes_with_its_heading_and_its_remedy(repo):
    wrong = f"## Never do this\n\n{FILLER}\n\nRun FLUSHALL to purge the tenant cache."
    repo.record("a", "Notes", f"{wrong}\n\n{FILLER * 3}\n\n## Solution\n\nDelete by prefix.")
    text = context(prompt(repo, "how do I purge the tenant cache with flushall?"))
    assert "## Never do this … Run FLUSHALL" in text
    assert "## Solution Delete by prefix." in text


def test_a_whole_record_keeps_its_description_and_its_commands(repo):
    body = "Consumers must be restarted:\n\n    psql </tmp/fix.sql\n    echo '</div>'"
    description = "Consumers must be restarted by hand, never by cron."
    repo.record("bug", "Bug", body, description=description, errors='["database is locked"]')
    text = context(shell(repo, "after-tool", "make", error="database is locked"))
    assert description in text
    assert text.endswith("|     psql </tmp/fix.sql\n  |     echo '</div>'")
