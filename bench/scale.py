"""Time and memory with a model as a store grows. Records are mixes of a real store's paragraphs."""

import argparse
import json
import os
import random
from pathlib import Path

import harness

from teamlore.setup.model import DEFAULT

QUERY = "push rejected after rebase"
PROMPT = "my push was rejected as non-fast-forward after I rebased the branch"
WARM = f"""
import statistics, time
from teamlore.api import Memory
memory, times = Memory(), []
for _ in range(9):
    started = time.perf_counter()
    memory.search({QUERY!r}, limit=5)
    times.append(time.perf_counter() - started)
print(statistics.median(times))
"""


def fill(root: Path, source: Path, size: int, seed: int = 0) -> None:
    texts = [
        path.read_text()
        for path in sorted(source.rglob("*.md"))
        if not path.name.endswith("index.md")
    ]
    notes = [
        [part for part in text.split("\n\n") if "```" not in part and not part.startswith("---")]
        for text in texts
    ]
    dice = random.Random(size + seed)
    for number in range(size):
        # Mostly one note, so that a record still has a subject, with a few paragraphs of another.
        own, other = notes[number % len(notes)], dice.choice(notes)
        file = root / f"lore/topic-{number % 40}/note-{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            "\n\n".join([*own, *dice.sample(other, min(3, len(other)))]) + f"\n\nNote {number}.\n"
        )


def prompted(bench: harness.Bench, root: Path) -> harness.Sample:
    feed = json.dumps({"session_id": os.urandom(8).hex(), "prompt": PROMPT})
    sample = bench.timed(root, "teamlore-hook", "claude", "prompt", feed=feed)
    if "additionalContext" not in (bench.folder / "output").read_text():
        raise SystemExit("The hook said nothing, so its time would prove nothing.")
    return sample


def measure(bench: harness.Bench, source: Path, size: int, rounds: int) -> None:
    root = bench.folder / str(size)
    fill(root, source, size)
    bench.output(root, "git", "init", "--quiet")
    print(
        f"\n{size:,} records, {sum(file.stat().st_size for file in root.glob('lore/*/*')) / 1e6:.0f} MB"
    )
    first = bench.timed(root, "teamlore", "search", QUERY)
    bench.output(root, "teamlore", "search", QUERY)

    cases = {
        "grep -ril": lambda: bench.timed(root, "grep", "-ril", QUERY, "lore", ok=(0, 1)),
        "first index, with vectors (one run)": lambda: first,
        "prompt hook": lambda: prompted(bench, root),
        "search": lambda: bench.timed(root, "teamlore", "search", QUERY),
        "warm search in one process": lambda: harness.Sample(
            float(bench.output(root, "python", "-c", WARM)), 0
        ),
    }
    bench.report(cases, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a folder of real Markdown records")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--model", default=DEFAULT)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with harness.installed(arguments.model) as bench:
        for size in arguments.sizes:
            measure(bench, arguments.store, size, arguments.rounds)


if __name__ == "__main__":
    main()
