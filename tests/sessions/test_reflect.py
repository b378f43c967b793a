"""When episodes are made, where they show up, and what they propose."""

import json
import time

import pytest

LOCKED = "sqlite3.OperationalError: database table is locked"
FOLDER = ".agents/memory/episodes"


def context(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def wait_for(path):
    for _ in range(600):
        if path.exists():
            return
        time.sleep(0.1)
    pytest.fail(f"{path} never appeared")


def test_the_end_hook_makes_the_episode_and_the_next_start_mentions_it_once(repo, talk):
    chat = talk().overcomes(LOCKED)
    assert repo.hook("claude", "end", session_id=chat.session, transcript_path=str(chat.path)) == {}
    wait_for(repo.state / "usage/month")
    (episode,) = repo.ids(type="episode")
    assert episode in context(repo.hook("claude", "start", session_id="two"))
    chat.edits("b.py").reflect()
    assert episode not in context(repo.hook("claude", "start", session_id="three"))


def test_a_slight_or_written_up_episode_is_not_mentioned(repo, talk):
    talk().ask("Rename it").edits("a.py").reflect()
    repo.run("reflect", "--done", talk().overcomes(LOCKED).episode()["id"])
    assert "episode-" not in context(repo.hook("claude", "start"))


def test_the_setting_turns_the_end_hook_off(repo, talk):
    repo.write(".teamlore.toml", "episodes = false\n")
    repo.hook("claude", "end", transcript_path=str(talk().overcomes(LOCKED).path))
    assert not (repo.state / "episodes").exists()


def test_the_teams_folder_gets_a_proposal(repo, talk):
    repo.write(f"{FOLDER}/.gitkeep", "")
    reflection = talk().overcomes(LOCKED).reflect()
    (proposal,) = reflection["proposals"]
    assert not (repo.root / proposal["path"]).exists()
    repo.run("accept", proposal["id"], "--yes")
    assert json.loads(repo.read(proposal["path"])) == reflection["episode"]
    assert repo.findings() == []
    assert len(repo.ids(type="episode")) == 1
    assert repo.json("reflect")["proposals"] == []


def test_episodes_are_the_second_tier_of_search(repo, talk):
    episode_id = talk().overcomes(LOCKED).episode()["id"]
    answer = repo.json("search", "database table locked")
    assert answer["hits"] == []
    assert [hit["id"] for hit in answer["episodes"]] == [episode_id]
    assert "No record is a good match" in repo.run("search", "database table locked").stdout
    assert repo.json("search", "otters")["episodes"] == []

    repo.record("lock", "The database table is locked under load")
    assert repo.json("search", "database table locked")["episodes"] == []
    hits = repo.json("search", "locked", "--type", "episode")["hits"]
    assert [hit["id"] for hit in hits] == [episode_id]


def test_the_error_hook_says_what_ended_it_before(repo, talk):
    def brief_after(output, session):
        call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "error": output}
        return context(repo.hook("claude", "after-tool", session_id=session, **call))

    talk().overcomes(LOCKED).reflect()
    brief = brief_after(f"E  {LOCKED}", session="a")
    assert "met before" in brief
    assert "Edited src/db.py" in brief
    assert brief_after(LOCKED, session="a") == ""
    assert brief_after("KeyError: 'other'", session="b") == ""

    repo.add("Close the cursor", "--type", "bug", "--error", LOCKED)
    brief = brief_after(LOCKED, session="c")
    assert "Close the cursor" in brief
    assert "met before" not in brief


def test_an_error_overcome_twice_becomes_a_proposed_bug(repo, talk):
    repo.write("src/db.py", "timeout = 5\n")
    first = talk(start="2026-03-01T10:00").overcomes(LOCKED).overcomes(LOCKED)
    assert first.reflect()["proposals"] == first.reflect()["proposals"] == []
    second = talk(start="2026-03-09T10:00").overcomes(LOCKED)
    (proposal,) = second.reflect()["proposals"]
    assert second.reflect()["proposals"] == []
    assert repo.ids() == []
    repo.run("accept", proposal["id"], "--yes")
    record = repo.json("show", *repo.ids())["record"]
    assert (record["type"], record["errors"], len(record["sources"])) == ("bug", [LOCKED], 2)
    assert "Edited src/db.py" in record["body"]
    assert [citation["path"] for citation in record["citations"]] == ["src/db.py"]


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
def test_noise_proposes_nothing(talk, play):
    for n in (0, 1):
        assert play(talk(), n).reflect()["proposals"] == []


def test_a_known_error_that_recurs_proposes_an_observation(repo, talk):
    repo.record(
        "lock", "Close the cursor", type="bug", errors=json.dumps([LOCKED]), date="2026-01-01"
    )
    chat = talk(start="2026-03-01T10:00").overcomes(LOCKED)
    (proposal,) = chat.reflect()["proposals"]
    repo.run("reflect")
    assert len(repo.memory.inbox()) == 1
    repo.run("accept", proposal["id"], "--yes")
    record = repo.json("show", "lock")["record"]
    assert (record["frequency"], record["last_seen"]) == (2, "2026-03-01")
    assert chat.reflect()["proposals"] == []


def test_in_pull_request_mode_an_episode_and_its_lesson_wait_for_a_yes(repo, talk):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.write(f"{FOLDER}/.gitkeep", "")
    before = repo.files()
    for _ in range(2):
        talk().overcomes(LOCKED).reflect()
    assert sorted(pending.kind for pending in repo.memory.inbox()) == ["add", "episode", "episode"]
    assert repo.files() == before
