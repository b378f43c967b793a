"""Fuzzes teamlore's own parsers.

A finding is any exception but a TeamloreError, or a case that takes seconds. A case depends only on
the seed, the target and its number, so a longer run repeats a shorter one and goes on.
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
from typing import NamedTuple

import mutations
import targets
from targets import Seed, Target

from teamlore.model.errors import TeamloreError

_SLOW_SECONDS = 1.5
_MEMORY_BYTES = 4 << 30
# Of the real files that --seeds offers, a target takes so many, each under this size.
_REAL_SEEDS = 40
_REAL_BYTES = 60_000
# The share of the cases that start from a real file, where there is one.
_REAL_SHARE = 0.25
# The 36 pairs of a host and an event share most of their code, so each gets less of the time.
_HOOK_WEIGHT = 0.2
_TRACEBACK_FRAMES = 12


class Slow(BaseException):
    """Not an Exception, so that no handler under test can swallow it."""


class Fault(NamedTuple):
    """A failed case. `kind` has the exception and its place, and tells one finding from another."""

    kind: str
    traceback: str


def _interrupt(*_: object) -> None:
    raise Slow(f"over {_SLOW_SECONDS} seconds")


def try_case(target: Target, name: str, data: bytes) -> Fault | None:
    """Run a target on one input, and return its fault if it has one."""
    signal.setitimer(signal.ITIMER_PROF, _SLOW_SECONDS)
    try:
        target.run(name, data)
    except TeamloreError:
        pass
    except (Exception, Slow) as error:  # noqa: BLE001 (they are what it looks for)
        signal.setitimer(signal.ITIMER_PROF, 0)
        return _describe(target, error)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def _describe(target: Target, error: BaseException) -> Fault:
    frames = traceback.extract_tb(error.__traceback__)
    own_frames = [frame for frame in frames if frame.filename.startswith(targets.PACKAGE)]
    innermost = (own_frames or frames)[-1]
    file = innermost.filename.removeprefix(targets.PACKAGE + os.sep)
    kind = f"{type(error).__name__} at {file}:{innermost.lineno}"
    if isinstance(error, AssertionError):
        # Targets share their assertions, so the place alone would not tell them apart.
        kind += f" in {target.name}"
    return Fault(kind, "".join(traceback.format_exception(error, limit=-_TRACEBACK_FRAMES)))


def real_seeds(target: Target, folders: list[Path]) -> list[Seed]:
    """Return a fixed sample of the files in these folders that suit the target."""
    if not target.real:
        return []
    files = []
    for folder in folders:
        for file in folder.glob(target.real):
            if file.is_file() and file.stat().st_size < _REAL_BYTES:
                files.append(file)
    sample = Random(0).sample(sorted(files), min(len(files), _REAL_SEEDS))
    return [(file.name, file.read_bytes()) for file in sample]


def fuzz(target: Target, options: argparse.Namespace, seconds: float, kinds: set[str]) -> int:
    """Try cases for this long, and return their number. Faults of new kinds are added and saved."""
    real = real_seeds(target, options.seeds)
    name, data = target.seeds[0]
    try_case(target, name, data)  # Imports are not to count as a slow case.

    cases = 0
    end = time.process_time() + seconds
    while time.process_time() < end:
        dice = Random(f"{options.seed} {target.name} {cases}")
        cases += 1
        if real and dice.random() < _REAL_SHARE:
            name, sound_data = dice.choice(real)
        else:
            name, sound_data = dice.choice(target.seeds)
        data = mutations.mutated(dice, sound_data)
        fault = try_case(target, name, data)
        if fault and fault.kind not in kinds:
            kinds.add(fault.kind)
            folder = options.out / f"{target.name.replace(' ', '-')}-{options.seed}-{cases}"
            _save(folder / name, data, fault)
    return cases


def _save(file: Path, data: bytes, fault: Fault) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    file.with_name("traceback.txt").write_text(fault.traceback, errors="backslashreplace")
    print(f"  {fault.kind}: {file}", flush=True)


def _absolute(typed: str) -> Path:
    return Path(typed).resolve()


def _make_parser() -> argparse.ArgumentParser:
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
        type=_absolute,
        default=[],
        metavar="DIR",
        help="real files as well",
    )
    parser.add_argument(
        "--out", type=_absolute, default="build/fuzz", metavar="DIR", help="for the failing inputs"
    )
    return parser


def _enter_scratch_project(home: str) -> Path:
    """Move this process into a new repository, with none of the person's own environment."""
    path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(PATH=path, HOME=home)
    root = Path(home, "project").resolve()
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", root], check=True)
    os.chdir(root)
    return root


def _weight(target: Target) -> float:
    if target.name.startswith("hook"):
        return _HOOK_WEIGHT
    return 1


def main() -> None:
    parser = _make_parser()
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, _interrupt)
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    kinds: set[str] = set()
    with tempfile.TemporaryDirectory(prefix="teamlore-fuzz-") as home:
        chosen = list(targets.every(_enter_scratch_project(home)))
        if options.only:
            chosen = [target for target in chosen if target.name.startswith(tuple(options.only))]
        if not chosen:
            parser.error("no target has such a name")
        total_weight = sum(_weight(target) for target in chosen)
        for target in chosen:
            seconds = options.seconds * _weight(target) / total_weight
            cases = fuzz(target, options, seconds, kinds)
            print(f"{target.name:28}{cases:8,} cases", flush=True)
    print(f"{len(kinds)} findings")
    if kinds:
        sys.exit(1)


if __name__ == "__main__":
    main()
