"""How well `read` finds labelled drift, artifacts and entities, and how its time grows with a source.

Each line of the set has `records`, `source_name`, `source`, and the labels `drift`, `artifacts` and `entities`.
"""

import argparse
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


def stock(root: Path, records: list[dict[str, str]], prefix: str = "") -> None:
    (root / "lore").mkdir(parents=True, exist_ok=True)
    for record in records:
        head = f"type: {record['type']}\ntitle: {json.dumps(record['title'])}"
        (root / "lore" / f"{prefix}{record['id']}.md").write_text(
            f"---\n{head}\n---\n\n{record['body']}\n"
        )


def scored(case: dict[str, Any], verbose: bool) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        stock(Path(folder), case["records"])
        reading = read.read(Project(folder), case["source_name"], case["source"].encode())
    drift, labelled = {pair.record for pair in reading.drift}, set(case["drift"])
    shown = {pair.record for pair in [*reading.drift, *reading.compare][:5]}
    named = {gap.text.casefold() for gap in (*reading.artifacts, *reading.entities)}
    wanted = {text.casefold() for text in (*case["artifacts"], *case["entities"])}
    if verbose:
        print(
            case["name"], "wrong:", [pair for pair in reading.drift if pair.record not in labelled]
        )
        print(
            "  not computed:",
            labelled - drift,
            "not shown:",
            labelled - shown,
            "missed:",
            wanted - named,
            "extra:",
            named - wanted,
        )
    counts = {
        "drift": drift,
        "labelled": labelled,
        "right": drift & labelled,
        "shown": shown & labelled,
    }
    return Counter(
        {
            key: len(found)
            for key, found in (
                counts | {"named": named, "wanted": wanted, "hit": named & wanted}
            ).items()
        }
    )


def quality(name: str, cases: list[dict[str, Any]], verbose: bool) -> None:
    total = sum((scored(case, verbose) for case in cases), Counter[str]())
    measures = (
        ("drift precision", "right", "drift"),
        ("drift recall", "right", "labelled"),
        ("in five pairs", "shown", "labelled"),
        ("names found", "hit", "wanted"),
        ("names right", "hit", "named"),
    )
    print(
        f"{name:10}",
        "  ".join(f"{what} {total[part]}/{total[whole]}" for what, part, whole in measures),
    )


def growth(cases: list[dict[str, Any]]) -> None:
    """The set's own sentences, shuffled and numbered so that none repeats, against all of its records."""
    chance = random.Random(9)
    sentences = [
        one for case in cases for one in re.findall(r"[A-Z][^.?\n<>{}]{30,}[.?]", case["source"])
    ]
    with harness.installed() as bench:
        root = bench.folder / "project"
        for number, case in enumerate(cases):
            stock(root, case["records"], f"{number}-")
        bench.commit(root)
        runs = {}
        for size in (10_000, 100_000):
            words = " ".join(
                f"{chance.choice(sentences)} See OPS-{n}.\n\n" for n in range(size // 5)
            ).split(" ")
            (file := bench.folder / f"{size}.md").write_text(" ".join(words[:size]))
            runs[f"{size:,} words"] = lambda file=file: bench.timed(
                root, "teamlore", "read", str(file)
            )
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
    quality("tuning", cases[0::2], arguments.errors)
    quality("held out", cases[1::2], False)
    if arguments.speed:
        growth(cases)


if __name__ == "__main__":
    main()
