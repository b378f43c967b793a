"""Recall and silence of the shipped code, with and without the installed model.

A search set is a folder with records.jsonl ({store, id, title, body})
and queries.jsonl ({store, query, relevant, ignore}). Plain BM25 is its baseline.
Each line of a prompts file is {prompt, relevant}. Prompts go through the hook's own path.
"""

import argparse
import functools
import os
import re
import sqlite3
import statistics
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import prompt_sets
from prompt_sets import Trial, read_lines

from teamlore.api import Memory
from teamlore.hook import prompt as prompt_hook
from teamlore.hook.turn import Turn
from teamlore.hosts import claude
from teamlore.index.terms import STOP_WORDS
from teamlore.lookup import brief
from teamlore.setup import model
from teamlore.system.project import Project

# A search is scored on this many hits, as in "R@5".
SCORED_HITS = 5
# - Invoice exports time out [proxy] (fact, ...
RECORD_LINE = re.compile(r"(?m)^- .*? \[([^\[\]]+)\] \([^()]*(?:approved|unreviewed), ")


class Text(NamedTuple):
    title: str
    body: str


class Hit(NamedTuple):
    name: str
    score: float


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
            (root / f"lore/{name}.md").write_text(prompt_sets.record_text(text.title, text.body))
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


def sent_by_the_hook(root: Path, text: str) -> list[str]:
    """Return the ids of the records that a prompt gets in a new conversation."""
    payload = {"prompt": text, "session_id": os.urandom(8).hex(), "cwd": str(root)}
    turn = Turn(Project(str(root)), "claude", claude.read(payload, "prompt"))
    return RECORD_LINE.findall(prompt_hook.handle(turn).context)


def score_prompts(trials: Callable[[], list[Trial]], method: str) -> str:
    """Say how many related prompts get a useful record, and how many unrelated ones get any."""
    served = []
    disturbed = []
    doubtful = []
    for trial in trials():
        with scratch() as root:
            for path, text in trial.files.items():
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_text(text, encoding="utf-8")
            paths = {record.id: record.path for record in Memory(root).records(all=True)}
            for prompt in trial.prompts:
                sent = {paths[record_id] for record_id in sent_by_the_hook(root, prompt.text)}
                if prompt.relevant:
                    served.append(not sent.isdisjoint(prompt.relevant))
                else:
                    disturbed.append(bool(sent))
                if method == "meaning":
                    step = brief.explained(Project(str(root)), prompt.text).step
                    doubtful.append(step == "sentence-model")
    line = f"{share(served)} served, {share(disturbed)} noise"
    if doubtful:
        line += f", {share(doubtful)} doubtful"
    return line


def share(outcomes: list[bool]) -> str:
    return f"{statistics.mean(outcomes):.1%} of {len(outcomes)}"


def run(label: str, score: Callable[[str], str], method: str, data_home: str) -> str:
    """Return one line of the report. Only the method `meaning` gets to see the installed model."""
    with scratch() as empty:
        if method == "meaning":
            os.environ["XDG_DATA_HOME"] = data_home
        else:
            os.environ["XDG_DATA_HOME"] = str(empty)
        return f"{label:30}{method:10}{score(method)}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    several = {"type": Path, "action": "append", "default": []}
    parser.add_argument("--set", **several, help="a search set's folder")
    parser.add_argument("--prompts", **several)
    parser.add_argument("--store", type=Path, help="the project root that the prompts are about")
    parser.add_argument(
        "--size", type=int, action="append", default=[], help="also try stores of this many records"
    )
    parser.add_argument("--issues", type=Path, help="a checkout of SWEContextBench")
    parser.add_argument("--links", type=Path, help="which of its past tasks help with which task")
    parser.add_argument("--commits", **several, help="a git repository, for stores of 20 records")
    parser.add_argument("--method", choices=["keywords", "meaning"], help="try only this one")
    arguments = parser.parse_args()
    if arguments.prompts and not arguments.store:
        parser.error("--prompts needs --store")
    if bool(arguments.issues) != bool(arguments.links):
        parser.error("--issues and --links go together")
    return arguments


def prompt_trials(arguments: argparse.Namespace) -> dict[str, Callable[[], list[Trial]]]:
    trials = {}
    for file in arguments.prompts:
        for size in [None, *arguments.size]:
            build = functools.partial(prompt_sets.on_a_real_store, arguments.store, file, size)
            trials[f"{file.stem}, {size or 'all'} records"] = build
    if arguments.issues:
        build = functools.partial(prompt_sets.pasted_issues, arguments.issues, arguments.links)
        trials["pasted issues"] = build
    if arguments.commits:
        trials["commit subjects"] = functools.partial(prompt_sets.of_commits, arguments.commits)
    return trials


def main() -> None:
    arguments = parse_arguments()
    recall = model.recall()
    print(f"Model: {recall.model}")
    methods = ["keywords"]
    if recall.by == "meaning":
        methods.append("meaning")
    if arguments.method:
        methods = [method for method in methods if method == arguments.method]

    jobs = []
    for folder in arguments.set:
        score = functools.partial(score_searches, folder)
        jobs += [(folder.name, score, method) for method in ["BM25", *methods]]
    for label, trials in prompt_trials(arguments).items():
        jobs += [(label, functools.partial(score_prompts, trials), method) for method in methods]

    data_home = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    with ProcessPoolExecutor() as pool:
        futures = [pool.submit(run, *job, data_home) for job in jobs]
        for future in futures:
            print(future.result(), flush=True)


if __name__ == "__main__":
    main()
