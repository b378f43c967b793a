"""Scores the verdicts on real code, beside those of a hash of the whole file.

It cites every function in an old release of a package, and switches to a later release.
Needs pip, npm and the `bench` extra. No code of the packages is run.
"""

import argparse
import itertools
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import oracles
import releases
from releases import Pair

from teamlore.api import Memory, TeamloreError

BABEL = "@babel/parser@7.26.2"
CITATIONS_PER_RECORD = 100
RIGHT_STATES = {"intact": ("holds", "moved"), "altered": ("changed", "missing")}
REASONS_TO_SKIP = ("uncited", "unparsed", "undecidable")
HEADINGS = (
    " intact  moved altered skipped   false alarms         misses  hash: f. alarms  hash: misses"
)


class Release(NamedTuple):
    """The content of each file, and the functions of each file that the oracle could parse."""

    files: dict[str, bytes]
    functions: oracles.Functions


class Truth:
    """Says what became of an old function in the new release, according to the oracle."""

    def __init__(self, new: Release) -> None:
        self._new = new
        self._by_full_name = set()
        self._by_bare_name = set()
        for functions in new.functions.values():
            for name, dump in functions.items():
                self._by_full_name.add((name, dump))
                self._by_bare_name.add((bare_name(name), dump))

    def of(self, file: str, name: str, dump: str) -> str:
        """Return `intact`, `altered`, `unparsed` or `undecidable`."""
        if file in self._new.files and file not in self._new.functions:
            return "unparsed"
        new_dump = self._new.functions.get(file, {}).get(name)
        if new_dump == dump:
            return "intact"
        if new_dump is not None:
            return "altered"
        if (name, dump) in self._by_full_name:
            return "intact"
        if (bare_name(name), dump) in self._by_bare_name:
            # The same code under another owner has moved, or is a copy that was always there.
            return "undecidable"
        return "altered"


def bare_name(name: str) -> str:
    return name.rpartition(".")[2]


def switch_to(pair: Pair, version: str, downloads: Path, folder: Path) -> Release:
    """Replace the folder's content with a release."""
    if folder.exists():
        shutil.rmtree(folder)
    releases.unpack(pair, version, downloads, folder)
    files = {}
    for file in folder.rglob("*"):
        if file.is_file():
            files[file.relative_to(folder).as_posix()] = file.read_bytes()
    return Release(files, oracles.functions(folder, pair.suffix, downloads))


def cite_all(memory: Memory, release: Release) -> None:
    """Cite every function. A batch with a refused citation is halved until that one is alone."""
    targets = []
    for file, functions in release.functions.items():
        targets += [f"code/{file}#{name}" for name in functions]
    batches = []
    for start in range(0, len(targets), CITATIONS_PER_RECORD):
        batches.append(targets[start : start + CITATIONS_PER_RECORD])

    numbers = itertools.count()
    while batches:
        batch = batches.pop()
        try:
            memory.propose(f"Batch {next(numbers)}", cites=batch)
        except TeamloreError as error:
            if error.code != "bad-citation":
                raise
            if len(batch) > 1:
                half = len(batch) // 2
                batches += [batch[:half], batch[half:]]


def check_all(memory: Memory) -> dict:
    """Return each checked citation by its file and its symbol."""
    # Only `check` takes the time to reach every verdict.
    memory.check()
    verdicts = {}
    for record in memory.records():
        for citation in record.citations:
            verdicts[citation.path.removeprefix("code/"), citation.symbol] = citation
    return verdicts


def score(pair: Pair, downloads: Path, verbose: bool) -> Counter[str]:
    with tempfile.TemporaryDirectory(prefix="teamlore-bench-") as scratch:
        root = Path(scratch)
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
        (root / ".teamlore.toml").write_text('review = "pull-request"\n')
        old = switch_to(pair, pair.old, downloads, root / "code")
        memory = Memory(root)
        cite_all(memory, old)
        new = switch_to(pair, pair.new, downloads, root / "code")
        return compare(old, new, check_all(memory), verbose)


def compare(old: Release, new: Release, verdicts: dict, verbose: bool) -> Counter[str]:
    """Count what became of the old functions, and how often teamlore and a hash got it wrong."""
    truths = Truth(new)
    tally: Counter[str] = Counter()
    for file, functions in old.functions.items():
        hash_says = "intact" if new.files.get(file) == old.files[file] else "altered"
        for name, dump in functions.items():
            verdict = verdicts.get((file, name))
            truth = "uncited" if verdict is None else truths.of(file, name, dump)
            tally[truth] += 1
            if truth in REASONS_TO_SKIP:
                if verbose and truth != "undecidable":
                    print(f"    skipped: {file}#{name}")
                continue
            if hash_says != truth:
                tally[f"{truth} hash wrong"] += 1
            if verdict.state == "moved":
                tally["moved"] += 1
            if verdict.state not in RIGHT_STATES[truth]:
                tally[f"{truth} wrong"] += 1
                if verbose:
                    print(f"    {truth}, but {verdict.state}: {file}#{name} {verdict.now or ''}")
    return tally


def format_row(label: str, tally: Counter[str]) -> str:
    skipped = sum(tally[reason] for reason in REASONS_TO_SKIP)
    columns = [f"{label:44}{tally['intact']:7}{tally['moved']:7}{tally['altered']:8}{skipped:8}"]
    for mistake in ("wrong", "hash wrong"):
        for truth in ("intact", "altered"):
            count = tally[f"{truth} {mistake}"]
            rate = count / max(1, tally[truth])
            columns.append(f"{count:5} {rate:7.2%}")
    return "  ".join(columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--downloads", type=Path, default=Path("build/releases"))
    parser.add_argument("--only", default="", help="a pattern for the packages to run")
    parser.add_argument("--verbose", action="store_true", help="list each wrong verdict")
    arguments = parser.parse_args()
    downloads = arguments.downloads.resolve()
    downloads.mkdir(parents=True, exist_ok=True)
    install_babel = ["npm", "install", "--silent", "--no-save", "--prefix", str(downloads), BABEL]
    subprocess.run(install_babel, check=True)

    print(f"{'':44}{HEADINGS}")
    total: Counter[str] = Counter()
    for pair in releases.PAIRS:
        if re.search(arguments.only, pair.name):
            tally = score(pair, downloads, arguments.verbose)
            total.update(tally)
            label = f"{pair.name} {pair.old} to {pair.new} ({pair.suffix})"
            print(format_row(label, tally), flush=True)
    print(format_row("all", total))
    print("skipped:", ", ".join(f"{total[reason]} {reason}" for reason in REASONS_TO_SKIP))


if __name__ == "__main__":
    main()
