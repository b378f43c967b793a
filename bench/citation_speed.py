"""What checking 1,000 citations adds to a command, beside one search. Each cites a function in a file of its own."""

import argparse
import shutil

import harness

FUNCTION = "def step_{0}(ledger, entry):\n    total = ledger.sum(entry, limit={0})\n    return total + entry.fee\n\n\n"
WRITE_RECORDS = """
import sys
from teamlore.api import Memory
for record in range(100):
    cites = [f"src/m{record}_{n}.py#step_7" for n in range(10)] if sys.argv[1] == "cited" else []
    Memory().propose(f"Ledger rule {record}", body="Fees are added last.", cites=cites)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    with harness.installed() as bench:
        plain, cited, edited = (bench.folder / name for name in ("plain", "cited", "edited"))
        for root in (plain, cited):
            (root / "src").mkdir(parents=True)
            for number in range(1000):
                code = f"NAME = {number}\n" + "".join(map(FUNCTION.format, range(60)))
                (root / f"src/m{number // 10}_{number % 10}.py").write_text(code)
            bench.commit(root)
            bench.output(
                root,
                "env",
                "TEAMLORE_REVIEW=pull-request",
                "python",
                "-c",
                WRITE_RECORDS,
                root.name,
            )
            bench.commit(root)
        shutil.copytree(cited, edited)
        for file in edited.glob("src/*.py"):
            file.write_text("import os\n" + file.read_text())
        for root in (plain, cited, edited):
            bench.output(root, "teamlore", "check")
        times = bench.report(
            {
                "search": lambda: bench.timed(plain, "teamlore", "search", "ledger rule 7"),
                "list, no citations": lambda: bench.timed(plain, "teamlore", "list"),
                "list, files unchanged": lambda: bench.timed(cited, "teamlore", "list"),
                "list, files edited, verdicts cached": lambda: bench.timed(
                    edited, "teamlore", "list"
                ),
                "check, no citations": lambda: bench.timed(plain, "teamlore", "check"),
                "check, files unchanged": lambda: bench.timed(cited, "teamlore", "check"),
            },
            rounds,
        )
        for name, time in times.items():
            if ", files" in name:
                added = time - times[f"{name.partition(',')[0]}, no citations"]
                print(f"{name}: adds {added / times['search']:.2f} of a search")


if __name__ == "__main__":
    main()
