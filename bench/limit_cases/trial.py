"""Runs the real commands in a scratch repository, under caps on memory and time."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import harness

MIB = 1 << 20
MEMORY_BYTES = 2048 * MIB
# How long a refusal or a hook may take, an ordinary command, and one over a very large store.
REFUSAL_SECONDS = 20
USUAL_SECONDS = 120
LONG_SECONDS = 1200
TIMED_OUT = 124
# A child's peak counts from its parent's size, so this small process stands between the two.
CAPPED = f"""
import resource, subprocess, sys, time
report, memory, seconds, *command = sys.argv[1:]
resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
started = time.perf_counter()
try:
    status = subprocess.run(command, timeout=int(seconds)).returncode
except subprocess.TimeoutExpired:
    status = {TIMED_OUT}
elapsed = time.perf_counter() - started
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
with open(report, "w") as file:
    print(elapsed, megabytes, file=file)
sys.exit(status)
"""
SOUND_RECORD = "# Retry uploads\n\nWe retry uploads 3 times, since the bucket drops connections.\n"


class Wrong(Exception):
    """A command did not do what the published limit promises."""


def expect(is_right: object, otherwise: str) -> None:
    if not is_right:
        raise Wrong(otherwise)


def excerpt(answer: object) -> str:
    return str(answer)[:200]


class Trial:
    """A scratch repository with one sound record, and a sample of each command run in it."""

    def __init__(self, bench: harness.Bench) -> None:
        self.bench = bench
        self.root = Path(tempfile.mkdtemp(dir=bench.folder))
        self.samples: list[harness.Sample] = []
        self.last_stderr = ""
        self.write("lore/sound.md", SOUND_RECORD)
        bench.commit(self.root)

    def write(self, path: str, content: str | bytes) -> None:
        if isinstance(content, str):
            content = content.encode()
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)

    def run(self, *command: str, feed: str = "", seconds: int = USUAL_SECONDS) -> Any:
        """Measure a command that must neither crash nor time out, and return the JSON it prints."""
        report = self.bench.folder / "report"
        capped = [sys.executable, "-c", CAPPED, str(report), str(MEMORY_BYTES), str(seconds)]
        process = subprocess.run(
            [*capped, *command],
            cwd=self.root,
            env=self.bench.environment,
            input=feed,
            capture_output=True,
            encoding="utf-8",
        )
        elapsed, megabytes = report.read_text().split()
        self.samples.append(harness.Sample(float(elapsed), float(megabytes)))
        self.last_stderr = process.stderr
        if process.returncode == TIMED_OUT:
            raise Wrong(f"took over {seconds} seconds")
        if process.returncode not in (0, 1) or "Traceback" in process.stderr:
            last_line = process.stderr.strip().splitlines()[-1:]
            raise Wrong(f"crashed: {last_line or process.returncode}")
        return json.loads(process.stdout or "{}")

    def works(self, *arguments: str, feed: str = "", seconds: int = USUAL_SECONDS) -> Any:
        """Run a teamlore command that must succeed, and return its answer."""
        answer = self.run("teamlore", "--json", *arguments, feed=feed, seconds=seconds)
        expect("error" not in answer, f"refused: {excerpt(answer)}")
        return answer

    def refuses(self, limit: str, *arguments: str, feed: str = "") -> str:
        """Run a teamlore command that must soon fail and name the limit. Return the outcome."""
        answer = self.run("teamlore", "--json", *arguments, feed=feed, seconds=REFUSAL_SECONDS)
        names_the_limit = "error" in answer and limit in str(answer)
        expect(names_the_limit, f"no refusal that names {limit}: {excerpt(answer)}")
        return f"refused, naming {limit}"

    def search(self, query: str, seconds: int = USUAL_SECONDS) -> list[str]:
        """Return the ids that a search finds."""
        answer = self.works("search", query, seconds=seconds)
        return [hit["id"] for hit in answer["hits"]]

    def hook(self, event: str, **payload: str) -> str:
        """Return what the hook tells the agent, in a session that has been told nothing yet."""
        session = f"{len(self.samples)}{str(payload)[:20]}"
        feed = json.dumps({"session_id": session, **payload})
        answer = self.run("teamlore-hook", "claude", event, feed=feed, seconds=REFUSAL_SECONDS)
        return str(answer.get("hookSpecificOutput", {}).get("additionalContext", ""))


# A check returns its outcome in words, or raises Wrong.
Check = Callable[[Trial], str]
Case = tuple[str, Check]


def refused(limit: str, *arguments: str, feed: str = "") -> Check:
    """Return a check that this command is refused."""
    return lambda trial: trial.refuses(limit, *arguments, feed=feed)


def filled(start: str, piece: str, size: int, end: str = "") -> str:
    """Return exactly `size` characters: the start, the piece as often as it fits, and the end.

    Spaces fill what whole pieces leave over.
    """
    room = size - len(start) - len(end)
    middle = piece * (room // len(piece))
    return start + middle.ljust(room) + end


def numbered(start: str, form: str, size: int) -> str:
    """Return the start, and as many pieces as fit in `size`. Each has its own number for `{n}`."""
    pieces = [start]
    room = size - len(start)
    while len(piece := form.format(n=len(pieces))) <= room:
        pieces.append(piece)
        room -= len(piece)
    return "".join(pieces)
