"""When the agent is asked to propose a fact."""

import json

import pytest
from hook.answers import context, prompt, shell

FACT = "We decided to keep the job queue in Postgres."
NOTE = "/home/dev/.claude/projects/-home-dev-shop/memory/"


@pytest.fixture(autouse=True)
def a_record(repo):
    repo.record("queue", "The job queue and Postgres")


def stop(repo, host="claude", **options):
    return repo.hook(host, "stop", **options)


def test_a_long_conversation_is_asked_five_times(repo):
    requests = []
    for number in range(8):
        prompt(repo, f"We decided to keep service {number} on Postgres.")
        requests.append("durable fact" in context(stop(repo)))
    assert requests == [True] * 5 + [False] * 3


def test_the_request_is_not_shown_as_a_problem_and_cannot_loop(repo):
    prompt(repo, FACT)
    answer = stop(repo)
    assert set(answer) == {"hookSpecificOutput"}
    assert answer["hookSpecificOutput"]["hookEventName"] == "Stop"
    assert stop(repo, last_assistant_message="We decided to use uv for the installs.") == {}


def test_a_fact_outlasts_a_prompt_that_is_typed_while_the_agent_works(repo):
    prompt(repo, FACT)
    prompt(repo, "and fix the tests")
    assert stop(repo)


@pytest.mark.parametrize(
    ("variables", "is_asked"),
    [
        ({"CLAUDE_CODE_SESSION_ATTENDED": "0"}, False),
        ({"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}, False),
        ({"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_ENTRYPOINT": "sdk-ts"}, True),
        ({"CLAUDE_CODE_ENTRYPOINT": "cli"}, True),
    ],
)
def test_claude_code_s_environment_says_whether_a_script_reads_the_answer(
    repo, variables, is_asked
):
    prompt(repo, FACT)
    assert bool(stop(repo, env=variables)) == is_asked


def claude_line(entrypoint):
    return {"type": "user", "promptId": "p", "promptSource": "sdk", "entrypoint": entrypoint}


def copilot_line(mode):
    return {"type": "system.message", "data": {"content": f"You run in {mode} mode.\nRules"}}


@pytest.mark.parametrize(
    ("host", "line", "is_asked"),
    [
        ("claude", claude_line("sdk-cli"), False),
        ("claude", claude_line("cli"), True),
        ("codex", {"type": "session_meta", "payload": {"source": "exec"}}, False),
        ("codex", {"type": "session_meta", "payload": {"source": "cli"}}, True),
        ("copilot", copilot_line("non-interactive"), False),
        ("copilot", copilot_line("interactive"), True),
    ],
)
def test_so_does_a_transcript(repo, tmp_path, host, line, is_asked):
    transcript = tmp_path / "transcript.jsonl"
    transcript.write_text(f"not JSON\n{json.dumps(line)}\n")
    repo.hook(host, "prompt", prompt=FACT)
    assert bool(stop(repo, host, transcript_path=str(transcript), prompt_id="p")) == is_asked


def test_so_does_gemini_s_prompt(repo):
    headless = f"<hook_context>A brief</hook_context>\n\n{FACT}"
    repo.hook("gemini", "prompt", prompt=headless)
    assert stop(repo, "gemini", prompt=headless) == {}


def test_a_sub_agent_s_report_is_not_the_person_s_prompt(repo):
    report = f"<task-notification>\n<result>{FACT}\n##decision: X</result>\n</task-notification>"
    assert prompt(repo, report) == {}
    assert stop(repo) == {}
    assert repo.memory.inbox() == []
    assert "[queue]" in context(prompt(repo, FACT))


def written(repo, path, kind="project"):
    arguments = {"file_path": path, "content": f"---\nmetadata:\n  type: {kind}\n---\n{FACT}"}
    return repo.hook("claude", "after-tool", tool_name="Write", tool_input=arguments)


def test_a_private_note_brings_one_suggestion_and_no_request(repo):
    prompt(repo, FACT)
    assert written(repo, NOTE + "MEMORY.md") == {}
    assert written(repo, NOTE + "likes.md", kind="user") == {}
    assert written(repo, str(repo.root / "projects/shop/memory/a.md")) == {}
    assert "`propose`" in context(written(repo, NOTE + "queue.md"))
    assert written(repo, NOTE + "another.md") == {}
    assert stop(repo) == {}


def test_a_restatement_is_no_new_fact_and_a_reversal_is(repo):
    def is_asked(text, answer=""):
        prompt(repo, text)
        return bool(stop(repo, last_assistant_message=answer))

    assert is_asked(FACT)
    assert not is_asked(f"Again: {FACT} Fix the import.")
    assert not is_asked("go on", answer=f"{FACT[:-1]}, so the tests use it.")
    assert is_asked("We decided not to keep the job queue in Postgres.")


def test_the_agent_s_findings_leave_requests_for_the_person(repo):
    for number in range(6):
        prompt(repo, "fix the next one")
        stop(repo, last_assistant_message=f"The root cause was a stale lock in worker {number}.")
    prompt(repo, FACT)
    assert stop(repo)


def test_only_a_proposal_that_was_made_spares_the_request(repo):
    prompt(repo, FACT)
    shell(repo, "after-tool", "teamlore propose --help")
    shell(repo, "after-tool", "teamlore propose", error="Exit code 2")
    assert stop(repo)


def test_the_lines_after_a_captured_one_are_a_prompt_like_any_other(repo):
    assert "[queue]" in context(prompt(repo, f"##note: Ask about quotas\n{FACT}"))
    assert "durable fact" in context(stop(repo))
