import html
import os
import subprocess
import sys

import pytest
from conftest import Repo
from markdown_it import MarkdownIt

from teamlore.api import Memory, TeamloreError

PROPOSE = "--propose"


def accept(repo, lead):
    repo.run("accept", lead["proposal"], "--yes")


def test_listing_changes_nothing(story):
    story.fix()
    before = story.repo.files()
    shown = story.repo.run("learn").stdout
    assert f"> {story.why}" in shown
    assert story.repo.files() == before
    assert story.repo.run("learn").stdout == shown
    assert story.repo.json("inbox")["proposals"] == []


def test_limit_and_since(story, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setenv("GIT_AUTHOR_DATE", "2020-01-01T12:00:00")
        story.fix()
    recent = story.fix_elsewhere("otter")
    assert len(story.leads("--since", "2020-01-01")) == 2
    assert len(story.leads("--limit", "1")) == 1
    assert story.sources("--since", "2020-01-02") == [recent]
    assert "--since" in story.repo.error("learn", "--since", "once", status=2)["message"]


def test_a_proposed_lead_becomes_a_record_from_any_folder(story, new_repo):
    source = story.fix()
    story.change("", "More", "deep/upload.py")
    [lead] = story.leads(PROPOSE, where=new_repo(story.repo.root / "deep", init=False))
    accept(story.repo, lead)
    [file] = story.repo.root.glob("lore/bug/*.md")
    for text in (f"> {story.why}", source, "upload.py"):
        assert text in file.read_text()
    assert "deep/" not in file.read_text()
    assert story.repo.findings() == []


def test_leads_wait_in_the_inbox_in_pull_request_mode(story):
    story.fix()
    story.change('review = "pull-request"\n', "Settings", ".teamlore.toml")
    [lead] = story.leads(PROPOSE)
    assert story.repo.git("status", "--porcelain") == ""
    accept(story.repo, lead)
    assert len(list(story.repo.root.glob("lore/bug/*.md"))) == 1
    assert story.leads() == []


@pytest.mark.parametrize(
    ("shelf", "folder"),
    [
        ("lore", "lore"),
        ("serena", ".serena"),
        ("team", "docs"),
        ("keeper", "memory"),
        ("mk", ".claude/memory"),
    ],
)
def test_an_accepted_lead_does_not_come_to_a_teammate(story, tmp_path, shelf, folder):
    story.fix()
    story.repo.run("init", "--yes", "--shelf", shelf)
    [lead] = story.leads(PROPOSE)
    accept(story.repo, lead)
    story.repo.commit()
    stored = story.repo.git("show", "--format=", "HEAD", "--", folder)
    assert story.why in stored
    assert f"lead:{lead['key']}" in stored
    assert story.leads(where=story.repo.clone(tmp_path / "clone")) == []


def test_a_reworded_record_still_answers_its_lead(story):
    source = story.fix()
    accept(story.repo, story.leads(PROPOSE)[0])
    [file] = story.repo.root.glob("lore/bug/*.md")
    file.write_text(file.read_text().replace(story.why, "Flush.").replace(source, "a talk"))
    assert story.leads() == []


def test_pending_and_rejected_leads_do_not_come_again(story):
    story.fix()
    [lead] = story.leads(PROPOSE)
    assert story.leads() == []
    story.repo.run("reject", lead["proposal"])
    assert story.leads() == []
    new = story.fix_elsewhere("otter")
    assert story.sources(PROPOSE) == [new]


@pytest.mark.parametrize("body", ["{why}", "See {commit}."])
def test_what_a_record_says_already_is_no_lead(story, body):
    commit = story.fix().removeprefix("commit:")
    story.repo.record("known", "Uploads", body.format(why=story.why, commit=commit))
    assert story.leads() == []


def test_review_takes_one_key_for_each_lead(story):
    pty = pytest.importorskip("pty")
    story.fix()
    story.fix_elsewhere("otter")
    story.fix_elsewhere("walrus")
    story.leads(PROPOSE)
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "teamlore", "review"]
    with subprocess.Popen(command, cwd=story.repo.root, stdin=theirs, stdout=theirs) as review:
        os.close(theirs)
        for key in (b"a", b"r", b"a"):
            seen = b""
            while b"quit" not in seen:
                seen += os.read(ours, 65536)
            os.write(ours, key)
        assert review.wait(timeout=60) == 0
    os.close(ours)
    assert len(story.repo.ids()) == 2
    assert story.leads() == []


def test_a_secret_in_a_message_is_removed(story):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    story.after += f'TOKEN = "{secret}"\n'
    story.fix(f"{story.why} We saw it with {secret} as well.", f"Fix uploads with {secret}")
    shown = story.repo.run("learn").stdout
    assert story.why in shown
    assert secret not in shown
    accept(story.repo, story.leads(PROPOSE)[0])
    stored = [*story.repo.root.glob("lore/**/*.md"), *story.repo.state.rglob("*")]
    assert not [file for file in stored if file.is_file() and secret.encode() in file.read_bytes()]


def test_escapes_and_markdown_in_a_message_stay_text(story):
    markup = "See [[gone]] and ![it](http://example.com/a.png) or [this](gone.md) in <b>bold</b>."
    story.fix(f"{story.why} It is \x1b[2Jso. {markup}", "Fix \x1b]0;x\x07 truncated uploads")
    assert "\x1b" not in story.repo.run("learn").stdout
    accept(story.repo, story.leads(PROPOSE)[0])
    [file] = story.repo.root.glob("lore/bug/*.md")
    assert "\x1b" not in file.read_text()
    assert story.repo.findings() == []
    page = MarkdownIt().render(file.read_text())
    assert not any(tag in page for tag in ("<img", "<a ", "<b>"))
    assert markup in html.unescape(page)


def test_init_ends_with_the_first_leads(story):
    story.fix()
    shown = story.repo.run("init", "--yes").stdout
    assert story.why in shown
    assert "teamlore learn --propose" in shown


def test_a_program_lists_the_same_leads(story):
    story.fix()
    memory = Memory(story.repo.root)
    [lead] = memory.learn(["commits"])
    assert [vars(lead)] == story.leads()
    assert memory.learn(since="2999-01-01") == []
    for wrong in ({"limit": 0}, {"sources": ["mail"]}):
        with pytest.raises(TeamloreError):
            memory.learn(**wrong)


def test_a_named_source_that_is_not_there_says_so(tmp_path):
    folder = Repo(tmp_path / "plain", init=False)
    folder.write("a.py", "run()\n")
    notices = folder.run("learn", "--from", "commits", "--from", "transcripts").stderr
    assert "no commits" in notices
    assert "No past conversation" in notices
    assert folder.run("learn").stderr == ""


def test_accepted_leads_bring_no_chores(story):
    for number in range(3):
        story.repo.record(f"note-{number}", f"Note {number}", f"See [[note-{(number + 1) % 3}]].")
    story.fix()
    [lead] = story.leads(PROPOSE)
    accept(story.repo, lead)
    assert story.repo.json("check")["findings"] == []
