"""An episode says what a reader of the transcript would say."""

import pytest

LOCKED = "sqlite3.OperationalError: database table is locked"
REQUEST = "This turn seems to hold a durable fact: a decision. Propose it."


def contents(episode):
    return [event["content"] for event in episode["events"]]


def in_background(chat, command, job="b1"):
    return chat.passes(command, f"Command running in background with ID: {job}. Output is in …")


def notification(status, summary, job="b1"):
    return (
        f"<task-notification>\n<task-id>{job}</task-id>\n<status>{status}</status>\n"
        f"<summary>Background command {summary}</summary>\n</task-notification>"
    )


FAILED = notification("failed", "failed with exit code 3")
COMPLETED = notification("completed", "completed (exit code 0)")


@pytest.mark.parametrize(
    ("goes_on", "outcome"),
    [
        (lambda chat: chat.answer("I could not."), "failure"),
        (lambda chat: chat.tool("Read", {"file_path": "Makefile"}), "failure"),
        (lambda chat: chat.tool("mcp__db__migrate", {}), "partial"),
        (lambda chat: chat.ask("Never mind. What is a view?").answer(), "partial"),
        (lambda chat: chat.passes("docker compose run app make migrate"), "success"),
        (lambda chat: chat.passes("echo make migrate"), "partial"),
    ],
)
def test_what_follows_a_failure_decides(talk, goes_on, outcome):
    chat = talk().ask("Go").fails("make migrate", LOCKED)
    assert goes_on(chat).episode()["outcome"] == outcome


@pytest.mark.parametrize(
    ("failed", "error", "passed", "outcome"),
    [
        ("npm test", "bash: npm: command not found", "bun test", "success"),
        ("npm run build", "bash: npm: command not found", "yarn build", "success"),
        ("npm run build", "bash: npm: command not found", "yarn lint", "partial"),
        ("npm test", "1 failed", "bun test", "failure"),
    ],
)
def test_a_substitute_for_a_missing_program(talk, failed, error, passed, outcome):
    chat = talk().ask("Go").fails(failed, error).passes("git fetch").passes(passed)
    assert chat.episode()["outcome"] == outcome


def test_reading_the_right_file_gets_round_a_missing_one(talk):
    chat = talk().ask("Explain").fails("cat a.py", "cat: a.py: No such file or directory")
    assert chat.tool("Read", {"file_path": "src/a.py"}).episode()["outcome"] == "success"


def test_a_sub_agents_failure_is_listed_but_is_not_the_episodes(talk):
    chat = talk().ask("Look")
    sub_agent = chat.sub_agent().fails("pytest", LOCKED).answer("We decided to give up.")
    episode = chat.episode()
    assert (episode["outcome"], episode["decisions"]) == ("success", [])
    assert contents(episode)[1] == f"`pytest` failed for a sub-agent: {LOCKED}"
    sub_agent.edits("a.py").fails("pytest", LOCKED)
    assert chat.episode()["outcome"] == "partial"


def test_a_sub_agent_does_not_take_over_the_main_agents_failure(talk):
    chat = talk().ask("Go").fails("pytest", LOCKED)
    chat.sub_agent().fails("pytest", LOCKED)
    assert chat.episode()["outcome"] == "failure"


def test_only_the_decision_that_led_to_a_failure_has_it(talk):
    chat = talk().ask("Write the docs").answer("We decided to use British spelling.").edits("a.md")
    chat.ask("Fix the lock").answer("I decided to raise the timeout.").edits("db.py")
    chat.fails("pytest", LOCKED).answer("We decided to use Postgres from now on.")
    outcomes = [decision["outcome"] for decision in chat.episode()["decisions"]]
    assert outcomes == ["success", "failure", "success"]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("<bash-input>make migrate</bash-input>", {}),
        ("<bash-stdout></bash-stdout><bash-stderr>error: no</bash-stderr>", {}),
        ("<command-name>/model</command-name>\n<command-args>sonnet</command-args>", {}),
        ("<task-notification>##decision: Zig</task-notification>\nRead the result.", {}),
        ("Wake up. We decided to use Zig.", {"promptSource": "system"}),
        ("A teammate says hello", {"origin": {"kind": "peer"}}),
        (f"Stop hook feedback:\n{REQUEST}", {"isMeta": True}),
    ],
)
def test_what_is_not_the_persons_prompt(repo, talk, text, fields):
    episode = talk().ask(text, **fields).ask("Go").answer().episode()
    assert (contents(episode), episode["decisions"]) == (["Asked: Go"], [])
    assert episode["outcome"] == "success"
    assert repo.json("budget")["tasks"][0]["task"] == "Go"


