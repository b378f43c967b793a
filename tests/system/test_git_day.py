"""A day's work gives the same results, however git is set up and whatever format it stores in."""

import json
import re

import pytest
from conftest import GIT_CONFIG, Repo
from hook import fixes
from hook.answers import context, denied, prompt, shell, start
from system.odd_git import odd_environment

SEND = "def send(row):\n    return post(row, timeout=30)\n"
MINUTES = "We decided that every export must go through Zephyr, which blocks the launch.\n"
# Times, ids and the hashes that are made of them differ in each run.
VARYING = re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|\b[0-9a-f]{6,64}\b")


class Day:
    """Does the work in new repositories, and notes all that teamlore says.

    Only teamlore gets the variables, so the test's own git works as usual.
    """

    def __init__(self, folder, variables):
        self.folder = folder
        self.variables = variables
        self.repo = Repo(folder / "project")
        self.said = {}

    def note(self, step, text):
        self.said[step] = VARYING.sub("*", text.replace(str(self.folder), ""))

    def run(self, step, *arguments, status=0):
        done = self.repo.run("--json", *arguments, env=self.variables, status=status)
        assert "git says" not in done.stderr, step
        self.note(step, json.dumps(json.loads(done.stdout), indent=1, ensure_ascii=False))
        return json.loads(done.stdout)

    def work(self):
        self.write_records()
        self.read_sources()
        self.let_an_agent_work()
        self.check_the_branch()
        self.use_a_mount()
        return self.said

    def write_records(self):
        repo = self.repo
        repo.write("docs/terms.md", "Zephyr is the export queue.\n")
        repo.write("envío.py", SEND)
        repo.write("bin/rotate.py", "def rotate_keys():\n    return 1\n")
        repo.write("bin/backup.py", "def back_up():\n    return copy_everything()\n")
        fixes.commit_a_fix(repo, f"{fixes.REASON} Señal found it.")
        title = "Uploads time out after 30 seconds"
        self.run("add", "add", title, "--cite", "envío.py#send", "--yes")
        self.run("forbid", "add", "Never print", "--forbid", "print(...)", "--yes")
        repo.record("keys", "Keys are rotated monthly", "Run `bin/rotate.py` for that.")
        repo.record("backups", "Backups are nightly", "Cron runs `bin/backup.py`.")
        repo.commit("Añadir records")
        self.run("show", "show", "keys")
        self.run("why", "why", "store.py")
        self.run("report", "report", "keys")
        self.run("learn", "learn", "--from", "commits")

    def read_sources(self):
        self.repo.write("minutes.txt", MINUTES)
        self.run("read", "read", "minutes.txt")
        self.run("watch", "gaps", "watch", "git:main")
        self.repo.write("docs/uploads.md", "Uploads time out after 90 seconds.\n")
        self.repo.commit("Describe uploads")
        self.run("sweep", "gaps", "sweep")

    def let_an_agent_work(self):
        repo, env = self.repo, self.variables
        repo.git("switch", "--quiet", "--create", "feature/sooner")
        self.note("start", context(start(repo, env=env)))
        self.note("prompt", context(prompt(repo, "When do uploads time out?", env=env)))
        shell(repo, "before-tool", "python fix.py", env=env)
        repo.write("envío.py", SEND.replace("30", "5"))
        repo.git("rm", "--quiet", "bin/rotate.py")
        repo.git("mv", "bin/backup.py", "bin/nightly.py")
        repo.commit("Time out sooner")
        self.note("stop", context(repo.hook("claude", "stop", env=env)))
        self.note("fence", fixes.told_on_writing(repo, fixes.CODE, env=env))

        repo.write("noisy.py", "print(1)\n")
        repo.git("add", "noisy.py")
        assert denied(shell(repo, "before-tool", "git commit -m Noise", env=env))
        assert denied(shell(repo, "before-tool", "git rm -r lore", env=env))

    def check_the_branch(self):
        self.run("check", "check", "--all", status=None)
        self.run("since", "check", "--since", "main", status=None)
        self.run("tidy", "tidy", "--dry-run")
        self.run("propose", "propose", "Retries are capped")
        self.run("inbox", "inbox")

    def use_a_mount(self):
        company = Repo(self.folder / "company")
        company.record("payments", "Payments are retried", "Back off.\nAdd jitter.")
        company.commit()
        server = company.clone(self.folder / "company.git", "--bare")
        self.run("mount", "shelf", "add", server.root.as_uri())
        company.record("refunds", "Refunds need two people")
        company.commit()
        company.git("push", "--quiet", str(server.root), "main")
        self.run("sync", "shelf", "sync")
        self.run("sync again", "shelf", "sync")
        self.run("mounted", "show", "company:payments")
        self.run("offer", "add", "Tag each release", "--shelf", "company", "--yes")
        self.run("undo", "undo", "--yes")


@pytest.fixture(scope="module")
def usual_days():
    return []


@pytest.fixture
def usual(usual_days, tmp_path):
    """Return what teamlore says under git's defaults. The work is done only once."""
    if not usual_days:
        usual_days.append(Day(tmp_path / "usual", {}).work())
    return usual_days[0]


def assert_the_same(said, usual):
    for step, text in usual.items():
        assert said[step] == text, step


def test_the_usual_day_depends_on_git_at_each_step(usual):
    assert "Añadir records" in usual["show"]
    assert "a power cut" in usual["why"]
    assert "a power cut" in usual["learn"]
    assert "docs/terms.md:1" in usual["read"]
    assert "90 seconds" in usual["sweep"]
    assert "Uploads time out" in usual["stop"]
    assert "a power cut" in usual["fence"]
    assert "bin/nightly.py" in usual["check"]
    assert "noisy.py" in usual["since"]
    assert "feature/sooner" in usual["inbox"]
    assert "Add jitter" in usual["mounted"]


def test_odd_settings_change_nothing(usual, tmp_path):
    variables = odd_environment(tmp_path / "home", GIT_CONFIG)
    assert_the_same(Day(tmp_path / "other", variables).work(), usual)


@pytest.mark.parametrize("name", ["sha256", "reftable"])
def test_another_format_changes_nothing(usual, tmp_path, use_format, name):
    use_format(name)
    assert_the_same(Day(tmp_path / "other", {}).work(), usual)
