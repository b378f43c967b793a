"""How often the prompt hook's selection serves a prompt that has a useful record, and speaks to one that has none.

Each line of PROMPTS is {"prompt": ..., "relevant": [names]}. Odd lines are for tuning, and even lines are held out.
"""

import argparse
import json
import random
import shutil
import tempfile
from pathlib import Path

from teamlore.api import Memory


def name_of(record: str) -> str:
    return record.rpartition(":")[2].removesuffix(".md")


def measure(store: Path, cases: list[dict], size: int | None) -> str:
    """A smaller store holds the useful records of a few prompts at a time, and random others."""
    files = {name_of(p.relative_to(store).as_posix().partition("memories/")[2]): p for p in sorted(store.rglob("*.md"))}
    useful = [case for case in cases if case["relevant"]]
    silent = [case for case in cases if not case["relevant"]]
    step = len(useful) if size is None else max(1, size // 3)
    served = spoke = asked = 0
    for start in range(0, len(useful), step):
        group = useful[start : start + step]
        needed = {name_of(case["relevant"][0]) for case in group}
        others = sorted(name for name in files.keys() - needed if not name.endswith("index"))
        names = files if size is None else [*needed, *random.Random(start).sample(others, size - len(needed))]
        with tempfile.TemporaryDirectory() as folder:
            for name in names:
                target = Path(folder, files[name].relative_to(store))
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(files[name], target)
            memory = Memory(folder)
            for case in group:
                pushed = {name_of(hit.id) for hit in memory.brief(case["prompt"]).hits}
                served += bool(pushed & set(map(name_of, case["relevant"])))
            spoke += sum(bool(memory.brief(case["prompt"]).hits) for case in silent)
            asked += len(silent)
    return f"served {served / len(useful):4.0%} of {len(useful)}, noise {spoke / asked:5.1%} of {len(silent)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a project root with .serena/memories/")
    parser.add_argument("prompts", type=Path)
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.prompts.read_text(encoding="utf-8").splitlines()]
    for size in (None, 30, 1):
        for part, chosen in (("tuning", cases[::2]), ("held out", cases[1::2])):
            print(f"{size or 'all':>4} records, {part:9}", measure(arguments.store, chosen, size), flush=True)


if __name__ == "__main__":
    main()
