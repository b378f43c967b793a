"""When the hook delivers a record, and what it remembers of that."""

from concurrent.futures import ThreadPoolExecutor

from hook.answers import QUESTION, context, delivered, prompt, start


def test_compaction_and_a_sub_agent_start_afresh_and_a_resume_does_not(repo):
    repo.record("rule", "Rule", type="convention")
    repo.record("proxy", "Invoice exports time out")
    assert delivered(start(repo)) == ["rule"]
    assert delivered(prompt(repo)) == ["proxy"]

    assert start(repo, source="resume") == {}
    assert start(repo, hook_event_name="PreCompact") == {}
    assert prompt(repo) == {}

    sub_agent = start(repo, hook_event_name="SubagentStart", agent_id="a1")
    assert delivered(sub_agent) == ["rule"]
    assert sub_agent["hookSpecificOutput"]["hookEventName"] == "SubagentStart"

    assert delivered(start(repo, source="compact")) == ["rule"]
    assert delivered(prompt(repo)) == ["proxy"]


def test_where_compaction_takes_no_context_the_brief_follows(repo):
    repo.record("rule", "Rule", type="convention")
    repo.hook("copilot", "start")
    assert repo.hook("copilot", "start", trigger="auto") == {}
    assert "[rule]" in repo.hook("copilot", "prompt", prompt="go on")["additionalContext"]


def test_a_host_that_drops_the_start_brief_on_a_resume_gets_it_again(repo):
    repo.record("rule", "Rule", type="convention")
    repo.record("proxy", "Invoice exports time out")
    for host, has_lost_the_prompt_s_records in (("gemini", True), ("copilot", False)):
        repo.hook(host, "start", session_id=host)
        repo.hook(host, "prompt", session_id=host, prompt=QUESTION)
        assert "[rule]" in str(repo.hook(host, "start", session_id=host, source="resume"))
        again = repo.hook(host, "prompt", session_id=host, prompt=QUESTION)
        assert bool(again) == has_lost_the_prompt_s_records


def test_copilot_s_sub_agent_is_no_person(repo):
    repo.hook("copilot", "prompt", prompt="##decision: Use uv", agentId="a1")
    assert repo.memory.inbox() == []


def test_a_start_brief_that_failed_is_explained_and_comes_later(repo):
    repo.record("rule", "Rule", type="convention")
    answer = start(repo, env={"TEAMLORE_GATE": "none"})
    assert "TEAMLORE_GATE" in answer["systemMessage"]
    assert delivered(prompt(repo, "go on")) == ["rule"]


def test_hooks_that_fire_together_deliver_once(repo):
    repo.record("proxy", "Invoice exports time out")
    repo.ids()
    with ThreadPoolExecutor(4) as pool:
        hooks = [pool.submit(prompt, repo) for _ in range(4)]
    deliveries = [delivered(hook.result()) for hook in hooks]
    assert sorted(deliveries) == [[], [], [], ["proxy"]]


def test_outdated_text_is_never_served(repo):
    file = repo.record("proxy", "Invoice exports time out", "Old advice.")
    for session in "ab":
        assert "Old advice." in context(prompt(repo, session_id=session))

    repo.record("proxy", "Invoice exports time out", "New advice.")
    assert "New advice." in context(prompt(repo, session_id="c"))

    repo.record("deep/next", "Exports are streamed", supersedes="proxy")
    assert delivered(prompt(repo, session_id="d")) == ["deep/next"]

    file.unlink()
    (repo.state / "index/main.sqlite").write_bytes(b"rubbish" * 999)
    assert delivered(prompt(repo, "are exports streamed?", session_id="e")) == ["deep/next"]


def test_deliveries_are_logged_and_prompts_are_not(repo):
    repo.record("proxy", "Invoice exports time out")
    repo.commit()
    assert repo.memory.brief(QUESTION).hits
    assert repo.memory.get("proxy").last_delivered is None

    prompt(repo, f"{QUESTION} zebra")
    status = repo.json("status")
    assert repo.memory.get("proxy").last_delivered
    assert status["deliveries"] == 1
    assert status["tokens"] > 20
    for path in repo.state.rglob("*"):
        if path.is_file():
            assert b"zebra" not in path.read_bytes(), path
    assert repo.git("status", "--porcelain", "--ignored") == ""

    settings = repo.write(".teamlore.toml", "gate = 5")
    assert prompt(repo) == {}
    settings.unlink()
    assert "`gate` in .teamlore.toml" in repo.run("status").stdout


def test_outside_any_project_it_leaves_no_trace(new_repo):
    folder = new_repo(init=False)
    payload = {
        "prompt": "We decided to use uv here.",
        "last_assistant_message": "We decided to use uv.",
    }
    for event in ("start", "prompt", "stop"):
        assert folder.hook("claude", event, **payload) == {}
    assert folder.files() == {}


def test_a_description_does_not_run_into_the_body(repo):
    repo.record("proxy", "Invoice exports time out", "Send a heartbeat.", description="The proxy")
    assert "The proxy. Send a heartbeat." in context(prompt(repo))
