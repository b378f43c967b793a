"""`learn --from transcripts`, on conversations that lie where each host would write them."""

import hashlib
import json
import os
import sqlite3
from pathlib import Path

import pytest
from sessions.conftest import Talk

from teamlore.leads import learn
from teamlore.system.project import Project

RULE = "No, use pnpm, not npm."
ERROR = "OperationalError: database schema is older than the models expect"


@pytest.fixture
def said(repo):
    """Return a function that has the person answer the agent, in a new conversation."""

    def say(text, root=None, **options):
        return Talk(repo, root, **options).ask("Add a retry").answer().ask(text)

    return say


def leads(repo, *flags):
    return repo.json("learn", "--from", "transcripts", *flags)["leads"]


def write(path, *lines):
    file = Path.home() / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))


def codex(cwd, session, at, text, **meta):
    item = {"type": "UserMessage", "content": [{"text": text}]}
    write(
        f".codex/sessions/2026/{session}.jsonl",
        {"type": "session_meta", "payload": {"id": session, "cwd": cwd, **meta}},
        {"type": "event_msg", "timestamp": at, "payload": {"type": "item_completed", "item": item}},
    )


def gemini(cwd, session, at, text, **meta):
    project = hashlib.sha256(cwd.encode()).hexdigest()
    write(
        f".gemini/tmp/{project[:8]}/chats/{session}.jsonl",
        {"sessionId": session, "projectHash": project, **meta},
        {"type": "user", "id": "1", "timestamp": at, "content": [{"text": text}]},
    )


def copilot(cwd, session, at, text, **meta):
    write(
        f".copilot/session-state/{session}/events.jsonl",
        {"type": "session.start", "data": {"sessionId": session, "context": {"cwd": cwd}}},
        {"type": "user.message", "timestamp": at, "data": {"content": text}, **meta},
    )


def opencode(cwd, session, at, text, parent=None, copied_after=0):
    file = Path.home() / ".local/share/opencode/opencode.db"
    file.parent.mkdir(parents=True, exist_ok=True)
    time = 1772445600000 + int(at[17:19]) * 1000
    db = sqlite3.connect(file, isolation_level=None)
    db.executescript("""
        CREATE TABLE IF NOT EXISTS session (id, parent_id);
        CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, time_updated, data);
        CREATE TABLE IF NOT EXISTS part (id, message_id, session_id, time_created, data);
    """)
    db.execute("INSERT INTO session VALUES (?, ?)", (session, parent))
    for role in ("user", "assistant"):
        data = json.dumps({"role": role, "path": {"cwd": cwd}})
        db.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", (role, session, time, time, data))
    part = json.dumps({"type": "text", "text": text})
    written = time + copied_after
    db.execute("INSERT INTO part VALUES ('p', 'user', ?, ?, ?)", (session, written, part))
    db.close()


def at(second):
    return f"2026-03-02T10:00:{second:02}.000Z"


def test_a_correction_in_other_words_on_five_hosts_is_one_lead(repo, said):
    repo.write("pnpm-lock.yaml", "lockfileVersion: 9\n")
    root = str(repo.root)
    quote = "Stop using npm. It breaks pnpm-lock.yaml."
    said(f"{quote} Now add the flag.", session="first", start="2026-03-01T09:00:00+00:00")
    codex(root, "c", at(1), "we use pnpm here, never npm")
    gemini(root, "g", at(2), "I told you already: don't use npm, it's pnpm")
    copilot(root, "p", at(3), "Use pnpm instead of npm")
    opencode(root, "o", at(4), RULE)

    [lead] = leads(repo)

    assert lead["kind"] == "correction"
    assert lead["title"] == "Stop using npm"
    assert lead["quote"] == quote
    assert lead["source"] == "claude:first"
    assert lead["cites"] == ["pnpm-lock.yaml"]
    assert lead["note"] == "Said in 5 conversations, last on 2026-03-02."


def test_worktrees_count_and_other_projects_do_not(repo, said, new_repo, tmp_path):
    repo.commit()
    said(RULE, repo.worktree(tmp_path / "second").root)
    for other in (new_repo(tmp_path / "project-two"), new_repo(repo.root / "vendor")):
        said("Never deploy on Fridays.", other.root)
        for host in (codex, gemini, copilot, opencode):
            host(str(other.root), other.root.name, at(1), "Never deploy on Fridays.")
    assert [lead["quote"] for lead in leads(repo)] == [RULE]


def test_a_plain_folder_does_not_get_the_repositories_in_it(repo, said, new_repo, tmp_path):
    said("Never deploy on Fridays.")
    said(RULE, tmp_path)
    assert [lead["quote"] for lead in leads(new_repo(tmp_path, init=False))] == [RULE]


def test_only_what_the_person_typed_counts(repo, said):
    root = str(repo.root)
    talk = said("Go on")
    talk.answer(RULE).ask(RULE, isMeta=True).ask(RULE, isCompactSummary=True)
    talk.ask(f"<task-notification>{RULE}</task-notification>")
    talk.sub_agent().ask(RULE)
    for pasted in (
        "<system-reminder>\n{}\n</system-reminder>",
        "Look:\n```\n{}\n```",
        "> {}\nIs that true?",
        "Here is the issue:\n\n{}",
        "Please fix this issue\n\n{}",
        "Take this one\n## Summary\n{}",
        '<pasted_content id="1">\n{}\n</pasted_content>',
        "You are a release bot. {}",
    ):
        talk.ask(pasted.format(RULE))
    codex(root, "c", at(1), RULE, thread_source="subagent")
    gemini(root, "g", at(2), RULE, kind="subagent")
    copilot(root, "p", at(3), RULE, agentId="inner")
    opencode(root, "o", at(4), RULE, parent="main")
    assert leads(repo) == []

    talk.ask(f"Here is the log:\n```\nnpm ERR! missing script\n```\n{RULE}")
    assert [lead["quote"] for lead in leads(repo)] == [RULE]


