"""Measures how many outdated notes without citations are in high doubt, and at what precision.

    python bench/outdated.py NOTES.jsonl REPOSITORIES [--verbose] [--keep FOLDER]

Each line of NOTES has `repo` (owner/name), `commit`, `path` and `label`, which is `outdated` or
something else. REPOSITORIES has a clone of each, as `OWNER+NAME`. With `--keep`, the checkouts and
their caches serve the next run too. Empty that folder after a change to how history is read.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import harness
from harness import Bench


def doubts_at(bench: Bench, origin: Path, commit: str) -> dict[str, dict]:
    """Check the commit out, and return what `list` says of each record, by its path."""
    checkout = bench.folder / commit
    if not checkout.exists():
        bench.borrow(origin, checkout)
        # A mirror may lack its largest files, and git then checks out the rest.
        subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=checkout)
    if bench.output(checkout, "git", "rev-parse", "HEAD", ok=(0, 128)).strip() != commit:
        sys.exit(f"{origin} has no commit {commit}.")

    # `check` has the time to read a long history, as it would in a team's CI.
    bench.teamlore(checkout, "check", "--code", "outdated", ok=(0, 1))
    return {record["path"]: record for record in bench.teamlore(checkout, "list")["records"]}


def main() -> None:
    parser = harness.labelled_set_parser(__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the checkouts here")
    arguments = parser.parse_args()

    counts: Counter[tuple[bool, str]] = Counter()
    with harness.scratch(arguments.keep) as bench:
        for (name, commit), notes in harness.cases_by(arguments.cases, "repo", "commit").items():
            records = doubts_at(bench, harness.git_folder(arguments.repositories, name), commit)
            for note in notes:
                level = records.get(note["path"], {"doubt": "unlisted"})["doubt"]
                is_outdated = note["label"] == "outdated"
                counts[is_outdated, level] += 1
                if arguments.verbose and is_outdated != (level == "high"):
                    print(f"{note['label']:10}{level:10}{note['path']}")
    report(counts)


def report(counts: Counter[tuple[bool, str]]) -> None:
    levels = ("high", "low", "none", "unlisted")
    print(f"{'':10}" + "".join(f"{level:>10}" for level in levels))
    for label, is_outdated in (("outdated", True), ("other", False)):
        print(f"{label:10}" + "".join(f"{counts[is_outdated, level]:10}" for level in levels))
    caught = counts[True, "high"]
    outdated = sum(counts[True, level] for level in levels)
    flagged = caught + counts[False, "high"]
    print(f"recall {caught / max(outdated, 1):.0%}, precision {caught / max(flagged, 1):.0%}")


if __name__ == "__main__":
    main()
