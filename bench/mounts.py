"""Time and memory with many mounted repositories.

Records are mixes of a real store's paragraphs.
"""

import argparse
import json
import os
from pathlib import Path

import harness
import scale

OWN_RECORDS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a folder of real Markdown records")
    parser.add_argument("--repositories", type=int, default=100)
    parser.add_argument("--records", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with harness.installed() as bench:
        remotes = []
        settings = ""
        for number in range(arguments.repositories):
            remote = bench.folder / f"team-{number}"
            scale.fill(remote, arguments.store, arguments.records, seed=number)
            bench.commit(remote)
            remotes.append(remote)
            settings += f'mounts.{remote.name} = {{ url = "{remote.as_uri()}" }}\n'
        root = bench.folder / "project"
        scale.fill(root, arguments.store, OWN_RECORDS)
        (root / ".teamlore.toml").write_text(settings)
        bench.commit(root)
        measure(bench, root, remotes[0], arguments.rounds)


def print_size(bench: harness.Bench, root: Path) -> None:
    listing = bench.output(root, "teamlore", "shelf", "list", "--json")
    shelves = json.loads(listing)["shelves"]
    records = sum(shelf["records"] for shelf in shelves)
    kilobytes = bench.output(root, "du", "-sk", ".git/teamlore").split()[0]
    megabytes = int(kilobytes) * 1024 / 1e6
    print(f"{len(shelves)} shelves, {records:,} records, {megabytes:.0f} MB of state")


def change_a_record(root: Path) -> None:
    (root / "lore/touched.md").write_text(f"# Touched {os.urandom(4).hex()}\n")


def measure(bench: harness.Bench, root: Path, remote: Path, rounds: int) -> None:
    first_sync = bench.timed(root, "teamlore", "shelf", "sync", "--yes")
    print_size(bench, root)

    def sync_after_a_change() -> harness.Sample:
        change_a_record(remote)
        bench.commit(remote)
        return bench.timed(root, "teamlore", "shelf", "sync")

    def search_after_an_edit() -> harness.Sample:
        change_a_record(root)
        return bench.timed(root, "teamlore", "search", scale.QUERY)

    def search() -> harness.Sample:
        bench.output(root, "teamlore", "search", scale.QUERY)  # This lets the index settle.
        return bench.timed(root, "teamlore", "search", scale.QUERY)

    def propose() -> harness.Sample:
        title = f"Rebase before pushing {os.urandom(4).hex()}"
        return bench.timed(root, "teamlore", "propose", title)

    cases = {
        "first sync and index (one run)": lambda: first_sync,
        "sync, with one repository changed": sync_after_a_change,
        "search after a local edit": search_after_an_edit,
        "search": search,
        "prompt hook": lambda: scale.time_prompt_hook(bench, root),
        "start brief": lambda: bench.timed(root, "teamlore", "brief"),
        "propose": propose,
        "check": lambda: bench.timed(root, "teamlore", "check", ok=(0, 1)),
        "status": lambda: bench.timed(root, "teamlore", "status"),
    }
    bench.report(cases, rounds)


if __name__ == "__main__":
    main()
