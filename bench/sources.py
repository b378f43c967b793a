"""Measures how well `read` finds labelled drift and names, and how its time grows with a source.

Each line of the set has `records`, `source_name` and `source`, and the labels `drift`,
`artifacts` and `entities`.
"""

import argparse
import functools
import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import harness

from teamlore.sources import read
from teamlore.system.project import Project

Case = dict[str, Any]
# Each has a name, and the two counts of which it is the ratio.
MEASURES = (
    ("drift precision", "right drift", "reported drift"),
    ("drift recall", "right drift", "labelled drift"),
    ("in five pairs", "paired drift", "labelled drift"),
    ("names found", "right names", "labelled names"),
    ("names right", "right names", "reported names"),
)
PAIRS_SEEN = 5
LONG_SENTENCE = re.compile(r"[A-Z][^.?\n<>{}]{30,}[.?]")


def write_records(root: Path, records: list[dict[str, str]], prefix: str = "") -> None:
    shelf = root / "lore"
    shelf.mkdir(parents=True, exist_ok=True)
    for record in records:
        front_matter = f"type: {record['type']}\ntitle: {json.dumps(record['title'])}"
        file = shelf / f"{prefix}{record['id']}.md"
        file.write_text(f"---\n{front_matter}\n---\n\n{record['body']}\n")


def score(case: Case, prints_errors: bool) -> Counter[str]:
    """Read the case's source against its records, and return the counts that `MEASURES` name."""
    with tempfile.TemporaryDirectory() as folder:
        write_records(Path(folder), case["records"])
        reading = read.read(Project(folder), case["source_name"], case["source"].encode())
    labelled_drift = set(case["drift"])
    reported_drift = {pair.record for pair in reading.drift}
    pairs = reading.drift + reading.compare
    paired = {pair.record for pair in pairs[:PAIRS_SEEN]}
    labelled_names = {text.casefold() for text in case["artifacts"] + case["entities"]}
    reported_names = {gap.text.casefold() for gap in reading.artifacts + reading.entities}
    if prints_errors:
        wrong = [pair for pair in reading.drift if pair.record not in labelled_drift]
        print(f"{case['name']} wrong: {wrong}")
        print(
            f"  not computed: {labelled_drift - reported_drift}",
            f"not shown: {labelled_drift - paired}",
            f"missed: {labelled_names - reported_names}",
            f"extra: {reported_names - labelled_names}",
        )
    return Counter(
        {
            "labelled drift": len(labelled_drift),
            "reported drift": len(reported_drift),
            "right drift": len(reported_drift & labelled_drift),
            "paired drift": len(paired & labelled_drift),
            "labelled names": len(labelled_names),
            "reported names": len(reported_names),
            "right names": len(reported_names & labelled_names),
        }
    )


def print_quality(label: str, cases: list[Case], prints_errors: bool) -> None:
    total: Counter[str] = Counter()
    for case in cases:
        total += score(case, prints_errors)
    ratios = [f"{name} {total[part]}/{total[whole]}" for name, part, whole in MEASURES]
    print(f"{label:10}", "  ".join(ratios))


def long_source(sentences: list[str], word_count: int, chance: random.Random) -> str:
    """Return that many words of these sentences, each with a new ticket so that none repeats."""
    paragraphs = []
    for number in range(word_count // 5):
        paragraphs.append(f"{chance.choice(sentences)} See OPS-{number}.\n\n")
    words = " ".join(paragraphs).split(" ")
    return " ".join(words[:word_count])


def print_growth(cases: list[Case]) -> None:
    """Time two sources that are made of the set's own sentences, against all of its records."""
    chance = random.Random(9)
    sentences = []
    for case in cases:
        sentences += LONG_SENTENCE.findall(case["source"])
    with harness.installed() as bench:
        root = bench.folder / "project"
        for number, case in enumerate(cases):
            write_records(root, case["records"], prefix=f"{number}-")
        bench.commit(root)
        runs = {}
        for word_count in (10_000, 100_000):
            file = bench.folder / f"{word_count}.md"
            file.write_text(long_source(sentences, word_count, chance))
            run = functools.partial(bench.timed, root, "teamlore", "read", str(file))
            runs[f"{word_count:,} words"] = run
        units = bench.report(runs, 3)
    print(f"It grows {units['100,000 words'] / units['10,000 words']:.1f}-fold.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument(
        "--errors", action="store_true", help="list them for the first half, which is for tuning"
    )
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.set.read_text().splitlines()]
    print_quality("tuning", cases[0::2], prints_errors=arguments.errors)
    print_quality("held out", cases[1::2], prints_errors=False)
    if arguments.speed:
        print_growth(cases)


if __name__ == "__main__":
    main()
