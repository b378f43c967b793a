"""How long `check` and its relatives take on a store that has been checked before."""

import argparse
import functools
import shutil
import sys
import time
from pathlib import Path

import harness

COMMANDS = (("check",), ("status",), ("tidy", "--dry-run"))
# The index does not trust the times of a file that is younger than this.
SETTLING_SECONDS = 0.1


def after_an_edit(bench: harness.Bench, root: Path, record: Path) -> harness.Sample:
    with record.open("a") as file:
        file.write(f"\nThis line was added at {time.time()}.\n")
    time.sleep(SETTLING_SECONDS)
    return bench.timed(root, "teamlore", "check", ok=(0, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a folder with records, which is only read")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with harness.installed() as bench:
        root = bench.copy_of(arguments.store)
        records = bench.teamlore(root, "list")["records"]
        record = root / records[len(records) // 2]["path"]
        bench.output(root, "teamlore", "check", ok=(0, 1))

        cases = {"check after one edit": functools.partial(after_an_edit, bench, root, record)}
        for command in COMMANDS:
            run = functools.partial(bench.timed, root, "teamlore", *command, ok=(0, 1))
            cases[" ".join(command)] = run
        bench.report(cases, arguments.rounds)

        warm = bench.output(root, "teamlore", "check", "--json", ok=(0, 1))
        shutil.rmtree(root / ".git/teamlore/index")
        cold = bench.output(root, "teamlore", "check", "--json", ok=(0, 1))
    if warm != cold:
        sys.exit("The findings differ from those of a first check.")
    print("The findings are those of a first check.")


if __name__ == "__main__":
    main()
