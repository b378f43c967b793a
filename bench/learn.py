"""Measures `teamlore learn` on real repositories: cold, again, and as the history grows.

Each repository is cloned into a scratch folder, so the original is only read.
"""

import argparse
import json
import resource
import shutil
from pathlib import Path

import harness
from harness import Bench, Sample

_SHARES_OF_THE_HISTORY = (0.25, 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repositories", type=Path, nargs="+", help="clones with their history")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--cpu", action="store_true", help="count processor time, git's too, on a busy machine"
    )
    options = parser.parse_args()
    with harness.installed() as installed:
        bench = ProcessorBench(installed.folder) if options.cpu else installed
        for number, origin in enumerate(options.repositories):
            clone = bench.folder / f"clone-{number}"
            bench.output(bench.folder, "git", "clone", "--quiet", str(origin.resolve()), str(clone))
            print(f"\n{origin}")
            measure(bench, clone, options.rounds)


class ProcessorBench(Bench):
    """Counts the time that a command and its children ran, and not the time that they waited."""

    def timed(self, where: Path, *command: str, **options) -> Sample:
        before = _processor_seconds()
        sample = super().timed(where, *command, **options)
        return Sample(_processor_seconds() - before, sample.megabytes)


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(bench: Bench, clone: Path, rounds: int) -> None:
    def again(*flags: str) -> Sample:
        return bench.timed(clone, "teamlore", "--json", "learn", *flags)

    def cold(*flags: str) -> Sample:
        shutil.rmtree(clone / ".git" / "teamlore", ignore_errors=True)
        return again(*flags)

    days = sorted(bench.output(clone, "git", "log", "--format=%cs").split(), reverse=True)
    cases = {}
    for share in _SHARES_OF_THE_HISTORY:
        since = days[int(len(days) * share)]
        count = sum(day >= since for day in days)
        cases[f"cold, the latest {count:,} commits"] = lambda since=since: cold("--since", since)
    cases[f"cold, all {len(days):,} commits"] = cold
    cases["again"] = again
    bench.report(cases, rounds)
    print(f"{len(json.loads(bench.last_output())['leads'])} leads")


if __name__ == "__main__":
    main()
