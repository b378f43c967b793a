"""Replays a repository's history on records that were written for its start.

It prints each high doubt at the commit where it first appears, for a reader to judge. A cited
record is then confirmed, as its team would, so that a later change can raise a new doubt.
Each line of the records file is {title, body, type, cites}.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from teamlore.api import Memory


def git(root: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    command = ["git", "-C", str(root), *identity, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def teamlore(root: Path, *arguments: str) -> dict:
    command = [sys.executable, "-m", "teamlore", "--json", *arguments]
    return json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)


def add_records(root: Path, file: Path) -> None:
    for line in file.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        flags = ["--type", record["type"], "--body", record["body"], "--yes"]
        for cited in record["cites"]:
            flags += ["--cite", cited]
        answer = teamlore(root, "add", record["title"], *flags)
        if "error" in answer:
            sys.exit(f"{record['title']}: {answer['error']['message']}")


def settle(root: Path, record_id: str) -> None:
    """Confirm a record, or retire it if its code is gone."""
    receipt = teamlore(root, "confirm", record_id)
    if "error" in receipt:
        receipt = teamlore(root, "retire", record_id)
    teamlore(root, "accept", receipt["proposal"], "--yes")


def replay(root: Path, commits: list[str]) -> None:
    memory = Memory(root)
    high_doubts = 0
    for commit in commits:
        git(root, "checkout", "--quiet", commit)
        for record in memory.records(doubtful=True):
            high_doubts += 1
            print(f"\n{high_doubts}. {record.title}\n   {memory.get(record.id).body}")
            print(f"   At {commit[:8]}: {record.doubts[0].reason}")
            settle(root, record.id)
    low_doubts = sum(record.doubt == "low" for record in memory.records())
    print(f"\n{len(commits)} commits, {high_doubts} high doubts; {low_doubts} low ones at the end")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("records", type=Path)
    parser.add_argument("--start", required=True, help="the commit that the records are about")
    parser.add_argument("--until", required=True, metavar="DATE")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="teamlore-bench-") as folder:
        root = Path(folder)
        git(root, "clone", "--quiet", str(arguments.repository.resolve()), ".")
        git(root, "config", "user.email", "bench@example.com")
        later = [f"--until={arguments.until}", f"{arguments.start}..HEAD"]
        commits = git(root, "rev-list", "--first-parent", "--reverse", *later).split()
        git(root, "checkout", "--quiet", arguments.start)
        add_records(root, arguments.records)
        replay(root, commits)


if __name__ == "__main__":
    main()
