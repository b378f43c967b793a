"""Cites every function in an old release of real packages, switches to a later one, and scores the verdicts.

Needs pip, npm and the `bench` extra. No code of the packages is run.
"""

import argparse
import itertools
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import oracles

from teamlore.api import Memory, TeamloreError

BABEL = "@babel/parser@7.26.2"


class Pair(NamedTuple):
    """`folder` limits what is taken from the archives."""

    registry: str
    name: str
    old: str
    new: str
    suffix: str
    folder: str = ""


PAIRS = [
    Pair("pypi", "requests", "2.27.1", "2.31.0", ".py"),
    Pair("pypi", "click", "7.0", "7.1.2", ".py"),
    Pair("pypi", "paramiko", "2.4.1", "2.5.0", ".py"),
    Pair("npm", "mocha", "5.1.1", "6.2.3", ".js", "lib"),
    Pair("npm", "webpack", "3.12.0", "4.6.0", ".js", "lib"),
    Pair("npm", "rxjs", "5.5.12", "6.0.0", ".ts", "src"),
    Pair("npm", "rxjs", "6.6.7", "7.8.1", ".ts", "src"),
    Pair("npm", "react-native", "0.60.6", "0.61.5", ".java", "ReactAndroid"),
    Pair("pypi", "django", "4.0.1", "4.1", ".py"),
    Pair("pypi", "werkzeug", "0.14.1", "0.15.6", ".py"),
    Pair("pypi", "pillow", "10.0.0", "10.4.0", ".py"),
    Pair("npm", "eslint", "5.16.0", "6.0.0", ".js", "lib"),
    Pair("npm", "eslint", "9.20.0", "9.25.0", ".js", "lib"),
    Pair("npm", "immer", "7.0.0", "10.1.1", ".ts", "src"),
    Pair("npm", "react-native-maps", "0.31.1", "1.8.0", ".java"),
]


def unpack(pair: Pair, version: str, downloads: Path, into: Path) -> None:
    folder = downloads / f"{pair.name}-{version}"
    if not any(folder.glob("*")):
        folder.mkdir(parents=True, exist_ok=True)
        pip = [
            sys.executable,
            "-m",
            "pip",
            "download",
            "-qq",
            "--no-deps",
            "--only-binary=:all:",
            f"{pair.name}=={version}",
        ]
        npm = ["npm", "pack", "--silent", "--ignore-scripts", f"{pair.name}@{version}"]
        subprocess.run(
            pip if pair.registry == "pypi" else npm,
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )
    (archive,) = folder.iterdir()
    if pair.registry == "pypi":
        with zipfile.ZipFile(archive) as wheel:
            files = {name: wheel.read(name) for name in wheel.namelist()}
    else:
        with tarfile.open(archive) as tar:
            files = {
                item.name.partition("/")[2]: tar.extractfile(item).read()
                for item in tar
                if item.isfile()
            }
    for name, data in files.items():
        if (
            name.endswith(pair.suffix)
            and not name.endswith(".d.ts")
            and name.startswith(pair.folder)
            and ".." not in name
        ):
            (into / name).parent.mkdir(parents=True, exist_ok=True)
            (into / name).write_bytes(data)


