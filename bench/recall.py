"""Recall and silence of the shipped code, with and without the installed model, beside plain BM25.

A search set is a folder with records.jsonl ({store, id, title, body})
and queries.jsonl ({store, query, relevant, ignore}).
Each line of the prompts file is {prompt, relevant}.
Odd lines are for tuning, and even lines are held out.
"""

import argparse
import functools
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
from typing import NamedTuple

from teamlore.api import Memory
from teamlore.index.terms import STOP_WORDS
from teamlore.setup import model

# The numbers of records that the prompts are tried on. None is the whole store.
SIZES = (None, 200, 30, 1)
# The share of unrelated prompts that the baseline's threshold may let through.
NOISE = 0.03
# A search is scored on this many hits, as in "R@5".
SCORED_HITS = 5
# The baseline sends this many records with a prompt.
PUSHED_HITS = 3
SHELF = ".serena/memories"


class Text(NamedTuple):
    title: str
    body: str


class Hit(NamedTuple):
    name: str
    score: float


class Outcome(NamedTuple):
    """The records that a prompt should have got, and those that it did."""

    relevant: list[str]
    hits: list[Hit]


class Baseline:
    """FTS5 with Porter stems, the title counted three times, and the query's stop words dropped."""

    def __init__(self, texts: dict[str, Text]) -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.execute(
            "CREATE VIRTUAL TABLE t USING fts5 (id UNINDEXED, title, body, tokenize = porter)"
        )
        for name, text in texts.items():
            self._db.execute("INSERT INTO t VALUES (?, ?, ?)", (name, text.title, text.body))

    def search(self, query: str) -> list[Hit]:
        words = set(re.findall(r"\w+", query.lower())) - STOP_WORDS
        if not words:
            return []
        any_word = " OR ".join(f'"{word}"' for word in sorted(words))
        sql = "SELECT id, -bm25(t, 0, 3, 1) AS score FROM t(?) ORDER BY score DESC LIMIT 10"
        return [Hit(name, score) for name, score in self._db.execute(sql, (any_word,))]


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="teamlore-bench-") as folder:
        yield Path(folder)


@contextmanager
def searcher(texts: dict[str, Text], method: str) -> Iterator[Callable[[str], list[str]]]:
    """Yield a function that searches these records, and returns the ids of its hits."""
    if method == "BM25":
        baseline = Baseline(texts)
        yield lambda query: [hit.name for hit in baseline.search(query)]
        return
    with scratch() as root:
        (root / "lore").mkdir()
        for name, text in texts.items():
            record = f"---\ntitle: {json.dumps(text.title)}\n---\n\n{text.body}\n"
            (root / f"lore/{name}.md").write_text(record)
        memory = Memory(root)
        yield lambda query: [hit.id for hit in memory.search(query)]


def percent_recalled(case: dict, hits: list[str]) -> float:
    scored = [name for name in hits if name not in case["ignore"]][:SCORED_HITS]
    recalled = set(scored) & set(case["relevant"])
    return 100 * len(recalled) / len(case["relevant"])


def score_searches(folder: Path, method: str) -> str:
    """Return a line that says how many of a search set's relevant records are found."""
    stores: dict[str, dict[str, Text]] = {}
    for record in read_lines(folder / "records.jsonl"):
        texts = stores.setdefault(record["store"], {})
        texts[record["id"]] = Text(record["title"], record["body"])

    cases = read_lines(folder / "queries.jsonl")
    recall_by_line = {}
    for store, texts in sorted(stores.items()):
        with searcher(texts, method) as search:
            for line, case in enumerate(cases):
                if case["store"] == store:
                    recall_by_line[line] = percent_recalled(case, search(case["query"]))

    recalls = [recall_by_line[line] for line in sorted(recall_by_line)]
    overall = statistics.mean(recalls)
    tuning = statistics.mean(recalls[::2])
    held_out = statistics.mean(recalls[1::2])
    return f"R@{SCORED_HITS} {overall:.1f}, tuning half {tuning:.1f}, held out {held_out:.1f}"