def test_instructions_for_one_task_are_no_leads_however_often(repo, said):
    for _ in range(2):
        talk = said("Run the tests").ask("don't commit yet").ask("No, that's wrong.")
        talk.ask("no, it still fails").ask("Write a function that never returns None")
        talk.ask("Why do we never use black?").ask("never mind, revert that")
    assert leads(repo) == []


def test_a_weak_correction_counts_when_it_recurs_but_not_when_it_is_copied(repo, said):
    said("no, amounts are integer cents").fork("copy")
    assert leads(repo) == []
    said("Wrong. The amounts are whole cents.")
    assert leads(repo)[0]["note"].startswith("Said in 2 conversations")


def test_a_codex_fork_is_its_parents_conversation(repo):
    codex(str(repo.root), "parent", at(1), RULE)
    codex(str(repo.root), "fork", at(9), RULE, forked_from_id="parent")
    assert leads(repo)[0]["note"].startswith("Said in 1 conversation,")


def test_an_opencode_fork_says_nothing_again(repo):
    opencode(str(repo.root), "parent", at(1), RULE)
    opencode(str(repo.root), "fork", at(1), RULE, copied_after=60_000)
    assert leads(repo)[0]["note"].startswith("Said in 1 conversation,")


def test_what_recurs_comes_first_and_what_was_overruled_does_not_come(repo, said):
    said("We use tabs in this repo, not spaces", start="2026-01-01T09:00:00+00:00")
    said("We use spaces in this repo, not tabs", start="2026-02-01T09:00:00+00:00")
    said("We decided to store money as cents because floats round badly.")
    said("Never edit gen/api.py by hand.")
    said("Never edit poetry.lock by hand.")
    said("gen/api.py is generated. Don't touch it.")
    found = leads(repo)
    assert [(lead["kind"], lead["title"]) for lead in found[:2]] == [
        ("correction", "Never edit gen/api.py by hand"),
        ("decision", "We decided to store money as cents because floats round badly"),
    ]
    assert {lead["title"] for lead in found[2:]} == {
        "Never edit poetry.lock by hand",
        "We use spaces in this repo, not tabs",
    }
    assert len(leads(repo, "--since", "2026-02-02")) == 3


def test_an_answered_point_does_not_return_in_new_words(repo, said):
    said(RULE)
    [lead] = leads(repo, "--propose")
    repo.run("reject", lead["proposal"])
    said("Stop using npm, because pnpm owns the lock file.")
    assert leads(repo) == []


def test_an_error_that_was_solved_twice(repo):
    repo.write("src/db.py", "VERSION = 2\n")
    Talk(repo).overcomes(ERROR).fork("copy")
    for _ in range(2):
        Talk(repo).overcomes("KeyError: the settings have no region at all", path="gone.py")
    assert leads(repo) == []

    Talk(repo).overcomes(ERROR)
    [lead] = leads(repo)
    assert (lead["kind"], lead["errors"], lead["cites"]) == ("error", [ERROR], ["src/db.py"])
    assert lead["note"] == (
        "Solved in 2 conversations. `pytest` failed with it. The fix: Edited src/db.py."
    )
    assert os.listdir(repo.state) == ["index"]

    repo.add("Migrate first", "--type", "bug", "--error", ERROR)
    assert leads(repo) == []


def test_no_secret_or_home_path_is_shown_or_kept(repo, said):
    password = "Tr0ub4dor-x93"
    key = "q8Zr2LmX0vB7nT4kWc9YhD3sF6gJ1pAe5UoI"
    talk = said(f"Never log in with {password} or {key} from {Path.home()}/bin.")
    talk.passes(f"psql postgres://app:{password}@db/app")
    [lead] = leads(repo)
    kept = b"".join(file.read_bytes() for file in repo.state.rglob("*") if file.is_file())
    assert lead["quote"].endswith(" from ~/bin.")
    assert b"Never log in" in kept
    for secret in (password, key):
        assert secret not in json.dumps(lead)
        assert secret.encode() not in kept


def test_a_second_run_reads_only_what_has_grown(repo, said):
    said(RULE)
    growing = said("Go on")

    def to_read():
        totals = [0]
        project = Project(str(repo.root))
        found = learn.learn(project, ["transcripts"], progress=lambda *told: totals.append(told[2]))
        return max(totals), len(found)

    assert to_read() == (2, 1)
    assert to_read() == (0, 1)
    growing.ask("Never deploy on Fridays.")
    assert to_read() == (1, 2)


def test_a_broken_transcript_is_named_and_the_rest_is_read(repo, said):
    broken = said("Go on").raw("{not json\n").ask(RULE)
    done = repo.run("learn", "--from", "transcripts")
    assert f"Skipped 1 line of {broken.path}" in done.stderr
    assert RULE in done.stdout


def test_what_there_was_no_time_for_is_said_and_read_later(repo, said):
    said(RULE)
    notices = []
    project = Project(str(repo.root), notify=notices.append)
    assert learn.learn(project, ["transcripts"], seconds=-1) == []
    assert "teamlore learn" in notices[0]
    assert len(leads(repo)) == 1
