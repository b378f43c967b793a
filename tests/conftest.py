"""The fixtures that every test may use."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import forked
import pytest
from hypothesis import HealthCheck, settings

from teamlore.api import Memory

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

forked.preload()

DEFAULT_STORES = Path(__file__).resolve().parents[2] / "shared" / "stores"
STORES = Path(os.environ.get("REAL_STORES") or DEFAULT_STORES)
KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "LD_LIBRARY_PATH", "PYTEST_CURRENT_TEST")
IS_WINDOWS = sys.platform == "win32"
if IS_WINDOWS:
    KEPT_VARIABLES += ("PATHEXT", "COMSPEC", "TMP", "WINDIR", "SYSTEMDRIVE")
    # These stop a process in the middle of a change, which they do by forking.
    collect_ignore = ["faults"]
# Tests can run these and this installation's commands, but no coding agent that is installed.
PROGRAMS = ("git", "sh", "bash", "cat", "false", "env", "ls", "sed")
# Without the last setting, each commit starts a second git to look for housekeeping.
GIT_CONFIG = """\
[user]
name = Dev
email = dev@example.com
[maintenance]
auto = false
"""
# Almost any few records that are made for a test would have these findings.
ROUTINE_FINDINGS = ("orphan", "stale", "duplicate", "oversized-topic")


def pytest_runtest_setup(item):
    for name, is_here in (("posix", not IS_WINDOWS), ("linux", sys.platform == "linux")):
        marker = item.get_closest_marker(name)
        if marker and not is_here:
            pytest.skip(marker.args[0])


class Repo:
    """A real git repository, driven through the real command."""

    def __init__(self, root, init=True):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        if init:
            self.git("init", "--quiet", "--initial-branch=main")

    @property
    def memory(self):
        return Memory(self.root)

    @property
    def state(self):
        """The folder in which teamlore keeps its local state."""
        return self.root / ".git" / "teamlore"

    def git(self, *arguments):
        """Run git, which must succeed, and return its output."""
        done = subprocess.run(
            ["git", *arguments], cwd=self.root, check=True, capture_output=True, encoding="utf-8"
        )
        return done.stdout

    def commit(self, message="Work"):
        """Commit everything in the working tree."""
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    def clone(self, to, *flags):
        self.git("clone", "--quiet", *flags, self.root.as_uri(), str(to))
        return Repo(to, init=False)

    def worktree(self, to):
        self.git("worktree", "add", "--quiet", str(to))
        return Repo(to, init=False)

    def write(self, path, content):
        """Write text or bytes to a file, making its folders, and return its full path."""
        if not isinstance(content, bytes):
            content = content.encode()
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return file

    def read(self, path):
        """Return a file's text, with its line endings as they are."""
        return (self.root / path).read_bytes().decode()

    def record(self, name, title, body="", **keys):
        """Write `lore/NAME.md` by hand, without review. The values of its keys are raw YAML."""
        keys = {"type": "fact", "title": title, **keys}
        front_matter = "".join(f"{key}: {value}\n" for key, value in keys.items())
        return self.write(f"lore/{name}.md", f"---\n{front_matter}---\n\n{body}\n")

    def run(self, *arguments, status=0, typed="", env=None):
        """Run `teamlore`, which must not crash and must exit with `status`, unless that is None."""
        environment = os.environ | (env or {})
        # Only a new interpreter reads its own variables, such as PYTHONPATH.
        if IS_WINDOWS or any(name.startswith("PYTHON") for name in environment):
            done = subprocess.run(
                [sys.executable, "-m", "teamlore", *arguments],
                cwd=self.root,
                env=environment,
                input=typed,
                capture_output=True,
                encoding="utf-8",
            )
        else:
            done = forked.run(arguments, self.root, environment, typed)
        assert "Traceback" not in done.stderr, done.stderr
        if status is not None:
            assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        """Run a command with `--json`, and return its parsed output."""
        return json.loads(self.run("--json", *arguments, **options).stdout)

    def error(self, *arguments, status=1, **options):
        """Run a command that must fail, and return its error's code, message and hint."""
        return self.json(*arguments, status=status, **options)["error"]

    def hook(self, host, event, env=None, **payload):
        """Run the hook and return its answer. It must succeed, and print nothing but JSON."""
        done = subprocess.run(
            ["teamlore-hook", host, event],
            cwd=self.root,
            env=os.environ | (env or {}),
            input=json.dumps({"session_id": "one", "cwd": str(self.root), **payload}),
            capture_output=True,
            encoding="utf-8",
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def add(self, title, *flags):
        """Add an approved record, and return it as `--json` gives it."""
        return self.json("add", title, *flags, "--yes")["record"]

    def apply(self, *arguments):
        """Make a proposal with this command, accept it, and return what `accept` says of it."""
        proposal = self.json(*arguments)["proposal"]
        return self.json("accept", proposal, "--yes")["accepted"][0]

    def found(self, query, **options):
        """Return the ids of the records that a search finds, best first."""
        return [hit.id for hit in self.memory.search(query, **options)]

    def ids(self, **options):
        """Return the ids of the records that `list` would show."""
        return [record.id for record in self.memory.records(**options)]

    def findings(self):
        """Return the code, path and line of each finding that is not a routine one."""
        return [
            (finding.code, finding.path, finding.line)
            for finding in self.memory.check()
            if finding.code not in ROUTINE_FINDINGS
        ]

    def diff(self):
        """Return the lines that the working tree adds and removes, by file."""
        self.git("add", "--all", "--intent-to-add")
        patch = self.git("-c", "core.quotePath=false", "diff", "HEAD", "--no-renames", "-U0")
        changed = {}
        for line in patch.splitlines():
            if line.startswith("diff --git"):
                path = line.partition(" b/")[2]
                changed[path] = []
            elif line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- ")):
                changed[path].append(line)
        return changed

    def files(self):
        """Return the bytes of every file outside `.git`, by path."""
        contents = {}
        for file in self.root.rglob("*"):
            if file.is_file() and ".git" not in file.parts:
                contents[file.relative_to(self.root).as_posix()] = file.read_bytes()
        return contents


@pytest.fixture(scope="session")
def scratch_homes(tmp_path_factory):
    """Return the folder that holds each test's home.

    `mktemp` lists all the folders that it has made so far, which is too slow to do for every test.
    """
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def scratch_home(scratch_homes, tmp_path_factory, monkeypatch):
    """Give the test an empty home, few variables and a short PATH."""
    home = Path(tempfile.mkdtemp(prefix="home", dir=scratch_homes))
    (home / ".gitconfig").write_text(GIT_CONFIG)
    for name in os.environ.keys() - KEPT_VARIABLES:
        monkeypatch.delenv(name)
    tools = folder_of_tools(tmp_path_factory.getbasetemp() / "tools")
    monkeypatch.setenv("PATH", f"{sysconfig.get_path('scripts')}{os.pathsep}{tools}")
    monkeypatch.setenv("HOME", str(home))
    if IS_WINDOWS:
        monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def folder_of_tools(folder):
    if IS_WINDOWS:
        # There git finds its other files from its own place, so a link to it would not run.
        return os.path.dirname(shutil.which("git"))
    if not folder.exists():
        folder.mkdir()
        for program in PROGRAMS:
            (folder / program).symlink_to(shutil.which(program))
    return folder


@pytest.fixture
def repo(tmp_path):
    """Return a new git repository that has no commits."""
    return Repo(tmp_path / "project")


@pytest.fixture
def address(repo):
    """Start `teamlore ui` and return its address. The server must log no traceback."""
    command = [sys.executable, "-m", "teamlore", "ui", "--no-open"]
    with subprocess.Popen(
        command, cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().strip()
        server.terminate()
        log = server.stderr.read()
        assert "Traceback" not in log, log


@pytest.fixture
def new_repo(tmp_path_factory):
    """Return a function that makes another repository, or a plain folder with `init=False`."""

    def make(root=None, init=True):
        return Repo(root or tmp_path_factory.mktemp("repo"), init)

    return make


@pytest.fixture
def real(repo):
    """Return a function that commits a copy of a real team's store to `repo`."""
    if not STORES.is_dir():
        pytest.skip("set REAL_STORES to a folder with the stores in docs/benchmarks.md")

    def copy(name):
        store = STORES / name
        for file in store.rglob("*"):
            if file.is_file():
                repo.write(file.relative_to(store), file.read_bytes())
        repo.commit()

    return copy
