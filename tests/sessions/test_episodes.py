import json
import time

import pytest

LOCKED = "sqlite3.OperationalError: database table is locked"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
FOLDER = ".agents/memory/episodes"


def reflected(repo, conversation):
    return repo.json("reflect", str(conversation.path))


def events(episode):
    return [(event["type"], event["content"], event["caused_by"]) for event in episode["events"]]


def context(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def eventually(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.1)
    pytest.fail("it never happened")


def test_an_episode_links_only_what_there_is_evidence_for(repo, talk):
    repo.write("src/db.py", "timeout = 5\n")
    repo.commit()
    commit = repo.git("rev-parse", "--short", "HEAD").strip()
    chat = (
        talk()
        .ask("Fix the flaky ledger test")
        .edits("README.md")
        .fails("pytest -q", f"Traceback\nE   {LOCKED}")
    )
    chat.answer("I decided to raise the timeout rather than retry.").edits("src/db.py").passes(
        "ls"
    ).passes("pytest")
    chat.passes("git commit -am Wait", f"[main {commit}] Wait")
    episode = repo.json("reflect")["episode"]
    assert (episode["task"], episode["outcome"]) == ("Fix the flaky ledger test", "success")
    assert events(episode) == [
        ("milestone", "Asked: Fix the flaky ledger test", []),
        ("tool_call", "Edited README.md", []),
        ("error", f"`pytest -q` failed: {LOCKED}", []),
        ("tool_call", "Edited src/db.py", ["e003"]),
        ("test", "`pytest` passed", ["e003", "e004"]),
        ("commit", f"Commit: {commit}", ["e004"]),
    ]
    assert [(d["type"], d["chosen"]) for d in episode["decisions"]] == [
        ("design", "I decided to raise the timeout rather than retry."),
        ("recovery", "Edited src/db.py"),
    ]
    assert episode["files"] == ["README.md", "src/db.py"] and episode["causal_order_version"] == 2
    assert repo.json("reflect")["episode"] == episode and list(repo.files()) == ["src/db.py"]
    shown = repo.run("show", episode["id"][-8:]).stdout
    assert (
        shown.index("`pytest -q` failed")
        < shown.index("Edited src/db.py  ← e003")
        < shown.index("Commit:")
    )


@pytest.mark.parametrize(
    "later, outcome",
    [
        ("pytest", "success"),
        ("pytest tests/test_one.py", "failure"),
        ("npm test", "failure"),
        ("echo pytest", "failure"),
        ("pytest --collect-only", "failure"),
    ],
)
def test_only_a_rerun_ends_an_error(repo, talk, later, outcome):
    episode = reflected(repo, talk().ask("Go").fails("pytest", LOCKED).edits("a.py").passes(later))[
        "episode"
    ]
    assert (episode["outcome"], episode["metrics"]["recoveries"]) == (
        outcome,
        int(outcome == "success"),
    )


@pytest.mark.parametrize(
    "failed, passed, output, recoveries",
    [
        (
            "npm run build",
            "npm run build 2>&1 | tail -5",
            "a.ts(1,1): error TS2304: Cannot find name 'x'.",
            0,
        ),
        ("npm run build", "npm run build 2>&1 | tail -5", "Built in 2s, 0 errors", 1),
        ("go vet ./...", "go vet ./...", "Command running in background with ID: b1", 0),
        ("cd api && npm test", "cd web && npm test", "", 0),
        ("python db/up.py", "python db/down.py", "", 0),
        ("python a.py", "python3 a.py", "", 1),
    ],
)
def test_what_counts_as_passing_again(repo, talk, failed, passed, output, recoveries):
    chat = (
        talk()
        .ask("Go")
        .fails(failed, LOCKED)
        .passes("which node")
        .edits("a.py")
        .passes(passed, output)
    )
    assert reflected(repo, chat)["episode"]["metrics"]["recoveries"] == recoveries


@pytest.mark.parametrize(
    "output, cause",
    [
        (
            "--- FAIL: TestA (0s)\n    db_test.go:9: pq: SSL is off\nFAIL\nFAIL ex/db 0.1s",
            "db_test.go:9: pq: SSL is off",
        ),
        (
            "thread 'a' panicked at src/a.rs:1:2:\nno runtime\nerror: test failed, to rerun pass",
            "panic: no runtime",
        ),
        (
            "a.c: undefined reference to `f'\ncollect2: error: ld returned 1",
            "a.c: undefined reference to `f'",
        ),
        (
            "> Task :test FAILED\n  java.lang.NullPointerException at A",
            "java.lang.NullPointerException at A",
        ),
        ("a.py:1:8: F401 `os` is unused\nFound 1 error.", "a.py:1:8: F401 `os` is unused"),
        (
            "Failure/Error: u.save\n  NoMethodError:\n    undefined method",
            "NoMethodError: undefined method",
        ),
    ],
)
def test_the_cause_is_kept_and_not_the_runners_summary(repo, talk, output, cause):
    assert reflected(repo, talk().overcomes(output))["episode"]["recoveries"][0]["error"] == cause


def test_a_sub_agents_work_belongs_to_its_parent(repo, talk):
    parent = talk(session="a", start="2026-03-01T10:00").ask("Go").fails("pytest", LOCKED)
    helper = talk(session="a", start="2026-03-01T10:05")
    helper.path = parent.path.with_suffix("") / "subagents/agent-b.jsonl"
    helper.path.parent.mkdir(parents=True)
    episode = reflected(repo, helper.ask("Mend it").edits("a.py").passes("pytest"))["episode"]
    assert (episode["task"], episode["outcome"], episode["files"]) == ("Go", "success", ["a.py"])
    assert reflected(repo, parent)["episode"] == episode


def test_a_long_conversation_keeps_its_end_and_a_fork_is_no_second_occasion(repo, talk):
    chat, fork = talk(session="first"), talk(session="second")
    for _ in range(110):
        chat.overcomes(LOCKED)
    episode = reflected(repo, chat.fails("make", "error: zebra"))["episode"]
    assert (episode["omitted_events"], episode["events"][-1]["id"]) == (41, "e400")
    assert "zebra" in episode["events"][-1]["content"] and episode["events"][-2]["caused_by"] == [
        "e397",
        "e398",
    ]
    assert (
        reflected(repo, fork.raw(chat.path.read_text().replace('"first"', '"second"')))["proposals"]
        == []
    )


@pytest.mark.parametrize(
    "command",
    [
        "mysql -uroot -p{}",
        "docker login --password {}",
        "redis-cli -a {}",
        "sshpass -p '{}' ssh h",
        "set aws_secret_access_key {}",
    ],
)
def test_a_password_argument_is_removed(repo, talk, command):
    episode = reflected(repo, talk().ask("Go").fails(command.format("Tr0ub4dor"), "denied"))[
        "episode"
    ]
    assert "[redacted]" in episode["events"][1]["content"] and "Tr0ub4dor" not in json.dumps(
        episode
    )


def test_a_look_that_failed_does_not_spoil_the_work_after_it(repo, talk):
    chat = (
        talk()
        .ask("Go")
        .fails("ls a.py", "ls: cannot access 'a.py': No such file or directory")
        .edits("a.py")
    )
    assert reflected(repo, chat)["episode"]["outcome"] == "success"


def test_an_empty_search_and_a_refusal_are_no_errors(repo, talk):
    chat = (
        talk()
        .ask("Look")
        .fails("grep -r otter .", "")
        .fails("rm -r x", "The user doesn't want to proceed")
    )
    assert reflected(repo, chat)["episode"]["metrics"]["errors"] == 0


def test_secrets_and_local_paths_are_never_kept(repo, talk):
    chat = (
        talk()
        .ask(f"Deploy with {TOKEN}")
        .fails(f"deploy --token {TOKEN}", f"error: {repo.root}/a.py refused {TOKEN}")
    )
    chat.fails("make", f"error: {'x' * 180} {TOKEN}").answer(f"I decided to use {TOKEN} instead.")
    repo.run("reflect")
    repo.run("budget")
    kept = b"".join(path.read_bytes() for path in repo.state.rglob("*") if path.is_file())
    assert (
        b"Deploy with" in kept and b"error: a.py refused" in kept and TOKEN[:9].encode() not in kept
    )


def test_broken_and_unknown_lines_are_counted(repo, talk):
    chat = (
        talk()
        .ask("Go")
        .raw('{"type": "user", "mess\n[]\n\n{"type": "hologram"}\n{"type": "assistant"}\n')
    )
    made = reflected(repo, chat.edits("a.py").raw('{"type": "user", "still being wri'))
    assert (made["skipped"], made["episode"]["files"]) == (4, ["a.py"])


def test_what_is_no_transcript(repo, talk, new_repo):
    talk(new_repo().root).overcomes(LOCKED)
    assert "No transcript of this repository" in repo.error("reflect")["message"]
    assert (
        "not a transcript"
        in repo.error("reflect", str(repo.write("a.jsonl", '{"a": 1}\n')))["message"]
    )
    assert "not a file" in repo.error("reflect", "missing.jsonl")["message"]


def test_the_end_hook_makes_the_episode_and_the_next_start_mentions_it_once(repo, talk):
    chat = talk().overcomes(LOCKED)
    assert repo.hook("claude", "end", session_id=chat.session, transcript_path=str(chat.path)) == {}
    eventually(lambda: (repo.state / "usage/month").exists())
    (episode,) = repo.ids(type="episode")
    assert episode in context(repo.hook("claude", "start", session_id="two"))
    reflected(repo, chat.edits("b.py"))
    assert episode not in context(repo.hook("claude", "start", session_id="three"))


def test_a_slight_or_written_up_episode_is_not_mentioned(repo, talk):
    reflected(repo, talk().ask("Rename it").edits("a.py"))
    repo.run("reflect", "--done", reflected(repo, talk().overcomes(LOCKED))["episode"]["id"])
    assert "episode-" not in context(repo.hook("claude", "start"))


def test_the_setting_turns_the_end_hook_off(repo, talk):
    repo.write(".teamlore.toml", "episodes = false\n")
    repo.hook("claude", "end", transcript_path=str(talk().overcomes(LOCKED).path))
    assert not (repo.state / "episodes").exists()


def test_the_teams_folder_gets_a_proposal(repo, talk):
    repo.write(f"{FOLDER}/.gitkeep", "")
    made = reflected(repo, talk().overcomes(LOCKED))
    (proposal,) = made["proposals"]
    assert not (repo.root / proposal["path"]).exists()
    repo.run("accept", proposal["id"], "--yes")
    assert json.loads(repo.read(proposal["path"])) == made["episode"]
    assert repo.findings() == [] and len(repo.ids(type="episode")) == 1
    assert repo.json("reflect")["proposals"] == []


def test_episodes_are_the_second_tier_of_search(repo, talk):
    name = reflected(repo, talk().overcomes(LOCKED))["episode"]["id"]
    answer = repo.json("search", "database table locked")
    assert answer["hits"] == [] and [hit["id"] for hit in answer["episodes"]] == [name]
    assert "No record is a good match" in repo.run("search", "database table locked").stdout
    assert repo.json("search", "otters")["episodes"] == []
    repo.record("lock", "The database table is locked under load")
    assert repo.json("search", "database table locked")["episodes"] == []
    assert [hit["id"] for hit in repo.json("search", "locked", "--type", "episode")["hits"]] == [
        name
    ]


def test_the_error_hook_says_what_ended_it_before(repo, talk):
    def met(output, session):
        call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "error": output}
        return context(repo.hook("claude", "after-tool", session_id=session, **call))

    reflected(repo, talk().overcomes(LOCKED))
    assert "met before" in (said := met(f"E  {LOCKED}", "a")) and "Edited src/db.py" in said
    assert met(LOCKED, "a") == met("KeyError: 'other'", "b") == ""
    repo.add("Close the cursor", "--type", "bug", "--error", LOCKED)
    assert "Close the cursor" in (said := met(LOCKED, "c")) and "met before" not in said


