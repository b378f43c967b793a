"""Recall and silence of the shipped code, with and without the installed model, beside plain BM25.

A search set is a folder with records.jsonl ({store, id, title, body})
and queries.jsonl ({store, query, relevant, ignore}).
Each line of the prompts file is {prompt, relevant}. Odd lines are for tuning, and even lines are held out.
"""

import argparse
import json
import os
import random
import re
import shutil
import sqlite3
import statistics
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from teamlore.api import Memory
from teamlore.index.terms import STOP_WORDS
from teamlore.setup import model

SIZES = (None, 200, 30, 1)
NOISE = 0.03


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def bm25(records: dict[str, tuple[str, str]]) -> Callable[[str], list[tuple[str, float]]]:
    """The baseline: FTS5 with Porter stems, the title counted three times, and the query's stop words dropped."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5 (id UNINDEXED, title, body, tokenize = porter)")
    db.executemany(
        "INSERT INTO t VALUES (?, ?, ?)", [(name, *texts) for name, texts in records.items()]
    )

    def search(text: str) -> list[tuple[str, float]]:
        words = " OR ".join(
            f'"{word}"' for word in sorted(set(re.findall(r"\w+", text.lower())) - STOP_WORDS)
        )
        sql = "SELECT id, -bm25(t, 0, 3, 1) AS score FROM t(?) ORDER BY score DESC LIMIT 10"
        return db.execute(sql, (words,)).fetchall() if words else []

    return search


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="teamlore-bench-") as folder:
        yield Path(folder)


def search_set(folder: Path, way: str) -> str:
    records, queries = read_lines(folder / "records.jsonl"), read_lines(folder / "queries.jsonl")
    recalls = {}
    for store in sorted({record["store"] for record in records}):
        texts = {
            record["id"]: (record["title"], record["body"])
            for record in records
            if record["store"] == store
        }
        with scratch() as root:
            (root / "lore").mkdir()
            for name, (title, body) in texts.items():
                (root / f"lore/{name}.md").write_text(
                    f"---\ntitle: {json.dumps(title)}\n---\n\n{body}\n"
                )
            baseline, memory = bm25(texts), Memory(root)
            for number, case in (
                (number, case) for number, case in enumerate(queries) if case["store"] == store
            ):
                text = case["query"]
                found = (
                    [name for name, _ in baseline(text)]
                    if way == "BM25"
                    else [hit.id for hit in memory.search(text)]
                )
                top = [name for name in found if name not in case["ignore"]][:5]
                recalls[number] = (
                    100 * len(set(top) & set(case["relevant"])) / len(case["relevant"])
                )
    ordered = [recalls[number] for number in sorted(recalls)]
    return "R@5 {:.1f}, tuning half {:.1f}, held out {:.1f}".format(
        *map(statistics.mean, (ordered, ordered[::2], ordered[1::2]))
    )


def pushed(
    store: Path, cases: list[dict], size: int | None, way: str
) -> list[tuple[dict, list[tuple[str, float]]]]:
    """A smaller store holds the useful records of a few prompts at a time, and random others."""
    shelf = store / ".serena/memories"
    files = sorted(path.relative_to(shelf).as_posix() for path in shelf.rglob("*.md"))
    useful, silent = (
        [case for case in cases if case["relevant"]],
        [case for case in cases if not case["relevant"]],
    )
    step, results = len(useful) if size is None else max(1, size // 3), []
    for start in range(0, len(useful), step):
        group = useful[start : start + step]
        needed = sorted({case["relevant"][0] for case in group})
        others = [name for name in files if name not in needed and not name.endswith("index.md")]
        names = (
            files
            if size is None
            else [*needed, *random.Random(start).sample(others, size - len(needed))]
        )
        if way == "BM25":
            search = bm25(
                {
                    name: (name, (shelf / name).read_text())
                    for name in names
                    if not name.endswith("index.md")
                }
            )
            results += [(case, search(case["prompt"])[:3]) for case in group + silent]
            continue
        with scratch() as root:
            for name in names:
                (target := root / ".serena/memories" / name).parent.mkdir(
                    parents=True, exist_ok=True
                )
                shutil.copyfile(shelf / name, target)
            for case in group + silent:
                hits = Memory(root).brief(case["prompt"]).hits
                results.append((case, [(hit.path.partition("memories/")[2], 1.0) for hit in hits]))
    return results


def prompt_set(store: Path, prompts: Path, size: int | None, way: str) -> str:
    cases = read_lines(prompts)
    tuning, held_out = (pushed(store, half, size, way) for half in (cases[::2], cases[1::2]))
    # The baseline gets a threshold of its own for each size, fitted on the tuning half.
    noise = sorted(
        (hits[0][1] if hits else 0 for case, hits in tuning if not case["relevant"]), reverse=True
    )
    least = noise[int(NOISE * len(noise))] if way == "BM25" else 0

    def rates(results: list[tuple[dict, list[tuple[str, float]]]]) -> str:
        sent = [
            (case["relevant"], {name for name, score in hits if score > least})
            for case, hits in results
        ]
        served = statistics.mean(
            bool(names.intersection(relevant)) for relevant, names in sent if relevant
        )
        return f"{served:.0%} at {statistics.mean(bool(names) for relevant, names in sent if not relevant):.1%}"

    return f"served at noise: tuning {rates(tuning)}, held out {rates(held_out)}"


def run(label: str, function: Callable[..., str], *arguments: object, installed: str) -> str:
    with scratch() as empty:
        os.environ["XDG_DATA_HOME"] = installed if arguments[-1] == "meaning" else str(empty)
        return f"{label:22}{arguments[-1]:10}{function(*arguments)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--set", type=Path, action="append", default=[], help="a search set's folder"
    )
    parser.add_argument("--prompts", type=Path)
    parser.add_argument("--store", type=Path, help="the project root that the prompts are about")
    arguments = parser.parse_args()
    ways = ["BM25", "keywords", *["meaning"] * (model.recall().by == "meaning")]
    print(f"Model: {model.recall().model}")
    jobs = [(folder.name, search_set, folder) for folder in arguments.set]
    jobs += [
        (f"prompts, {size or 'all'} records", prompt_set, arguments.store, arguments.prompts, size)
        for size in SIZES
        if arguments.prompts
    ]
    installed = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    with ProcessPoolExecutor() as pool:
        for future in [
            pool.submit(run, *job, way, installed=installed) for job in jobs for way in ways
        ]:
            print(future.result(), flush=True)


if __name__ == "__main__":
    main()
