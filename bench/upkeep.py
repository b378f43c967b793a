"""How `check` and `tidy` grow with a store. It is a real Serena store, repeated with other words each time."""

import argparse
import re
import string
from pathlib import Path

import harness


def fill(root: Path, source: Path, copies: int) -> None:
    """Each copy has the original's faults and duplicates, and shares only its short words with the others."""
    for copy in range(copies):
        shift = str.maketrans(
            string.ascii_lowercase, string.ascii_lowercase[copy:] + string.ascii_lowercase[:copy]
        )
        mark = f"c{copy}-" * bool(copy)
        for path in source.rglob("*.md"):
            text = re.sub(
                r"(?<=[ ])[a-z]{6,}(?=[ ,])",
                lambda word, shift=shift: word[0].translate(shift),
                path.read_text(),
            )
            text = re.sub(r"(\]\((?:[^()\s]*/)?)([^/()\s]+\.md)", rf"\g<1>{mark}\2", text)
            file = (
                root / ".serena/memories" / path.parent.relative_to(source) / f"{mark}{path.name}"
            )
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a repository with a .serena/memories")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with harness.installed() as bench:
        cases = {}
        for copies in (1, 10):
            root = bench.folder / str(copies)
            fill(root, arguments.store / ".serena/memories", copies)
            bench.commit(root)
            bench.output(root, "teamlore", "list")
            for command in ("check", "tidy"):
                cases[f"{command} × {copies}"] = lambda root=root, command=command: bench.timed(
                    root, "teamlore", command, ok=(0, 1)
                )
        units = bench.report(cases, arguments.rounds)
    for command in ("check", "tidy"):
        print(f"{command} grows {units[f'{command} × 10'] / units[f'{command} × 1']:.1f}-fold")


if __name__ == "__main__":
    main()
