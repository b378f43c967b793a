"""Replays a repository's last commits against constraints, and prints every refusal."""

import argparse
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path

from teamlore.constraints import breaches
from teamlore.constraints.breaches import Change
from teamlore.constraints.constraint import Constraint
from teamlore.model import citation

KINDS = ("forbid", "require", "changes_with")
FILE_MODES = ("100644", "100755")


def git(repository: Path, *arguments: str) -> bytes:
    process = subprocess.run(["git", "-C", repository, *arguments], capture_output=True)
    if process.returncode:
        sys.exit(process.stderr.decode(errors="replace"))
    return process.stdout


def read_constraints(file: Path, project: str) -> list[Constraint]:
    projects = tomllib.loads(file.read_text())
    if project not in projects:
        sys.exit(f"{file} has no table {project}. Give --project one of: {', '.join(projects)}")
    constraints = []
    for entry in projects[project]:
        cites = [citation.parse(place) for place in entry.get("cites", [])]
        paths = entry.get("paths", [])
        for kind in KINDS:
            if kind in entry:
                constraints.append(Constraint(kind, entry[kind], paths=paths, cites=cites))
    return constraints


def content(repository: Path, mode: str, blob: str) -> bytes | None:
    if mode not in FILE_MODES:
        return None
    return git(repository, "cat-file", "blob", blob)


def changes_of(repository: Path, commit: str) -> list[Change]:
    listing = git(repository, "diff-tree", "-r", "-z", "--root", "--no-commit-id", commit)
    fields = listing.decode(errors="replace").split("\0")[:-1]
    changes = []
    for header, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_blob, new_blob, _ = header.removeprefix(":").split()
        old = content(repository, old_mode, old_blob)
        new = content(repository, new_mode, new_blob)
        changes.append(Change.of(path, old, new))
    return changes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a clone, which is only read")
    parser.add_argument("constraints", type=Path, help="a file like constraint_replay.toml")
    parser.add_argument("--project", help="the table to use; by default the clone's name")
    parser.add_argument("--commits", type=int, default=500, help="merges are not counted")
    options = parser.parse_args()
    repository = options.repository.resolve()
    constraints = read_constraints(options.constraints, options.project or repository.name)
    log = git(repository, "log", "--no-merges", f"-{options.commits}", "--format=%h %s")
    commits = log.decode(errors="replace").split("\n")[:-1]

    refusals: Counter[Constraint] = Counter()
    stopped: Counter[Constraint] = Counter()
    for commit in commits:
        changes = changes_of(repository, commit.split()[0])
        found = breaches.of_code(constraints, changes)
        found += breaches.of_companions(constraints, changes)
        if found:
            print(commit)
        for breach in found:
            rule = f"{breach.constraint.kind} {breach.constraint.text}"
            print(f"    {rule}  {breach.path}:{breach.line or ''}  {breach.code}")
        refusals.update(breach.constraint for breach in found)
        stopped.update({breach.constraint for breach in found})

    print(f"\n{f'{len(commits)} commits':56}{'stopped':>9}{'refusals':>10}")
    for constraint in constraints:
        rule = f"{constraint.kind} {constraint.text}"
        print(f"{rule:56}{stopped[constraint]:9}{refusals[constraint]:10}")


if __name__ == "__main__":
    main()
