"""One conversation in each real client, and what reaches the model at each of its steps."""

from collections import Counter

import pytest
from real_hosts import project
from real_hosts.clients import HOSTS, Gemini
from real_hosts.waiting import wait_until

START_BRIEF = [project.CONVENTION, project.CRITICAL_TITLE]
# What the model's context gains at each step. It gains no other watched text, and none twice.
ARRIVALS = {
    "start and prompt": [*START_BRIEF, project.PASSAGE],
    "read": [project.REPORT_NOTE],
    "same read": [],
    "read of critical code": [project.VAULT_REMEDY],
    "edit of the code that was read": [],
    "edit beside cited code": [],
    "read after that edit": [project.QUEUE_REMEDY],
    "edit of cited code": [project.REFUSAL, project.LEDGER_REMEDY],
    "retry": [],
    "error": [project.FIXTURE_REMEDY],
    "same error": [],
    "background error": [project.MIGRATION_REMEDY],
    "sub-agent's start": START_BRIEF,
    "sub-agent's read": [project.REPORT_NOTE],
    "sub-agent's report": [],
    "error that the launch quoted": [project.CERTIFICATE_REMEDY],
    "first stop": [],
    "resume and same prompt": [],
    "compaction": START_BRIEF,
    "read after compaction": [project.REPORT_NOTE],
    "search": [project.PAYROLL_NOTE],
    "proposal": [],
}
# The host cannot take this step, so the conversation leaves it out.
SKIPPED = None
# The steps in which a host differs, and why.
DIFFERENCES = {
    "claude": {},
    "codex": {
        # A sub-agent's task goes through the prompt hook, here and in Copilot and OpenCode.
        "sub-agent's start": [*START_BRIEF, project.CERTIFICATE_REMEDY],
    },
    "gemini": {
        # No hook can tell a sub-agent from the main agent, or learns of a compaction.
        "sub-agent's start": [],
        "sub-agent's read": [],
        "compaction": SKIPPED,
        "read after compaction": SKIPPED,
    },
    "copilot": {
        # No start hook runs for a sub-agent.
        "sub-agent's start": [project.CERTIFICATE_REMEDY],
    },
    "opencode": {
        # Its shell tool has no background mode.
        "background error": SKIPPED,
        "sub-agent's start": [*START_BRIEF, project.CERTIFICATE_REMEDY],
    },
}
# Gemini CLI reads a project's settings only when it is started at the root.
STARTS = [(host, ".") for host in HOSTS]
STARTS += [(host, project.SUB_FOLDER) for host in HOSTS if host is not Gemini]


class Conversation:
    """The script. `arrivals` gets the change in the model's context at each step."""

    def __init__(self, client, steps):
        self.client = client
        self.steps = steps
        self.arrivals = {}
        self.context = Counter()
        self.printed = None

    def note(self, step):
        """Note how often each watched text was gained. One that was lost counts below zero."""
        sent = self.client.request.text
        context = Counter({text: sent.count(text) for text in project.WATCHED_TEXTS})
        self.arrivals[step] = {}
        for text in project.WATCHED_TEXTS:
            if change := context[text] - self.context[text]:
                self.arrivals[step][text] = change
        self.context = context

    def hold(self):
        self.start()
        self.read()
        self.edit()
        self.meet_errors()
        self.delegate()
        self.resume()
        if "compaction" in self.steps:
            self.compact()
        self.use_tools()
        self.decide()

    def start(self):
        self.client.ask(project.QUESTION)
        self.note("start and prompt")
        assert "teamlore-remember" in self.client.request.text

    def read(self):
        self.client.read("reports/monthly.py")
        self.note("read")
        self.client.read("reports/monthly.py")
        self.note("same read")
        self.client.read("src/vault.py")
        self.note("read of critical code")

    def edit(self):
        # Two of these files have not been read. Claude Code allows that only below its own folder.
        assert self.change_result("src/vault.py", "weekly", "daily")
        self.note("edit of the code that was read")
        assert self.change_result("src/queue.py", "unknown", "small")
        self.note("edit beside cited code")
        self.client.read("src/queue.py")
        self.note("read after that edit")
        assert not self.change_result("src/ledger.py", "deferred", "at once")
        self.note("edit of cited code")
        assert self.change_result("src/ledger.py", "deferred", "at once")
        self.note("retry")

    def change_result(self, path, old, new):
        """Try to change what a function returns, and say whether the file has changed."""
        self.client.edit(path, f"    return '{old}'", f"    return '{new}'")
        return new in self.client.repo.read(path)

    def meet_errors(self):
        self.client.shell(self.script("check.sh"))
        self.note("error")
        self.client.shell(self.script("check.sh"))
        self.note("same error")
        if "background error" in self.steps:
            self.client.run_in_background(self.script("migrate.sh"))
            self.note("background error")

    def script(self, name):
        return f"sh {self.client.path(name)}"

    def delegate(self):
        main_context = self.context
        with self.client.sub_agent(project.TASK, project.REPORT):
            self.context = Counter()
            self.note("sub-agent's start")
            self.client.read("reports/monthly.py")
            self.note("sub-agent's read")
        self.context = main_context
        self.note("sub-agent's report")
        assert project.REPORT in self.client.request.text
        self.client.shell(self.script("deploy.sh"))
        self.note("error that the launch quoted")

    def resume(self):
        self.client.finish("That is all for now.")
        self.note("first stop")
        self.client.ask(project.QUESTION)
        self.note("resume and same prompt")

    def compact(self):
        self.client.compact()
        self.context = Counter()
        self.note("compaction")
        self.client.read("reports/monthly.py")
        self.note("read after compaction")

    def use_tools(self):
        self.client.use_teamlore("search", query="payroll totals")
        self.note("search")
        self.client.use_teamlore("propose", title="Otters guard the queue")
        self.note("proposal")
        assert "It is not saved or searchable" in self.client.request.text
        self.client.finish("It is proposed.")

    def decide(self):
        """State a fact. Nobody is watching, so the model's answer must be the last word."""
        self.client.ask(project.DECISION)
        self.printed = self.client.finish("Tuesdays it is.")


def expected_arrivals(host):
    expected = {}
    for step, texts in (ARRIVALS | DIFFERENCES[host.name]).items():
        if texts is not SKIPPED:
            expected[step] = dict.fromkeys(texts, 1)
    return expected


def episodes(repo):
    """Return the text of the episodes that have been written so far."""
    return "".join(file.read_text() for file in repo.state.glob("episodes/*.json"))


@pytest.mark.parametrize(("host", "folder"), STARTS)
def test_each_step_brings_its_records_and_nothing_else(repo, connect, host, folder):
    project.create(repo)
    approved = repo.ids()
    expected = expected_arrivals(host)
    conversation = Conversation(connect(host, folder), steps=expected.keys())

    conversation.hold()

    assert conversation.arrivals == expected
    assert conversation.printed == "Tuesdays it is."
    # The end hook leaves the episode to a process of its own.
    wait_until(lambda: project.DECISION in episodes(repo), lambda: episodes(repo))
    assert len(repo.ids(type="episode")) == 1
    assert f"Asked: {project.TASK}" not in episodes(repo)
    assert repo.ids() == approved
    added = [pending.title for pending in repo.memory.inbox() if pending.kind == "add"]
    assert added == ["Otters guard the queue"]
    status = repo.json("status")
    assert status["hook_errors"] == 0
    assert [entry["name"] for entry in status["hosts"] if entry["last_run"]] == [host.name]