def test_an_error_overcome_twice_becomes_a_proposed_bug(repo, talk):
    repo.write("src/db.py", "timeout = 5\n")
    first = talk(start="2026-03-01T10:00").overcomes(LOCKED).overcomes(LOCKED)
    assert reflected(repo, first)["proposals"] == reflected(repo, first)["proposals"] == []
    second = talk(start="2026-03-09T10:00").overcomes(LOCKED)
    (proposal,) = reflected(repo, second)["proposals"]
    assert reflected(repo, second)["proposals"] == [] and repo.ids() == []
    repo.run("accept", proposal["id"], "--yes")
    record = repo.json("show", *repo.ids())["record"]
    assert (record["type"], record["errors"], len(record["sources"])) == ("bug", [LOCKED], 2)
    assert "Edited src/db.py" in record["body"] and [c["path"] for c in record["citations"]] == [
        "src/db.py"
    ]


@pytest.mark.parametrize(
    "play",
    [
        lambda chat, n: chat.ask("Go").fails("pytest", LOCKED),
        lambda chat, n: chat.ask("Go").fails("pytest", LOCKED).passes("pytest"),
        lambda chat, n: chat.overcomes(f"AssertionError: assert {n} == 7"),
        lambda chat, n: chat.overcomes(f"cat: a{n}.txt: No such file or directory"),
        lambda chat, n: chat.overcomes(
            f"ModuleNotFoundError: No module named '{['yaml', 'rich'][n]}'"
        ),
    ],
    ids=["never overcome", "flaky", "assertion", "other file", "other module"],
)
def test_noise_proposes_nothing(repo, talk, play):
    assert [reflected(repo, play(talk(), n))["proposals"] for n in (0, 1)] == [[], []]


