"""Time and memory with many mounted repositories. Records are mixes of a real store's paragraphs."""

import argparse
import json
import os
from pathlib import Path

import harness
import scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a folder of real Markdown records")
    parser.add_argument("--repositories", type=int, default=100)
    parser.add_argument("--records", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with harness.installed() as bench:
        remotes = [bench.folder / f"team-{number}" for number in range(arguments.repositories)]
        for number, remote in enumerate(remotes):
            scale.fill(remote, arguments.store, arguments.records, seed=number)
            bench.commit(remote)
        root = bench.folder / "project"
        scale.fill(root, arguments.store, 100)
        (root / ".teamlore.toml").write_text(
            "".join(f'mounts.{r.name} = {{ url = "{r.as_uri()}" }}\n' for r in remotes)
        )
        bench.commit(root)
        measure(bench, root, remotes[0], arguments.rounds)


def measure(bench: harness.Bench, root: Path, remote: Path, rounds: int) -> None:
    first = bench.timed(root, "teamlore", "shelf", "sync", "--yes")
    shelves = json.loads(bench.output(root, "teamlore", "shelf", "list", "--json"))["shelves"]
    size = int(bench.output(root, "du", "-sk", ".git/teamlore").split()[0]) * 1024
    print(
        f"{len(shelves)} shelves, {sum(shelf['records'] for shelf in shelves):,} records, {size / 1e6:.0f} MB of state"
    )

    def touch(where: Path) -> None:
        (where / "lore/touched.md").write_text(f"# Touched {os.urandom(4).hex()}\n")

    def one_changed() -> harness.Sample:
        touch(remote)
        bench.commit(remote)
        return bench.timed(root, "teamlore", "shelf", "sync")

    def search(after_an_edit: bool = False) -> harness.Sample:
        touch(root) if after_an_edit else bench.output(root, "teamlore", "search", scale.QUERY)
        return bench.timed(root, "teamlore", "search", scale.QUERY)

    cases = {
        "first sync and index (one run)": lambda: first,
        "sync, with one repository changed": one_changed,
        "search after a local edit": lambda: search(after_an_edit=True),
        "search": search,
        "prompt hook": lambda: scale.prompted(bench, root),
        "start brief": lambda: bench.timed(root, "teamlore", "brief"),
        "propose": lambda: bench.timed(
            root, "teamlore", "propose", f"Rebase before pushing {os.urandom(4).hex()}"
        ),
        "check": lambda: bench.timed(root, "teamlore", "check", ok=(0, 1)),
        "status": lambda: bench.timed(root, "teamlore", "status"),
    }
    bench.report(cases, rounds)


if __name__ == "__main__":
    main()
