"""What the benchmarks share: a clean installation, scratch repositories, and the unit of time."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
UNIT = 'python -c "import json, sqlite3"'


@dataclass(frozen=True)
class Sample:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Bench:
    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        return {
            "PATH": f"{self.folder}/venv/bin:{os.environ['PATH']}",
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
        }

    def output(self, where: Path, *command: str, ok: Sequence[int] = (0,)) -> str:
        done = subprocess.run(
            command, cwd=where, env=self.environment, capture_output=True, text=True
        )
        if done.returncode not in ok:
            sys.exit(f"{' '.join(command[:6])} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def commit(self, where: Path) -> None:
        self.output(where, "git", "init", "--quiet")
        self.output(where, "git", "add", "--all", "--force")
        author = ("-c", "user.name=bench", "-c", "user.email=bench@example.com")
        self.output(
            where, "git", *author, "commit", "--quiet", "--allow-empty", "--message", "Benchmark"
        )

    def timed(self, where: Path, *command: str, ok: Sequence[int] = (0,), feed: str = "") -> Sample:
        (self.folder / "input").write_text(feed)
        started = time.perf_counter()
        with open(self.folder / "input") as given, open(self.folder / "output", "w") as printed:
            child = subprocess.Popen(
                command, cwd=where, env=self.environment, stdin=given, stdout=printed
            )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in ok:
            sys.exit(f"{' '.join(command)} ended with {child.returncode}")
        return Sample(seconds, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024))

    def report(self, cases: Mapping[str, Callable[[], Sample]], rounds: int) -> dict[str, float]:
        """Prints and returns each case's median in units. Cases take turns, so a busy spell slows all alike."""
        cases = {
            UNIT: lambda: self.timed(self.folder, "python", "-c", "import json, sqlite3"),
            **cases,
        }
        runs = [{name: case() for name, case in cases.items()} for _ in range(rounds)]
        medians = {name: statistics.median(run[name].seconds for run in runs) for name in cases}
        print(f"{'':44}{'units':>8}{'ms':>8}{'peak MB':>9}")
        for name, seconds in medians.items():
            memory = max(run[name].megabytes for run in runs)
            print(f"{name:44}{seconds / medians[UNIT]:8.2f}{seconds * 1000:8.0f}{memory:9.0f}")
        return {name: seconds / medians[UNIT] for name, seconds in medians.items()}


@contextmanager
def installed(model: str | None = None) -> Iterator[Bench]:
    """A scratch folder with the project built as a wheel and installed in a new virtual environment.

    `model` is what to give `teamlore model install`; with it the extra is installed too.
    """
    with tempfile.TemporaryDirectory(prefix="teamlore-bench-") as folder:
        print("Installing the wheel in a clean environment…", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", f"{folder}/venv"], check=True)
        pip = [f"{folder}/venv/bin/pip", "--disable-pip-version-check", "--quiet", "--quiet"]
        subprocess.run(
            [*pip, "install", f"{PROJECT}[semantic]" if model else str(PROJECT)], check=True
        )
        # Some releases of setuptools hook into every start of Python, which would stretch the unit.
        subprocess.run([*pip, "uninstall", "--yes", "setuptools"], check=True)
        if model:
            install = [f"{folder}/venv/bin/teamlore", "model", "install", model]
            subprocess.run(
                install,
                env=os.environ | {"XDG_DATA_HOME": f"{folder}/.local/share"},
                check=True,
                stdout=sys.stderr,
            )
        yield Bench(Path(folder))
