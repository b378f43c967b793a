"""Tries each published limit, at it and just past it, through the real commands.

They run under caps on memory and time. A row has the slowest of its commands, and the highest peak
of memory. The status is 1 if any outcome is wrong.
"""

import argparse
import shutil
import statistics
import sys

import harness
from limit_cases import edits, inputs, store
from limit_cases.trial import Check, Trial, Wrong

LIMITS = {
    "record": store.record,
    "table": edits.table,
    "nesting": store.nesting,
    "records": store.records,
    "prompt": store.prompt,
    "proposals": store.proposals,
    "source": inputs.source,
    "snapshot": inputs.snapshot,
    "transcript": inputs.transcript,
    "brief": store.brief,
}
UNIT_ROUNDS = 9


def try_case(bench: harness.Bench, name: str, check: Check) -> bool:
    """Print a case's row of the table, and tell whether its outcome was right."""
    trial = Trial(bench)
    try:
        outcome = check(trial)
        is_right = True
    except Wrong as error:
        outcome = f"**wrong**: {error}"
        is_right = False
    unit = statistics.median(bench.time_the_unit(trial.root).seconds for _ in range(UNIT_ROUNDS))
    slowest = max(sample.seconds for sample in trial.samples)
    peak = max(sample.megabytes for sample in trial.samples)
    print(f"| {name} | {outcome} | {slowest / unit:,.0f} | {peak:,.0f} |", flush=True)
    shutil.rmtree(trial.root)
    return is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=list(LIMITS))
    chosen = parser.parse_args().only or LIMITS
    results = []
    with harness.installed() as bench:
        print("| Case | Outcome | Units | Peak MB |\n|---|---|--:|--:|")
        for limit, cases in LIMITS.items():
            if limit not in chosen:
                continue
            for name, check in cases():
                results.append(try_case(bench, f"{limit}: {name}", check))
    if not all(results):
        sys.exit(1)


if __name__ == "__main__":
    main()
