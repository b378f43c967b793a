"""Measures what checking 1,000 citations adds to a command, beside one search.

Each one cites a function in a file of its own.
"""

import argparse
import shutil
from pathlib import Path

import harness

RECORDS = 100
CITATIONS_PER_RECORD = 10
FUNCTIONS_PER_FILE = 60
FUNCTION = """\
def step_{number}(ledger, entry):
    total = ledger.sum(entry, limit={number})
    return total + entry.fee


"""
# Runs in the installed environment. Its arguments are the numbers of records and of citations each.
WRITE_RECORDS = """
import sys
from teamlore.api import Memory
for record in range(int(sys.argv[1])):
    cites = [f"src/m{record}_{n}.py#step_7" for n in range(int(sys.argv[2]))]
    Memory().propose(f"Ledger rule {record}", body="Fees are added last.", cites=cites)
"""


def make_repository(bench: harness.Bench, name: str, citations_per_record: int) -> Path:
    root = bench.folder / name
    (root / "src").mkdir(parents=True)
    functions = "".join(FUNCTION.format(number=number) for number in range(FUNCTIONS_PER_FILE))
    for number in range(RECORDS * CITATIONS_PER_RECORD):
        record, citation = divmod(number, CITATIONS_PER_RECORD)
        (root / f"src/m{record}_{citation}.py").write_text(f"NAME = {number}\n{functions}")
    bench.commit(root)
    script = ["python", "-c", WRITE_RECORDS, str(RECORDS), str(citations_per_record)]
    bench.output(root, "env", "TEAMLORE_REVIEW=pull-request", *script)
    bench.commit(root)
    return root


def copy_with_edits(original: Path) -> Path:
    """Copy a repository, and change every file without changing the cited code."""
    root = original.with_name("edited")
    shutil.copytree(original, root)
    for file in root.glob("src/*.py"):
        file.write_text("import os\n" + file.read_text())
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    with harness.installed() as bench:
        plain = make_repository(bench, "plain", citations_per_record=0)
        cited = make_repository(bench, "cited", CITATIONS_PER_RECORD)
        edited = copy_with_edits(cited)
        # Fill the indexes and the caches of verdicts.
        for root in (plain, cited, edited):
            bench.output(root, "teamlore", "check")
        cases = {
            "search": lambda: bench.timed(plain, "teamlore", "search", "ledger rule 7"),
            "list, no citations": lambda: bench.timed(plain, "teamlore", "list"),
            "list, files unchanged": lambda: bench.timed(cited, "teamlore", "list"),
            "list, files edited, verdicts cached": lambda: bench.timed(edited, "teamlore", "list"),
            "check, no citations": lambda: bench.timed(plain, "teamlore", "check"),
            "check, files unchanged": lambda: bench.timed(cited, "teamlore", "check"),
        }
        times = bench.report(cases, rounds)
        for name, time in times.items():
            command, _, situation = name.partition(", ")
            if situation.startswith("files"):
                added = time - times[f"{command}, no citations"]
                print(f"{name}: adds {added / times['search']:.2f} of a search")


if __name__ == "__main__":
    main()
