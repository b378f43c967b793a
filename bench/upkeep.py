"""How `check` and `tidy` grow with a store.

It is a real Serena store, repeated with other words each time.
"""

import argparse
import functools
import re
import string
from pathlib import Path

import harness

COMMANDS = ("check", "tidy")
LONG_WORD = re.compile(r"(?<=[ ])[a-z]{6,}(?=[ ,])")
# In `](folder/name.md`, the groups are `](folder/` and `name.md`.
LINK_TO_A_NOTE = re.compile(r"(\]\((?:[^()\s]*/)?)([^/()\s]+\.md)")


def shift_long_words(text: str, distance: int) -> str:
    """Move each letter of the long words this far along the alphabet."""
    alphabet = string.ascii_lowercase
    table = str.maketrans(alphabet, alphabet[distance:] + alphabet[:distance])
    return LONG_WORD.sub(lambda word: word[0].translate(table), text)


def fill(root: Path, source: Path, copies: int) -> None:
    """Write copies of a store, which share only their short words with each other.

    Each has the original's faults and duplicates.
    """
    for copy in range(copies):
        prefix = ""
        if copy > 0:
            prefix = f"c{copy}-"
        for path in source.rglob("*.md"):
            text = shift_long_words(path.read_text(), copy)
            text = LINK_TO_A_NOTE.sub(rf"\g<1>{prefix}\2", text)
            folder = root / ".serena/memories" / path.parent.relative_to(source)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{prefix}{path.name}").write_text(text)


def first_run(bench: harness.Bench, root: Path, command: str) -> harness.Sample:
    """Time a command that finds the index ready, and nothing left by an earlier check."""
    (root / ".git/teamlore/index/main.sqlite-memos").unlink(missing_ok=True)
    return bench.timed(root, "teamlore", command, ok=(0, 1))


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
            for command in COMMANDS:
                cases[f"{command} × {copies}"] = functools.partial(first_run, bench, root, command)
        units = bench.report(cases, arguments.rounds)
    for command in COMMANDS:
        growth = units[f"{command} × 10"] / units[f"{command} × 1"]
        print(f"{command} grows {growth:.1f}-fold")


if __name__ == "__main__":
    main()