def test_a_known_error_that_recurs_proposes_an_observation(repo, talk):
    repo.record(
        "lock", "Close the cursor", type="bug", errors=json.dumps([LOCKED]), date="2026-01-01"
    )
    chat = talk(start="2026-03-01T10:00").overcomes(LOCKED)
    (proposal,) = reflected(repo, chat)["proposals"]
    repo.run("reflect")
    assert len(repo.memory.inbox()) == 1
    repo.run("accept", proposal["id"], "--yes")
    record = repo.json("show", "lock")["record"]
    assert (record["frequency"], record["last_seen"]) == (2, "2026-03-01")
    assert reflected(repo, chat)["proposals"] == []


def stored(repo, *rows, **more):
    listed = [
        {
            "id": f"e{n:03}",
            "type": kind,
            "timestamp": f"2026-01-01T{at}Z",
            "content": kind,
            "leads_to": later,
        }
        for n, (kind, at, later) in enumerate(rows, 1)
    ]
    about = {"id": "episode-a", "session": "a", "task": "Work", "timestamp": "2026-01-01T00:00:00Z"}
    return repo.write(
        f"{FOLDER}/episode-a.json",
        json.dumps(about | {"outcome": "success", "events": listed} | more),
    )


def test_tidy_turns_a_backwards_link_round_and_stamps_it(repo):
    file = stored(
        repo,
        ("test", "10:00:00", ["e002"]),
        ("commit", "09:00:00", []),
        ("milestone", "00:00:00", []),
    )
    assert repo.findings() == [("episode-links", f"{FOLDER}/episode-a.json", None)]
    repo.run("tidy")
    repo.run("accept", *(proposal.id for proposal in repo.memory.inbox()), "--yes")
    episode = json.loads(file.read_text())
    # Midnight is only a day, so it says nothing about the order against a commit.
    assert [event["leads_to"] for event in episode["events"]] == [[], ["e001"], ["e001"]]
    assert episode["causal_order_version"] == 2 and repo.findings() == []