def cite_all(memory: Memory, targets: list[str]) -> None:
    """A hundred to a record. A batch with a refused citation is halved until that one stands alone."""
    numbers = itertools.count()
    waiting = [targets[start : start + 100] for start in range(0, len(targets), 100)]
    while waiting:
        batch = waiting.pop()
        try:
            memory.propose(f"Batch {next(numbers)}", cites=batch)
        except TeamloreError as error:
            if error.code != "bad-citation":
                raise
            waiting += [batch[: len(batch) // 2], batch[len(batch) // 2 :]] if batch[1:] else []


def score(pair: Pair, downloads: Path, verbose: bool) -> Counter[str]:
    with tempfile.TemporaryDirectory(prefix="teamlore-bench-") as scratch:
        root = Path(scratch)
        code = root / "code"
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
        (root / ".teamlore.toml").write_text('review = "pull-request"\n')
        unpack(pair, pair.old, downloads, code)
        old = oracles.functions(code, pair.suffix, downloads)
        old_bytes = {file: (code / file).read_bytes() for file in old}
        memory = Memory(root)
        cite_all(memory, [f"code/{file}#{name}" for file in old for name in old[file]])
        shutil.rmtree(code)
        unpack(pair, pair.new, downloads, code)
        new = oracles.functions(code, pair.suffix, downloads)
        memory.check()
        verdicts = {
            (c.path.removeprefix("code/"), c.symbol): c
            for record in memory.records()
            for c in record.citations
        }
        anywhere = {
            (name.rpartition(".")[2], dump)
            for names in new.values()
            for name, dump in names.items()
        }
        by_name = {item for names in new.values() for item in names.items()}
        tally: Counter[str] = Counter()
        for file, name, dump in (
            (path, *item) for path, names in old.items() for item in names.items()
        ):
            verdict, exists = verdicts.get((file, name)), (code / file).exists()
            if verdict is None or (exists and file not in new):
                tally["uncited" if verdict is None else "unparsed"] += 1
                if verbose:
                    print(f"    skipped: {file}#{name}")
                continue
            if name in new.get(file, {}):
                truth = "intact" if new[file][name] == dump else "altered"
            elif (name, dump) in by_name:
                truth = "intact"
            elif (name.rpartition(".")[2], dump) in anywhere:
                # The same code under another owner: moved, or a twin that was always there. No oracle can say.
                tally["undecidable"] += 1
                continue
            else:
                truth = "altered"
            wrong = verdict.state not in (
                ("holds", "moved") if truth == "intact" else ("changed", "missing")
            )
            same_file = exists and (code / file).read_bytes() == old_bytes[file]
            tally.update(
                {
                    truth: 1,
                    f"{truth} wrong": wrong,
                    f"{truth} hash wrong": same_file != (truth == "intact"),
                }
            )
            tally["moved"] += verdict.state == "moved"
            if wrong and verbose:
                print(f"    {truth}, but {verdict.state}: {file}#{name} {verdict.now or ''}")
        return tally


def row(label: str, tally: Counter[str]) -> str:
    rates = [
        f"{tally[f'{truth} {judge}']:5} {tally[f'{truth} {judge}'] / max(1, tally[truth]):7.2%}"
        for judge in ("wrong", "hash wrong")
        for truth in ("intact", "altered")
    ]
    skipped = tally["uncited"] + tally["unparsed"] + tally["undecidable"]
    return (
        f"{label:44}{tally['intact']:7}{tally['moved']:7}{tally['altered']:8}{skipped:8}  "
        + "  ".join(rates)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--downloads", type=Path, default=Path("build/releases"))
    parser.add_argument("--only", default="", help="a pattern for the packages to run")
    parser.add_argument("--verbose", action="store_true", help="list each wrong verdict")
    arguments = parser.parse_args()
    downloads = arguments.downloads.resolve()
    downloads.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        ["npm", "install", "--silent", "--no-save", "--prefix", str(downloads), BABEL], check=True
    )
    print(
        f"{'':44} intact  moved altered skipped   false alarms         misses  hash: f. alarms  hash: misses"
    )
    total: Counter[str] = Counter()
    for pair in (pair for pair in PAIRS if re.search(arguments.only, pair.name)):
        total.update(tally := score(pair, downloads, arguments.verbose))
        print(row(f"{pair.name} {pair.old} to {pair.new} ({pair.suffix})", tally), flush=True)
    print(row("all", total))
    print(
        "skipped:",
        ", ".join(f"{total[why]} {why}" for why in ("uncited", "unparsed", "undecidable")),
    )


if __name__ == "__main__":
    main()
