"""Time and memory as a store grows.

Records are mixes of a real store's paragraphs.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import harness

from teamlore.setup.model import DEFAULT

QUERY = "push rejected after rebase"
PROMPT = "my push was rejected as non-fast-forward after I rebased the branch"
FOLDERS = 40
BORROWED_PARAGRAPHS = 3
UNRELATED_PROMPT = "make the zeppelin icon a little bluer"
# This script prints the median time of a search in a process that is already running.
WARM_SEARCH = f"""
import statistics, time
from teamlore.api import Memory
memory, times = Memory(), []
for _ in range(9):
    started = time.perf_counter()
    memory.search({QUERY!r}, limit=5)
    times.append(time.perf_counter() - started)
print(statistics.median(times))
"""


def read_notes(source: Path) -> list[list[str]]:
    """Return the paragraphs of each note in a folder, without code and front matter."""
    notes = []
    for path in sorted(source.rglob("*.md")):
        if path.name.endswith("index.md"):
            continue
        paragraphs = path.read_text().split("\n\n")
        prose = [text for text in paragraphs if "```" not in text and not text.startswith("---")]
        notes.append(prose)
    return notes


def fill(root: Path, source: Path, size: int, seed: int = 0) -> None:
    """Write this many records, made from the notes in `source`."""
    notes = read_notes(source)
    dice = random.Random(size + seed)
    for number in range(size):
        # Mostly one note, so that a record still has a subject, with a few paragraphs of another.
        own = notes[number % len(notes)]
        other = dice.choice(notes)
        borrowed = dice.sample(other, min(BORROWED_PARAGRAPHS, len(other)))
        body = "\n\n".join(own + borrowed)
        file = root / f"lore/topic-{number % FOLDERS}/note-{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{body}\n\nNote {number}.\n")


def time_prompt_hook(bench: harness.Bench, root: Path, prompt: str) -> harness.Sample:
    feed = json.dumps({"session_id": os.urandom(8).hex(), "prompt": prompt})
    sample = bench.timed(root, "teamlore-hook", "claude", "prompt", feed=feed)
    if prompt == PROMPT and "additionalContext" not in bench.last_output():
        raise SystemExit("The hook said nothing, so its time would prove nothing.")
    return sample


def time_warm_search(bench: harness.Bench, root: Path) -> harness.Sample:
    seconds = float(bench.output(root, "python", "-c", WARM_SEARCH))
    return harness.Sample(seconds, megabytes=0)


def measure(bench: harness.Bench, source: Path, size: int, rounds: int) -> None:
    root = bench.folder / str(size)
    is_new = not (root / ".git").exists()
    if is_new:
        fill(root, source, size)
        bench.output(root, "git", "init", "--quiet")
    print(f"\n{size:,} records")
    first_search = bench.timed(root, "teamlore", "search", QUERY)
    bench.output(root, "teamlore", "search", QUERY)

    cases = {
        "grep -ril": lambda: bench.timed(root, "grep", "-ril", QUERY, "lore", ok=(0, 1)),
        "search": lambda: bench.timed(root, "teamlore", "search", QUERY),
        "warm search in one process": lambda: time_warm_search(bench, root),
    }
    if is_new:
        cases["first index (one run)"] = lambda: first_search
    bench.report(cases, rounds)

    # Each prompt leaves a `git status` running, which would slow the cases above.
    prompts = {
        "prompt hook, delivering": lambda: time_prompt_hook(bench, root, PROMPT),
        "prompt hook, silent": lambda: time_prompt_hook(bench, root, UNRELATED_PROMPT),
    }
    bench.report(prompts, rounds)


@contextmanager
def kept(folder: Path, model: str | None) -> Iterator[harness.Bench]:
    """Yield a folder that keeps its stores and its model, and uses this Python's teamlore."""
    with harness.scratch(folder) as bench:
        (bench.folder / "venv").unlink(missing_ok=True)
        (bench.folder / "venv").symlink_to(sys.prefix)
        data = bench.folder / ".local/share"
        has_a_model = (data / "teamlore/model.sqlite").exists()
        if has_a_model and not model:
            sys.exit(f"{folder} has a model. Keep the stores without one in another folder.")
        if model and not has_a_model:
            command = [sys.executable, "-m", "teamlore", "model", "install", model]
            subprocess.run(command, env=os.environ | {"XDG_DATA_HOME": str(data)}, check=True)
        yield bench


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a folder of real Markdown records")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 30_000, 100_000])
    parser.add_argument("--model", default=DEFAULT)
    parser.add_argument("--no-model", dest="model", action="store_const", const=None)
    parser.add_argument("--keep", type=Path, help="build the stores in this folder, or reuse them")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    if arguments.keep:
        place = kept(arguments.keep, arguments.model)
    else:
        place = harness.installed(arguments.model)
    with place as bench:
        for size in arguments.sizes:
            measure(bench, arguments.store, size, arguments.rounds)


if __name__ == "__main__":
    main()
