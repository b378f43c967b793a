"""Doubt goes wherever the record goes, and the agent that caused it is asked."""

import pytest
from hook.answers import context, denied, prompt, shell, start

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.briefs.request import Request
from teamlore.index import current, query, refresh
from teamlore.lookup import brief
from teamlore.system.project import Project

CODE = "def send(row):\n    log(row)\n    return post(row, timeout=30)\n"
QUESTION = "what is the timeout of invoice uploads?"
UNATTENDED = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}


@pytest.fixture
def cited(repo):
    """Return the id of a committed record about `send`."""
    repo.write("send.py", CODE)
    repo.write("other.py", "x = 1\n")
    flags = ("--cite", "send.py#send", "--body", "The timeout is 30 seconds.")
    record = repo.add("Invoice uploads have a timeout", *flags)
    repo.commit()
    return record["id"]


def edited(repo, path, text, **options):
    repo.write(path, text)
    call = {"tool_name": "Write", "tool_input": {"file_path": path}}
    return repo.hook("claude", "after-tool", **call, **options)


def stop(repo):
    return context(repo.hook("claude", "stop"))


def test_high_doubt_is_shown_with_its_evidence_everywhere(repo, cited):
    assert (repo.memory.get(cited).doubt, repo.json("list", "--doubtful")["records"]) == (
        "none",
        [],
    )
    assert "In doubt" not in context(prompt(repo, QUESTION, session_id="before"))
    repo.write("send.py", CODE.replace("30", "5"))
    assert "In doubt: " in context(prompt(repo, QUESTION))
    (record,) = repo.json("list", "--doubtful")["records"]
    (doubt,) = record["doubts"]
    assert (record["doubt"], doubt["path"], doubt["commit"]) == ("high", "send.py", None)
    for command in (["list", "--doubtful"], ["show", cited], ["search", "uploads"], ["check"]):
        assert doubt["reason"] in repo.run(*command).stdout
    (hit,) = repo.json("search", "uploads", "--explain")["hits"]
    assert hit["explanation"]["factors"]["doubt"] < 1


def test_low_doubt_adds_nothing_to_a_brief_and_is_no_chore(repo, cited):
    repo.write("send.py", CODE.replace("log(row)", "trace(row)"))
    assert repo.memory.get(cited).doubt == "low"
    assert context(prompt(repo, QUESTION)).endswith("The timeout is 30 seconds.")
    assert repo.json("list", "--doubtful")["records"] == []
    assert cited not in repo.run("check").stdout
    assert cited in repo.run("check", "--strict", status=1).stdout


def test_the_agent_is_asked_once_about_what_its_own_edit_did(repo, cited):
    edited(repo, "other.py", "x = 2\n")
    assert stop(repo) == ""
    edited(repo, "send.py", CODE.replace("30", "5"))
    request = stop(repo)
    assert f"[{cited}] says: “The timeout is 30 seconds.”" in request
    assert "teamlore confirm ID" in request
    edited(repo, "send.py", CODE.replace("30", "6"))
    assert stop(repo) == ""


def test_it_is_not_asked_about_an_earlier_change(repo, cited, monkeypatch):
    repo.write("send.py", CODE.replace("30", "5"))
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2026-01-01T00:00:00Z")
    repo.commit()
    edited(repo, "send.py", CODE.replace("30", "5") + "\n\ndef other():\n    pass\n")
    assert stop(repo) == ""


def test_it_is_asked_though_it_has_committed(repo, cited):
    edited(repo, "send.py", CODE.replace("30", "5"))
    repo.commit()
    assert cited in stop(repo)


def test_an_unattended_agent_is_asked_after_the_edit(repo, cited):
    assert "in doubt" in context(edited(repo, "send.py", CODE.replace("30", "5"), env=UNATTENDED))
    assert repo.hook("claude", "stop", env=UNATTENDED) == {}


def test_a_person_settles_cited_and_uncited_records_at_once(repo, cited):
    repo.write("bin/rotate.py", "print(1)\n")
    repo.record("keys", "Keys are rotated monthly", "Run `bin/rotate.py` for that.")
    repo.commit()
    repo.git("rm", "--quiet", "bin/rotate.py")
    shell(repo, "after-tool", "rm bin/rotate.py")
    assert "[keys]" in stop(repo)
    repo.write("send.py", CODE.replace("30", "5"))
    repo.commit()
    assert len(repo.memory.records(doubtful=True)) == 2
    assert "was removed in" in context(prompt(repo, "how are keys rotated monthly?"))

    proposal = repo.json("confirm", "--doubtful")["proposal"]
    assert "In doubt: " in repo.run("review", typed="q\n").stdout
    repo.run("accept", proposal, "--yes")
    assert [record.doubt for record in repo.memory.records()] == ["none", "none"]
    assert "outdated" not in [finding.code for finding in repo.memory.check()]
    assert repo.error("confirm", "--doubtful")["code"] == "not-found"


