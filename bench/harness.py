"""What the benchmarks share: a clean installation, scratch repositories, and the unit of time."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
UNIT = 'python -c "import json, sqlite3"'


@dataclass(frozen=True)
class Sample:
    """The time that one run took, and its peak of memory."""

    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Bench:
    """A scratch folder that is also the home folder, with teamlore installed in its `venv`."""

    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        return {
            "PATH": f"{self.folder}/venv/bin:{os.environ['PATH']}",
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
        }

    def output(self, where: Path, *command: str, ok: Sequence[int] = (0,)) -> str:
        """Run a command and return what it printed. A status not in `ok` ends the benchmark."""
        process = subprocess.run(
            command, cwd=where, env=self.environment, capture_output=True, text=True
        )
        if process.returncode not in ok:
            sys.exit(f"{' '.join(command[:6])} failed:\n{process.stdout}{process.stderr}")
        return process.stdout

    def teamlore(self, where: Path, *arguments: str, ok: Sequence[int] = (0,)) -> dict:
        """Run the teamlore that this Python has, and return its JSON."""
        command = (sys.executable, "-m", "teamlore", "--json", *arguments)
        return json.loads(self.output(where, *command, ok=ok))

    def borrow(self, origin: Path, where: Path) -> None:
        """Make an empty repository that can read the objects of the git directory `origin`."""
        where.mkdir(parents=True, exist_ok=True)
        self.output(where, "git", "init", "--quiet")
        self.output(where, "git", "config", "user.name", "bench")
        self.output(where, "git", "config", "user.email", "bench@example.com")
        (where / ".git/objects/info/alternates").write_text(f"{origin}/objects\n")

    def commit(self, where: Path) -> None:
        """Commit everything in a folder, which becomes a repository if it is none."""
        self.output(where, "git", "init", "--quiet")
        self.output(where, "git", "add", "--all", "--force")
        git = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com")
        self.output(where, *git, "commit", "--quiet", "--allow-empty", "--message", "Benchmark")

    def copy_of(self, store: Path) -> Path:
        """Return a new repository in which the store's files are committed and can be changed."""
        root = self.folder / "store"
        for file in store.rglob("*"):
            path = file.relative_to(store)
            if file.is_file() and ".git" not in path.parts:
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, root / path)
        # git reads a file again and again if it is no older than git's own index.
        time.sleep(1)
        self.commit(root)
        return root

    def timed(self, where: Path, *command: str, ok: Sequence[int] = (0,), feed: str = "") -> Sample:
        """Measure one run of a command that reads `feed` on its standard input."""
        (self.folder / "input").write_text(feed)
        started = time.perf_counter()
        with open(self.folder / "input") as stdin, open(self.folder / "output", "w") as stdout:
            child = subprocess.Popen(
                command, cwd=where, env=self.environment, stdin=stdin, stdout=stdout
            )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in ok:
            sys.exit(f"{' '.join(command)} ended with {child.returncode}")
        return Sample(seconds, _megabytes(usage.ru_maxrss))

    def last_output(self) -> str:
        """Return what the last timed command printed."""
        return (self.folder / "output").read_text()

    def time_the_unit(self, where: Path) -> Sample:
        return self.timed(where, "python", "-c", "import json, sqlite3")

    def report(self, cases: Mapping[str, Callable[[], Sample]], rounds: int) -> dict[str, float]:
        """Print and return each case's median in units.

        The cases take turns, so that a busy spell slows all alike.
        """
        cases = {UNIT: lambda: self.time_the_unit(self.folder), **cases}
        samples: dict[str, list[Sample]] = {name: [] for name in cases}
        for _ in range(rounds):
            for name, case in cases.items():
                samples[name].append(case())

        unit_seconds = statistics.median(sample.seconds for sample in samples[UNIT])
        units = {}
        print(f"{'':44}{'units':>8}{'ms':>8}{'peak MB':>9}")
        for name in cases:
            seconds = statistics.median(sample.seconds for sample in samples[name])
            peak = max(sample.megabytes for sample in samples[name])
            units[name] = seconds / unit_seconds
            print(f"{name:44}{units[name]:8.2f}{seconds * 1000:8.0f}{peak:9.0f}")
        return units


def _megabytes(peak: int) -> float:
    """Convert a peak of memory, which macOS gives in bytes and Linux in kilobytes."""
    if sys.platform == "darwin":
        return peak / 1024**2
    return peak / 1024


def labelled_set_parser(description: str) -> argparse.ArgumentParser:
    """Return the command line of a benchmark that runs labelled cases on real repositories."""
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("cases", type=Path, help="a file with one case in JSON on each line")
    parser.add_argument("repositories", type=Path, help="a folder of clones, which are only read")
    parser.add_argument("--verbose", action="store_true", help="print single cases too")
    return parser


def cases_by(file: Path, *keys: str) -> dict[tuple[str, ...], list[dict]]:
    """Read a labelled set, and group the cases that agree in these keys."""
    groups = defaultdict(list)
    for line in file.read_text().splitlines():
        case = json.loads(line)
        groups[tuple(case[key] for key in keys)].append(case)
    return groups


def git_folder(repositories: Path, name: str) -> Path:
    """Return the git directory of the clone of `OWNER/NAME`, bare or in a subfolder too."""
    for place in (name.replace("/", "+"), name, name.partition("/")[2]):
        clone = repositories / place
        for folder in (clone / ".git", clone, *sorted(clone.glob("*"))):
            if (folder / "objects").is_dir():
                return folder.resolve()
    sys.exit(f"{repositories} has no clone of {name}.")


@contextmanager
def scratch(keep: Path | None = None) -> Iterator[Bench]:
    """Yield a scratch folder with nothing installed. The folder `keep` outlasts the run."""
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        yield Bench(keep.resolve())
        return
    with tempfile.TemporaryDirectory(prefix="teamlore-bench-") as folder:
        yield Bench(Path(folder).resolve())


@contextmanager
def installed(model: str | None = None) -> Iterator[Bench]:
    """Yield a scratch folder in whose new virtual environment the project's wheel is installed.

    `model` is what to give `teamlore model install`; with it the extra is installed too.
    """
    requirement = str(PROJECT)
    if model:
        requirement += "[semantic]"
    with tempfile.TemporaryDirectory(prefix="teamlore-bench-") as folder:
        print("Installing the wheel in a clean environment…", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", f"{folder}/venv"], check=True)
        pip = [f"{folder}/venv/bin/pip", "--disable-pip-version-check", "--quiet", "--quiet"]
        subprocess.run([*pip, "install", requirement], check=True)
        # Some releases of setuptools hook into every start of Python, which would stretch the unit.
        subprocess.run([*pip, "uninstall", "--yes", "setuptools"], check=True)
        if model:
            command = [f"{folder}/venv/bin/teamlore", "model", "install", model]
            environment = os.environ | {"XDG_DATA_HOME": f"{folder}/.local/share"}
            subprocess.run(command, env=environment, check=True, stdout=sys.stderr)
        yield Bench(Path(folder))