def test_a_skills_arguments_and_words_typed_meanwhile_are_prompts(talk):
    skill = "<command-message>fix</command-message><command-name>/fix</command-name>"
    chat = talk().ask(f"{skill}<command-args>the import</command-args>")
    chat.attach(type="queued_command", prompt="And the export", origin={"kind": "human"})
    assert contents(chat.episode()) == ["Asked: the import", "Asked: And the export"]


@pytest.mark.parametrize(
    "requests",
    [
        lambda chat: chat.attach(
            type="hook_additional_context", hookEvent="Stop", content=[REQUEST]
        ),
        lambda chat: chat.ask(f"Stop hook feedback:\n{REQUEST}", isMeta=True),
        lambda chat: chat.ask(REQUEST),
    ],
)
def test_answering_the_stop_hook_is_no_part_of_the_work(talk, requests):
    chat = talk().ask("One").answer()
    requests(chat).fails("teamlore propose", "Error: Missing argument")
    assert chat.episode()["outcome"] == "success"
    chat.ask("Two").fails("make migrate", LOCKED)
    episode = requests(chat).tool("mcp__teamlore__propose", {}).episode()
    assert episode["outcome"] == "failure"
    assert contents(episode) == ["Asked: One", "Asked: Two", f"`make migrate` failed: {LOCKED}"]


@pytest.mark.parametrize(
    ("output", "fields", "errors"),
    [
        ("Not on Fridays.", {"toolDenialKind": "permission-rule"}, 0),
        ("Not on Fridays.", {"permissionDecision": {"decision": "reject"}}, 0),
        ("Permission to use Bash has been denied.", {}, 0),
        ("Exit code 137\n[Request interrupted by user for tool use]", {}, 0),
        ("Exit code 1\nerror: push blocked by branch protection", {}, 1),
        ("Timed out: blocked by a lock", {"permissionDecision": {"decision": "accept"}}, 1),
    ],
)
def test_the_host_says_what_was_refused(talk, output, fields, errors):
    chat = talk().ask("Go").tool("Bash", {"command": "git push"}, output, failed=True, **fields)
    assert chat.episode()["metrics"]["errors"] == errors


@pytest.mark.parametrize(
    "command",
    [
        "sed -i 's/x/y/' a.py",
        "sed -i '' -e s/x/y/ -e '/z/d' a.py",
        "sed -i -f fix.sed a.py",
        "perl -pi -e 's/x/y/' a.py",
    ],
)
def test_a_script_is_no_edited_file(talk, command):
    assert talk().ask("Go").passes(command).episode()["files"] == ["a.py"]


@pytest.mark.parametrize(
    "notifies",
    [
        lambda chat: chat.ask(FAILED),
        lambda chat: chat.attach(type="queued_command", prompt=FAILED),
        lambda chat: chat,
    ],
    ids=["between turns", "during a turn", "never"],
)
def test_a_background_failure_gets_its_error_from_the_output(talk, notifies):
    chat = notifies(in_background(talk().ask("Go"), "make migrate"))
    output = f"1\t{LOCKED}\n2\t\n3\t[exited with code 3]"
    episode = chat.tool("Read", {"file_path": "/tmp/tasks/b1.output"}, output).episode()
    assert contents(episode) == ["Asked: Go", f"`make migrate` failed: {LOCKED}"]
    assert (episode["outcome"], episode["metrics"]["tool_calls"]) == ("failure", 2)


def test_a_background_result_that_is_fetched_with_a_tool(talk):
    chat = in_background(talk().ask("Go"), "make migrate")
    output = "<status>failed</status>\n<exit_code>2</exit_code>\n<output>\nno table\n</output>"
    episode = chat.tool("TaskOutput", {"task_id": "b1"}, output).episode()
    assert contents(episode)[1] == "`make migrate` failed: no table"


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        (FAILED, "failure"),
        (COMPLETED, "success"),
        (notification("killed", "was stopped"), "success"),
        (notification("failed", "failed with exit code 143"), "success"),
        (notification("failed", "failed with exit code 3", job="other"), "success"),
    ],
)
def test_how_a_background_command_ends(talk, ending, outcome):
    chat = in_background(talk().ask("Go"), "npm start").ask(ending)
    assert chat.episode()["outcome"] == outcome


@pytest.mark.parametrize(("rerun", "recoveries"), [("pytest", 1), ("pytest | tail", 0)])
def test_a_rerun_in_the_background(talk, rerun, recoveries):
    chat = talk().ask("Go").fails("pytest", LOCKED).edits("a.py")
    episode = in_background(chat, rerun).ask(COMPLETED).episode()
    assert episode["metrics"]["recoveries"] == recoveries
