"""Measures how many outdated notes without citations are in high doubt, and at what precision.

    python bench/outdated.py NOTES.jsonl REPOSITORIES

Each line of NOTES has `repo` (owner/name), `commit`, `path` and `label`, which is `outdated` or
something else. REPOSITORIES has a git repository for each, in `owner+name/repo`, `owner+name`,
`owner/name` or `name`. They are only read.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from harness import Bench


def repository_of(name: str, folder: Path) -> Path:
    joined = name.replace("/", "+")
    for place in (f"{joined}/repo", joined, name, name.partition("/")[2]):
        if (folder / place).is_dir():
            return folder / place
    sys.exit(f"{folder} has no repository {name}.")


def doubts_at(bench: Bench, repository: Path, commit: str) -> dict[str, dict]:
    """Check the commit out, and return what `list` says of each record, by its path."""
    checkout = Path(tempfile.mkdtemp(dir=bench.folder))
    bench.output(checkout, "git", "clone", "--shared", "--no-checkout", str(repository), ".")
    # A mirror may lack its largest files, and git then checks out the rest.
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=checkout)
    if bench.output(checkout, "git", "rev-parse", "HEAD").strip() != commit:
        sys.exit(f"{repository} has no commit {commit}.")

    teamlore = (sys.executable, "-m", "teamlore")
    # `check` has the time to read a long history, as it would in a team's CI.
    bench.output(checkout, *teamlore, "check", "--code", "outdated", ok=(0, 1))
    listing = json.loads(bench.output(checkout, *teamlore, "list", "--json"))
    return {record["path"]: record for record in listing["records"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("notes", type=Path)
    parser.add_argument("repositories", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print each mistake")
    arguments = parser.parse_args()

    notes_by_checkout = defaultdict(list)
    for line in arguments.notes.read_text().splitlines():
        note = json.loads(line)
        notes_by_checkout[note["repo"], note["commit"]].append(note)

    counts: Counter[tuple[bool, str]] = Counter()
    with tempfile.TemporaryDirectory(prefix="teamlore-bench-") as folder:
        for (name, commit), notes in notes_by_checkout.items():
            repository = repository_of(name, arguments.repositories.resolve())
            records = doubts_at(Bench(Path(folder)), repository, commit)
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
