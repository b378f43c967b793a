"""How many stated facts the prompt hook hears, and how often it mistakes another turn for one.

Each line of a file is {"text": ..., "kind": ...}. The kind "none" marks a turn with no fact.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from teamlore import durable

NO_FACT = "none"


def turns_in(files: list[Path]) -> list[dict[str, str]]:
    turns = []
    for file in files:
        lines = file.read_text(encoding="utf-8").split("\n")
        turns.extend(json.loads(line) for line in lines if line.strip())
    return turns


def print_share(name: str, heard: int, total: int) -> None:
    if total:
        print(f"{name:<20} {heard:>5} of {total:<5} {heard / total:>6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="JSON Lines files of labelled turns")
    parser.add_argument("--errors", action="store_true", help="also print each misjudged turn")
    arguments = parser.parse_args()

    totals: Counter[str] = Counter()
    heard: Counter[str] = Counter()
    for turn in turns_in(arguments.files):
        kind = turn["kind"]
        is_heard = durable.from_a_person(turn["text"])
        totals[kind] += 1
        if is_heard:
            heard[kind] += 1
        is_a_fact = kind != NO_FACT
        if arguments.errors and is_heard != is_a_fact:
            print(f"{kind}: {turn['text']!r}")

    kinds = sorted(totals.keys() - {NO_FACT})
    for kind in kinds:
        print_share(kind, heard[kind], totals[kind])
    print_share("all facts", heard.total() - heard[NO_FACT], totals.total() - totals[NO_FACT])
    print_share("the rest", heard[NO_FACT], totals[NO_FACT])


if __name__ == "__main__":
    main()
