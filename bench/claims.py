"""Measures how well `doubt` tells the notes that became false from those that stayed true.

    python bench/claims.py CLAIMS.jsonl REPOSITORIES [--verbose]

Each line of CLAIMS has `repo`, the commits `old` and `new`, `cite`, `title`, `body`, `label`
(`true` or `false` at `new`) and `sampling`. REPOSITORIES has a clone of each, as `OWNER+NAME`.
A note is added at the old commit and shown at the new one, by the teamlore that this Python has.
"""

import posixpath
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import harness
from harness import Bench


def judge(bench: Bench, origin: Path, claims: list[dict]) -> list[dict]:
    """Return, as `show` gives them, the records for claims that share their two commits."""
    where = Path(tempfile.mkdtemp(dir=bench.folder))
    bench.borrow(origin, where)

    def git(*arguments: str) -> str:
        return bench.output(where, "git", *arguments).strip()

    def teamlore(*arguments: str) -> dict:
        return bench.teamlore(where, *arguments)

    folders = {posixpath.dirname(claim["cite"].partition("#")[0]) for claim in claims}
    git("sparse-checkout", "set", "lore", *filter(None, folders))
    git("checkout", "--quiet", "--detach", claims[0]["old"])
    ids = []
    for claim in claims:
        flags = (f"--body={claim['body']}", "--cite", claim["cite"], "--yes")
        ids.append(teamlore("add", *flags, "--", claim["title"])["record"]["id"])
    git("add", "lore")
    git("commit", "--quiet", "--message", "Add the notes")
    notes = git("rev-parse", "HEAD")

    # The notes are merged into the later history, as a branch of that time would be.
    git("checkout", "--quiet", "--detach", claims[0]["new"])
    git("checkout", notes, "--", "lore")
    merge = git("commit-tree", git("write-tree"), "-p", "HEAD", "-p", notes, "-m", "Merge")
    git("reset", "--quiet", "--soft", merge)
    shown = [teamlore("show", record_id) for record_id in ids]
    return [answer.get("record", answer) for answer in shown]


def report(levels: dict[tuple[str, str], Counter]) -> None:
    print(f"{'':16}{'notes':>6}{'high':>12}{'some doubt':>12}")
    for (sampling, label), counts in sorted(levels.items()):
        total = counts.total()
        shares = (counts["high"], counts["high"] + counts["low"])
        cells = "".join(f"{count:>6}{count / total:>6.0%}" for count in shares)
        print(f"{sampling:10}{label:6}{total:>6}{cells}")


def main() -> None:
    arguments = harness.labelled_set_parser(__doc__).parse_args()
    groups = harness.cases_by(arguments.cases, "repo", "old", "new")
    levels: dict[tuple[str, str], Counter] = defaultdict(Counter)
    with harness.scratch() as bench:
        for (name, _, _), claims in groups.items():
            records = judge(bench, harness.git_folder(arguments.repositories, name), claims)
            for claim, record in zip(claims, records, strict=True):
                for sampling in ("all", claim["sampling"]):
                    levels[sampling, claim["label"]][record["doubt"]] += 1
                if arguments.verbose:
                    evidence = "; ".join(doubt["reason"] for doubt in record["doubts"])
                    print(claim["label"], record["doubt"], claim["cite"], evidence, flush=True)
    report(levels)


if __name__ == "__main__":
    main()
