import json
import os
import select
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")


EDITOR_SCRIPT = """
import json, pathlib, sys

queue = pathlib.Path(sys.argv[1])
file = pathlib.Path(sys.argv[2])
(old, new), *later = json.loads(queue.read_text())
queue.write_text(json.dumps(later))
file.write_text(file.read_text().replace(old, new))
"""


class Terminal:
    """Runs a command in a real pseudo-terminal."""

    def __init__(self, repo, *arguments):
        self.end, their_end = pty.openpty()
        command = [sys.executable, "-m", "teamlore", *arguments]
        self.process = subprocess.Popen(
            command, cwd=repo.root, stdin=their_end, stdout=their_end, stderr=their_end
        )
        os.close(their_end)
        self.unread = b""

    def receive(self, seconds):
        """Add the next output to `unread`, or return False if none comes in time."""
        ready, _, _ = select.select([self.end], [], [], seconds)
        if not ready:
            return False
        self.unread += os.read(self.end, 65536)
        return True

    def until(self, text):
        """Wait for this text, and return the output up to its end."""
        while text.encode() not in self.unread:
            assert self.receive(seconds=60), self.unread
        seen, _, self.unread = self.unread.partition(text.encode())
        return seen.decode() + text

    def press(self, keys, after="quit"):
        """Type these keys once `after` appears, and return the output up to there."""
        seen = self.until(after)
        os.write(self.end, keys.encode())
        return seen


def editor(tmp_path, *replacements):
    """Return the variable for an editor that makes the next replacement each time it is opened."""
    script = tmp_path / "editor.py"
    script.write_text(EDITOR_SCRIPT)
    queue = tmp_path / "replacements.json"
    queue.write_text(json.dumps(replacements))
    return {"EDITOR": f"{sys.executable} {script} {queue}"}


def test_one_key_for_each_decision(repo):
    repo.record("old", "Use Celery for jobs")
    repo.memory.propose("Otters", body="Guard the queue.", reason="Seen twice.")
    for title in ("Walrus", "Narwhal", "Use Dramatiq for jobs"):
        repo.memory.propose(title)
    terminal = Terminal(repo, "review")
    first = terminal.press("a")
    for text in ("lore/fact/", "Seen twice.", "process:script", "\x1b[32m+Guard the queue."):
        assert text in first
    terminal.press("r")
    terminal.press("s")
    assert "1. Use Celery for jobs" in terminal.press("1")
    assert "+status: deprecated" in terminal.press("a")
    terminal.until("2 accepted, 1 rejected, 1 skipped; 1 still pending.")
    assert terminal.process.wait() == 0
    titles = sorted(record.title for record in repo.memory.records())
    assert titles == ["Otters", "Use Dramatiq for jobs"]


@pytest.mark.parametrize("typed", ["\n", "\x1b[A", "what a mess", "area"])
def test_enter_arrow_keys_and_pasted_text_decide_nothing(repo, typed):
    repo.memory.propose("A")
    terminal = Terminal(repo, "review")
    terminal.press(typed)
    while terminal.receive(seconds=0.5):
        if b"pending" in terminal.unread:
            break
    os.write(terminal.end, b"q")
    terminal.until("0 accepted, 0 rejected, 0 skipped; 1 still pending.")
    assert terminal.process.wait() == 0


@pytest.mark.parametrize(("answer", "records"), [("y\n", 1), ("\n", 0), ("\x04", 0)])
def test_add_asks_at_a_terminal(repo, answer, records):
    terminal = Terminal(repo, "add", "Otters")
    assert "+title: Otters" in terminal.press(answer, after="[y/N]")
    terminal.process.wait()
    assert len(repo.ids()) == records
    assert len(repo.memory.inbox()) == 1 - records


@pytest.mark.parametrize("typed", ["", "\n\n", "0\nmaybe\n"])
def test_silence_leaves_it_pending(repo, typed):
    repo.memory.propose("A")
    output = repo.run("review", typed=typed).stdout
    assert "1) accept" in output
    assert "1 still pending" in output
    assert repo.files() == {}


def test_an_edit_is_shown_again_and_is_what_lands(repo, tmp_path):
    repo.memory.propose("Otters", body="Guard it.")
    output = repo.run("review", typed="2\n1\n", env=editor(tmp_path, ("Otters", "Seals"))).stdout
    assert "+title: Seals" in output
    (record,) = repo.memory.records()
    assert (record.title, record.review) == ("Seals", "approved")
    assert record.id.endswith("-seals")


@pytest.mark.parametrize(
    ("slip", "complaint"),
    [("a: b", "not valid YAML"), ("x://u:{}@h".format("FAKEPASS"), "password")],
)
def test_a_bad_edit_is_refused_and_kept_for_the_next_round(repo, tmp_path, slip, complaint):
    repo.memory.propose("Otters")
    slip_and_mend = editor(tmp_path, ("Otters", f"Seals {slip}"), (f" {slip}", ""))
    done = repo.run("review", typed="e\ne\na\n", env=slip_and_mend)
    assert complaint in done.stderr
    assert "FAKEPASS" not in done.stdout + done.stderr
    assert [record.title for record in repo.memory.records()] == ["Seals"]


def test_a_failing_editor_loses_nothing(repo):
    repo.memory.propose("Otters")
    done = repo.run("review", typed="e\n", env={"EDITOR": "false"})
    assert "editor did not finish" in done.stderr
    assert len(repo.memory.inbox()) == 1


def test_a_yes_does_not_land_on_text_revised_behind_the_reviewer(repo, tmp_path):
    repo.memory.propose("Otters")
    terminal = Terminal(repo, "review")
    terminal.until("quit")
    repo.run("review", typed="e\ns\n", env=editor(tmp_path, ("Otters", "Seals")))
    os.write(terminal.end, b"a")
    terminal.until("revised after it was shown")
    terminal.process.wait()
    assert repo.files() == {}


def test_personal_data_and_hidden_characters_are_pointed_out(repo):
    repo.memory.propose("Ask\u202e", body="Mail a.b@corp.example\x1b[2K\u200b")
    output = repo.run("review").stdout
    assert "an e-mail address" in output
    assert "U+001B, U+200B, U+202E" in output
    assert "\\x1b[2K\\u200b" in output


@pytest.mark.parametrize(("answer", "shelf"), [("y", "serena"), ("n", "lore")])
def test_init_asks_where_new_records_go(repo, answer, shelf):
    repo.write(".serena/memories/a.md", "A.")
    terminal = Terminal(repo, "init")
    terminal.press(f"{answer}\n", "Write new records there too")
    terminal.press("y\n", "Change 1 file?")
    terminal.press("n\n", "Add recall by meaning")
    terminal.until("Recall is")
    assert repo.read(".teamlore.toml") == f'shelf = "{shelf}"\n'


def test_the_words_of_team_memory_are_answers_too(repo):
    repo.run("propose", "Use uv")
    assert len(repo.json("review", typed="Delete\nSave\n")["accepted"]) == 1
    repo.run("retire", "use-uv")
    assert len(repo.json("review", typed="Save\nKeep\n")["rejected"]) == 1


def test_a_key_pressed_before_a_proposal_is_shown_does_not_decide_it(repo):
    for title in ("Otters", "Herons"):
        repo.memory.propose(title)
    terminal = Terminal(repo, "review")
    terminal.press("a")
    terminal.press("a", after="a\r\n")
    terminal.press("q")
    terminal.until("1 accepted, 0 rejected, 0 skipped; 1 still pending.")
    assert terminal.process.wait() == 0
