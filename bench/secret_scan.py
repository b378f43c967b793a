"""How often the secret scanner raises an alarm on folders of text, and how long it takes."""

import argparse
import statistics
import sys
import time
from pathlib import Path

from teamlore.model import secrets

# Each is a start and a piece to repeat. Such runs make a careless pattern backtrack.
RUNS = [
    ("user,password\n", "a,b\n"),
    ("user,password\n", '"'),
    ("user,password\na,", "* ("),
    ("| user | password |\n", "|"),
    ("", "a:b@tcp("),
    ("", "a.login(("),
    ("", "creds: a "),
    ("", "AUTH a "),
    ("", "alias set "),
    ("", "A_HEADERS=a="),
    ("", "token: AaA1"),
    ("", "|key"),
]
SHORT_RUN = 10_000


def texts_in(folders: list[Path]) -> dict[Path, str]:
    """Return every UTF-8 file under the folders, but for links and git's own files."""
    texts = {}
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_symlink() or not path.is_file() or ".git" in path.parts:
                continue
            try:
                text = path.read_bytes().decode()
            except UnicodeDecodeError:
                continue
            if "\0" not in text:
                texts[path] = text
    return texts


def alarms_in(texts: dict[Path, str]) -> list[str]:
    """Return the place and the kind of each alarm, never its value."""
    alarms = []
    for path, text in texts.items():
        for kind, offset in secrets.found_in(text):
            line = text.count("\n", 0, offset) + 1
            alarms.append(f"{path}:{line}: {kind}")
    return alarms


def seconds_to_scan(text: str) -> float:
    started = time.process_time()
    secrets.found_in(text)
    return time.process_time() - started


def worst_growth() -> float:
    """Return the most that ten times the text costs: 10 is linear, and 100 is quadratic."""
    ratios = []
    for start, piece in RUNS:
        short = seconds_to_scan(start + piece * SHORT_RUN)
        long = seconds_to_scan(start + piece * SHORT_RUN * 10)
        ratios.append(long / short)
    return max(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="folders that hold no real secret")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    texts = texts_in(arguments.folders)
    times = []
    for _ in range(arguments.rounds):
        started = time.process_time()
        alarms = alarms_in(texts)
        times.append(time.process_time() - started)
    for alarm in alarms:
        print(alarm)
    megabytes = sum(len(text.encode()) for text in texts.values()) / 1e6
    print(f"files scanned: {len(texts):,} ({megabytes:.1f} MB)")
    print(f"alarms: {len(alarms):,}")
    print(f"processor time: {statistics.median(times):.2f} s")
    print(f"ten times a repetitive text takes at most {worst_growth():.0f} times as long")
    if alarms:
        sys.exit(1)


if __name__ == "__main__":
    main()