def try_prompts(store: Path, cases: list[dict], size: int | None, method: str) -> list[Outcome]:
    """Try prompts on the whole store, or on stores of a smaller size.

    A smaller store holds the useful records of a few prompts at a time, and random others.
    """
    shelf = store / SHELF
    files = sorted(path.relative_to(shelf).as_posix() for path in shelf.rglob("*.md"))
    related = [case for case in cases if case["relevant"]]
    unrelated = [case for case in cases if not case["relevant"]]
    if size is None:
        return push(shelf, files, related + unrelated, method)

    group_size = max(1, size // 3)
    outcomes = []
    for start in range(0, len(related), group_size):
        group = related[start : start + group_size]
        needed = sorted({case["relevant"][0] for case in group})
        others = [name for name in files if name not in needed and not is_index(name)]
        padding = random.Random(start).sample(others, size - len(needed))
        outcomes += push(shelf, needed + padding, group + unrelated, method)
    return outcomes


def is_index(name: str) -> bool:
    return name.endswith("index.md")


def push(shelf: Path, files: list[str], cases: list[dict], method: str) -> list[Outcome]:
    """Return what each prompt is sent from a store of just these files."""
    if method == "BM25":
        return push_with_baseline(shelf, files, cases)
    return push_with_teamlore(shelf, files, cases)


def push_with_baseline(shelf: Path, files: list[str], cases: list[dict]) -> list[Outcome]:
    texts = {name: Text(name, (shelf / name).read_text()) for name in files if not is_index(name)}
    baseline = Baseline(texts)
    outcomes = []
    for case in cases:
        hits = baseline.search(case["prompt"])
        outcomes.append(Outcome(case["relevant"], hits[:PUSHED_HITS]))
    return outcomes


def push_with_teamlore(shelf: Path, files: list[str], cases: list[dict]) -> list[Outcome]:
    outcomes = []
    with scratch() as root:
        for name in files:
            target = root / SHELF / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(shelf / name, target)
        for case in cases:
            brief = Memory(root).brief(case["prompt"])
            # A brief has applied its own threshold, so every hit counts.
            hits = [Hit(hit.path.partition("memories/")[2], score=1.0) for hit in brief.hits]
            outcomes.append(Outcome(case["relevant"], hits))
    return outcomes


def fit_threshold(outcomes: list[Outcome]) -> float:
    """Return the score that only the allowed share of the unrelated prompts exceeds."""
    best_scores = []
    for outcome in outcomes:
        if not outcome.relevant:
            best_scores.append(max((hit.score for hit in outcome.hits), default=0))
    best_scores.sort(reverse=True)
    return best_scores[int(NOISE * len(best_scores))]


def rates(outcomes: list[Outcome], threshold: float) -> str:
    """Say how many related prompts got a relevant record, and how many unrelated ones got any."""
    served = []
    disturbed = []
    for outcome in outcomes:
        sent = {hit.name for hit in outcome.hits if hit.score > threshold}
        if outcome.relevant:
            served.append(not sent.isdisjoint(outcome.relevant))
        else:
            disturbed.append(bool(sent))
    served_share = served.count(True) / len(served)
    disturbed_share = disturbed.count(True) / len(disturbed)
    return f"{served_share:.0%} at {disturbed_share:.1%}"


def score_prompts(store: Path, prompts: Path, size: int | None, method: str) -> str:
    cases = read_lines(prompts)
    tuning = try_prompts(store, cases[::2], size, method)
    held_out = try_prompts(store, cases[1::2], size, method)
    threshold = 0.0
    if method == "BM25":
        # The baseline gets a threshold of its own for each size, fitted on the tuning half.
        threshold = fit_threshold(tuning)
    return (
        f"served at noise: tuning {rates(tuning, threshold)}, held out {rates(held_out, threshold)}"
    )


def run(label: str, score: Callable[[str], str], method: str, data_home: str) -> str:
    """Return one line of the report. Only the method `meaning` gets to see the installed model."""
    with scratch() as empty:
        if method == "meaning":
            os.environ["XDG_DATA_HOME"] = data_home
        else:
            os.environ["XDG_DATA_HOME"] = str(empty)
        return f"{label:22}{method:10}{score(method)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--set", type=Path, action="append", default=[], help="a search set's folder"
    )
    parser.add_argument("--prompts", type=Path)
    parser.add_argument("--store", type=Path, help="the project root that the prompts are about")
    arguments = parser.parse_args()

    recall = model.recall()
    print(f"Model: {recall.model}")
    methods = ["BM25", "keywords"]
    if recall.by == "meaning":
        methods.append("meaning")

    jobs = []
    for folder in arguments.set:
        jobs.append((folder.name, functools.partial(score_searches, folder)))
    if arguments.prompts:
        for size in SIZES:
            score = functools.partial(score_prompts, arguments.store, arguments.prompts, size)
            jobs.append((f"prompts, {size or 'all'} records", score))

    data_home = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    with ProcessPoolExecutor() as pool:
        futures = []
        for label, score in jobs:
            for method in methods:
                futures.append(pool.submit(run, label, score, method, data_home))
        for future in futures:
            print(future.result(), flush=True)


if __name__ == "__main__":
    main()
