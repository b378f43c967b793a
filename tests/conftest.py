import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import forked
import pytest
from hypothesis import HealthCheck, settings

from teamlore.api import Memory

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

STORES = Path(
    os.environ.get("REAL_STORES") or Path(__file__).resolve().parents[2] / "shared" / "stores"
)
KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "LD_LIBRARY_PATH", "PYTEST_CURRENT_TEST")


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
        return self.root / ".git" / "teamlore"

    def git(self, *arguments):
        return subprocess.run(
            ["git", *arguments], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout

    def commit(self, message="Work"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    def clone(self, to, *flags):
        self.git("clone", "--quiet", *flags, self.root.as_uri(), str(to))
        return Repo(to, init=False)

    def worktree(self, to):
        self.git("worktree", "add", "--quiet", str(to))
        return Repo(to, init=False)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def record(self, name, title, body="", **keys):
        lines = "".join(
            f"{key}: {value}\n" for key, value in {"type": "fact", "title": title, **keys}.items()
        )
        return self.write(f"lore/{name}.md", f"---\n{lines}---\n\n{body}\n")

    def run(self, *arguments, status=0, typed="", env=None):
        environment = os.environ | (env or {})
        # Only a new interpreter reads its own variables, such as PYTHONPATH.
        if any(name.startswith("PYTHON") for name in environment):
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
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run("--json", *arguments, **options).stdout)

    def error(self, *arguments, status=1, **options):
        return self.json(*arguments, status=status, **options)["error"]

    def hook(self, host, event, env=None, **payload):
        """The hook's answer. It must always succeed, and print nothing but JSON."""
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
        return self.json("add", title, *flags, "--yes")["record"]

    def apply(self, *arguments):
        """Proposes with this command, and accepts."""
        return self.json("accept", self.json(*arguments)["proposal"], "--yes")["accepted"][0]

    def found(self, query, **options):
        return [hit.id for hit in self.memory.search(query, **options)]

    def ids(self, **options):
        return [record.id for record in self.memory.records(**options)]

    def findings(self):
        """But for the upkeep that any few records made for a test soon need."""
        upkeep = ("orphan", "stale", "duplicate", "oversized-topic")
        return [(f.code, f.path, f.line) for f in self.memory.check() if f.code not in upkeep]

    def diff(self):
        """The lines that the working tree adds and removes, by file."""
        self.git("add", "--all", "--intent-to-add")
        changed = {}
        for line in self.git(
            "-c", "core.quotePath=false", "diff", "HEAD", "--no-renames", "-U0"
        ).splitlines():
            if line.startswith("diff --git"):
                lines = changed[line.partition(" b/")[2]] = []
            elif line[:1] in ("+", "-") and line[:4] not in ("+++ ", "--- "):
                lines.append(line)
        return changed

    def files(self):
        """Every working file's bytes."""
        found = (
            path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts
        )
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in found}


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
    for name in os.environ.keys() - KEPT_VARIABLES:
        monkeypatch.delenv(name)
    # This installation's commands and git, and none of the coding agents that may be installed beside them.
    tools = tmp_path_factory.getbasetemp() / "tools"
    if not tools.exists():
        tools.mkdir()
        for program in ("git", "sh", "bash", "cat", "false", "env", "ls", "sed"):
            (tools / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", f"{sysconfig.get_path('scripts')}{os.pathsep}{tools}")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "project")


@pytest.fixture
def address(repo):
    """Of a running `teamlore ui`, which must log no error."""
    command = [sys.executable, "-m", "teamlore", "ui", "--no-open"]
    with subprocess.Popen(
        command, cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().strip()
        server.terminate()
        assert "Traceback" not in (logged := server.stderr.read()), logged


@pytest.fixture
def new_repo(tmp_path_factory):
    return lambda root=None, init=True: Repo(root or tmp_path_factory.mktemp("repo"), init)


@pytest.fixture
def real(repo):
    if not STORES.is_dir():
        pytest.skip("set REAL_STORES to a folder with the stores in docs/benchmarks.md")

    def copy(store):
        for source in filter(Path.is_file, (STORES / store).rglob("*")):
            shutil.copyfile(source, repo.write(source.relative_to(STORES / store), ""))
        repo.commit()

    return copy