@pytest.mark.parametrize("has_commits", [True, False])
def test_code_that_no_commit_ever_had_is_compared_too(repo, has_commits):
    if has_commits:
        repo.write("other.py", "x = 1\n")
        repo.commit()
    repo.write("send.py", CODE)
    record = repo.add("Uploads time out after 30 seconds", "--cite", "send.py#send")
    repo.write("send.py", CODE.replace("30", "5"))
    assert repo.memory.get(record["id"]).doubt == "high"
    repo.commit()
    assert repo.memory.get(record["id"]).doubt == "high"


def test_a_secret_on_a_line_of_its_own_is_not_quoted(repo):
    code = 'API_KEY = (\n    "{}"\n)\n\n\ndef call():\n    return get(key=API_KEY)\n'
    repo.write("m.py", code.format("q8Zr2LmX0v" + "B7nT4kWp91"))
    record = repo.add("Calls are signed", "--cite", "m.py#call")
    repo.commit()
    repo.write("m.py", code.format("n3Wk5LmX0v" + "B7nT4kWp91"))
    shown = repo.run("show", record["id"]).stdout
    assert "API_KEY" in shown
    assert "B7nT4kWp91" not in shown


def test_a_pull_in_the_middle_of_a_conversation_is_noticed(repo):
    repo.write("bin/rotate.py", "print(1)\n")
    repo.record("keys", "Keys are rotated monthly", "Run `bin/rotate.py` for that.")
    repo.commit()
    start(repo)
    repo.git("rm", "--quiet", "bin/rotate.py")
    repo.commit()
    assert "was removed in" in context(prompt(repo, "how are keys rotated monthly?"))


def test_an_unattended_commit_is_held_back_once_for_an_edit_of_another_file(repo):
    repo.write("limits.py", "RETRIES = 5\n")
    repo.write("send.py", "from limits import RETRIES\n\n\ndef send():\n    retry(RETRIES)\n")
    repo.add("Sending is tried 5 times", "--cite", "send.py#send")
    repo.commit()
    edited(repo, "limits.py", "RETRIES = 1\n", env=UNATTENDED)
    assert denied(shell(repo, "before-tool", "git commit -am Retry", env=UNATTENDED))
    assert shell(repo, "before-tool", "git commit -am Retry", env=UNATTENDED) == {}


def test_each_citation_s_finding_has_its_own_evidence(repo):
    repo.write("send.py", CODE)
    repo.write("close.py", "def close():\n    flush(1)\n")
    repo.write("wait.py", "from limits import TRIES\ndef wait(): sleep(TRIES)\n")
    repo.write("limits.py", "TRIES = 4\n")
    cites = ("--cite", "send.py#send", "--cite", "close.py#close", "--cite", "wait.py#wait")
    repo.add("Uploads get 30 seconds and 4 tries", *cites)
    repo.commit()
    repo.write("send.py", CODE.replace("30", "5"))
    repo.write("close.py", "def close():\n    flush(2)\n")
    repo.write("limits.py", "TRIES = 9\n")
    findings = {one["code_at"].partition(":")[0]: one for one in repo.json("check")["findings"]}
    levels = {path: finding["doubt"] for path, finding in findings.items()}
    assert levels == {"send.py": "high", "close.py": "low", "limits.py": "high"}
    assert "timeout=5" in findings["send.py"]["message"]
    assert "In doubt" not in findings["close.py"]["message"]
    assert "TRIES = 9" in findings["limits.py"]["message"]


def needs_a_child(repo):
    """Say whether the prompt hook would have to work out the doubt about some cited record."""
    project = Project(str(repo.root))
    checker = FreshnessChecker(project)
    current.read(project, lambda db: [checker.doubts(db, record) for record in query.cited(db)])
    return checker.gave_up


def test_accepting_and_starting_leave_the_doubt_ready_for_a_prompt(repo, cited):
    assert not needs_a_child(repo)
    repo.write("send.py", CODE.replace("30", "5"))
    assert needs_a_child(repo)
    # The start brief has no room for the record, so it is judged for the prompts alone.
    brief.for_hook(Project(str(repo.root)), Request("start", 1))
    assert not needs_a_child(repo)


def test_a_new_index_keeps_what_is_known_against_records(repo, cited):
    repo.record("keys", "Keys are rotated monthly", "Run `bin/rotate.py` for that.")
    repo.run("check")
    project = Project(str(repo.root))
    caches = set((repo.state / "index").glob("*.sqlite-[lc]*"))
    assert len(caches) == 2
    refresh.refreshed(project, rebuild=True).close()
    assert all(cache.exists() for cache in caches)