@pytest.mark.parametrize(
    "rows, more, words",
    [
        ([("test", "10:00:00", ["e009"])], {}, "e009"),
        ([("nap", "10:00:00", [])], {}, "e001 has a type"),
        ([("test", "soon", [])], {}, "no timestamp"),
        ([], {"outcome": "fine"}, "outcome"),
        ([], {"task": None}, "`task`"),
        ([], {"events": "none"}, "not a list"),
    ],
)
def test_an_episode_off_the_schema_is_reported_and_still_readable(repo, rows, more, words):
    stored(repo, *rows, **more)
    (finding,) = repo.memory.check()
    assert finding.code == "invalid-episode" and words in finding.message
    assert repo.json("show", "episode-a")["record"]["type"] == "episode"


def test_real_episodes_are_repaired_without_losing_anything_else(repo, real):
    def without_links(data):
        episode = json.loads(data)
        for event in episode.get("events", ()):
            event.pop("caused_by", None), event.pop("leads_to", None)
        return episode | {"causal_order_version": 2}

    real("episodes")
    before = repo.files()
    assert {code for code, _, _ in repo.findings()} == {"invalid-episode", "episode-links"}
    repo.run("tidy")
    repo.run("accept", *(proposal.id for proposal in repo.memory.inbox()), "--yes")
    changed = {path: data for path, data in repo.files().items() if data != before[path]}
    assert changed and all(
        without_links(data) == without_links(before[path]) for path, data in changed.items()
    )
    assert not changed.keys() & {path for _, path, _ in repo.findings()}


def test_in_pull_request_mode_an_episode_and_its_lesson_wait_for_a_yes(repo, talk):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.write(f"{FOLDER}/.gitkeep", "")
    before = repo.files()
    for _ in range(2):
        reflected(repo, talk().overcomes(LOCKED))
    assert sorted(pending.kind for pending in repo.memory.inbox()) == ["add", "episode", "episode"]
    assert repo.files() == before
