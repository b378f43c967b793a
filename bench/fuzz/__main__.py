"""Fuzzes teamlore's own parsers. A finding is any exception but a TeamloreError, or a case that takes seconds.

A case depends only on the seed, the target and its number, so a longer run repeats a shorter one and goes on.
"""

import argparse
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from random import Random

import mutations
import targets
from targets import Seed, Target

from teamlore.model.errors import TeamloreError

_SLOW_SECONDS = 1.5
_MEMORY_BYTES = 4 << 30
_REAL_SEEDS, _REAL_BYTES = 40, 60_000


class Slow(BaseException):
    """Not an Exception, so that no handler under test can swallow it."""


def _interrupt(*_: object) -> None:
    raise Slow(f"over {_SLOW_SECONDS} seconds")


def fault(target: Target, name: str, data: bytes) -> tuple[str, str] | None:
    """Its kind and place, which tell one finding from another, and its traceback."""
    signal.setitimer(signal.ITIMER_PROF, _SLOW_SECONDS)
    try:
        target.run(name, data)
    except TeamloreError:
        pass
    except (Exception, Slow) as error:  # noqa: BLE001 (they are what it looks for)
        signal.setitimer(signal.ITIMER_PROF, 0)
        frames = traceback.extract_tb(error.__traceback__)
        last = (
            [frame for frame in frames if frame.filename.startswith(targets.PACKAGE)] or frames
        )[-1]
        place = f"{last.filename.removeprefix(targets.PACKAGE + os.sep)}:{last.lineno}"
        kind = f"{type(error).__name__} at {place}" + f" in {target.name}" * isinstance(
            error, AssertionError
        )
        return kind, "".join(traceback.format_exception(error, limit=-12))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def real_seeds(target: Target, folders: list[Path]) -> list[Seed]:
    files = sorted(file for folder in folders if target.real for file in folder.glob(target.real))
    files = [file for file in files if file.is_file() and file.stat().st_size < _REAL_BYTES]
    return [
        (file.name, file.read_bytes())
        for file in Random(0).sample(files, min(len(files), _REAL_SEEDS))
    ]


def fuzz(target: Target, options: argparse.Namespace, seconds: float, found: set[str]) -> int:
    real, cases = real_seeds(target, options.seeds), 0
    fault(target, *target.seeds[0])  # Imports are not to count as a slow case.
    end = time.process_time() + seconds
    while time.process_time() < end:
        dice = Random(f"{options.seed} {target.name} {cases}")
        name, data = dice.choice(real if real and dice.random() < 0.25 else target.seeds)
        data, cases = mutations.mutated(dice, data), cases + 1
        if (result := fault(target, name, data)) and result[0] not in found:
            found.add(result[0])
            file = options.out / f"{target.name.replace(' ', '-')}-{options.seed}-{cases}" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
            file.with_name("traceback.txt").write_text(result[1], errors="backslashreplace")
            print(f"  {result[0]}: {file}", flush=True)
    return cases


def main() -> None:
    def folder(typed: str) -> Path:
        return Path(typed).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seconds", type=float, default=60, help="of CPU time, for all targets together"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--only", action="append", metavar="NAME", help="targets whose name starts with this"
    )
    parser.add_argument(
        "--seeds",
        action="append",
        type=folder,
        default=[],
        metavar="DIR",
        help="real files as well",
    )
    parser.add_argument(
        "--out", type=folder, default="build/fuzz", metavar="DIR", help="for the failing inputs"
    )
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, _interrupt)
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    found: set[str] = set()
    with tempfile.TemporaryDirectory(prefix="teamlore-fuzz-") as home:
        path, root = os.environ["PATH"], Path(home, "project").resolve()
        os.environ.clear()
        os.environ.update(PATH=path, HOME=home)
        subprocess.run(["git", "init", "--quiet", "--initial-branch=main", root], check=True)
        os.chdir(root)
        chosen = [
            target
            for target in targets.every(root)
            if target.name.startswith(tuple(options.only or [""]))
        ]
        if not chosen:
            parser.error("no target has such a name")
        # The 36 pairs of a host and an event share most of their code.
        shares = [0.2 if target.name.startswith("hook") else 1 for target in chosen]
        for target, share in zip(chosen, shares, strict=True):
            cases = fuzz(target, options, options.seconds * share / sum(shares), found)
            print(f"{target.name:28}{cases:8,} cases", flush=True)
    print(f"{len(found)} findings")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
